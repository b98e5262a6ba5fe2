// The form of each primitive in ONNX: see translator.h. Forms keep to the element types that ONNX
// Runtime has kernels for, where a cast can get there and lose nothing.
#pragma once

#include "onnx/save/translator.h"

namespace tenon::onnx {

// A tensor for each of the node's outputs. A fused primitive with no form of its own has its
// decomposition.
Tensors form_of(Translator& onnx, const Node& node);

using Form = Tensor(Translator& onnx, const Node& node);
using Forms = Tensors(Translator& onnx, const Node& node);

Form reshape_form, permute_form, broadcast_form, slice_form, concatenate_form, pad_form;
Form elementwise_form, random_bits_form;
Form diagonal_form, strided_form, gather_form, scatter_form, dynamic_slice_form,
    dynamic_update_slice_form;
Form conv_form, conv_input_form, conv_weight_form, reduce_window_form, spread_window_form;
Form recurrence_form;
Form part_form, real_fft_form;
Forms scan_loop_form, while_loop_form, cond_form;

// The real and the imaginary part of a complex tensor, from those of its operands.
Tensors parts_form(Translator& onnx, const Tensor& z);
void refuse_complex(const Node& node);
// What `x` is once checks, barriers and the like are left out.
Tensor beneath_identities(Tensor x);
// The scalar that `x` is, whether or not it is still weak.
std::optional<Scalar> known_number(const Tensor& x);
// `x` in the type that kernels compute it in, with bool as i32.
Tensor as_computed(const Tensor& x);

}  // namespace tenon::onnx
