#include "nn/channel_norm.h"

#include <vector>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/shape.h"
#include "ops/statistics.h"

namespace tenon::nn {
namespace {

using namespace ops;

// x in the type to compute in.
Tensor widened(const Tensor& x, double epsilon) {
  require_float(x, "x");
  if (x.rank() < 2) fail(Code::kShapeMismatch, "x is ", x, ", but needs a batch and channels");
  require_epsilon(epsilon);
  return cast(x, compute_type(x.dtype()));
}

// A vector with an entry for each of x's channels, in the type to compute in. None stays none.
Tensor per_channel(const Tensor& vector, const Tensor& x, std::string_view name) {
  if (!vector) return {};
  require_float(vector, name);
  if (vector.rank() != 1 || differ(vector.shape()[0], x.shape()[1])) {
    fail(Code::kShapeMismatch, name, " is ", vector, ", but needs an entry for each channel of ",
         x);
  }
  return cast(require_size(vector, 0, x.shape()[1]), compute_type(x.dtype()));
}

// Shapes a vector to broadcast along x's channels.
Tensor on_channels(const Tensor& vector, const Tensor& x) {
  Shape shape(x.rank() - 1, 1);
  shape[0] = x.shape()[1];
  return reshape(vector, shape);
}

// `value`, or `otherwise` if the batch has no values in a channel. Its moments are then NaN.
Tensor unless_empty(int64_t count, const Tensor& value, const Tensor& otherwise) {
  if (count != 0 && !dims::is_symbolic(count)) return value;
  return where(eq(dim_value(count), 0), otherwise, value);
}

// One value has no unbiased variance. No values give an empty result, as in PyTorch.
Tensor require_spread(const Tensor& samples, int64_t count) {
  if (dims::is_symbolic(count)) {
    return require_at_most(samples, dims::mul(2, dims::min(count, 1)), count);
  }
  if (count == 0) return samples;
  return require_at_least(samples, count, 2, "the count of values in a channel");
}

// `target` is the batch's statistic, of `count` values.
Advance moving_towards(const Ref<Variable>& running, const Tensor& target, int64_t count,
                       double momentum) {
  return [=, target = stop_gradient(target)](const State& before) {
    const Type& type = running->type();
    Tensor old = before(running);
    Tensor moved = (1 - momentum) * cast(old, target.dtype()) +
                   momentum * require_size(target, 0, type.shape[0]);
    return std::vector<Update>{{running, unless_empty(count, cast(moved, type.dtype), old)}};
  };
}

}  // namespace

// It fuses into what made x. Scaling x before the mean is subtracted would cancel a large one.
Tensor batch_norm(const Tensor& x, const Tensor& mean, const Tensor& variance, const Tensor& weight,
                  const Tensor& bias, double epsilon) {
  Tensor wide = widened(x, epsilon);
  Tensor scale = rsqrt(per_channel(variance, x, "variance") + epsilon);
  if (weight) scale = scale * per_channel(weight, x, "weight");
  Tensor y = (wide - on_channels(per_channel(mean, x, "mean"), x)) * on_channels(scale, x);
  return cast(bias ? y + on_channels(per_channel(bias, x, "bias"), x) : y, x.dtype());
}

// With the channels last, where convolution leaves them, each sum is over adjacent axes.
Tensor batch_norm_train(const Tensor& x, const Ref<Variable>& running_mean,
                        const Ref<Variable>& running_variance, const Tensor& weight,
                        const Tensor& bias, Updates* updates, double momentum, double epsilon) {
  Tensor samples = move_axis(widened(x, epsilon), 1, -1);
  if ((running_mean || running_variance) && updates == nullptr) {
    fail(Code::kInvalidArgument, "running statistics are given, but no updates to add them to");
  }
  if (running_mean && running_mean == running_variance) {
    fail(Code::kInvalidArgument, "running_mean and running_variance are the same variable");
  }
  if (running_mean) per_channel(running_mean->read(), x, "running_mean");
  if (running_variance) per_channel(running_variance->read(), x, "running_variance");
  if (!(momentum >= 0 && momentum <= 1)) {
    fail(Code::kInvalidArgument, "momentum is ", momentum, ", but must be from 0 to 1");
  }
  Axes axes = all_axes(samples);
  axes.pop_back();
  int64_t count = element_count(IntSpan(samples.shape()).first(axes.size()));
  Moments moments(require_spread(samples, count), axes, epsilon, /*keepdims=*/false);
  // Selecting keeps an empty batch's NaN out of the weight's gradient.
  Tensor scale = weight ? unless_empty(count, per_channel(weight, x, "weight"), 0) : Tensor();
  Tensor y = moments.standardized(scale, per_channel(bias, x, "bias"));
  y = move_axis(cast(y, x.dtype()), -1, 1);

  if (running_mean) {
    updates->advance(moving_towards(running_mean, moments.average(), count, momentum));
  }
  if (running_variance) {
    Tensor unbiased = moments.variance() * dim_value(count) / (dim_value(count) - 1);
    updates->advance(moving_towards(running_variance, unbiased, count, momentum));
  }
  return y;
}

Tensor group_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, int64_t groups,
                  double epsilon) {
  Tensor wide = widened(x, epsilon);
  require_between(groups, 1, kMaxTensorBytes, "groups");
  int64_t channels = x.shape()[1];
  if (!dims::is_symbolic(channels) && channels % groups != 0) {
    fail(Code::kShapeMismatch, "the channels of ", x, " do not divide into ", groups, " groups");
  }
  Tensor grouped = unflatten(wide, 1, {groups, dims::floor_divide(channels, groups)});
  Moments moments(grouped, IntSpan(all_axes(grouped)).subspan(2), epsilon, kKeepDims);
  Tensor y = reshape(moments.standardized(), x.shape());
  if (weight) y = y * on_channels(per_channel(weight, x, "weight"), x);
  if (bias) y = y + on_channels(per_channel(bias, x, "bias"), x);
  return cast(y, x.dtype());
}

}  // namespace tenon::nn
