#include "base/shape.h"

#include <algorithm>

#include "base/error.h"

namespace tenon {

bool is_symbolic(IntSpan shape) { return std::ranges::any_of(shape, dims::is_symbolic); }

int64_t element_count(IntSpan shape) {
  int64_t count = 1;
  for (int64_t dim : shape) {
    int64_t product = 0;
    bool plain = (count | dim) >= 0 && !__builtin_mul_overflow(count, dim, &product);
    count = plain ? product : dims::mul(count, dim);
  }
  return count;
}

int64_t byte_count(DType dtype, IntSpan shape) {
  int64_t bytes = size_of(dtype);
  for (int64_t dim : shape) bytes *= dim;
  return bytes;
}

Strides contiguous_strides(IntSpan shape) {
  Strides strides(shape.size());
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

void validate_shape(DType dtype, IntSpan shape) {
  if (shape.size() > kMaxRank) {
    fail(Code::kLimitExceeded, "rank ", shape.size(), " is past the limit of ", kMaxRank);
  }
  int64_t bytes = size_of(dtype);
  for (int64_t dim : shape) {
    if (dims::is_symbolic(dim)) {
      dims::validate(dim);
    } else if (dim < 0) {
      fail(Code::kInvalidArgument, "the size ", dim, " is negative");
    } else if (__builtin_mul_overflow(bytes, std::max<int64_t>(dim, 1), &bytes) ||
               bytes > kMaxTensorBytes) {
      fail(Code::kLimitExceeded, describe(dtype, shape), " is past the limit of 2^56 bytes");
    }
  }
}

int64_t normalize_axis(int64_t axis, size_t rank) {
  auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail(Code::kInvalidArgument, "axis ", axis, " is out of range for rank ", rank);
  }
  return axis < 0 ? axis + count : axis;
}

Axes normalize_axes(IntSpan axes, size_t rank) {
  Axes normalized;
  for (int64_t given : axes) {
    int64_t axis = normalize_axis(given, rank);
    if (std::ranges::find(normalized, axis) != normalized.end()) {
      fail(Code::kInvalidArgument, "axis ", axis, " is repeated in ", Ints(axes));
    }
    normalized.push_back(axis);
  }
  return normalized;
}

Axes inverse(IntSpan axes) {
  Axes result(axes.size());
  for (size_t axis = 0; axis < axes.size(); ++axis) result[axes[axis]] = static_cast<int64_t>(axis);
  return result;
}

void append(std::string& text, const Ints& shape) {
  text += '[';
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (axis > 0) text += ',';
    text += dims::is_symbolic(shape[axis]) ? dims::to_string(shape[axis]) : concat(shape[axis]);
  }
  text += ']';
}

std::string describe(DType dtype, IntSpan shape) { return concat(dtype, Shape(shape)); }

}  // namespace tenon
