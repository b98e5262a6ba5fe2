// First values for a weight[outputs, inputs, window...]. Its fan-in is the product of all its sizes
// but the first, and its fan-out that of all but the second.
#pragma once

#include "graph/tensor.h"

namespace tenon::nn {

// With a standard deviation of gain / sqrt(fan-in), or of gain / sqrt(fan-out).
Tensor kaiming_uniform(const Tensor& key, const Shape& shape, double gain, bool fan_out,
                       DType dtype);
Tensor kaiming_normal(const Tensor& key, const Shape& shape, double gain, bool fan_out,
                      DType dtype);

// The same, with the mean of the two fans.
Tensor xavier_uniform(const Tensor& key, const Shape& shape, double gain, DType dtype);
Tensor xavier_normal(const Tensor& key, const Shape& shape, double gain, DType dtype);

// The standard normal distribution, given that it lies in [low, high].
Tensor truncated_normal(const Tensor& key, const Shape& shape, double low, double high,
                        DType dtype);

}  // namespace tenon::nn
