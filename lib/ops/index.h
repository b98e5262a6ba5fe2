// Reading and writing at positions that tensors give. Indices have any integer type. One that is
// out of range, as every negative one is, fails the evaluation with kIndexOutOfRange. Writes to one
// element apply in the indices' row-major order. An op that is built on one of these passes its own
// `label`, so that the error names the op that the user called.
#pragma once

#include "graph/index_label.h"
#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

// The axis is replaced by all the axes of `indices`.
Tensor index_select(const Tensor& x, const Tensor& indices, int64_t axis = 0,
                    IndexLabel label = IndexLabel::kIndexSelect);
// x with `source`, which has the shape of that selection, added to it.
Tensor index_add(const Tensor& x, const Tensor& indices, const Tensor& source, int64_t axis = 0);
// Rows of a matrix. The row `padding_index`, if it is not negative, gets no gradient.
Tensor embedding(const Tensor& weight, const Tensor& indices, int64_t padding_index = -1);
// NumPy's: `indices` has x's rank, and the two broadcast on the other axes.
Tensor take_along_axis(const Tensor& x, const Tensor& indices, int64_t axis,
                       IndexLabel label = IndexLabel::kTakeAlongAxis);
// x with `values` written, or combined, where take_along_axis would read.
Tensor put_along_axis(const Tensor& x, const Tensor& indices, const Tensor& values, int64_t axis,
                      ScatterMode mode = ScatterMode::kSet,
                      IndexLabel label = IndexLabel::kPutAlongAxis);
// A new last axis of `classes` elements, with 1 at each index and 0 elsewhere.
Tensor one_hot(const Tensor& indices, int64_t classes, DType dtype);

// `starts` holds one integer for each axis, and is read at run time.
Tensor dynamic_slice(const Tensor& x, const Tensor& starts, const Ints& sizes,
                     IndexLabel label = IndexLabel::kDynamicSlice);
Tensor dynamic_update_slice(const Tensor& x, const Tensor& update, const Tensor& starts,
                            IndexLabel label = IndexLabel::kDynamicUpdateSlice);

// `x`, on condition that the three bools, which may have any shapes, are false throughout.
// Otherwise the evaluation fails with the label's error for that ValueFault.
Tensor require_no_fault(const Tensor& x, const Tensor& is_nan, const Tensor& is_too_low,
                        const Tensor& is_too_high, IndexLabel label);

}  // namespace tenon::ops
