// Recording: making nodes, and what they inherit from their operands.
#include "graph/tensor.h"

#include <algorithm>
#include <bit>

#include "graph/elementwise.h"
#include "graph/infer.h"

namespace tenon {
namespace {

Ref<Node> new_node(Primitive primitive, Tensors&& inputs = {}) {
  auto node = Ref<Node>::adopt(new Node);
  node->primitive = primitive;
  node->inputs = std::move(inputs);
  return node;
}

// A computed node has dropped its operands, unless they are history.
bool holds_storage(const Node& node) {
  return node.storage.variable != nullptr &&
         (!node.is_computed() || node.primitive == Primitive::kRead || node.lineage.trainable);
}

// What an operand holds of an earlier version than its reader meets is held for nothing else. So it
// counts as pending, or a running metric would keep every old weight.
void inherit_storage(Node& node) {
  // A weight, perhaps cast and transposed, adds to the chain that it joins.
  constexpr uint32_t kLongestWeight = 2;
  Storage& own = node.storage;
  for (const Tensor& input : node.inputs) {
    const Storage& held = input.node().storage;
    if (!holds_storage(input.node()) || (own.variable && own.version >= held.version)) continue;
    own = {held.variable, held.version};
  }
  if (own.variable == nullptr) return;

  auto sum = [](int64_t a, int64_t b) { return std::min(a + b, kMaxTensorBytes); };
  int64_t along_chain = 0;
  for (const Tensor& input : node.inputs) {
    const Node& operand = input.node();
    if (!holds_storage(operand)) continue;
    int64_t all = sum(operand.storage.bytes, operand.pending_bytes);
    int64_t uncounted = operand.is_computed() ? all : operand.storage.bytes;
    if (operand.storage.variable == own.variable && operand.storage.version < own.version) {
      node.pending_bytes = std::max<int64_t>(node.pending_bytes, all);
    } else if (operand.pending_depth <= kLongestWeight) {
      own.bytes = sum(own.bytes, uncounted);
    } else {
      along_chain = std::max(along_chain, uncounted);
    }
  }
  own.bytes = sum(own.bytes, along_chain);
  if (node.lineage.trainable && is_costly(node.primitive)) {
    own.bytes = sum(own.bytes, byte_count(node.type.dtype, node.type.shape));
  }
}

// Whether a node that reads an absent gradient only moves, scales or adds up such, and so is one
// too.
bool stays_absent(const Node& node) {
  auto is_absent = [&](size_t input) { return node.inputs[input].node().lineage.absent_gradient; };
  auto is_zero = [&](size_t input) {
    const Node& operand = node.inputs[input].node();
    return is_absent(input) ||
           (operand.primitive == Primitive::kScalar && operand.scalar.as_double() == 0);
  };
  if (is_identity(node.primitive) || is_view(node.primitive)) return is_absent(0);
  if (node.primitive != Primitive::kElementwise) return false;
  using enum Opcode;
  Opcode opcode = node.opcode;
  if (opcode == kCast || opcode == kNeg || opcode == kMul) return true;
  if (opcode == kDiv) return is_absent(0);
  if (opcode == kSelect) return is_zero(1) && is_zero(2);
  return (opcode == kAdd || opcode == kSub || opcode == kComplex) && is_zero(0) && is_zero(1);
}

// `tracks` is `passes_gradients(node)`, and `unbound` says whether it needs a program for its own
// sake.
void inherit(Node& node, bool tracks, bool unbound) {
  uint8_t lineages = 0;
  bool watched = false;
  bool unlimited = false;
  bool has_storage = false;
  uint32_t pending_depth = 0;
  int64_t pending_bytes = 0;
  int64_t own_bytes = 0;
  for (const Tensor& input : node.inputs) {
    const Node& operand = input.node();
    lineages |= std::bit_cast<uint8_t>(operand.lineage);
    watched |= operand.watched.load(std::memory_order_relaxed);
    has_storage |= operand.storage.variable != nullptr;
    if (!operand.is_computed()) {
      unlimited |= operand.unlimited.load(std::memory_order_relaxed);
      pending_depth = std::max<uint32_t>(pending_depth, operand.pending_depth);
      pending_bytes = std::max<int64_t>(pending_bytes, operand.pending_bytes);
    } else if (operand.primitive != Primitive::kRead && !is_view(node.primitive)) {
      own_bytes += static_cast<int64_t>(input.buffer()->bytes());
    }
  }
  auto lineage = std::bit_cast<Lineage>(lineages);
  lineage.trainable &= tracks;
  lineage.unbound = unbound |= lineage.unbound;
  if (lineage.absent_gradient) lineage.absent_gradient = stays_absent(node);
  node.lineage = lineage;
  node.pending_bytes = pending_bytes;
  if (has_storage && !unbound) inherit_storage(node);
  node.pending_depth = pending_depth + 1;
  node.pending_bytes = std::min(node.pending_bytes + own_bytes, kMaxTensorBytes);
  node.watched.store(tracks && watched, std::memory_order_relaxed);
  node.unlimited.store(unlimited || unbound, std::memory_order_relaxed);
}

Tensor finish(Ref<Node> node, Types&& types) {
  node->type = std::move(types[0]);
  if (size_t further = types.size() - 1; further > 0) {
    node->further_types = {new Type[further], further};
    std::move(types.begin() + 1, types.end(), node->further_types.begin());
  }
  bool unbound = node->primitive == Primitive::kPlaceholder || is_symbolic(node->attributes);
  for (size_t index = 0; index < node->output_count(); ++index) {
    const Type& type = node->type_of(index);
    validate_shape(type.dtype, type.shape);
    unbound |= is_symbolic(type.shape);
  }
  inherit(*node, passes_gradients(*node), unbound);
  if (node->primitive == Primitive::kDetach) {
    node->lineage.detached = true;
    node->lineage.from_variable = false;
  }
  node->lineage.recomputed |= node->primitive == Primitive::kBarrier;
  node->lineage.drawn |= node->draws();
  if (node->calls_back()) {
    node->unlimited = true;                             // Ops must not run callbacks.
    node->lineage.from_variable |= node->is_ordered();  // Like a read, it is repeated by every run.
    node->lineage.joint |= node->is_joint();
  }
  return Tensor(std::move(node));
}

// `model` is an operand's type. So its shape is valid, for elements no wider than its own, and any
// symbol in it has made that operand unbound.
template <class... Operands>
Tensor record_in_place(Opcode opcode, const Type& model, DType operand_dtype, DType dtype,
                       bool weak, const Operands&... operands) {
  if (size_of(dtype) > size_of(model.dtype)) validate_shape(dtype, model.shape);
  auto node = Ref<Node>::adopt(new Node);
  node->primitive = Primitive::kElementwise;
  node->opcode = opcode;
  node->operand_dtype = operand_dtype;
  node->weak = weak;
  node->type.dtype = dtype;
  node->type.shape.append(model.shape);
  (node->inputs.push_back(operands), ...);
  inherit(*node, is_differentiable(dtype), /*unbound=*/false);
  return Tensor(std::move(node));
}

Tensor record_identity(Primitive primitive, const Tensor& x) {
  if (stays_pending(x.node().primitive)) return x;  // It has no history to cut.
  Tensor result = record(primitive, {x});
  result.node().weak = x.is_weak();
  return result;
}

}  // namespace

Tensor::Tensor(Scalar value) : node_(Ref<Node>::adopt(new Node)) {
  node_->primitive = Primitive::kScalar;
  node_->type.dtype = value.dtype();
  node_->scalar = value;
  node_->weak = true;
}

Tensor record(Primitive primitive, Tensors inputs, Attributes attributes) {
  Ref<Node> node = new_node(primitive, std::move(inputs));
  node->attributes = std::move(attributes);
  Types types = infer(*node);
  return finish(std::move(node), std::move(types));
}

Tensors record_outputs(Primitive primitive, Tensors inputs, Attributes attributes) {
  Tensors outputs = {record(primitive, std::move(inputs), std::move(attributes))};
  for (Node& node = outputs[0].node(); outputs.size() < node.output_count();) {
    outputs.push_back(node.output(outputs.size()));
  }
  return outputs;
}

Tensor record_elementwise(Opcode opcode, Tensors operands, DType operand_dtype, bool weak) {
  Ref<Node> node = new_node(Primitive::kElementwise, std::move(operands));
  node->opcode = opcode;
  node->operand_dtype = operand_dtype;
  node->weak = weak;
  node->type = elementwise_type(*node);
  // An operand of the same shape has been checked. Any symbol in the shape is an operand's too.
  bool is_known = std::ranges::any_of(node->inputs, [&](const Tensor& x) {
    return x.shape() == node->type.shape && size_of(x.dtype()) >= size_of(node->type.dtype);
  });
  if (!is_known) validate_shape(node->type.dtype, node->type.shape);
  inherit(*node, is_differentiable(node->type.dtype), /*unbound=*/false);
  return Tensor(std::move(node));
}

Tensors record_again(const Node& model, Tensors inputs) {
  if (model.primitive == Primitive::kWatch) return inputs;
  if (model.primitive == Primitive::kElementwise) {
    return {record_elementwise(model.opcode, std::move(inputs), model.operand_dtype, model.weak)};
  }
  Tensors outputs = record_outputs(model.primitive, std::move(inputs), model.attributes);
  outputs[0].node().weak = model.weak;
  return outputs;
}

Tensor record_unary(Opcode opcode, const Tensor& x, DType dtype, bool weak) {
  return record_in_place(opcode, x.type(), dtype, dtype, weak, x);
}

Tensor record_binary(Opcode opcode, const Tensor& a, const Tensor& b, DType operand_dtype,
                     DType dtype, bool weak) {
  const Type& model = a.rank() == 0 ? b.type() : a.type();
  return record_in_place(opcode, model, operand_dtype, dtype, weak, a, b);
}

Tensor constant(Type type, Ref<Buffer> buffer) {
  Ref<Node> node = new_node(Primitive::kConstant);
  node->type = std::move(type);
  node->buffers.push_back(std::move(buffer));
  node->computed.store(true, std::memory_order_relaxed);
  return Tensor(std::move(node));
}

Tensor placeholder(Type type) { return placeholder(Types{std::move(type)}); }

Tensor parameter(Type type, bool weak) {
  begin_epoch();
  Tensor result = placeholder(std::move(type));
  result.node().weak = weak;
  return result;
}

Tensor placeholder(Types types) {
  return finish(new_node(Primitive::kPlaceholder), std::move(types));
}

Tensor dim_value(int64_t dim) { return dims::is_symbolic(dim) ? literal(dim) : Tensor(dim); }

Tensor literal(int64_t dim) {
  dims::validate(dim);
  Tensor result = record(Primitive::kDimValue, {}, pack(attr::DimValue{dim}));
  result.node().weak = true;
  return result;
}

Tensor stop_gradient(const Tensor& x) { return record_identity(Primitive::kStopGradient, x); }

Tensor detach(const Tensor& x) {
  if (!x.node().is_computed() || x.is_weak()) return record_identity(Primitive::kDetach, x);
  Tensor value = constant(x.type(), x.buffer());
  value.node().lineage.detached = true;
  value.node().lineage.absent_gradient = x.node().lineage.absent_gradient;
  value.node().lineage.joint = x.node().lineage.joint;
  return value;
}

bool passes_gradients(const Node& node) {
  if (has_traits(node.primitive, trait::kStopsGradients)) return false;
  for (size_t index = 0; index < node.output_count(); ++index) {
    if (is_differentiable(node.type_of(index).dtype)) return true;
  }
  return false;
}

void append(std::string& text, const Type& type) { text += describe(type.dtype, type.shape); }

}  // namespace tenon
