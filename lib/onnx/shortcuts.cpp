#include "onnx/shortcuts.h"

#include "onnx/patterns/patterns.h"

namespace tenon::onnx {
namespace {

void find_in(const Work& work, const Values& constants, Graph& graph) {
  Matcher matcher(work, constants, graph);
  for (GraphNode& node : graph.nodes) {
    for (Attribute& attribute : node.attributes) {
      for (Graph& body : attribute.graphs) find_in(work, constants, body);
    }
    if (node.outputs.size() != 1) continue;
    for (auto* match : {match_attention, match_norm, match_gelu, match_requantize, match_rotary}) {
      Match found = match(matcher, node.outputs[0]);
      if (!found.shortcut) continue;
      node.shortcut = std::move(found.shortcut);
      for (ValueId id : found.reads) {
        if (id != kAbsent) node.reads.push_back(id);
      }
      break;
    }
  }
}

}  // namespace

void find_shortcuts(const Work& work, Definition& definition) {
  find_in(work, definition.constants, definition.graph);
  prune(definition);
}

}  // namespace tenon::onnx
