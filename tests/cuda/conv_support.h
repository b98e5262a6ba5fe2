// What the tests of the fused convolution share: layers, their data, and the measure of error.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "tests/cuda/support.h"

namespace tenon::testing {

// The same on every machine, and in [-1, 1).
inline Floats seeded(const Sizes& shape, unsigned seed) {
  size_t count = 1;
  for (int64_t size : shape) count *= size;
  std::mt19937 bits(seed);
  Floats values(count);
  for (float& value : values) value = static_cast<float>(bits() >> 8) * 0x1p-23f - 1;
  return values;
}

struct ConvCase {
  int64_t batch, inputs, outputs, height, width, stride;

  Sizes x_shape() const { return {batch, inputs, height, width}; }
  Sizes weight_shape() const { return {outputs, inputs, 3, 3}; }
  Sizes y_shape() const {
    return {batch, outputs, (height - 1) / stride + 1, (width - 1) / stride + 1};
  }
};

// The three layers that accuracy is stated for.
inline std::vector<ConvCase> stated_cases(int64_t batch) {
  return {{batch, 32, 32, 11, 70, 1}, {batch, 64, 64, 7, 131, 1}, {batch, 32, 64, 13, 133, 2}};
}

// A layer's tensors on a device.
struct ConvBlock {
  ConvBlock(tn_device device, const ConvCase& layer)
      : device(device),
        stride(layer.stride),
        x(floats(device, layer.x_shape(), seeded(layer.x_shape(), 1))),
        weight(floats(device, layer.weight_shape(), seeded(layer.weight_shape(), 2))),
        bias(floats(device, {layer.outputs}, seeded({layer.outputs}, 3))),
        residual(floats(device, layer.y_shape(), seeded(layer.y_shape(), 4))) {}

  // As a user writes it: conv, add, relu.
  tn_tensor record(tn_conv_kernel kernel, tn_math math = TN_MATH_FP32) const {
    tn_scope s = tn_scope_open(device);
    REQUIRE_EQ(message_of(tn_set_option(s, TN_OPTION_MATH, math)), "");
    REQUIRE_EQ(message_of(tn_set_option(s, TN_OPTION_CONV_KERNEL, kernel)), "");
    tn_tensor y = tn_conv(s, x, weight, bias, &stride, 1, padding.data(), padding.size(), &dilation,
                          1, groups);
    return tn_relu(s, residual != 0 ? tn_add(s, y, residual) : y);
  }

  tn_device device;
  int64_t stride;
  Sizes padding = {1};
  int64_t dilation = 1;
  int64_t groups = 1;
  tn_tensor x, weight, bias, residual;
};

// It has no floor: no error is exactly 0, and any error from a truth of zeros is infinite.
struct ConvError {
  ConvError(const Floats& values, const Floats& truth) {
    REQUIRE_EQ(values.size(), truth.size());
    double misses = 0;
    double truths = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      double miss = static_cast<double>(values[i]) - truth[i];
      is_finite = is_finite && std::isfinite(values[i]) && std::isfinite(truth[i]);
      largest = std::max(largest, std::abs(miss));
      scale = std::max<double>(scale, std::abs(truth[i]));
      misses += miss * miss;
      truths += static_cast<double>(truth[i]) * truth[i];
    }
    relative = misses == 0 ? 0 : std::sqrt(misses / truths);
  }

  bool is_within(double most_largest, double most_relative) const {
    return is_finite && largest <= most_largest && relative <= most_relative;
  }
  bool is_within_fp32_bound() const { return is_within(1e-5 * scale, INFINITY); }

  bool is_finite = true;
  double largest = 0;   // Of the differences.
  double relative = 0;  // The differences' L2 norm over the truth's.
  double scale = 1;     // The truth's largest magnitude, or 1.
};

inline doctest::String toString(const ConvError& error) {
  std::ostringstream text;
  text << (error.is_finite ? "" : "not finite, ") << "largest " << error.largest << ", relative "
       << error.relative << ", scale " << error.scale;
  return text.str().c_str();
}

}  // namespace tenon::testing
