// StableHLO's gather and scatter, on which the rest of indexing rests. index.h says what holds for
// indices.
#pragma once

#include "graph/index_label.h"
#include "graph/tensor.h"
#include "ops/enums.h"

namespace tenon::ops {

// A scatter's window sizes come from its updates.
Tensor gather(const Tensor& x, const Tensor& indices, const Axes& offset_axes,
              const Axes& collapsed_axes, const Axes& operand_batch_axes,
              const Axes& index_batch_axes, const Axes& index_map, int64_t index_vector_axis,
              const Shape& slice_sizes);
Tensor scatter(const Tensor& x, const Tensor& indices, const Tensor& updates,
               const Axes& window_axes, const Axes& inserted_axes, const Axes& operand_batch_axes,
               const Axes& index_batch_axes, const Axes& index_map, int64_t index_vector_axis,
               ScatterMode mode);

// kGather and kScatter themselves, for callers whose operands are known to fit `windows`.
Tensor gather_windows(const Tensor& x, const Tensor& indices, const attr::Gather& windows,
                      IndexLabel label);
Tensor scatter_windows(const Tensor& x, const Tensor& indices, const Tensor& updates,
                       const attr::Gather& windows, Combiner combiner, IndexLabel label);

// The adjoint of kStrided: zeros of `shape`, with each element of `x` added where the window has
// it.
Tensor add_strided(const Tensor& x, const attr::Strided& window, const Shape& shape);

Combiner combiner_of(ScatterMode mode);
// `indices`, which must be integers, as i64. `name` goes into the error.
Tensor as_indices(const Tensor& indices, std::string_view name = "indices");

// The type that a scatter into `x` takes `updates` as: x's, unless a half would round them before
// they are combined.
DType update_type(const Tensor& x, const Tensor& updates);

}  // namespace tenon::ops
