// A linear layer and its cross-entropy, in a loop over blocks of rows. The gradient computes each
// block's logits again, so no more than one block of them is ever in memory.
#include <algorithm>

#include "graph/sizes.h"
#include "nn/loss.h"
#include "ops/assemble.h"
#include "ops/contract.h"
#include "ops/control.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/shape.h"

namespace tenon::nn {
namespace {

// A block has about 2^23 logits, but rows enough to repay a pass over the weight.
int64_t most_block_rows(int64_t classes) {
  constexpr int64_t kLeastRows = 128;
  if (classes <= 0) return kLeastRows;  // Or symbolic.
  return std::max(kLeastRows, (int64_t{1} << 23) / classes);
}

}  // namespace

Tensor linear_cross_entropy(const Tensor& x, const Tensor& weight, const Tensor& bias,
                            const Tensor& target, const Tensor& class_weight, int64_t ignore_index,
                            LossReduction reduction, double label_smoothing, Choices choices) {
  ops::require_float(x, "x");
  if (weight.rank() != 2)
    fail(Code::kShapeMismatch, "weight is ", weight, ", but must have rank 2");
  // The whole logits are only recorded, for their checks and their type.
  DType dtype = ops::linear(x, weight, bias, choices).dtype();
  Shape positions = IntSpan(x.shape()).first(x.rank() - 1);
  Tensor labels = require_shape(ops::as_indices(target, "target"), positions);
  if (!labels) {
    fail(Code::kShapeMismatch, "target must have the shape ", positions, " for an x of ", x,
         ", but is ", target);
  }

  int64_t count = element_count(positions);
  int64_t most = most_block_rows(weight.shape()[0]);
  int64_t blocks = dims::max(dims::floor_divide(dims::add(count, most - 1), most), 1);
  int64_t rows = dims::floor_divide(dims::add(count, dims::sub(blocks, 1)), blocks);
  int64_t padding = dims::sub(dims::mul(blocks, rows), count);
  labels = ops::reshape(labels, {count});
  int64_t width = x.shape().back();
  Tensors sliced = {ops::reshape(ops::pad(ops::reshape(x, {count, width}), {}, {}, {padding, 0}),
                                 {blocks, rows, width}),
                    ops::reshape(ops::pad(labels, ignore_index, {}, {padding}), {blocks, rows})};
  Tensor losses = ops::scan({}, sliced, {blocks}, [&](TensorSpan block) {
    return ops::recompute([&] {
      Tensor logits = ops::linear(ops::cast(block[0], compute_type(dtype)), weight, bias, choices);
      return Tensors{cross_entropy(logits, block[1], class_weight, ignore_index,
                                   LossReduction::kNone, label_smoothing)};
    });
  })[0];
  losses = ops::narrow(ops::flatten(losses), 0, 0, count);

  if (reduction == LossReduction::kNone) return ops::cast(ops::reshape(losses, positions), dtype);
  Tensor total = ops::sum_all(losses);
  if (reduction == LossReduction::kSum) return ops::cast(total, dtype);
  Tensor counted = ops::ne(labels, ignore_index);
  Tensor shares = ops::cast(counted, total.dtype());
  if (class_weight) {
    shares = shares * ops::index_select(class_weight, ops::where(counted, labels, 0), 0,
                                        IndexLabel::kCrossEntropyWeight);
  }
  return ops::cast(total / ops::sum_all(shares), dtype);
}

}  // namespace tenon::nn
