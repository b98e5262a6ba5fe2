#include "graph/function.h"

#include "../runtime/support.h"
#include "graph/history.h"
#include "ops/scan.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(OnDevice, "a function prints a line for each node") {
  Tensor x = placeholder({DType::kF64, {dims::symbol("n"), 2}});
  Ref<Variable> weight = variable(vector({1, 2}));
  Tensor y = ops::transpose(x * weight->read() + 0.5);
  CHECK(Function::trace({&x, 1}, Tensors{ops::argsort(y, 0)}).to_string() ==
        "%0: f64[n,2] = parameter 0\n"
        "%1: f64[2] = variable\n"
        "%2: f64[n,2] = mul %0 %1\n"
        "%3: f64[] = scalar\n"
        "%4: f64[n,2] = add %2 %3\n"
        "%5: f64[2,n] = permute %4 [1,0]\n"
        "%6: f64[2,n], i64[2,n] = sort %5 0 0 [2]\n"
        "return %6.1\n");
}

TEST_CASE_FIXTURE(OnDevice, "a call records the function over new operands and present variables") {
  Tensor x = placeholder({DType::kF64, {2}});
  Ref<Variable> weight = variable(vector({1, 2}));
  Function function = Function::trace({&x, 1}, Tensors{x * weight->read() + vector({10, 20}), x});
  function.verify();
  assign(device, weight, vector({3, 4}));

  Tensor argument = watch(vector({5, 6}));
  Tensors results = function.call({&argument, 1});
  CHECK(values_of(results[0]) == Doubles{25, 44});
  CHECK(results[1].is(argument));
  Tensors slopes = gradients(device, ops::sum_all(results[0]), Tensors{argument, weight->read()});
  CHECK(values_of(slopes[0]) == Doubles{3, 4});
  CHECK(values_of(slopes[1]) == Doubles{5, 6});
  CHECK(mentions(failure_of([&] { function.call(Tensors{vector({1, 2, 3})}); }), "types"));
}

TEST_CASE_FIXTURE(OnDevice, "a function holds no read, so its variable's old value is freed") {
  Ref<Variable> weight = variable(vector({1, 2}));
  Ref<Buffer> old = weight->snapshot();
  Function function = Function::trace({}, Tensors{weight->read() * 2});
  assign(device, weight, vector({3, 4}));
  CHECK(old->references.count() == 1);

  Ref<Variable> other = variable(vector({5, 6}));
  Function rebound = function.rebind([&](Ref<Variable>& each) { each = other; });
  CHECK(values_of(function.call({})[0]) == Doubles{6, 8});
  CHECK(values_of(rebound.call({})[0]) == Doubles{10, 12});
  CHECK(std::ranges::equal(function.nodes(), rebound.nodes()));
}

TEST_CASE("verifying notices a type that inference does not give") {
  Tensor x = placeholder({DType::kF32, {2}});
  Tensor y = ops::exp(x);
  y.node().type.shape = {3};
  CHECK(mentions(failure_of([&] {
                   Function::trace({&x, 1}, {&y, 1}).verify();
                 }),
                 "f32[3], not f32[2]"));
}

TEST_CASE("a node is decoded as it was, whichever form its words take") {
  Tensor x = placeholder({DType::kF32, {int64_t{1} << 33, 3}});
  Tensor y = placeholder({DType::kF32, {5, 3}});
  Tensor indices =
      record_outputs(Primitive::kSort, {y}, pack(attr::WithSizes<attr::Sort>{{}, {5}}))[1];
  Tensors results = {ops::transpose(x),
                     record(Primitive::kConcatenate, Tensors(301, y), pack(attr::Along{0})),
                     indices + indices};
  Tensors again = Function::trace(Tensors{x, y}, results).call(Tensors{x, y});
  CHECK(again[0].shape() == Shape{3, int64_t{1} << 33});
  CHECK(again[1].shape() == Shape{1505, 3});
  CHECK(again[2].node().inputs[1].index() == 1);
}

TEST_CASE("decoding refuses words that are cut short, or that read ahead") {
  Tensor x = placeholder({DType::kF32, {2}});
  std::vector<int64_t> words;
  encode_node(words, ops::exp(x).node(), std::array{0}, false);
  CHECK(mentions(failure_of([&] { Decoder(words).take_node(); }), "read before it is made"));
  words.pop_back();
  CHECK(mentions(failure_of([&] { Decoder(words).take_node(); }), "cut short"));
}

}  // namespace
}  // namespace tenon::testing
