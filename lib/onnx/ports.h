// A model's inputs and outputs.
#pragma once

#include "onnx/proto.h"
#include "onnx/value.h"
#include "runtime/runnable.h"

namespace tenon::onnx {

// As the file declares it. A size that it leaves open is a symbol, by the file's name for it or
// else such as `x[0]`. Throws for an input or an output that is no tensor of a type that Tenon has.
Signature declared_signature(const proto::Model& model);

// A run's input, which has its port's type. Throws unless it has that, and the fixed sizes.
Tensor checked_input(const Port& port, const Tensor& given);
// A graph's outputs. Throws unless each is a tensor.
Tensors checked_outputs(std::span<const Port> ports, const Values& outputs);

}  // namespace tenon::onnx
