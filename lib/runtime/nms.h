// Non-maximum suppression. The number of boxes kept is a size from data: see data_sizes.h.
#pragma once

#include "graph/tensor.h"
#include "runtime/work.h"

namespace tenon::ops {

// What a box's four numbers are. It does not matter which of the two axes comes first.
enum class BoxForm : uint8_t {
  kLowAndHigh,     // Two corners. A box whose high corner is the lower overlaps nothing.
  kAnyCorners,     // Two opposite corners.
  kCenterAndSize,  // The centre, and then the sides.
};

// Each tensor has one element.
struct Suppression {
  Tensor iou_threshold;         // A box goes if its overlap with one that is kept is above this.
  Tensor score_threshold = {};  // Only boxes with a score above it count. With none, all do.
  Tensor limit = {};            // The most boxes to keep in each class of each image, if any.
  BoxForm form = BoxForm::kLowAndHigh;
};

// Takes boxes[batch, count, 4] and scores[batch, classes, count], and treats each class of each
// image apart. Gives i64[kept, 3], whose rows are (image, class, box), in order of image, class and
// descending score. Memory is linear in the scores, and so is the time for each box that the
// fullest class keeps.
Tensor nms_by_class(const Work& work, const Tensor& boxes, const Tensor& scores,
                    const Suppression& suppression);

// The indices that are kept of boxes[count, 4], which has scores[count]. A limit of -1 means none.
Tensor nms(const Work& work, const Tensor& boxes, const Tensor& scores, double iou_threshold,
           int64_t limit);

}  // namespace tenon::ops
