#include "onnx/link.h"

#include <algorithm>
#include <unordered_map>

#include "onnx/limits.h"

namespace tenon::onnx {
namespace {

// The names that a graph or a function's body can see.
struct Scope {
  // An attribute of a call. A graph among them sees the names of the call's own scope.
  struct Argument {
    const proto::Attribute* attribute;
    const Scope* scope;
  };

  const Scope* outer;  // Of a subgraph.
  const proto::Opsets& opsets;
  std::unordered_map<proto::Text, Argument> arguments = {};
  std::unordered_map<proto::Text, ValueId> values = {};
};

// Its attribute is null if it refers to one that the call does not give.
Scope::Argument follow_reference(const proto::Attribute& attribute, const Scope& scope) {
  if (attribute.reference.empty()) return {&attribute, &scope};
  const Scope* body = &scope;
  while (body->outer != nullptr) body = body->outer;
  auto found = body->arguments.find(attribute.reference);
  return found != body->arguments.end() ? found->second : Scope::Argument{};
}

int64_t opset_of(const proto::Node& node, const Scope& scope) {
  auto found = scope.opsets.find(node.domain);
  if (!node.domain.empty()) return found != scope.opsets.end() ? found->second : 1;
  if (found == scope.opsets.end())
    fail(Code::kFileError, "it names no opset of the default domain");
  if (found->second < 1 || found->second > kNewestOpset) {
    fail(Code::kUnsupported, "its opset is ", found->second, ", and Tenon reads 1 to ",
         kNewestOpset);
  }
  return found->second;
}

class Linker {
 public:
  Linker(const Functions& functions, WeightReader& weights)
      : functions_(functions), weights_(weights) {}

  Definition link(const proto::Model& model) && {
    Scope scope{nullptr, model.opsets};
    ValueIds captures;
    definition_.graph = link_graph(model.graph, scope, captures);
    return std::move(definition_);
  }

 private:
  ValueId add_value(proto::Text name, Value constant = {}) {
    count_items(1);
    count_text(name);
    definition_.names.emplace_back(name);
    definition_.constants.push_back(std::move(constant));
    return static_cast<ValueId>(definition_.names.size() - 1);
  }

  // Inlining repeats what the file has once.
  void count_items(size_t count) {
    if ((items_ += static_cast<int64_t>(count)) <= kMostItems) return;
    fail(Code::kLimitExceeded, "its functions make more than ", kMostItems,
         " values and attributes");
  }

  void count_text(proto::Text text) {
    if ((text_bytes_ += std::ssize(text)) <= kMostTextBytes) return;
    fail(Code::kLimitExceeded, "with its functions inlined it has more than ", kMostTextBytes,
         " bytes of names and texts");
  }

  void count_node(const proto::Node& node) {
    count_items(1 + node.inputs.size() + node.outputs.size() + node.attributes.size());
    for (proto::Text text : {node.name, node.domain, node.op, node.overload}) count_text(text);
    for (const proto::Attribute& attribute : node.attributes) {
      count_text(attribute.name);
      count_text(attribute.reference);
    }
  }

  void count_ports(const proto::Graph& graph) {
    for (const auto* ports : {&graph.inputs, &graph.outputs}) {
      for (const proto::ValueInfo& port : *ports) {
        count_items(1 + (port.shape ? port.shape->size() : 0));
        count_text(port.name);
      }
    }
  }

  // Each call of a function shares what it stores.
  const Value& read_once(const proto::Stored& stored) {
    auto [known, is_new] = tensors_.try_emplace(&stored);
    if (is_new) known->second = weights_.read(stored);
    return known->second;
  }

  ValueId define(Scope& scope, proto::Text name, Value constant = {}) {
    ValueId id = add_value(name, std::move(constant));
    if (!scope.values.try_emplace(name, id).second) {
      fail(Code::kFileError, "the value ", in_quotes(name), " is defined twice");
    }
    return id;
  }

  ValueId look_up(const Scope& own, proto::Text name, const std::string& reader) {
    count_text(name);
    for (const Scope* scope = &own; scope != nullptr; scope = scope->outer) {
      if (auto found = scope->values.find(name); found != scope->values.end()) return found->second;
    }
    fail(Code::kFileError, reader, " reads ", in_quotes(name), ", which nothing defines");
  }

  ValueIds look_up_all(const Scope& scope, const proto::Node& node,
                       const std::vector<proto::Text>& names) {
    std::string reader = concat("node ", in_quotes(node.name), " (", in_quotes(node.op), ")");
    ValueIds ids;
    for (proto::Text name : names) {
      ids.push_back(name.empty() ? kAbsent : look_up(scope, name, reader));
    }
    return ids;
  }

  // Adds to `captures` what it reads from outside, which is older than its own values.
  Graph link_graph(const proto::Graph& written, Scope& scope, ValueIds& captures) {
    auto first_own = static_cast<ValueId>(definition_.names.size());
    Graph graph;
    count_ports(written);
    for (const proto::Stored& stored : written.initializers) {
      scope.values[stored.values.name] = add_value(stored.values.name, read_once(stored));
    }
    auto first_input = static_cast<ValueId>(definition_.names.size());
    for (const proto::ValueInfo& input : written.inputs) {
      auto found = scope.values.find(input.name);
      if (found != scope.values.end() && found->second < first_input) continue;
      graph.inputs.push_back(define(scope, input.name));
      graph.declared_inputs.push_back(declared(input, graph.inputs.back()));
    }
    add_nodes(written, scope, graph);
    sort(graph);
    for (const proto::ValueInfo& output : written.outputs) {
      graph.outputs.push_back(declared(output, look_up(scope, output.name, "an output")));
      if (graph.outputs.back().value == kAbsent) fail(Code::kFileError, "an output is absent");
      if (graph.outputs.back().value < first_own) captures.push_back(graph.outputs.back().value);
    }
    for (const GraphNode& node : graph.nodes) {
      for (ValueId id : node.reads) {
        if (id < first_own) captures.push_back(id);
      }
    }
    return graph;
  }

  static Declared declared(const proto::ValueInfo& info, ValueId value) {
    Declared own{value, info.element_type, {}};
    if (!info.shape) return own;
    own.shape.emplace();
    for (const auto& [size, name] : *info.shape) own.shape->push_back(std::max<int64_t>(size, 0));
    return own;
  }

  // Every name is defined first, since a file's nodes may be out of order.
  void add_nodes(const proto::Graph& written, Scope& scope, Graph& graph) {
    if (depth_++ > kMostNesting) {
      fail(Code::kLimitExceeded, "its graphs and calls nest more than ", kMostNesting, " deep");
    }
    for (const proto::Node& node : written.nodes) {
      for (proto::Text name : node.outputs) {
        if (!name.empty()) define(scope, name);
      }
    }
    for (const proto::Node& node : written.nodes) {
      count_node(node);
      const proto::Function* function = functions_.called_by(node);
      function != nullptr ? add_call(node, *function, scope, graph) : add_node(node, scope, graph);
    }
    --depth_;
  }

  void add_node(const proto::Node& written, const Scope& scope, Graph& graph) {
    GraphNode node{std::string(written.name), find_operator(operator_name(written)),
                   opset_of(written, scope), look_up_all(scope, written, written.inputs),
                   look_up_all(scope, written, written.outputs)};
    if (node.op == nullptr) fail(Code::kUnsupported, "Tenon has no op ", in_quotes(written.op));
    graph.draws |= node.op->kind == Operator::Kind::kRandom;
    for (ValueId input : node.inputs) {
      if (input != kAbsent) node.reads.push_back(input);
    }
    for (const proto::Attribute& attribute : written.attributes) {
      auto [given, own_scope] = follow_reference(attribute, scope);
      if (given == nullptr) continue;
      node.attributes.push_back(link_attribute(attribute.name, *given, *own_scope, node.reads));
      for (const Graph& body : node.attributes.back().graphs) graph.draws |= body.draws;
    }
    graph.nodes.push_back(std::move(node));
  }

  Attribute link_attribute(proto::Text name, const proto::Attribute& given, const Scope& scope,
                           ValueIds& reads) {
    count_items(given.integers.size() + given.reals.size() + given.texts.size());
    for (proto::Text text : given.texts) count_text(text);
    Attribute attribute{std::string(name),
                        IntSpan(given.integers),
                        {given.reals.begin(), given.reals.end()},
                        {given.texts.begin(), given.texts.end()}};
    attribute.type = given.type;
    if (!given.tensors.empty()) attribute.tensor = add_value(name, read_once(given.tensors[0]));
    for (const proto::Graph& body : given.graphs) {
      Scope inner{&scope, scope.opsets};
      attribute.graphs.push_back(link_graph(body, inner, reads));
    }
    return attribute;
  }

  void add_call(const proto::Node& call, const proto::Function& function, const Scope& scope,
                Graph& graph) {
    const proto::Graph& body = function.body;
    if (call.inputs.size() > body.inputs.size() || call.outputs.size() > body.outputs.size()) {
      fail(Code::kFileError, "node ", in_quotes(call.name), " has more inputs or outputs than ",
           in_quotes(body.name), ", which it calls");
    }
    count_ports(body);
    count_items(function.defaults.size());
    Scope inner{nullptr, function.opsets.empty() ? scope.opsets : function.opsets};
    for (const proto::Attribute& own : function.defaults) {
      count_text(own.name);
      inner.arguments[own.name] = {&own, &scope};
    }
    for (const proto::Attribute& own : call.attributes) {
      Scope::Argument argument = follow_reference(own, scope);
      if (argument.attribute != nullptr) inner.arguments[own.name] = argument;
    }
    ValueIds inputs = look_up_all(scope, call, call.inputs);
    inputs.resize(body.inputs.size(), kAbsent);
    for (size_t i = 0; i < inputs.size(); ++i) inner.values[body.inputs[i].name] = inputs[i];
    add_nodes(body, inner, graph);

    ValueIds outputs = look_up_all(scope, call, call.outputs);
    for (size_t i = 0; i < outputs.size(); ++i) {
      ValueId result = look_up(inner, body.outputs[i].name, in_quotes(body.name));
      count_text(call.name);
      GraphNode copy{std::string(call.name), find_operator("Identity"), 1, {result}, {outputs[i]}};
      if (result != kAbsent) copy.reads = {result};
      graph.nodes.push_back(std::move(copy));
    }
  }

  // Depth first, which leaves a file that is in order as it is.
  void sort(Graph& graph) const {
    enum class Mark : uint8_t { kNew, kOpen, kDone };
    std::vector<GraphNode> nodes = std::exchange(graph.nodes, {});
    std::unordered_map<ValueId, size_t> makers;
    for (size_t i = 0; i < nodes.size(); ++i) {
      for (ValueId output : nodes[i].outputs) makers[output] = i;
    }
    std::vector<Mark> marks(nodes.size(), Mark::kNew);
    std::vector<std::pair<size_t, size_t>> path;  // A node, and how many of its reads are done.
    auto enter = [&](size_t index) {
      if (marks[index] == Mark::kOpen) {
        fail(Code::kFileError, "it is cyclic: ", describe(nodes[index], definition_),
             " depends on its own output");
      }
      if (marks[index] == Mark::kDone) return;
      marks[index] = Mark::kOpen;
      path.emplace_back(index, 0);
    };
    for (size_t root = 0; root < nodes.size(); ++root) {
      for (enter(root); !path.empty();) {
        auto& [index, done] = path.back();
        if (done == nodes[index].reads.size()) {
          marks[index] = Mark::kDone;
          graph.nodes.push_back(std::move(nodes[index]));
          path.pop_back();
        } else if (auto maker = makers.find(nodes[index].reads[done++]); maker != makers.end()) {
          enter(maker->second);
        }
      }
    }
  }

  const Functions& functions_;
  WeightReader& weights_;
  Definition definition_;
  std::unordered_map<const proto::Stored*, Value> tensors_;
  int64_t items_ = 0;
  int64_t text_bytes_ = 0;
  int depth_ = 0;
};

}  // namespace

Definition link(const proto::Model& model, const Functions& functions, WeightReader& weights) {
  Definition definition = Linker(functions, weights).link(model);
  prune(definition);
  return definition;
}

}  // namespace tenon::onnx
