// The forms of what reads complex numbers. ONNX has no arithmetic on those, so each complex tensor
// between a program's inputs and its outputs is written as its two parts.
#include <algorithm>
#include <array>

#include "onnx/save/forms.h"
#include "ops/assemble.h"
#include "ops/elementwise.h"
#include "ops/shape.h"

namespace tenon::onnx {
namespace {

Tensors parts_of(const Tensor& x) {
  return is_complex(x.dtype()) ? Tensors{ops::real(x), ops::imag(x)} : Tensors{x};
}

// Whether the node does to each part what it does to the whole.
bool keeps_parts_apart(const Node& node) {
  using enum Primitive;
  if (node.primitive == kScan) {
    return node.inputs.size() == 1 && node.get<attr::Scan>().combiner == Combiner::kSum;
  }
  constexpr std::array kMoves = {kConcatenate, kPad,          kGather,
                                 kScatter,     kDynamicSlice, kDynamicUpdateSlice};
  return is_view(node.primitive) || std::ranges::count(kMoves, node.primitive) > 0;
}

// The parts of a kFft's result. At this opset, an inverse DFT needs the whole spectrum.
Tensors transformed_parts(Translator& onnx, const Node& node) {
  auto [axis, length, is_inverse, is_real, divisor] = node.get<attr::Fft>();
  Tensors parts = parts_of(node.inputs[0]);
  for (size_t i = 0; is_inverse && is_real && i < 2; ++i) {
    int64_t missing = dims::sub(length, parts[i].shape()[axis]);
    Tensor mirrored = ops::window(parts[i], axis, missing, missing, -1);
    parts[i] = ops::concatenate(Tensors{parts[i], i == 0 ? mirrored : -mirrored}, axis);
  }
  for (Tensor& part : parts) part = ops::move_axis(part, axis, -1);
  Shape shape = parts[0].shape();
  int64_t lines = element_count(IntSpan(shape).first(shape.size() - 1));
  shape.back() = node.type.shape[axis];
  Tensor x = ops::reshape(ops::stack(parts, -1), {lines, length, std::ssize(parts)});
  Tensor y =
      onnx.op("DFT", {x}, {x.dtype(), {lines, shape.back(), 2}},
              message::attribute("axis", 1) + message::attribute("inverse", int64_t{is_inverse}) +
                  message::attribute("onesided", int64_t{is_real && !is_inverse}));
  // ONNX divides an inverse by the length, and nothing else.
  using enum attr::Fft::Divisor;
  if (divisor != (is_inverse ? kLength : kOne)) {
    Tensor factor = divisor == kRootOfLength ? ops::sqrt(dim_value(length)) : dim_value(length);
    y = is_inverse ? y * factor : y / factor;
  }
  auto part = [&, axis = axis](int64_t index) {
    return ops::move_axis(ops::reshape(ops::select(y, -1, index), shape), -1, axis);
  };
  return {part(0), part(1)};
}

}  // namespace

Tensor part_form(Translator& onnx, const Node& node) {
  return onnx.part(node.inputs[0], node.get<attr::Part>().imaginary);
}

Tensor real_fft_form(Translator& onnx, const Node& node) {
  return transformed_parts(onnx, node)[0];
}

Tensors parts_form(Translator& onnx, const Tensor& z) {
  const Node& node = z.node();
  if (is_identity(node.primitive)) return parts_of(node.inputs[0]);
  if (node.primitive == Primitive::kFft) return transformed_parts(onnx, node);
  bool is_pairing = node.primitive == Primitive::kElementwise;
  if (!is_pairing && !keeps_parts_apart(node)) refuse_complex(node);
  auto part = [&](size_t index) {
    if (is_pairing) {
      return ops::broadcast_to(ops::cast(node.inputs[index], real_type(z.dtype())), z.shape());
    }
    Tensors inputs = node.inputs;
    for (Tensor& input : inputs) {
      if (is_complex(input.dtype())) input = parts_of(input)[index];
    }
    return record_again(node, std::move(inputs))[0];
  };
  return {part(0), part(1)};
}

}  // namespace tenon::onnx
