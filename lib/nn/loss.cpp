#include "nn/loss.h"

#include <algorithm>

#include "graph/sizes.h"
#include "ops/activation.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/integers.h"
#include "ops/operation.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::nn {
namespace {

using namespace ops;

Tensor combine(const Tensor& losses, LossReduction reduction) {
  if (reduction == LossReduction::kNone) return losses;
  return reduction == LossReduction::kSum ? sum_all(losses) : mean_all(losses);
}

// A target that merely broadcasts, such as [n] against [n, 1], is nearly always a mistake.
Tensor shaped(const Tensor& x, std::string_view name, const Shape& shape, const Tensor& input) {
  Tensor checked = require_shape(x, shape);
  if (!checked) {
    fail(Code::kShapeMismatch, name, " must have the shape ", shape, " for an input of ", input,
         ", but is ", x);
  }
  return checked;
}

Tensor shaped_target(const Tensor& target, const Tensor& input) {
  return target.is_weak() ? target : shaped(target, "target", input.shape(), input);
}

Tensor weighted(const Tensor& x, const Tensor& weight, std::string_view name) {
  if (!weight) return x;
  require_real(weight, name);
  if (broadcast_shapes(x.shape(), weight.shape()) != x.shape()) {
    fail(Code::kShapeMismatch, name, " is ", weight, ", which does not broadcast to ", x.shape());
  }
  return x * cast(weight, x.dtype());
}

template <class Formula>
Tensor pointwise(const Tensor& input, const Tensor& target, LossReduction reduction,
                 Formula formula) {
  require_real(input, "input");
  require_real(target, "target");
  return in_full_precision(
      [&](const Tensor& x, const Tensor& y) { return combine(formula(x, y), reduction); }, input,
      shaped_target(target, input));
}

// A loss of input - target alone. Integers are subtracted before they are rounded.
template <class Formula>
Tensor of_misses(const Tensor& input, const Tensor& target, LossReduction reduction,
                 Formula formula) {
  auto of_pair = [&](const Tensor& x, const Tensor& y) { return formula(x - y); };
  bool are_whole = is_integer(input.dtype()) && is_integer(target.dtype());
  if (!are_whole || !(is_wide_integer(input) || is_wide_integer(target))) {
    return pointwise(input, target, reduction, of_pair);
  }
  return combine(formula(rounded_difference(input, shaped_target(target, input))), reduction);
}

// Half the square of a miss below `bend`, and a straight line from there on.
Tensor huber(const Tensor& miss, double bend) {
  Tensor bounded = clamp(miss, -bend, bend);
  return bounded * (miss - 0.5 * bounded);
}

// The least probability whose reciprocal `dtype` holds, with room for weights and a loss scale.
double least_divisor(DType dtype) {
  if (dtype == DType::kF16) return 0x1p-14;
  return dtype == DType::kF64 ? 0x1p-900 : 0x1p-100;
}

// PyTorch's floor keeps the loss of a certain and wrong prediction finite. The slope, which would
// overflow sooner, grows no further below `least`.
Tensor bounded_log(const Tensor& x, double least) {
  Tensor zero = eq(x, 0);
  Tensor is_steep = lt(x, least);
  Tensor fixed = stop_gradient(x);
  Tensor logarithm = log(where(is_steep, where(zero, 1, fixed), x));
  return where(zero, -100, maximum(logarithm + where(is_steep, x - fixed, 0) / least, -100));
}

// Scores along a class axis, and the weight of each class.
struct Classes {
  Classes(const Tensor& input, const Tensor& given_weight) : axis(input.rank() == 1 ? 0 : 1) {
    require_float(input, "input");
    if (input.rank() == 0) fail(Code::kShapeMismatch, "the input ", input, " has no class axis");
    count = input.shape()[axis];
    scores = cast(input, compute_type(input.dtype()));
    if (!given_weight) return;
    require_real(given_weight, "weight");
    weight = cast(shaped(given_weight, "weight", {count}, input), scores.dtype());
  }

  // The weighted sum over the classes.
  Tensor total(const Tensor& x) const {
    return sum(weight ? x * broadcast_in_dim(weight, x.shape(), Axes{axis}) : x, {axis});
  }

  int64_t axis;
  int64_t count = 0;
  Tensor scores;
  Tensor weight;
};

// What the error for a class out of range names, whichever lookup meets it first.
struct Lookups {
  IndexLabel scores;
  IndexLabel weight;
};

constexpr Lookups kCrossEntropy{IndexLabel::kCrossEntropy, IndexLabel::kCrossEntropyWeight};
constexpr Lookups kNllLoss{IndexLabel::kNllLoss, IndexLabel::kNllLossWeight};

// The scores are log probabilities.
Tensor label_loss(Lookups lookups, const Classes& classes, const Tensor& input,
                  const Tensor& target, int64_t ignore_index, LossReduction reduction,
                  double smoothing) {
  if (!is_integer(target.dtype())) {
    fail(Code::kTypeMismatch, "target must hold integer classes, but is ", target);
  }
  Shape positions = input.shape();
  positions.erase(classes.axis);
  Tensor labels = cast(shaped(target, "target", positions, input), DType::kI64);
  Tensor counted = ne(labels, ignore_index);
  labels = where(counted, labels, 0);

  Tensor picked = take_along_axis(classes.scores, unsqueeze(labels, classes.axis), classes.axis,
                                  lookups.scores);
  Tensor gain = squeeze(picked, Axes{classes.axis});
  Tensor share =
      classes.weight ? index_select(classes.weight, labels, 0, lookups.weight) : Tensor();
  if (share) gain = gain * share;
  if (smoothing != 0) {
    Tensor everywhere = classes.total(classes.scores);
    gain = gain * (1 - smoothing) + everywhere * (smoothing / dim_value(classes.count));
  }

  Tensor losses = where(counted, -gain, 0);
  if (reduction != LossReduction::kMean) return combine(losses, reduction);
  return sum_all(losses) / sum_all(share ? where(counted, share, 0) : cast(counted, gain.dtype()));
}

Tensor probability_loss(const Classes& classes, const Tensor& input, const Tensor& target,
                        LossReduction reduction, double smoothing) {
  Tensor wanted =
      cast(shaped(target, "a float target", input.shape(), input), classes.scores.dtype());
  if (smoothing != 0) wanted = wanted * (1 - smoothing) + smoothing / dim_value(classes.count);
  return combine(-classes.total(classes.scores * wanted), reduction);
}

}  // namespace

Tensor cross_entropy(const Tensor& input, const Tensor& target, const Tensor& weight,
                     int64_t ignore_index, LossReduction reduction, double label_smoothing) {
  if (!(label_smoothing >= 0 && label_smoothing <= 1)) {
    fail(Code::kInvalidArgument, "label_smoothing must be from 0 to 1, but is ", label_smoothing);
  }
  Classes classes(input, weight);
  classes.scores = log_softmax(classes.scores, classes.axis);
  Tensor loss = is_float(target.dtype())
                    ? probability_loss(classes, input, target, reduction, label_smoothing)
                    : label_loss(kCrossEntropy, classes, input, target, ignore_index, reduction,
                                 label_smoothing);
  return cast(loss, input.dtype());
}

Tensor nll_loss(const Tensor& input, const Tensor& target, const Tensor& weight,
                int64_t ignore_index, LossReduction reduction) {
  Classes classes(input, weight);
  return cast(label_loss(kNllLoss, classes, input, target, ignore_index, reduction, 0),
              input.dtype());
}

Tensor mse_loss(const Tensor& input, const Tensor& target, LossReduction reduction) {
  return of_misses(input, target, reduction, square);
}

Tensor l1_loss(const Tensor& input, const Tensor& target, LossReduction reduction) {
  return of_misses(input, target, reduction, ops::abs);
}

Tensor smooth_l1_loss(const Tensor& input, const Tensor& target, LossReduction reduction,
                      double beta) {
  if (!(beta >= 0)) fail(Code::kInvalidArgument, "beta must be at least 0, but is ", beta);
  if (beta == 0) return l1_loss(input, target, reduction);
  return of_misses(input, target, reduction,
                   [&](const Tensor& miss) { return huber(miss, beta) / beta; });
}

Tensor huber_loss(const Tensor& input, const Tensor& target, LossReduction reduction,
                  double delta) {
  if (!(delta > 0)) fail(Code::kInvalidArgument, "delta must be above 0, but is ", delta);
  return of_misses(input, target, reduction,
                   [&](const Tensor& miss) { return huber(miss, delta); });
}

Tensor binary_cross_entropy(const Tensor& input, const Tensor& target, const Tensor& weight,
                            LossReduction reduction) {
  return pointwise(input, target, reduction, [&](const Tensor& x, const Tensor& y) {
    double least = std::max(least_divisor(input.dtype()), least_divisor(x.dtype()));
    return weighted((y - 1) * bounded_log(1 - x, least) - y * bounded_log(x, least), weight,
                    "weight");
  });
}

Tensor binary_cross_entropy_with_logits(const Tensor& input, const Tensor& target,
                                        const Tensor& weight, const Tensor& positive_weight,
                                        LossReduction reduction) {
  return pointwise(input, target, reduction, [&](const Tensor& x, const Tensor& y) {
    Tensor positive = weighted(y * log_sigmoid(x), positive_weight, "positive_weight");
    return weighted((y - 1) * log_sigmoid(-x) - positive, weight, "weight");
  });
}

Tensor kl_div(const Tensor& input, const Tensor& target, LossReduction reduction, bool log_target) {
  return pointwise(input, target, reduction, [&](const Tensor& x, const Tensor& y) {
    return log_target ? exp(y) * (y - x) : y * (log(where(eq(y, 0), 1, y)) - x);
  });
}

}  // namespace tenon::nn
