#include "onnx/save/message.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>

// The numbers are those of the fields in onnx.proto.
namespace tenon::onnx::message {
namespace {

std::string real(uint32_t field, double value) {
  std::string text;
  protozero::pbf_writer(text).add_float(field, static_cast<float>(value));
  return text;
}

std::string typed(std::string_view name, AttributeType type, const std::string& values) {
  return bytes(5, bytes(1, name) + values + integer(20, static_cast<int64_t>(type)));
}

// Runtimes take sizes of one name to be equal, so a name that several could share is left out.
std::string dimension(int64_t dim) {
  if (!dims::is_symbolic(dim)) return dim >= 0 ? integer(1, dim) : "";
  std::vector<int64_t> symbols;
  dims::collect_symbols(dim, symbols);
  auto owns_name = [](int64_t symbol) {
    return dims::internal_symbol(dims::to_string(symbol)) == symbol;
  };
  std::string name = dims::to_string(dim);
  return std::ranges::all_of(symbols, owns_name) && !name.ends_with("...") ? bytes(2, name) : "";
}

std::string value_info(std::string_view name, const ElementType* type,
                       const std::optional<Shape>& shape) {
  if (type == nullptr) return bytes(1, name);
  std::string dimensions;
  for (int64_t dim : shape.value_or(Shape())) dimensions += bytes(1, dimension(dim));
  return bytes(1, name) +
         bytes(2, bytes(1, integer(1, number_of(*type)) + (shape ? bytes(2, dimensions) : "")));
}

}  // namespace

std::string integer(uint32_t field, int64_t value) {
  std::string text;
  protozero::pbf_writer(text).add_int64(field, value);
  return text;
}

std::string header(uint32_t field, uint64_t size) {
  std::string text;
  protozero::add_varint_to_buffer(
      &text, field << 3 | static_cast<uint32_t>(protozero::pbf_wire_type::length_delimited));
  protozero::add_varint_to_buffer(&text, size);
  return text;
}

std::string bytes(uint32_t field, std::string_view value) {
  return header(field, value.size()).append(value);
}

std::string key_and_value(uint32_t field, std::string_view key, std::string_view value) {
  return bytes(field, bytes(1, key) + bytes(2, value));
}

std::string attribute(std::string_view name, int64_t value) {
  return typed(name, AttributeType::kInt, integer(3, value));
}

std::string attribute(std::string_view name, const Ints& values) {
  std::string list;
  for (int64_t value : values) list += integer(8, value);
  return typed(name, AttributeType::kInts, list);
}

std::string real_attribute(std::string_view name, double value) {
  return typed(name, AttributeType::kFloat, real(2, value));
}

// The field of each comes straight after its type's number.
std::string attribute(std::string_view name, AttributeType type, std::string_view value) {
  return typed(name, type, bytes(static_cast<uint32_t>(type) + 1, value));
}

std::string attribute(std::string_view name, const std::vector<double>& values) {
  std::string list;
  for (double value : values) list += real(7, value);
  return typed(name, AttributeType::kFloats, list);
}

std::string attribute(std::string_view name, const Names& values) {
  std::string list;
  for (const std::string& value : values) list += bytes(9, value);
  return typed(name, AttributeType::kStrings, list);
}

std::string node(std::string_view op, const Names& inputs, const Names& outputs,
                 std::string_view attributes, std::string_view name) {
  std::string fields;
  for (const std::string& each : inputs) fields += bytes(1, each);
  for (const std::string& each : outputs) fields += bytes(2, each);
  if (!name.empty()) fields += bytes(3, name);
  fields += bytes(4, op.substr(op.rfind('.') + 1)).append(attributes);
  if (!domain_of_op(op).empty()) fields += bytes(7, domain_of_op(op));
  return bytes(1, fields);
}

std::string input(std::string_view name, const ElementType* type,
                  const std::optional<Shape>& shape) {
  return bytes(11, value_info(name, type, shape));
}

std::string output(std::string_view name, const ElementType* type,
                   const std::optional<Shape>& shape) {
  return bytes(12, value_info(name, type, shape));
}

std::string graph_name(std::string_view name) { return bytes(2, name); }

std::string tensor(std::string_view name, const ElementType& type, IntSpan shape) {
  std::string fields;
  for (int64_t size : shape) fields += integer(1, size);
  return fields + integer(2, number_of(type)) + bytes(8, name);
}

// Element types lie in one table, in the order of their numbers.
int64_t number_of(const ElementType& type) { return &type - &element_type(int64_t{1}) + 1; }

std::string_view domain_of_op(std::string_view op) {
  size_t dot = op.rfind('.');
  return op.substr(0, dot == std::string_view::npos ? 0 : dot);
}

}  // namespace tenon::onnx::message
