// The optimizers' formulas. Whatever is the same for all elements is worked out once, in f64.
//
// A step size is the left operand of its product. Plans follow the order of operands, so it is then
// ready before the backward pass, and no gradient waits in memory for it.
#include "nn/optimizer.h"
#include "ops/elementwise.h"

namespace tenon::nn {
namespace {

using Entry = Optimizer::Entry;
using Method = Optimizer::Method;
using Step = Optimizer::Step;

void require_not_negative(double value, std::string_view name) {
  if (!(value >= 0)) fail(Code::kInvalidArgument, name, " must be at least 0, but is ", value);
}

void require_fraction(double value, std::string_view name) {
  if (!(value >= 0 && value < 1)) {
    fail(Code::kInvalidArgument, name, " must be at least 0 and below 1, but is ", value);
  }
}

Tensor decayed_gradient(const Entry& entry, double weight_decay) {
  return weight_decay == 0 ? entry.gradient : entry.gradient + entry.value * weight_decay;
}

Tensor moving_average(const Tensor& average, const Tensor& sample, double decay) {
  return average * decay + sample * (1 - decay);
}

// The momentum of a dead unit decays into the subnormal range and stays there, where x86 computes
// many times slower. This rounds to a multiple of 2^-100 in f32, and changes no value above 2^-51.
Tensor kept_normal(const Tensor& momentum) {
  Tensor guard = momentum.dtype() == DType::kF32 ? 0x1p-76 : 0x1p-900;
  return (momentum + guard) - guard;
}

}  // namespace

std::shared_ptr<Optimizer> sgd(const Work& work, Variables variables, const Tensor& rate,
                               double momentum, double dampening, double weight_decay,
                               bool nesterov) {
  require_not_negative(momentum, "momentum");
  require_not_negative(dampening, "dampening");
  require_not_negative(weight_decay, "weight_decay");
  if (nesterov && (momentum == 0 || dampening != 0)) {
    fail(Code::kInvalidArgument, "nesterov needs momentum and no dampening, but they are ",
         momentum, " and ", dampening);
  }
  std::vector<std::string> names;
  if (momentum != 0) names.emplace_back("momentum_buffer");
  bool dampens = momentum != 0 && dampening != 0;

  auto formula = [=](const Step& step) {
    Tensor step_size = ops::cast(step.rate, step.dtype);
    // The first gradient enters the buffer whole.
    Tensor admitted;
    if (dampens) admitted = ops::cast(1 - ops::minimum(step.number - 1, 1) * dampening, step.dtype);
    return [=](Entry& entry) {
      Tensor direction = decayed_gradient(entry, weight_decay);
      if (momentum != 0) {
        Tensor& buffer = entry.state[0];
        buffer = kept_normal(buffer * momentum +
                             (dampens ? direction * entry.own(admitted) : direction));
        direction = nesterov ? direction + buffer * momentum : buffer;
      }
      entry.value = entry.value - entry.own(step_size) * direction;
    };
  };
  return std::make_shared<Optimizer>(work, variables, rate, Method{names, dampens, formula});
}

std::shared_ptr<Optimizer> adam(const Work& work, Variables variables, const Tensor& rate,
                                double beta1, double beta2, double epsilon, double weight_decay,
                                bool amsgrad, bool decoupled_weight_decay) {
  require_fraction(beta1, "beta1");
  require_fraction(beta2, "beta2");
  require_not_negative(epsilon, "epsilon");
  require_not_negative(weight_decay, "weight_decay");
  std::vector<std::string> names = {"exp_avg", "exp_avg_sq"};
  if (amsgrad) names.emplace_back("max_exp_avg_sq");
  double coupled_decay = decoupled_weight_decay ? 0 : weight_decay;
  double decoupled_decay = decoupled_weight_decay ? weight_decay : 0;

  auto formula = [=](const Step& step) {
    // Both bias corrections move into the scalars, which leaves one division for each element.
    Tensor correction = ops::sqrt(1 - ops::pow(beta2, step.number));
    Tensor step_size =
        ops::cast(step.rate * correction / (1 - ops::pow(beta1, step.number)), step.dtype);
    Tensor floor = ops::cast(correction * epsilon, step.dtype);
    Tensor kept = ops::cast(1 - step.rate * decoupled_decay, step.dtype);
    return [=](Entry& entry) {
      Tensor gradient = decayed_gradient(entry, coupled_decay);
      Tensors& state = entry.state;
      state[0] = kept_normal(moving_average(state[0], gradient, beta1));
      state[1] = moving_average(state[1], gradient * gradient, beta2);
      if (amsgrad) state[2] = ops::maximum(state[2], state[1]);
      Tensor change =
          entry.own(step_size) * (state[0] / (ops::sqrt(state.back()) + entry.own(floor)));
      entry.value = (decoupled_decay == 0 ? entry.value : entry.value * entry.own(kept)) - change;
    };
  };
  return std::make_shared<Optimizer>(work, variables, rate,
                                     Method{names, /*uses_number=*/true, formula});
}

std::shared_ptr<Optimizer> adamw(const Work& work, Variables variables, const Tensor& rate,
                                 double beta1, double beta2, double epsilon, double weight_decay) {
  return adam(work, variables, rate, beta1, beta2, epsilon, weight_decay, /*amsgrad=*/false,
              /*decoupled_weight_decay=*/true);
}

std::shared_ptr<Optimizer> rmsprop(const Work& work, Variables variables, const Tensor& rate,
                                   double alpha, double epsilon, double weight_decay,
                                   double momentum, bool centered) {
  require_fraction(alpha, "alpha");
  require_not_negative(epsilon, "epsilon");
  require_not_negative(weight_decay, "weight_decay");
  require_not_negative(momentum, "momentum");
  std::vector<std::string> names = {"square_avg"};
  if (centered) names.emplace_back("grad_avg");
  if (momentum != 0) names.emplace_back("momentum_buffer");

  auto formula = [=](const Step& step) {
    Tensor step_size = ops::cast(step.rate, step.dtype);
    return [=](Entry& entry) {
      Tensor gradient = decayed_gradient(entry, weight_decay);
      Tensors& state = entry.state;
      state[0] = moving_average(state[0], gradient * gradient, alpha);
      if (centered) state[1] = moving_average(state[1], gradient, alpha);
      // Where the gradient hardly varies, rounding can take the difference below 0.
      Tensor spread = centered ? ops::maximum(state[0] - state[1] * state[1], 0) : state[0];
      Tensor direction = gradient / (ops::sqrt(spread) + epsilon);
      if (momentum != 0)
        direction = state.back() = kept_normal(state.back() * momentum + direction);
      entry.value = entry.value - direction * step_size;
    };
  };
  return std::make_shared<Optimizer>(work, variables, rate,
                                     Method{names, /*uses_number=*/false, formula});
}

}  // namespace tenon::nn
