// The families of operators, and the few steps that several of them share.
#pragma once

#include "onnx/node.h"
#include "runtime/host.h"

namespace tenon::onnx {

Family activations_family();
Family arithmetic_family();
Family assembly_family();
Family attention_family();
Family constants_family();
Family control_family();
Family convolutions_family();
Family indexing_family();
Family integer_layers_family();
Family losses_family();
Family n_grams_family();
Family norms_family();
Family pooling_family();
Family products_family();
Family quantize_family();
Family random_family();
Family recurrent_family();
Family reductions_family();
Family resize_family();
Family sampling_family();
Family sequences_family();
Family signal_family();
Family views_family();

template <Tensor (*Op)(const Tensor&)>
Results unary(const OnnxNode& node) {
  return Op(node.input(0));
}

// In the type that it is computed in.
Tensor widened(const Tensor& x);
// A list from the file, whose entries are of `dtype`.
template <class List>
Tensor uploaded(const OnnxNode& node, DType dtype, const List& list) {
  return from_host(node.recorder().work(), dtype, Shape{std::ssize(list)}, list.data(),
                   list.size() * sizeof(list[0]));
}
// The node's list of axes of its first input, each once.
Axes listed_axes(const OnnxNode& node);
// A vector, shaped to broadcast along `axis` of `rank` axes.
Tensor on_axis(const Tensor& vector, int64_t axis, size_t rank);
// A negative width crops.
Tensor pad_axis(const Tensor& x, int64_t axis, int64_t low, int64_t high, const Tensor& value = {});
// i64 indices, where a negative one counted from the end. One that is out of range stays as it is.
Tensor from_either_end(const Tensor& indices, const Tensor& size);

}  // namespace tenon::onnx
