// The messages of onnx.proto, as bytes. Each function gives a field of the message that holds it,
// so a graph is just its fields end to end.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnx/element_types.h"

namespace tenon::onnx::message {

using Names = std::vector<std::string>;

// By their numbers in onnx.proto.
enum class AttributeType : uint8_t {
  kFloat = 1,
  kInt,
  kString,
  kTensor,
  kGraph,
  kFloats,
  kInts,
  kStrings
};

std::string integer(uint32_t field, int64_t value);
std::string bytes(uint32_t field, std::string_view value);
// What comes before so many bytes.
std::string header(uint32_t field, uint64_t size);
std::string key_and_value(uint32_t field, std::string_view key, std::string_view value);

// Fields of a node.
std::string attribute(std::string_view name, int64_t value);
std::string attribute(std::string_view name, const Ints& values);
std::string real_attribute(std::string_view name, double value);
// For a text, a tensor or a graph.
std::string attribute(std::string_view name, AttributeType type, std::string_view value);
std::string attribute(std::string_view name, const std::vector<double>& values);
std::string attribute(std::string_view name, const Names& values);

// Fields of a graph. `op` has its domain before it, unless that is the default one. An open size is
// -1, and a port with no type declares only its name.
std::string node(std::string_view op, const Names& inputs, const Names& outputs,
                 std::string_view attributes = {}, std::string_view name = {});
std::string input(std::string_view name, const ElementType* type,
                  const std::optional<Shape>& shape);
std::string output(std::string_view name, const ElementType* type,
                   const std::optional<Shape>& shape);
std::string graph_name(std::string_view name);

// The fields of a tensor, without its elements.
std::string tensor(std::string_view name, const ElementType& type, IntSpan shape);
inline constexpr uint32_t kRawData = 9;

int64_t number_of(const ElementType& type);
// Empty for the default one.
std::string_view domain_of_op(std::string_view op);

}  // namespace tenon::onnx::message
