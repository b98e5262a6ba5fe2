#include "onnx/ports.h"

#include <set>

#include "graph/sizes.h"
#include "onnx/element_types.h"
#include "ops/integers.h"

namespace tenon::onnx {
namespace {

Port port_of(const proto::ValueInfo& info, std::string_view role) try {
  if (!info.is_tensor) fail(Code::kUnsupported, "it is not declared as a tensor");
  const ElementType& type = element_type(info.element_type);
  if (type.is_narrow()) fail(Code::kUnsupported, "Tenon has no tensors of ", type.name);
  Port port{std::string(info.name), type.dtype, {}};
  if (!info.shape) return port;
  if (info.shape->size() > kMaxRank) fail(Code::kLimitExceeded, "its rank is past ", kMaxRank);
  Shape& shape = port.shape.emplace();
  for (const auto& [size, name] : *info.shape) {
    bool is_named = !name.empty() && name != "?";
    std::string symbol = is_named ? std::string(name) : concat(info.name, "[", shape.size(), "]");
    shape.push_back(size >= 0 ? size : dims::internal_symbol(symbol));
  }
  validate_shape(port.dtype, shape);
  return port;
} catch (const Error& error) {
  fail(error.code(), "the ", role, " ", in_quotes(info.name), ": ", error.what());
}

}  // namespace

Signature declared_signature(const proto::Model& model) {
  std::set<proto::Text> stored;
  for (const proto::Stored& each : model.graph.initializers) stored.insert(each.values.name);
  Signature signature{{}, {}, model.metadata};
  for (const proto::ValueInfo& input : model.graph.inputs) {
    if (!stored.contains(input.name)) signature.inputs.push_back(port_of(input, "input"));
  }
  for (const proto::ValueInfo& output : model.graph.outputs) {
    signature.outputs.push_back(port_of(output, "output"));
  }
  if (signature.outputs.empty()) fail(Code::kFileError, "its graph has no outputs");
  return signature;
}

Tensor checked_input(const Port& port, const Tensor& given) {
  bool converts = given.is_weak() && category(given.dtype()) <= category(port.dtype);
  bool has_type = converts || given.dtype() == port.dtype;
  bool has_shape =
      !port.shape || (port.shape->size() == given.rank() &&
                      std::ranges::equal(*port.shape, given.shape(), std::not_fn(differ)));
  if (has_type && has_shape) return converts ? ops::coerce(given, port.dtype) : given;
  fail(has_type ? Code::kShapeMismatch : Code::kTypeMismatch, "the input ", in_quotes(port.name),
       " must be ", port.dtype, port.shape ? concat(*port.shape) : "", ", but it is ", given);
}

Tensors checked_outputs(std::span<const Port> ports, const Values& outputs) {
  Tensors tensors;
  for (const Value& output : outputs) {
    if (!output.tensor) {
      fail(Code::kTypeMismatch, "the output ", in_quotes(ports[tensors.size()].name),
           " is no tensor");
    }
    tensors.push_back(output.tensor);
  }
  return tensors;
}

}  // namespace tenon::onnx
