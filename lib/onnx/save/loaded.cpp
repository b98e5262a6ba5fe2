#include "onnx/save/loaded.h"

#include <algorithm>
#include <unordered_set>

#include "onnx/proto.h"
#include "onnx/save/message.h"

namespace tenon::onnx {
namespace {

class GraphCopier {
 public:
  GraphCopier(const Work& work, const Definition& definition)
      : work_(work),
        definition_(definition),
        names_(distinct_names(definition)),
        taken_(names_.begin(), names_.end()) {}

  // The initializers of subgraphs move to the main graph.
  Contents copy(const Signature& signature, const Signature& inferred) && {
    const Graph& graph = definition_.graph;
    contents_.metadata = signature.metadata;
    contents_.graph = nodes(graph);
    for (const auto& [name, dtype, shape] : signature.inputs)
      contents_.graph += message::input(name, &element_type(dtype), shape);
    for (size_t i = 0; i < graph.outputs.size(); ++i) {
      const auto& [name, dtype, shape] = signature.outputs[i];
      contents_.graph +=
          message::output(name, &element_type(dtype), shape ? shape : inferred.outputs[i].shape);
    }
    for (ValueId id : weight_ids(definition_))
      contents_.initializers.push_back({names_[id], definition_.constants[id]});
    contents_.opsets.try_emplace("", kOpsetOfCopies);
    return std::move(contents_);
  }

 private:
  // For a graph whose only nodes of the default domain are Identity.
  static constexpr int64_t kOpsetOfCopies = 18;

  std::string fresh_name() {
    std::string name = concat("value_", taken_.size());
    while (!taken_.insert(name).second) name += "_";
    return name;
  }

  std::string nodes(const Graph& graph) {
    std::string fields;
    for (const GraphNode& node : graph.nodes) {
      try {
        fields += copy_node(node);
      } catch (const Error& error) {
        fail(error.code(), describe(node, definition_), ": ", error.what());
      }
    }
    return fields;
  }

  // An output that nothing reads may be one that the op must have. In other domains, naming one
  // may ask for what a runtime lacks, and only the first is needed.
  std::string copy_node(const GraphNode& node) {
    std::string_view domain = message::domain_of_op(node.op->name);
    if (node.op->name != "Identity") use_opset(domain, node.opset);
    message::Names inputs;
    message::Names outputs;
    for (ValueId id : node.inputs) inputs.push_back(id != kAbsent ? names_[id] : "");
    for (ValueId id : node.outputs) {
      outputs.push_back(id != kAbsent                       ? names_[id]
                        : domain.empty() || outputs.empty() ? fresh_name()
                                                            : "");
    }
    std::string attributes;
    for (const Attribute& attribute : node.attributes) attributes += copy_attribute(attribute);
    // Each call of a function repeats its nodes' names.
    bool keeps_name = node_names_.insert(node.name).second;
    return message::node(node.op->name, inputs, outputs, attributes, keeps_name ? node.name : "");
  }

  void use_opset(std::string_view domain, int64_t opset) {
    int64_t first = contents_.opsets.try_emplace(std::string(domain), opset).first->second;
    if (first == opset) return;
    fail(Code::kUnsupported, "the model's functions mix the opsets ", first, " and ", opset,
         ", and a saved graph has one");
  }

  std::string copy_attribute(const Attribute& own) {
    using enum message::AttributeType;
    auto is = [&](message::AttributeType type) { return own.type == static_cast<int64_t>(type); };
    if (own.tensor != kAbsent) {
      const Value& value = definition_.constants[own.tensor];
      std::string tensor = message::tensor("", value.type(), value.tensor.shape()) +
                           message::bytes(message::kRawData, raw_data(work_, value));
      return message::attribute(own.name == "sparse_value" ? "value" : own.name, kTensor, tensor);
    }
    if (!own.graphs.empty()) return message::attribute(own.name, kGraph, subgraph(own.graphs[0]));
    if (is(kInt)) return message::attribute(own.name, own.integers[0]);
    if (is(kFloat)) return message::real_attribute(own.name, own.reals[0]);
    if (is(kString)) return message::attribute(own.name, kString, own.texts[0]);
    if (is(kInts)) return message::attribute(own.name, own.integers);
    if (is(kFloats)) return message::attribute(own.name, own.reals);
    if (is(kStrings)) return message::attribute(own.name, own.texts);
    fail(Code::kUnsupported, "the attribute ", in_quotes(own.name),
         " has no type that Tenon keeps");
  }

  template <class Write>
  static std::string port(const Write& write, const std::string& name, const Declared& declared) {
    std::optional<Shape> shape = declared.shape;
    if (shape) std::ranges::replace(*shape, 0, -1);
    return write(name, declared.element_type != 0 ? &element_type(declared.element_type) : nullptr,
                 shape);
  }

  // Each output must come from a node of its own.
  std::string subgraph(const Graph& graph) {
    std::string fields = nodes(graph) + message::graph_name("body");
    for (const Declared& input : graph.declared_inputs)
      fields += port(message::input, names_[input.value], input);
    std::unordered_set<ValueId> made;
    for (const GraphNode& node : graph.nodes) made.insert(node.outputs.begin(), node.outputs.end());
    for (const Declared& output : graph.outputs) {
      bool is_own = made.erase(output.value) > 0;
      std::string name = is_own ? names_[output.value] : fresh_name();
      if (!is_own) fields += message::node("Identity", {names_[output.value]}, {name});
      fields += port(message::output, name, output);
    }
    return fields;
  }

  const Work& work_;
  const Definition& definition_;
  const std::vector<std::string> names_;
  std::unordered_set<std::string> taken_;
  std::unordered_set<std::string> node_names_;
  Contents contents_;
};

}  // namespace

Contents loaded_contents(const Work& work, const Original& model, const Signature& inferred) {
  return GraphCopier(work, model.definition).copy(model.signature, inferred);
}

}  // namespace tenon::onnx
