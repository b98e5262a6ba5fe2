#include "ops/conv.h"

#include <algorithm>

#include "graph/sizes.h"
#include "ops/arguments.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/promotion.h"
#include "ops/shape.h"

namespace tenon::ops {
namespace {

// A convolution's checked arguments. The primitives keep the channels last, and the compiler
// cancels the views on either side of them between one layer and the next.
class Layer {
 public:
  Layer(const Tensor& x, const Tensor& weight, const Ints& stride, const Ints& padding,
        const Ints& dilation, int64_t groups, Choices choices)
      : given_(x), weight_(weight) {
    require_float(x, "x");
    require_float(weight, "weight");
    if (weight.rank() < 3 || weight.rank() > kMostSpatialAxes + 2 || is_symbolic(weight.shape()) ||
        element_count(IntSpan(weight.shape()).subspan(2)) == 0) {
      fail(Code::kShapeMismatch, "weight is ", weight,
           ", but needs fixed sizes: two of channels, then 1 to 3 of taps that are not 0");
    }
    if (x.rank() != weight.rank() && x.rank() + 1 != weight.rank()) {
      fail(Code::kShapeMismatch, "x is ", x, ", but needs channels and ", axes(),
           " spatial axes after any batch, since weight is ", weight);
    }
    image_ = x.rank() == weight.rank() ? x : unsqueeze(x, 0);
    require_between(groups, 1, INT32_MAX, "groups");
    if (weight.shape()[0] % groups != 0) {
      fail(Code::kShapeMismatch, "the first size of weight, ", weight, ", does not divide into ",
           groups, " groups");
    }
    geometry_.groups = groups;
    geometry_.math = choices.math;
    geometry_.algorithm = choices.conv_kernel;
    geometry_.strides = spatial_steps(stride, image_, 1, "stride");
    geometry_.dilations = spatial_steps(dilation, image_, 1, "dilation");
    std::tie(geometry_.low, high_) = spatial_padding(padding, image_);
  }

  Tensor forward(const Tensor& bias) {
    int64_t outputs = weight_.shape()[0];
    require_channels(dims::mul(weight_.shape()[1], geometry_.groups));
    Ints lengths;
    for (size_t axis = 0; axis < axes(); ++axis) {
      int64_t needed = dims::sub(extent(axis), geometry_.low[axis] + high_[axis]);
      if (!dims::is_symbolic(length(axis)) && length(axis) < needed) {
        fail(Code::kShapeMismatch, "a kernel that spans ", extent(axis),
             " does not fit spatial axis ", axis, " of ", given_, ", padded by ",
             geometry_.low[axis], " and ", high_[axis]);
      }
      image_ = require_at_least(image_, length(axis), needed, "a size");
      int64_t last_start = dims::sub(length(axis), needed);
      lengths.push_back(dims::add(dims::floor_divide(last_start, geometry_.strides[axis]), 1));
    }
    // Back ends have a kernel for one output from each channel.
    if (int64_t copies = outputs / geometry_.groups;
        weight_.shape()[1] == 1 && geometry_.groups > 1 && copies > 1) {
      image_ = move_axis(repeat_interleave(move_axis(image_, 1, -1), copies, -1), -1, 1);
      geometry_.groups = outputs;
    }
    return apply(Primitive::kConv, lengths, bias);
  }

  Tensor transposed(const Tensor& bias, const Ints& output_padding) {
    geometry_ = geometry_.adjoint();
    require_channels(weight_.shape()[0]);
    Ints extra = spatial_steps(output_padding, image_, 0, "output_padding");
    Ints lengths;
    for (size_t axis = 0; axis < axes(); ++axis) {
      int64_t stride = geometry_.strides[axis];
      if (extra[axis] >= std::max(stride, geometry_.dilations[axis])) {
        fail(Code::kInvalidArgument, "output_padding ", extra[axis],
             " must be less than the stride, ", stride, ", or the dilation, ",
             geometry_.dilations[axis]);
      }
      image_ = require_at_least(image_, length(axis), 1, "the size of a spatial axis");
      int64_t beyond = dims::add(extent(axis), extra[axis] - geometry_.low[axis] - high_[axis]);
      lengths.push_back(dims::add(dims::mul(dims::sub(length(axis), 1), stride), beyond));
      image_ = require_at_least(image_, lengths.back(), 1, "the size that the padding leaves");
    }
    return apply(Primitive::kConvInput, lengths, bias);
  }

 private:
  size_t axes() const { return weight_.rank() - 2; }
  int64_t length(size_t axis) const { return image_.shape()[axis + 2]; }
  int64_t extent(size_t axis) const {
    return dims::add(dims::mul(weight_.shape()[axis + 2] - 1, geometry_.dilations[axis]), 1);
  }

  void require_channels(int64_t channels) {
    if (differ(image_.shape()[1], channels)) {
      fail(Code::kShapeMismatch, "x is ", given_, ", but needs ", channels,
           " channels, since weight is ", weight_, " and groups is ", geometry_.groups);
    }
    image_ = require_size(image_, 1, channels);
  }

  // The bias joins the accumulator, so that halves round once.
  Tensor apply(Primitive primitive, const Ints& lengths, const Tensor& bias) const {
    DType dtype = promote(image_.dtype(), weight_.dtype());
    DType accumulator = compute_type(dtype);
    auto operand = [&](const Tensor& x) {
      return accumulator == DType::kF32 ? x : cast(x, accumulator);
    };
    Tensor y = record(primitive, {operand(move_axis(image_, 1, -1)), operand(weight_)},
                      pack(geometry_, lengths));
    y = move_axis(y, -1, 1);
    if (bias) {
      require_float(bias, "bias");
      int64_t outputs = y.shape()[1];
      if (bias.rank() != 1 || differ(bias.shape()[0], outputs)) {
        fail(Code::kShapeMismatch, "bias is ", bias, ", but needs one entry for each of ", outputs,
             " outputs");
      }
      Shape column(axes() + 1, 1);
      column[0] = outputs;
      y = y + reshape(require_size(bias, 0, outputs), column);
      dtype = promote(dtype, bias.dtype());
    }
    y = cast(y, dtype);
    return given_.rank() == y.rank() ? y : squeeze(y, {0});
  }

  Tensor given_;
  Tensor image_;
  Tensor weight_;
  attr::Conv geometry_{};
  Ints high_;
};

}  // namespace

Tensor conv(const Tensor& x, const Tensor& weight, const Tensor& bias, const Ints& stride,
            const Ints& padding, const Ints& dilation, int64_t groups, Choices choices) {
  return Layer(x, weight, stride, padding, dilation, groups, choices).forward(bias);
}

Tensor conv_transpose(const Tensor& x, const Tensor& weight, const Tensor& bias, const Ints& stride,
                      const Ints& padding, const Ints& dilation, int64_t groups,
                      const Ints& output_padding, Choices choices) {
  return Layer(x, weight, stride, padding, dilation, groups, choices)
      .transposed(bias, output_padding);
}

}  // namespace tenon::ops
