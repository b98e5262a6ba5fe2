#include "compile/outline.h"

#include "compile/compile.h"
#include "ops/conv.h"
#include "ops/norm.h"
#include "rig.h"

namespace tenon::testing {
namespace {

struct Sized : Passes {
  void trace(const Tensors& results) { function = Function::trace(parameters, results); }

  std::vector<int64_t> key_at(int64_t size) const {
    KeyWriter key;
    key.begin({fusion, backend->variant()});
    key.bind(n, size);
    key.add_function(*function, replaced);
    return {key.words().begin(), key.words().end()};
  }

  // Whether the outline from one size serves another. If so, it must agree with the whole graph.
  bool serves(int64_t from, int64_t to) {
    std::shared_ptr<const Outline> outline;
    compile(key_at(from), *backend, outline);
    std::vector<int64_t> key = key_at(to);
    std::optional<Dataflow> resized = outline->resize(key, *backend);
    if (!resized) return false;
    Request request(key);
    verify_resized(*resized, simplify(request, *backend));
    verify_fused(*resized);
    return true;
  }

  Tensor encoder_layer(const Tensor& x) {
    auto heads = [&] {
      return ops::permute(ops::reshape(ops::matmul(x, input({24, 24})), {n, 3, 8}), {1, 0, 2});
    };
    Tensor scores = ops::matmul(heads(), ops::transpose(heads())) / dim_value(n);
    Tensor mixed = ops::permute(ops::matmul(ops::softmax(scores, -1), heads()), {1, 0, 2});
    return ops::layer_norm(x + ops::reshape(mixed, {n, 24}), input({24}), {}, -1, 1e-5);
  }

  int64_t n = dims::symbol("n");
  std::optional<Function> function;
};

TEST_CASE_FIXTURE(Sized, "outline: one size's serves the others, from a sample of one layer") {
  auto sampled_operations = [&](int layers) {
    parameters.clear();
    Tensor x = input({n, 24});
    for (int i = 0; i < layers; ++i) x = encoder_layer(x);
    trace({x});
    return Sample(key_at(11), *backend).simplify(key_at(13), *backend).value().operations.size();
  };
  CHECK(sampled_operations(3) == sampled_operations(12));
  for (int64_t size : {2, 9, 10, 13, 30, 500}) CHECK(serves(11, size));
}

TEST_CASE_FIXTURE(Sized, "outline: it is never wrong, whichever sizes happen to be equal") {
  Tensor x = encoder_layer(encoder_layer(input({n, 24})));
  Tensor wide = ops::matmul(x, input({24, 8}));
  trace({ops::sin(wide), ops::sin(ops::matmul(x, ops::transpose(x))), ops::sum(x, {1}) * 2.0,
         input({8}) * 2.0, ops::narrow(x, 0, 1, dims::sub(n, 1))});
  CHECK_FALSE(serves(8, 9));
  CHECK_FALSE(serves(9, 1));
  for (int64_t from : {1, 2, 3, 8, 9, 24}) {
    for (int64_t to : {1, 2, 3, 8, 9, 24}) CHECK((serves(from, to) || from != to));
  }
}

TEST_CASE_FIXTURE(Sized, "outline: convolutions end in the layout that their readers need") {
  Tensor x = input({n, 4, 6, 6});
  for (int i = 0; i < 4; ++i) x = ops::relu(ops::conv(x, input({4, 4, 3, 3}), {}, {1}, {1}));
  trace({x});
  CHECK(serves(3, 5));
}

TEST_CASE_FIXTURE(Sized, "outline: each cache is still edited in place") {
  Tensor rows = input({n, 4});
  Tensor start = input({2}, DType::kI64);
  trace({ops::dynamic_update_slice(input({64, 4}), rows, start),
         ops::dynamic_update_slice(input({64, 4}), rows, start)});
  replaced = {0, 3};
  REQUIRE(serves(3, 5));
  std::shared_ptr<const Outline> outline;
  compile(key_at(3), *backend, outline);
  Plan resized = compile(key_at(5), *backend, outline);
  CHECK(std::ranges::count(resized.outputs, true, &Plan::Output::is_edit) == 2);
}

TEST_CASE_FIXTURE(Sized, "outline: sizes that break a requirement are refused") {
  trace({ops::narrow(input({n, 4}), 0, 0, 5) * 2.0});
  std::shared_ptr<const Outline> outline;
  compile(key_at(7), *backend, outline);
  CHECK_THROWS_AS(compile(key_at(4), *backend, outline), Error);
}

}  // namespace
}  // namespace tenon::testing
