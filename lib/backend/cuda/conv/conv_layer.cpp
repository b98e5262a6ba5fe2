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

ConvLayer::ConvLayer(const Group& group, size_t least_axes)
    : primitive(group.primitive), geometry(unpack<attr::Conv>(group.attributes)) {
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
  if (primitive == Primitive::kConv) return y;
  return primitive == Primitive::kConvInput ? x : weight;
}

Operand& ConvLayer::result() { return const_cast<Operand&>(std::as_const(*this).result()); }

std::array<Operand*, 2> ConvLayer::inputs() {
  return {primitive == Primitive::kConvInput ? &y : &x,
          primitive == Primitive::kConvWeight ? &y : &weight};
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
