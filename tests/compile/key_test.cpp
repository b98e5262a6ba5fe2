#include "rig.h"

namespace tenon::testing {
namespace {

TEST_CASE_FIXTURE(Passes, "key: it leaves out scalars' values, and keeps types and operations") {
  Tensor x = input({4});
  CHECK(key_of({x * 2.0}) == key_of({x * 3.0}));
  CHECK(key_of({x * 2.0}) != key_of({x + 2.0}));
  CHECK(key_of({x * 2.0}) != key_of({x * 2}));
  Tensor longer = input({5});
  CHECK(key_of({x * 2.0}) != key_of({longer * 2.0}));
}

TEST_CASE_FIXTURE(Passes, "key: reading binds the sizes, and infers the types from them") {
  int64_t n = dims::symbol("n");
  int64_t m = dims::symbol("m");
  Tensor sum = input({n, 3}) + input({m, 1});
  Function function = Function::trace(parameters, Tensors{ops::flatten(sum)});
  auto read_with = [&](int64_t first, int64_t second) {
    KeyWriter key;
    key.begin({});
    key.bind(n, first);
    key.bind(m, second);
    key.add_function(function);
    Request request(key.words());
    CHECK(request.input_count == 2);
    request.make_all();
    return request.make(node_of(request.results[0].value)).type.shape;
  };
  CHECK(read_with(5, 5) == Shape{15});
  CHECK(mentions(failure_of([&] { read_with(5, 1); }), "sizes contradict each other"));
}

}  // namespace
}  // namespace tenon::testing
