#include "ops/arguments.h"

#include <cmath>

namespace tenon::ops {

Tensor require_at_least(const Tensor& x, int64_t value, int64_t least, std::string_view name) {
  if (!dims::is_symbolic(value) && value < least) {
    fail(Code::kInvalidArgument, name, " is ", value, ", but must be at least ", least);
  }
  dims::validate(value);
  return require_at_most(x, least, value);
}

void require_between(int64_t value, int64_t least, int64_t most, std::string_view name) {
  if (dims::is_symbolic(value) || value < least || value > most) {
    fail(Code::kInvalidArgument, name, " is ", spell(value), ", but must be a number from ", least,
         " to ", most);
  }
}

void require_float_type(DType dtype) {
  if (!is_float(dtype)) fail(Code::kTypeMismatch, "dtype is ", dtype, ", but must be a float");
}

void require_epsilon(double epsilon) {
  if (!std::isfinite(epsilon) || epsilon < 0) {
    fail(Code::kInvalidArgument, "epsilon is ", epsilon, ", but must be finite and not negative");
  }
}

void require_step(int64_t step) {
  if (step == 0 || dims::is_symbolic(step)) {
    fail(Code::kInvalidArgument, "the step is ", spell(step),
         ", but must be a number other than 0");
  }
}

void require_one_for_each_axis(const Ints& list, const Tensor& x, std::string_view name) {
  if (list.size() != x.rank()) {
    fail(Code::kInvalidArgument, name, " is ", list, ", but needs an entry for each axis of ", x);
  }
}

Ints for_each_spatial_axis(const Ints& list, const Tensor& x, std::string_view name) {
  if (x.rank() < 3) {
    fail(Code::kShapeMismatch, "x is ", x, ", but needs a batch, channels and a spatial axis");
  }
  size_t count = x.rank() - 2;
  if (list.size() != 1 && list.size() != count) {
    fail(Code::kInvalidArgument, name, " is ", list,
         ", but needs one entry, or one for each of the ", count, " spatial axes of ", x);
  }
  return list.size() == 1 ? Ints(count, list[0]) : list;
}

Ints spatial_steps(const Ints& list, const Tensor& x, int64_t least, std::string_view name) {
  for (int64_t entry : list) require_between(entry, least, INT32_MAX, name);
  return for_each_spatial_axis(list, x, name);
}

std::pair<Ints, Ints> spatial_padding(const Ints& padding, const Tensor& x) {
  Ints low = padding;
  Ints high = padding;
  if (size_t axes = x.rank() - 2; padding.size() == 2 * axes) {
    low.resize(axes);
    high.resize(axes);
    for (size_t i = 0; i < padding.size(); ++i) (i % 2 == 0 ? low : high)[i / 2] = padding[i];
  }
  return {spatial_steps(low, x, 0, "padding"), spatial_steps(high, x, 0, "padding")};
}

// Rounds up without adding the step, which may be as large as an int64_t gets.
int64_t steps_within(int64_t distance, int64_t step) {
  if (step == 1 || step == -1) return distance;
  if (distance == 0) return 0;
  int64_t stride = step == INT64_MIN ? INT64_MAX : std::abs(step);
  return dims::add(dims::floor_divide(dims::sub(distance, 1), stride), 1);
}

}  // namespace tenon::ops
