// Losses, as PyTorch defines them. Halves go through them as f32. Each `weight` may be none.
#pragma once

#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::nn {

// Classes lie along axis 1, or along the only axis. The target holds a class for each position, or
// for `cross_entropy` may instead hold probabilities.
Tensor cross_entropy(const Tensor& input, const Tensor& target, const Tensor& weight,
                     int64_t ignore_index, LossReduction reduction, double label_smoothing);
// cross_entropy(linear(x, weight, bias)) with the classes along the last axis, a block of rows at a
// time. The target holds classes.
Tensor linear_cross_entropy(const Tensor& x, const Tensor& weight, const Tensor& bias,
                            const Tensor& target, const Tensor& class_weight, int64_t ignore_index,
                            LossReduction reduction, double label_smoothing, Choices choices);
Tensor nll_loss(const Tensor& input, const Tensor& target, const Tensor& weight,
                int64_t ignore_index, LossReduction reduction);

// The target has the input's shape, or is a weak scalar.
Tensor mse_loss(const Tensor& input, const Tensor& target, LossReduction reduction);
Tensor l1_loss(const Tensor& input, const Tensor& target, LossReduction reduction);
Tensor smooth_l1_loss(const Tensor& input, const Tensor& target, LossReduction reduction,
                      double beta);
Tensor huber_loss(const Tensor& input, const Tensor& target, LossReduction reduction, double delta);
Tensor binary_cross_entropy(const Tensor& input, const Tensor& target, const Tensor& weight,
                            LossReduction reduction);
Tensor binary_cross_entropy_with_logits(const Tensor& input, const Tensor& target,
                                        const Tensor& weight, const Tensor& positive_weight,
                                        LossReduction reduction);
Tensor kl_div(const Tensor& input, const Tensor& target, LossReduction reduction, bool log_target);

}  // namespace tenon::nn
