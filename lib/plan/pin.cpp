#include "plan/pin.h"

#include <array>

#include "base/error.h"

namespace tenon {

void refuse_pin(Code code, const Group& conv, std::string_view device, std::string_view reason) {
  constexpr std::array<std::string_view, 5> kKernels = {"auto", "cudnn", "fp32", "fp32_small",
                                                        "tensor_core"};
  auto layer = unpack<attr::Conv>(conv.attributes);
  const Operand& x = conv.inputs[0];
  const Operand& weight = conv.inputs[1];
  // As the caller gave it, with its channels second.
  Shape image(IntSpan(x.shape).first(x.shape.size() - 1));
  image.insert(1, x.shape.back());
  fail(code, "the pinned conv_kernel ", kKernels[static_cast<size_t>(layer.algorithm)], " ", reason,
       ": x is ", x.dtype, image, ", weight is ", weight.dtype, weight.shape, ", stride ",
       layer.strides, ", batch ", image[0], ", math ", layer.math == Math::kTf32 ? "tf32" : "fp32",
       ", on ", device);
}

}  // namespace tenon
