#include "nn/initialize.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/random.h"
#include "ops/special.h"

namespace tenon::nn {
namespace {

using namespace ops;

// Past this many standard deviations, erf is too near 1 to be inverted.
constexpr double kFarthestTail = 6;

// Weights are drawn once, so a program may hold them as constants.
Tensor weights_key(const Tensor& key) { return key.node().lineage.varies() ? key : detach(key); }

Tensor fan(const Shape& shape, bool out) {
  if (shape.size() < 2)
    fail(Code::kShapeMismatch, "shape is ", shape, ", but needs two axes or more");
  validate_shape(DType::kBool, shape);
  Shape sizes = shape;
  sizes.erase(out ? 1 : 0);
  return dim_value(element_count(sizes));
}

Tensor mean_fan(const Shape& shape) { return 0.5 * (fan(shape, false) + fan(shape, true)); }

Tensor uniform_for(const Tensor& key, const Shape& shape, double gain, const Tensor& fan,
                   DType dtype) {
  require_float_type(dtype);
  Tensor symmetric = 2 * random_uniform(weights_key(key), shape, compute_type(dtype)) - 1;
  return cast(symmetric * (gain * sqrt(3.0 / fan)), dtype);
}

Tensor normal_for(const Tensor& key, const Shape& shape, double gain, const Tensor& fan,
                  DType dtype) {
  require_float_type(dtype);
  return cast(
      random_normal(weights_key(key), shape, compute_type(dtype)) * (gain / sqrt(1.0 * fan)),
      dtype);
}

}  // namespace

Tensor kaiming_uniform(const Tensor& key, const Shape& shape, double gain, bool fan_out,
                       DType dtype) {
  return uniform_for(key, shape, gain, fan(shape, fan_out), dtype);
}

Tensor kaiming_normal(const Tensor& key, const Shape& shape, double gain, bool fan_out,
                      DType dtype) {
  return normal_for(key, shape, gain, fan(shape, fan_out), dtype);
}

Tensor xavier_uniform(const Tensor& key, const Shape& shape, double gain, DType dtype) {
  return uniform_for(key, shape, gain, mean_fan(shape), dtype);
}

Tensor xavier_normal(const Tensor& key, const Shape& shape, double gain, DType dtype) {
  return normal_for(key, shape, gain, mean_fan(shape), dtype);
}

// Inverts the distribution function, so that nothing is rejected.
Tensor truncated_normal(const Tensor& key, const Shape& shape, double low, double high,
                        DType dtype) {
  require_float_type(dtype);
  if (!(low < high && low < kFarthestTail && high > -kFarthestTail)) {
    fail(Code::kInvalidArgument, "low is ", low, " and high is ", high,
         ", but they must ascend, and take in something between -6 and 6");
  }
  auto erf_at = [](double bound) {
    constexpr double kBelowOne = 1 - 0x1p-50;
    return std::clamp(std::erf(bound / std::numbers::sqrt2), -kBelowOne, kBelowOne);
  };
  Tensor y = erf_at(low) +
             random_uniform(weights_key(key), shape, DType::kF64) * (erf_at(high) - erf_at(low));
  return cast(clamp(std::numbers::sqrt2 * erfinv(y), low, high), dtype);
}

}  // namespace tenon::nn
