#include "ops/special.h"

#include "ops/elementwise.h"
#include "ops/operation.h"

namespace tenon::ops {
namespace {

Tensor special(attr::Special::Function function, const Tensor& x) {
  return real_function(x, [&](const Tensor& wide) {
    return record(Primitive::kSpecial, {cast(wide, wide.dtype())}, pack(attr::Special{function}));
  });
}

}  // namespace

Tensor lgamma(const Tensor& x) { return special(attr::Special::Function::kLgamma, x); }
Tensor digamma(const Tensor& x) { return special(attr::Special::Function::kDigamma, x); }
Tensor erfc(const Tensor& x) { return special(attr::Special::Function::kErfc, x); }
Tensor erfinv(const Tensor& x) { return special(attr::Special::Function::kErfinv, x); }
Tensor i0(const Tensor& x) { return special(attr::Special::Function::kI0, x); }

}  // namespace tenon::ops
