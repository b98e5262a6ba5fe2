#include "onnx/original.h"

#include <algorithm>
#include <unordered_set>

#include "onnx/shape_values.h"

namespace tenon::onnx {
namespace {

// Operands come before their readers.
template <class Visit>
void for_each_node(const Graph& graph, const Visit& visit) {
  for (const GraphNode& node : graph.nodes) {
    for (const Attribute& attribute : node.attributes) {
      for (const Graph& body : attribute.graphs) for_each_node(body, visit);
    }
    visit(node);
  }
}

bool is_large(const Value& value) { return value.tensor && !is_small(value.tensor.type()); }

}  // namespace

void share_tensors(Definition& original, const Definition& folded) {
  Values& constants = original.constants;
  std::vector<bool> is_spent;  // Held by nothing else, or computed from what is.
  for (const Value& value : constants) {
    is_spent.push_back(is_large(value) && value.tensor.node().references.count() == 1);
  }
  for_each_node(original.graph, [&](const GraphNode& node) {
    bool reads_spent =
        std::ranges::any_of(node.reads, [&](ValueId id) { return bool{is_spent[id]}; });
    // Some exporters store their weights in such nodes.
    bool is_stored = node.op->name == "Constant" && node.attributes.size() == 1;
    ValueId stored = is_stored ? node.attributes[0].tensor : kAbsent;
    for (ValueId id : node.outputs) {
      if (id == kAbsent) continue;
      is_spent[id] = reads_spent || (stored != kAbsent && is_spent[stored]);
      if (stored != kAbsent && is_large(constants[stored])) constants[id] = constants[stored];
      if (reads_spent && folded.constants[id].tensor) constants[id] = folded.constants[id];
    }
  });
  prune(original);
}

ValueIds weight_ids(const Definition& definition) {
  std::vector<bool> is_read(definition.constants.size());
  auto note_outputs = [&](const Graph& graph) {
    for (const Declared& output : graph.outputs) is_read[output.value] = true;
  };
  note_outputs(definition.graph);
  for_each_node(definition.graph, [&](const GraphNode& node) {
    for (ValueId id : node.reads) is_read[id] = true;
    for (const Attribute& attribute : node.attributes)
      std::ranges::for_each(attribute.graphs, note_outputs);
  });
  ValueIds ids;
  for (ValueId id = 0; id < std::ssize(is_read); ++id) {
    if (is_read[id] && definition.constants[id]) ids.push_back(id);
  }
  return ids;
}

std::vector<std::string> distinct_names(const Definition& definition) {
  std::vector<std::string> names(definition.names.size());
  std::unordered_set<std::string> taken = {""};
  auto name = [&](ValueId id) {
    if (!names[id].empty()) return;
    names[id] = definition.names[id];
    while (!taken.insert(names[id]).second) names[id] += concat("_", id);
  };
  std::ranges::for_each(definition.graph.inputs, name);
  std::ranges::for_each(definition.graph.outputs, name, &Declared::value);
  std::ranges::for_each(weight_ids(definition), name);
  for (ValueId id = 0; id < std::ssize(names); ++id) name(id);
  return names;
}

}  // namespace tenon::onnx
