// Choosing the elements where a mask is true. Their number is a size from data: see data_sizes.h.
#pragma once

#include <optional>

#include "graph/tensor.h"
#include "runtime/work.h"

namespace tenon::ops {

// The ascending i64 indices at which a vector of bools is true. `sources` are the tensors that the
// caller goes on to read, as in `truncate_with_sources`.
Tensor true_indices(const Work& work, const Tensor& mask, TensorSpan sources = {});

// i64[count, rank]: the indices along each axis of the elements that the vector `flat` names, in
// the row-major order of `shape`.
Tensor unravel(const Tensor& flat, const Shape& shape);

// i64[count, rank], in row-major order.
Tensor nonzero(const Work& work, const Tensor& x);

// The slices along `axis`, or with none the elements, at which the vector `mask` is true. The mask
// may end early. A true element past the end of x is an index out of range.
Tensor compress(const Work& work, const Tensor& x, const Tensor& mask, std::optional<int64_t> axis);

// The two broadcast, and the result is a vector.
Tensor masked_select(const Work& work, const Tensor& x, const Tensor& mask);

}  // namespace tenon::ops
