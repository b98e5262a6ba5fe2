#include "onnx/graph.h"

#include <algorithm>

#include "onnx/proto.h"

namespace tenon::onnx {
namespace {

class Pruner {
 public:
  explicit Pruner(Definition& definition)
      : constants_(definition.constants), is_read_(constants_.size()) {
    prune(definition.graph);
    for (size_t id = 0; id < constants_.size(); ++id) {
      if (!is_read_[id]) constants_[id] = {};
    }
  }

 private:
  // A value from outside a graph dies at the node that holds the graph, which counts as reading it
  // before the graph's own nodes are looked at.
  void prune(Graph& graph) {
    for (const Declared& output : graph.outputs) is_read_[output.value] = true;
    std::vector<GraphNode> kept;
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
      for (ValueId& output : node->outputs) {
        if (output != kAbsent && (!is_read_[output] || constants_[output])) output = kAbsent;
      }
      if (std::ranges::count(node->outputs, kAbsent) == std::ssize(node->outputs)) continue;
      note_reads(*node);
      kept.push_back(std::move(*node));
    }
    graph.nodes.assign(std::make_move_iterator(kept.rbegin()),
                       std::make_move_iterator(kept.rend()));
  }

  void note_reads(GraphNode& node) {
    node.dying.clear();
    for (ValueId id : node.reads) {
      if (constants_[id]) continue;
      if (!is_read_[id]) node.dying.push_back(id);
      is_read_[id] = true;
    }
    for (ValueId id : node.inputs) {
      if (id != kAbsent) is_read_[id] = true;
    }
    for (Attribute& attribute : node.attributes) {
      if (attribute.tensor != kAbsent) is_read_[attribute.tensor] = true;
      for (Graph& body : attribute.graphs) prune(body);
    }
  }

  Values& constants_;
  std::vector<bool> is_read_;
};

}  // namespace

void prune(Definition& definition) { Pruner pruner(definition); }

std::string describe(const GraphNode& node, const Definition& definition) {
  auto output = std::ranges::find_if(node.outputs, [](ValueId id) { return id != kAbsent; });
  if (!node.name.empty() || output == node.outputs.end()) {
    return concat("node ", in_quotes(node.name), " (", node.op->name, ")");
  }
  return concat("the node (", node.op->name, ") that makes ", in_quotes(definition.names[*output]));
}

}  // namespace tenon::onnx
