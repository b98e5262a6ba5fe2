// A model's graph, ready to record: functions are inlined, names have become numbers, and nodes are
// in order. It holds no view of the file.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "onnx/operators.h"

namespace tenon::onnx {

// The number of a value, among all those of a model's graphs.
using ValueId = int32_t;
inline constexpr ValueId kAbsent = -1;
using ValueIds = SmallVector<ValueId, 4>;

struct GraphNode;
class Recorder;

// Records a node's one result another way: see shortcuts.h. It gives none if the shapes forbid
// that.
using Shortcut = std::function<Value(Recorder&)>;

// What a file says of an input or an output. It may be wrong.
struct Declared {
  ValueId value;
  int64_t element_type;
  std::optional<Shape> shape;  // With 0 for the sizes that it leaves open.
};

struct Graph {
  std::vector<GraphNode> nodes;
  ValueIds inputs;
  std::vector<Declared> declared_inputs;
  std::vector<Declared> outputs;
  bool draws = false;  // Whether it has a random node, at any depth.
};

struct Attribute {
  std::string name;
  Ints integers;
  std::vector<double> reals;
  std::vector<std::string> texts;
  ValueId tensor = kAbsent;
  std::vector<Graph> graphs = {};
  int64_t type = 0;  // Its number in onnx.proto.
};

struct GraphNode {
  std::string name;
  const Operator* op;
  int64_t opset;
  ValueIds inputs;
  ValueIds outputs;  // Absent where nothing reads one.
  std::vector<Attribute> attributes = {};
  ValueIds reads = {};  // Its inputs, and what its graphs and its shortcut take from outside.
  ValueIds dying = {};  // What no later node reads.
  Shortcut shortcut = {};
};

// What operators have made of their constant inputs, by each node's first output.
struct Prepared {
  std::mutex mutex;
  std::unordered_map<ValueId, Tensors> tensors;
};

struct Definition {
  Graph graph;
  std::vector<std::string> names;  // By ValueId, as the next is.
  Values constants;                // Empty for a value that is none.
  std::shared_ptr<Prepared> prepared = std::make_shared<Prepared>();
};

// Drops the nodes that no output needs, and notes where each value dies. A node whose outputs are
// among the `constants` is dropped too, as are the constants that only such nodes read.
void prune(Definition& definition);

// `node "name" (Op)`
std::string describe(const GraphNode& node, const Definition& definition);

}  // namespace tenon::onnx
