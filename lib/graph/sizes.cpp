#include "graph/sizes.h"

namespace tenon {
namespace {

Tensor require(const Tensor& x, attr::CheckSize check) {
  if (check.a == check.b || (!check.exact && dims::surely_at_most(check.a, check.b))) return x;
  if (!dims::is_symbolic(check.a) && !dims::is_symbolic(check.b)) {
    dims::Sizes none;
    check_size(check, none);
    return x;
  }
  Tensor result = record(Primitive::kCheckSize, {x}, pack(check));
  result.node().weak = x.is_weak();
  return result;
}

}  // namespace

std::optional<Shape> broadcast_shapes(IntSpan a, IntSpan b) {
  if (a.size() < b.size()) std::swap(a, b);
  Shape shape(a);
  int64_t* dim = shape.end() - b.size();
  for (int64_t other : b) {
    if (*dim == 1 || (other != 1 && dims::is_symbolic(*dim) && !dims::is_symbolic(other))) {
      *dim = other;
    } else if (other != 1 && differ(*dim, other)) {
      return std::nullopt;
    }
    ++dim;
  }
  return shape;
}

Tensor require_size(const Tensor& x, size_t axis, int64_t size) {
  return require(x, {x.shape()[axis], size, true, static_cast<int64_t>(axis)});
}

Tensor require_shape(Tensor x, IntSpan shape) {
  if (x.rank() != shape.size()) return {};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (differ(x.shape()[axis], shape[axis])) return {};
    if (x.shape()[axis] != shape[axis]) x = require_size(x, axis, shape[axis]);
  }
  return x;
}

Tensor require_equal(const Tensor& x, int64_t a, int64_t b) { return require(x, {a, b, true}); }

Tensor require_at_most(const Tensor& x, int64_t a, int64_t b) { return require(x, {a, b, false}); }

void check_size(const attr::CheckSize& check, dims::Sizes& sizes) {
  int64_t a = sizes.resolve(check.a);
  int64_t b = sizes.resolve(check.b);
  if (check.exact ? a == b : a <= b) return;
  fail(Code::kShapeMismatch, "sizes contradict each other: ", sizes.explain(check.a),
       check.exact ? " must equal " : " must be at most ", sizes.explain(check.b));
}

}  // namespace tenon
