#include "backend/cuda/conv/conv_layer.h"

#include <utility>

namespace tenon::cuda {
namespace {

// Moves entry `from` of each list to `to`.
Operand move_axis(Operand x, size_t from, size_t to) {
  for (Ints* list : {&x.shape, &x.strides}) {
    int64_t entry = (*list)[from];
    list->erase(from);
    list->insert(to, entry);
  }
  return x;
}

}  // namespace

ConvLayer::ConvLayer(const Group& group, Pass pass, size_t least_axes)
    : pass(pass), geometry(unpack<attr::Conv>(group.attributes)) {
  result() = group.results[0];
  std::array<Operand*, 2> given = inputs();
  *given[0] = group.inputs[0];
  *given[1] = group.inputs[1];
  for (Operand* image : {&x, &y}) {
    if (image != &result() || !geometry.planar) *image = with_channels_second(*image);
  }
  while (axes() < least_axes) {
    for (Operand* operand : {&x, &weight, &y}) {
      operand->shape.insert(2, 1);
      operand->strides.insert(2, 0);
    }
    geometry.strides.insert(0, 1);
    geometry.dilations.insert(0, 1);
    geometry.low.insert(0, 0);
  }
}

const Operand& ConvLayer::result() const {
  if (pass == Pass::kForward) return y;
  return pass == Pass::kInputGradient ? x : weight;
}

Operand& ConvLayer::result() { return const_cast<Operand&>(std::as_const(*this).result()); }

std::array<Operand*, 2> ConvLayer::inputs() {
  return {pass == Pass::kInputGradient ? &y : &x, pass == Pass::kWeightGradient ? &y : &weight};
}

Extent channel_extent(const Group& group, Pass pass) {
  const Shape& shape = group.results[0].shape;
  if (pass == Pass::kWeightGradient) return extent_along(shape, 0);
  return extent_along(shape,
                      unpack<attr::Conv>(group.attributes).planar ? 1 : std::ssize(shape) - 1);
}

Strides channels_last_strides(IntSpan shape) {
  Operand image = move_axis({0, 0, {}, shape, shape}, 1, shape.size() - 1);
  image.strides = contiguous_strides(image.shape);
  return with_channels_second(std::move(image)).strides;
}

bool is_channels_last(const Operand& image) {
  return is_contiguous(move_axis(image, 1, image.shape.size() - 1));
}

Operand with_channels_second(Operand image) {
  size_t last = image.shape.size() - 1;
  return move_axis(std::move(image), last, 1);
}

}  // namespace tenon::cuda
