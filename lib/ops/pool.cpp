#include "ops/pool.h"

#include <algorithm>

#include "ops/arguments.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// A pooling, laid out for the primitive: with the channels last, where convolution leaves them.
class Pooling {
 public:
  Pooling(const Tensor& x, Combiner combiner) : given_(x) {
    require_float(x, "x");
    if (x.rank() < 3 || x.rank() > kMostSpatialAxes + 2) {
      fail(Code::kShapeMismatch, "x is ", x, ", but needs a batch, channels and 1 to 3 more axes");
    }
    window_.combiner = combiner;
    image_ = move_axis(cast(x, compute_type(x.dtype())), 1, -1);
    for (size_t axis = 0; axis < axes(); ++axis) {
      image_ = require_at_least(image_, length(axis), 1, "the size of a spatial axis");
    }
  }

  void slide(const Ints& window, const Ints& stride, const Ints& padding, const Ints& dilation,
             bool ceil_mode) {
    window_.sizes = spatial_steps(window, given_, 1, "window");
    window_.strides = spatial_steps(stride.empty() ? window : stride, given_, 1, "stride");
    window_.dilations = spatial_steps(dilation, given_, 1, "dilation");
    std::tie(window_.low, high_) = spatial_padding(padding, given_);
    for (size_t axis = 0; axis < axes(); ++axis) count_windows(axis, ceil_mode);
  }

  void adapt(const Ints& sizes) {
    Ints counts = for_each_spatial_axis(sizes, given_, "sizes");
    for (size_t axis = 0; axis < axes(); ++axis) {
      image_ = require_at_least(image_, counts[axis], 1, "a size");
      // Kernels multiply the two, so the product must exist.
      image_ = require_at_least(image_, dims::mul(counts[axis], length(axis)), 1, "a size");
      counts_.push_back(counts[axis]);
    }
  }

  Tensor pooled() const {
    return record(Primitive::kReduceWindow, {image_}, pack(window_, counts_));
  }

  // How many elements each window holds, shaped to divide `pooled`.
  Tensor populations(bool count_padding) const {
    Tensor product = 1;
    for (size_t axis = 0; axis < axes(); ++axis)
      product = product * population(axis, count_padding);
    return product;
  }

  Tensor finish(const Tensor& pooled) const {
    return move_axis(cast(pooled, given_.dtype()), -1, 1);
  }

 private:
  size_t axes() const { return given_.rank() - 2; }
  int64_t length(size_t axis) const { return given_.shape()[axis + 2]; }

  void count_windows(size_t axis, bool ceil_mode) {
    int64_t extent = (window_.sizes[axis] - 1) * window_.dilations[axis] + 1;
    int64_t stride = window_.strides[axis];
    int64_t low = window_.low[axis];
    if (std::max(low, high_[axis]) > extent / 2) {
      fail(Code::kInvalidArgument, "the padding ", std::max(low, high_[axis]),
           " is more than half of a window that spans ", extent);
    }
    int64_t needed = extent - low - high_[axis] - (ceil_mode ? stride - 1 : 0);
    if (!dims::is_symbolic(length(axis)) && length(axis) < needed) {
      fail(Code::kShapeMismatch, "a window that spans ", extent, " does not fit axis ", axis + 2,
           " of ", given_);
    }
    image_ = require_at_least(image_, length(axis), needed, "a size");
    // No window starts in the padding at the end.
    int64_t last_start = dims::sub(length(axis), std::max(needed, 1 - low));
    counts_.push_back(dims::add(dims::floor_divide(last_start, stride), 1));
  }

  Tensor population(size_t axis, bool count_padding) const {
    Shape column(axes() - axis + 1, 1);
    column[0] = counts_[axis];
    Tensor index = iota(column, 0);
    Tensor size = dim_value(length(axis));
    if (window_.sizes.empty()) {
      Tensor count = dim_value(column[0]);
      return floor_divide((index + 1) * size - 1, count) + 1 - floor_divide(index * size, count);
    }
    int64_t low = window_.low[axis];
    int64_t first = count_padding ? -low : 0;
    int64_t last = dims::add(length(axis), count_padding ? high_[axis] : 0);
    int64_t reach = dims::add(dims::mul(dims::sub(column[0], 1), window_.strides[axis]),
                              window_.sizes[axis] - low);
    bool all_whole = first == -low && !dims::is_symbolic(last) && reach <= last;
    if (all_whole) return window_.sizes[axis];
    Tensor start = index * window_.strides[axis] - low;
    return minimum(start + window_.sizes[axis], dim_value(last)) - maximum(start, first);
  }

  Tensor given_;
  Tensor image_;
  Ints counts_;  // Of the windows along each axis.
  attr::Window window_{};
  Ints high_;
};

}  // namespace

Tensor max_pool(const Tensor& x, const Ints& window, const Ints& stride, const Ints& padding,
                const Ints& dilation, bool ceil_mode) {
  Pooling pool(x, Combiner::kMax);
  pool.slide(window, stride, padding, dilation, ceil_mode);
  return pool.finish(pool.pooled());
}

Tensor avg_pool(const Tensor& x, const Ints& window, const Ints& stride, const Ints& padding,
                bool ceil_mode, bool count_include_pad, int64_t divisor) {
  Pooling pool(x, Combiner::kSum);
  pool.slide(window, stride, padding, {1}, ceil_mode);
  Tensor count = divisor != 0 ? Tensor(divisor) : pool.populations(count_include_pad);
  return pool.finish(pool.pooled() / count);
}

Tensor adaptive_max_pool(const Tensor& x, const Ints& sizes) {
  Pooling pool(x, Combiner::kMax);
  pool.adapt(sizes);
  return pool.finish(pool.pooled());
}

Tensor adaptive_avg_pool(const Tensor& x, const Ints& sizes) {
  Pooling pool(x, Combiner::kSum);
  pool.adapt(sizes);
  return pool.finish(pool.pooled() / pool.populations(/*count_padding=*/false));
}

}  // namespace tenon::ops
