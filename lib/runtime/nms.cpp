#include "runtime/nms.h"

#include <array>
#include <cmath>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/shape.h"
#include "runtime/selection.h"

namespace tenon::ops {
namespace {

// The low ends along the two axes, and then the high ends.
using Corners = std::array<Tensor, 4>;

Corners corners_of(const Tensor& boxes, BoxForm form) {
  Corners corners;
  for (int64_t axis = 0; axis < 2; ++axis) {
    Tensor a = select(boxes, -1, axis);
    Tensor b = select(boxes, -1, axis + 2);
    std::pair ends(a, b);
    if (form == BoxForm::kAnyCorners) ends = {minimum(a, b), maximum(a, b)};
    if (form == BoxForm::kCenterAndSize) ends = {a - b * 0.5, a + b * 0.5};
    std::tie(corners[axis], corners[axis + 2]) = ends;
  }
  return corners;
}

Corners corners_at(Corners corners, const Tensor& indices) {
  for (Tensor& each : corners) each = take_along_axis(each, indices, -1);
  return corners;
}

// NaN, which is above no threshold, if neither box has an area or one is not finite.
Tensor intersection_over_union(const Corners& a, const Corners& b) {
  auto area = [](const Corners& box) { return (box[2] - box[0]) * (box[3] - box[1]); };
  auto shared = [&](size_t axis) {
    return maximum(minimum(a[axis + 2], b[axis + 2]) - maximum(a[axis], b[axis]), 0);
  };
  Tensor intersection = shared(0) * shared(1);
  return intersection / (area(a) + area(b) - intersection);
}

// Which of the candidates are kept, of boxes that descend by score along the last axis. Each
// iteration keeps the best box that is left in each row, and strikes out the later ones near it.
Tensor survivors(const Corners& boxes, const Tensor& is_candidate, const Tensor& iou_threshold,
                 const Tensor& limit) {
  Tensor count = shape_of(is_candidate, -1);
  Tensor index = iota({is_candidate.shape().back()}, 0);
  auto first_of = [&](const Tensor& mask) {
    return reduce(where(mask, index, count), Combiner::kMin, {-1}, kKeepDims);
  };
  // The state is the boxes that are not struck out, the next to keep, and how many more may be.
  auto goes_on = [&](TensorSpan state) {
    return Tensors{logical_and(any_all(lt(state[1], count)), gt(state[2], 0))};
  };
  auto keep_one = [&](TensorSpan state) {
    Corners best = corners_at(boxes, minimum(state[1], count - 1));
    Tensor is_later = gt(index, state[1]);
    Tensor is_near = gt(intersection_over_union(best, boxes), iou_threshold);
    Tensor is_left = logical_and(state[0], logical_not(logical_and(is_later, is_near)));
    return Tensors{is_left, first_of(logical_and(is_left, is_later)), state[2] - 1};
  };
  Tensors last = while_loop(
      Tensors{is_candidate, first_of(is_candidate), cast(limit ? limit : count, DType::kI64)},
      goes_on, keep_one);
  return logical_and(last[0], lt(index, last[1]));
}

Tensor one_number(const Tensor& x, std::string_view name) {
  if (!x || x.rank() == 0) return x;
  if (differ(element_count(x.shape()), 1)) {
    fail(Code::kShapeMismatch, name, " is ", x, ", but must have one element");
  }
  return reshape(x, {});
}

// The indices of the boxes that are kept.
struct Kept {
  Tensor places;  // Among the scores, once they are sorted and flattened.
  Tensor boxes;   // Among their own image's boxes.
};

// The operands fit each other, and `boxes` has an axis of size 1 for the classes, if there are any.
Kept suppress(const Work& work, const Tensor& boxes, const Tensor& scores,
              const Suppression& suppression, TensorSpan sources) {
  Tensor plain = stop_gradient(scores);
  Tensor order = argsort(plain, -1, /*descending=*/true);
  Tensor wide = cast(stop_gradient(boxes), compute_type(boxes.dtype()));
  Tensor is_candidate = ones(scores.shape(), DType::kBool);
  if (Tensor least = one_number(suppression.score_threshold, "score_threshold")) {
    is_candidate = gt(take_along_axis(plain, order, -1), least);
  }
  Tensor is_kept = survivors(corners_at(corners_of(wide, suppression.form), order), is_candidate,
                             one_number(suppression.iou_threshold, "iou_threshold"),
                             one_number(suppression.limit, "limit"));
  Tensor places = true_indices(work, reshape(is_kept, {-1}), chained({&order, 1}, sources));
  return {places, index_select(reshape(order, {-1}), places)};
}

// `boxes`, required to have four numbers for each score of a class. `form` goes into the error.
Tensor fitted_boxes(const Tensor& boxes, const Tensor& scores, size_t rank, std::string_view form) {
  require_float(boxes, "boxes");
  require_real(scores, "scores");
  Tensor fitted;
  if (scores.rank() == rank) {
    const Shape& shape = scores.shape();
    fitted = require_shape(boxes, rank == 1 ? Shape{shape[0], 4} : Shape{shape[0], shape[2], 4});
  }
  if (!fitted) {
    fail(Code::kShapeMismatch, "boxes is ", boxes, " and scores is ", scores, ", but they must be ",
         form);
  }
  return fitted;
}

}  // namespace

// The operands are among the sources, since a caller goes on to read those that are kept.
Tensor nms_by_class(const Work& work, const Tensor& boxes, const Tensor& scores,
                    const Suppression& suppression) {
  Tensor fitted = fitted_boxes(boxes, scores, 3, "[batch, count, 4] and [batch, classes, count]");
  Kept kept = suppress(work, unsqueeze(fitted, 1), scores, suppression, Tensors{boxes, scores});
  Tensor image_and_class = narrow(unravel(kept.places, scores.shape()), 1, 0, 2);
  return concatenate(Tensors{image_and_class, unsqueeze(kept.boxes, 1)}, 1);
}

Tensor nms(const Work& work, const Tensor& boxes, const Tensor& scores, double iou_threshold,
           int64_t limit) {
  Tensor fitted = fitted_boxes(boxes, scores, 1, "[count, 4] and [count]");
  if (std::isnan(iou_threshold) || iou_threshold < 0 || iou_threshold > 1) {
    fail(Code::kInvalidArgument, "iou_threshold is ", iou_threshold, ", but must be from 0 to 1");
  }
  require_between(limit, -1, INT64_MAX, "limit");
  Suppression suppression{.iou_threshold = iou_threshold, .limit = limit < 0 ? Tensor() : limit};
  return suppress(work, fitted, scores, suppression, Tensors{boxes, scores}).boxes;
}

}  // namespace tenon::ops
