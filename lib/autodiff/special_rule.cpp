// The derivatives of the special functions. Those with no closed form are their formulas'.
#include <numbers>

#include "autodiff/rules.h"
#include "ops/elementwise.h"
#include "ops/special.h"
#include "ops/special_definition.h"

namespace tenon {

Tensors special_rule(const Reverse& reverse) {
  using enum attr::Special::Function;
  constexpr double kErfSlope = 2 * std::numbers::inv_sqrtpi;
  const Tensor& g = reverse.upstream();
  const Tensor& x = reverse.input(0);
  // An exponential magnifies the rounding of its argument, and an f64 holds an f32's square.
  auto squared = [](const Tensor& own) { return ops::square(ops::cast(own, DType::kF64)); };
  switch (reverse.node.get<attr::Special>().function) {
    case kLgamma:
      return {g * ops::digamma(x)};
    case kErfc:
      return {g * (ops::exp(-squared(x)) * -kErfSlope)};
    case kErfinv:
      return {g * (ops::exp(squared(reverse.output())) / kErfSlope)};
    case kI0:
      return {g * ops::i0_slope(x, reverse.output())};
    case kGammaDraw:
      return {g * ops::gamma_draw_slope(x, reverse.output())};
    default:
      return decomposed_rule(reverse);
  }
}

}  // namespace tenon
