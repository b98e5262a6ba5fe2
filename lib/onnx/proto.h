// An ONNX file as it is written. Every text is a view of the file's bytes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/shape.h"

namespace tenon::onnx {

// A name from a file, fit for a message: in quotes, on one line, and not too long.
std::string in_quotes(std::string_view name);

namespace proto {

using Text = std::string_view;

struct Tensor {
  Text name;
  int64_t element_type = 0;
  Shape shape;
  std::optional<Text> raw_data;
  Text message;  // The whole of it, for elements that are in typed lists.
  bool is_external = false;
  std::map<Text, Text> external_data;
};

// A tensor, or the values, indices and shape of a sparse one.
struct Stored {
  Tensor values;
  std::optional<Tensor> indices = {};
  Shape dense_shape = {};
};

struct Dimension {
  int64_t size = -1;  // Negative if it is not given.
  Text name;
};

struct ValueInfo {
  Text name;
  bool is_tensor = false;
  int64_t element_type = 0;
  std::optional<std::vector<Dimension>> shape;
};

struct Node;

struct Graph {
  Text name;
  std::vector<Node> nodes;
  std::vector<Stored> initializers;
  std::vector<ValueInfo> inputs;
  std::vector<ValueInfo> outputs;
};

// A single value is a list of one.
struct Attribute {
  Text name;
  int64_t type = 0;  // Its number in onnx.proto.
  Text reference;    // To an attribute of the function that holds the node.
  std::vector<int64_t> integers;
  std::vector<float> reals;
  std::vector<Text> texts;
  std::vector<Stored> tensors;
  std::vector<Graph> graphs;
};

struct Node {
  Text name;
  Text domain;  // Empty for the default one.
  Text op;
  Text overload;
  std::vector<Text> inputs;
  std::vector<Text> outputs;
  std::vector<Attribute> attributes;
};

using Opsets = std::map<Text, int64_t>;

struct Function {
  Text domain;
  Text overload;
  Graph body;  // Its name is the function's.
  std::vector<Attribute> defaults;
  Opsets opsets;
};

struct Model {
  Graph graph;
  std::vector<Function> functions;
  Opsets opsets;
  std::map<std::string, std::string, std::less<>> metadata;
};

// Throws if it is damaged, or past a limit.
Model parse(std::string_view file);

}  // namespace proto
}  // namespace tenon::onnx
