#include "graph/infer.h"

#include "../runtime/support.h"

namespace tenon::testing {
namespace {

Tensor of_shape(const Shape& shape, DType dtype = DType::kF32) {
  return placeholder({dtype, shape});
}

TEST_CASE("a node's type follows from its operands and attributes") {
  int64_t n = dims::symbol("n");
  Tensor halves = of_shape({n, 3, 4}, DType::kF16);
  CHECK(concat(record(Primitive::kDot, {halves, of_shape({n, 4, 5})}, pack(attr::Dot{1, 1}))) ==
        "f32[n,3,5]");
  CHECK(concat(record(Primitive::kConcatenate, {halves, halves}, pack(attr::Along{0}))) ==
        "f16[(2 * n),3,4]");
  CHECK(concat(record(Primitive::kPad, {of_shape({3}), of_shape({})},
                      pack(attr::Pad{{1}, {2}, {4}}))) == "f32[14]");
  CHECK(concat(record_elementwise(Opcode::kLess, {halves, of_shape({3, 1})}, DType::kF32)) ==
        "bool[n,3,4]");

  attr::Conv grouped{2, {1}, {1}, {0}};
  Tensor x = of_shape({n, 9, 6});
  Tensor y = record(Primitive::kConv, {x, of_shape({8, 3, 2})}, pack(grouped, Ints{8}));
  CHECK(concat(y) == "f32[n,8,8]");
  CHECK(concat(record(Primitive::kConvWeight, {x, y}, pack(grouped, Ints{2}))) == "f32[8,3,2]");
}

TEST_CASE("a malformed node is refused") {
  Tensor x = of_shape({2, 3});
  CHECK(failure_of([&] {
          record(Primitive::kDot, {x}, pack(attr::Dot{0, 1}));
        }) == "a dot has too few inputs");
  CHECK(failure_of([&] { record(Primitive::kPermute, {x}, pack(attr::Permute{{0}})); }) ==
        "a permute has the wrong number of axes");
  CHECK(mentions(failure_of([&] {
                   record_elementwise(Opcode::kAdd, {x, of_shape({2})}, DType::kF32);
                 }),
                 "does not broadcast"));
}

}  // namespace
}  // namespace tenon::testing
