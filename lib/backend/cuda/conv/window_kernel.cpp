// Pooling and its adjoint.
#include "backend/cuda/kernels.h"
#include "kernels/cuda/pooling.h"

namespace tenon::cuda {
namespace {

// An axis that the image lacks has one window of one pixel.
Pooling pooling_of(const attr::Window& window, const Shape& image, const Shape& pooled) {
  Divisor one = divisor_of(1);
  Pooling pooling{};
  for (PoolAxis& axis : pooling.axes) axis = {one, one, one, one, 1, 0};
  size_t count = image.size() - 2;
  for (size_t index = 0; index < count; ++index) {
    PoolAxis& axis = pooling.axes[Pooling::kAxes - count + index];
    axis = {divisor_of(image[index + 1]), divisor_of(pooled[index + 1]), one, one, 0, 0};
    if (window.sizes.empty()) continue;
    axis.stride = divisor_of(window.strides[index]);
    // A step that is never taken may be large enough to overflow.
    if (window.sizes[index] > 1) axis.dilation = divisor_of(window.dilations[index]);
    axis.size = window.sizes[index];
    axis.low = window.low[index];
  }
  return pooling;
}

int64_t vector_width(const Group& group) {
  const Operand& result = group.results[0];
  int64_t bytes = result.shape.back() * size_of(result.dtype);
  for (const Operand& input : group.inputs) bytes |= input.offset;
  return bytes % kVectorBytes == 0 ? kVectorBytes / size_of(result.dtype) : 1;
}

}  // namespace

void build_window(const Group& group, Launches& launches, Pass pass) {
  auto window = unpack<attr::Window>(group.attributes);
  const Operand& result = group.results[0];
  const Operand& x = group.inputs[0];
  const Operand& guide = group.inputs.back();
  bool spreads = pass == Pass::kInputGradient;
  const Shape& image = spreads ? result.shape : x.shape;
  const Shape& pooled = spreads ? x.shape : result.shape;
  int64_t width = vector_width(group);
  Pooling pooling = pooling_of(window, image, pooled);
  pooling.channels = divisor_of(image.back() / width);

  auto add = [&](std::string_view kernel, const Shape& made, std::vector<Pointer> pointers) {
    pooling.count = element_count(made) / width;
    launches.add(instance("pooling.cuh", kernel, result.dtype, width), threads_for(pooling.count),
                 Parameter(std::move(pointers), pooling));
  };
  if (spreads) {
    Pointer winners;
    if (window.combiner == Combiner::kMax) {
      winners = launches.reserve(byte_count(DType::kI64, pooled));
      add("MaxPool", pooled, {{}, winners, guide, {}});
    }
    add("SpreadPool", image, {result, x, winners});
  } else if (window.combiner == Combiner::kMax) {
    add("MaxPool", pooled, {result, {}, guide, group.inputs.size() == 2 ? x : Pointer()});
  } else {
    add("SumPool", pooled, {result, x});
  }
}

}  // namespace tenon::cuda
