#include "graph/sizes.h"

namespace tenon {
namespace {

Tensor require(const Tensor& x, attr::CheckSize check, Type type) {
  if (check.a == check.b) return x;
  if (!dims::is_symbolic(check.a) && !dims::is_symbolic(check.b)) {
    dims::Sizes none;
    check_size(check, none);
    return x;
  }
  Tensor result = record(Primitive::kCheckSize, {x}, std::move(type), pack(check));
  result.node().weak = x.is_weak();
  return result;
}

}  // namespace

Tensor require_size(const Tensor& x, size_t axis, int64_t size) {
  if (x.shape()[axis] == size) return x;
  Type restated = x.type();
  restated.shape[axis] = size;
  return require(x, {x.shape()[axis], size, true}, std::move(restated));
}

Tensor require_shape(Tensor x, IntSpan shape) {
  if (x.rank() != shape.size()) return {};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (differ(x.shape()[axis], shape[axis])) return {};
    if (x.shape()[axis] != shape[axis]) x = require_size(x, axis, shape[axis]);
  }
  return x;
}

Tensor require_equal(const Tensor& x, int64_t a, int64_t b) {
  return require(x, {a, b, true}, x.type());
}

Tensor require_at_most(const Tensor& x, int64_t a, int64_t b) {
  return require(x, {a, b, false}, x.type());
}

void check_size(const attr::CheckSize& check, dims::Sizes& sizes) {
  int64_t a = sizes.resolve(check.a);
  int64_t b = sizes.resolve(check.b);
  if (check.exact ? a == b : a <= b) return;
  fail(Code::kShapeMismatch, "sizes contradict each other: ", sizes.explain(check.a),
       check.exact ? " must equal " : " must be at most ", sizes.explain(check.b));
}

}  // namespace tenon
