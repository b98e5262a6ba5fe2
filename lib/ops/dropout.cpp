#include "ops/dropout.h"

#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/random.h"
#include "ops/shape.h"

namespace tenon::ops {

Tensor dropout(const Tensor& x, const Tensor& key, double probability, const Axes& shared_axes) {
  require_float(x, "x");
  if (!(probability >= 0 && probability <= 1)) {
    fail(Code::kInvalidArgument, "probability is ", probability, ", but must be from 0 to 1");
  }
  Shape shape = x.shape();
  for (int64_t axis : normalize_axes(shared_axes, x.rank())) shape[axis] = 1;
  Tensor dropped = random_bernoulli(key, probability, shape);
  if (probability == 0) return strong(x);
  double scale = probability < 1 ? 1 / (1 - probability) : 0;
  return where(dropped, 0, strong(x) * scale);
}

}  // namespace tenon::ops
