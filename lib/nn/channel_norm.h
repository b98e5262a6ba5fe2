// Norms of float x[batch, channels, ...] with a weight and a bias for each channel, either of which
// may be none. Halves go through them as f32.
#pragma once

#include "graph/variable.h"
#include "runtime/updates.h"

namespace tenon::nn {

// With the statistics given, as in inference.
Tensor batch_norm(const Tensor& x, const Tensor& mean, const Tensor& variance, const Tensor& weight,
                  const Tensor& bias, double epsilon);

// With the batch's own statistics. Each running statistic that is given moves towards the batch's
// by the fraction `momentum`, through `updates`. An empty batch moves neither.
Tensor batch_norm_train(const Tensor& x, const Ref<Variable>& running_mean,
                        const Ref<Variable>& running_variance, const Tensor& weight,
                        const Tensor& bias, Updates* updates, double momentum, double epsilon);

Tensor group_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, int64_t groups,
                  double epsilon);

}  // namespace tenon::nn
