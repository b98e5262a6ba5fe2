#include "runtime/roi_align.h"

#include <cmath>
#include <limits>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/control.h"
#include "ops/create.h"
#include "ops/elementwise.h"
#include "ops/gather.h"
#include "ops/index.h"
#include "ops/promotion.h"
#include "ops/reduce.h"
#include "ops/scan.h"
#include "ops/search.h"
#include "ops/shape.h"
#include "runtime/data_sizes.h"

namespace tenon::ops {
namespace {

constexpr int64_t kMostSamplingRatio = 1024;

// Adaptive samples are more than half an element apart, so no more of a bin's than this can touch
// an axis of `length` elements, however large the box is.
int64_t most_samples(int64_t length) { return dims::add(dims::mul(2, length), 6); }

// Where the boxes' samples lie along one axis. A tap is one of the two elements beside a sample.
struct BoxAxis {
  BoxAxis(const Tensor& low, const Tensor& high, int64_t bins, int64_t elements,
          const RoiPooling& pooling)
      : length(dim_value(elements)) {
    // These round as the boxes' own type does, since they decide the number of samples.
    double shift = pooling.aligned ? 0.5 : 0;
    Tensor start = low * pooling.spatial_scale - shift;
    Tensor side = high * pooling.spatial_scale - shift - start;
    is_finite = isfinite(side);
    auto column = [&](const Tensor& x) {
      return unsqueeze(cast(where(is_finite, x, 0), DType::kF64), 1);
    };
    Tensor bin = column((pooling.aligned ? side : maximum(side, 1)) / dim_value(bins));

    bool is_adaptive = pooling.sampling_ratio <= 0;
    samples = is_adaptive ? maximum(ceil(bin), 0) : full_like(bin, pooling.sampling_ratio);
    Tensor visited = is_adaptive ? minimum(samples, dim_value(most_samples(elements))) : samples;
    taps = 2 * cast(squeeze(visited, {1}), DType::kI64);
    step = bin / maximum(samples, 1);
    first = column(start) + iota({bins}, 0) * bin + 0.5 * step;
    if (!is_adaptive) return;
    Tensor outside = where(gt(samples, visited), floor((-1 - first) / step), 0);
    first = first + clamp(outside, 0, samples - visited) * step;
  }

  struct Tap {
    Tensor index;
    Tensor weight;
    Tensor is_inside;
  };

  // [boxes, bins]: for each of `box`, the tap that `number` names in each of its bins.
  Tap tap(const Tensor& box, const Tensor& number) const {
    Tensor which = unsqueeze(number, 1);
    Tensor position = index_select(first, box) + floor_divide(which, 2) * index_select(step, box);
    Tensor within = clamp(position, 0, length - 1);
    Tensor before = cast(within, DType::kI64);
    Tensor is_after = remainder(which, 2);
    return {minimum(before + is_after, length - 1),
            where(is_after, within - before, 1 - (within - before)),
            logical_and(ge(position, -1), le(position, length))};
  }

  Tensor length;
  Tensor is_finite;  // [boxes]
  Tensor taps;       // [boxes], that are visited in each bin.
  Tensor samples;    // [boxes, 1], in each bin.
  Tensor step;       // [boxes, 1], between samples.
  Tensor first;      // [boxes, bins]: the first sample that is visited.
};

// Both kinds of pooling combine a bin's weighted elements. A loop takes as many of those at a time
// as the result has, so its memory does not grow with the samples.
class BoxPooler {
 public:
  BoxPooler(const Tensor& x, const Tensor& boxes, const Tensor& images, const Ints& bins,
            const RoiPooling& pooling)
      : pixels_(flatten(move_axis(x, 1, -1), 0, 2)),
        images_(images),
        rows_(select(boxes, 1, 1), select(boxes, 1, 3), bins[0], x.shape()[2], pooling),
        columns_(select(boxes, 1, 0), select(boxes, 1, 2), bins[1], x.shape()[3], pooling),
        takes_maximum_(pooling.takes_maximum),
        nothing_(takes_maximum_ ? -std::numeric_limits<double>::infinity() : 0.0),
        start_(full({boxes.shape()[0], bins[0], bins[1], x.shape()[1]}, nothing_,
                    compute_type(x.dtype()))) {}

  // Every box has `taps` pairs of taps, and each iteration takes one pair from each.
  Tensor evenly(int64_t taps) const {
    auto body = [&](TensorSpan given) {
      Tensor next = terms(iota(images_.shape(), 0), broadcast_to(given[1], images_.shape()));
      return Tensors{takes_maximum_ ? maximum(given[0], next) : given[0] + next};
    };
    return pooled(Tensors{iota({taps}, 0)}, body);
  }

  // The pairs of all the boxes form one list, and each iteration takes its next part. So the time
  // follows the mean size of a box, and not the largest.
  Tensor adaptively(const Work& work, int64_t most_taps, TensorSpan sources) const {
    Tensor count = shape_of(images_, 0);
    Tensor taps = rows_.taps * columns_.taps;
    Tensor ends = cumsum(taps, 0);
    Tensor total = sum_all(taps);
    Tensor rounds = truncate_with_sources(work, zeros({most_taps}, DType::kI64),
                                          floor_divide(total + count - 1, count), sources);
    auto body = [&](TensorSpan given) {
      Tensor item = given[1] * count + iota(images_.shape(), 0);
      Tensor box = minimum(searchsorted(ends, item, /*right=*/true), count - 1);
      Tensor next = terms(box, item - index_select(ends - taps, box));
      next = where(for_each_box(lt(item, total)), next, nothing_);
      return Tensors{scatter(given[0], box, next, {1, 2, 3}, {0}, {}, {}, {0}, 1,
                             takes_maximum_ ? ScatterMode::kMax : ScatterMode::kAdd)};
    };
    return pooled(Tensors{rounds + iota(rounds.shape(), 0)}, body);
  }

 private:
  static Tensor for_each_box(const Tensor& x) { return reshape(x, {x.shape()[0], 1, 1, 1}); }

  // For each of `box`, the weighted elements of its pair of taps `number`, in all its bins.
  Tensor terms(const Tensor& box, const Tensor& number) const {
    Tensor across = index_select(columns_.taps, box);
    BoxAxis::Tap row = rows_.tap(box, floor_divide(number, across));
    BoxAxis::Tap column = columns_.tap(box, remainder(number, across));
    auto down = [](const Tensor& x) { return unsqueeze(x, 2); };
    auto along = [](const Tensor& x) { return unsqueeze(x, 1); };
    Tensor line = unsqueeze(index_select(images_, box), 1) * rows_.length + row.index;
    Tensor values = index_select(pixels_, down(line) * columns_.length + along(column.index));
    Tensor weight = cast(down(row.weight) * along(column.weight), start_.dtype());
    Tensor is_inside = logical_and(down(row.is_inside), along(column.is_inside));
    return where(unsqueeze(is_inside, -1), values * unsqueeze(weight, -1), 0);
  }

  Tensor pooled(const Tensors& rounds, const Body& body) const {
    ScanOptions options{.length = rounds[0].shape()[0], .saves = Saves::kNever};
    Tensor result = scan({&start_, 1}, rounds, options, body)[0];
    Tensor samples = for_each_box(rows_.samples * columns_.samples);
    result = takes_maximum_ ? where(gt(samples, 0), result, 0)
                            : result / cast(maximum(samples, 1), result.dtype());
    Tensor is_finite = for_each_box(logical_and(rows_.is_finite, columns_.is_finite));
    return move_axis(where(is_finite, result, std::nan("")), -1, 1);
  }

  Tensor pixels_;  // [batch * height * width, channels]
  Tensor images_;
  BoxAxis rows_;
  BoxAxis columns_;
  bool takes_maximum_;
  double nothing_;  // What changes no result when it is combined.
  Tensor start_;    // [boxes, rows of bins, columns of bins, channels]
};

// `boxes`, required to be a matrix of floats with `width` columns.
Tensor box_matrix(const Tensor& boxes, int64_t width) {
  require_float(boxes, "boxes");
  if (boxes.rank() != 2 || differ(boxes.shape()[1], width)) {
    fail(Code::kShapeMismatch, "boxes is ", boxes, ", but must be [count, ", width, "]");
  }
  return require_size(boxes, 1, width);
}

}  // namespace

Tensor pool_boxes(const Work& work, const Tensor& x, const Tensor& boxes,
                  const Tensor& batch_indices, const RoiPooling& pooling) {
  require_float(x, "x");
  if (x.rank() != 4) {
    fail(Code::kShapeMismatch, "x is ", x, ", but must be [batch, channels, height, width]");
  }
  Tensor corners = cast(stop_gradient(box_matrix(boxes, 4)), compute_type(boxes.dtype()));
  Tensor images = require_shape(as_indices(batch_indices, "batch_indices"), Ints{boxes.shape()[0]});
  if (!images) {
    fail(Code::kShapeMismatch, "batch_indices is ", batch_indices,
         ", but needs an entry for each row of ", boxes);
  }
  if (!std::isfinite(pooling.spatial_scale)) {
    fail(Code::kInvalidArgument, "spatial_scale is ", pooling.spatial_scale,
         ", but must be finite");
  }
  int64_t ratio = pooling.sampling_ratio;
  require_between(ratio, -1, kMostSamplingRatio, "sampling_ratio");
  Ints bins = for_each_spatial_axis(pooling.sizes, x, "sizes");
  Tensor image = x;
  for (size_t axis = 0; axis < 2; ++axis) {
    image = require_at_least(image, x.shape()[axis + 2], 1, "the size of a spatial axis");
    image = require_at_least(image, bins[axis], 1, "a size");
  }
  // Looking the indices up here makes an error name this op.
  images = index_select(iota({x.shape()[0]}, 0), images, 0, IndexLabel::kRoiAlign);

  BoxPooler pooler(image, corners, images, bins, pooling);
  if (ratio > 0) return cast(pooler.evenly(4 * ratio * ratio), x.dtype());
  int64_t most = dims::mul(4, dims::mul(most_samples(x.shape()[2]), most_samples(x.shape()[3])));
  return cast(pooler.adaptively(work, most, Tensors{x, boxes, batch_indices}), x.dtype());
}

Tensor roi_align(const Work& work, const Tensor& x, const Tensor& boxes, const Ints& sizes,
                 double spatial_scale, int64_t sampling_ratio, bool aligned) {
  Tensor rows = box_matrix(boxes, 5);
  return pool_boxes(work, x, narrow(rows, 1, 1, 4), cast(select(rows, 1, 0), DType::kI64),
                    {sizes, spatial_scale, sampling_ratio, aligned});
}

}  // namespace tenon::ops
