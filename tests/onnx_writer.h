// Writes small ONNX files. Each function gives the bytes of one message.
#pragma once

#include <cstdint>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <vector>

namespace tenon::testing::onnx {

using Texts = std::vector<std::string>;

inline constexpr int kFloat = 1;
inline constexpr int kInt64 = 7;
inline constexpr int kBool = 9;

inline std::string field(uint32_t number, int64_t value) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_int64(number, value);
  return bytes;
}

inline std::string fields(uint32_t number, const Texts& values) {
  std::string bytes;
  for (const std::string& value : values) protozero::pbf_writer(bytes).add_bytes(number, value);
  return bytes;
}

// A size that is no number is a symbol.
inline std::string port(const std::string& name, int type, const Texts& sizes) {
  Texts dims;
  for (const std::string& size : sizes) {
    dims.push_back(size[0] <= '9' ? field(1, std::stoll(size)) : fields(2, {size}));
  }
  std::string tensor = field(1, type) + fields(2, {fields(1, dims)});
  return fields(1, {name}) + fields(2, {fields(1, {tensor})});
}

template <class T>
std::string vector(const std::string& name, int type, const std::vector<T>& values) {
  std::string raw(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  return field(1, std::ssize(values)) + field(2, type) + fields(8, {name}) + fields(9, {raw});
}

inline std::string integer_attribute(const std::string& name, int64_t value) {
  return fields(1, {name}) + field(3, value);
}

inline std::string graph_attribute(const std::string& name, const std::string& graph) {
  return fields(1, {name}) + fields(6, {graph});
}

inline std::string node(const std::string& op, const Texts& inputs, const Texts& outputs,
                        const Texts& attributes = {}) {
  return fields(1, inputs) + fields(2, outputs) + fields(4, {op}) + fields(5, attributes);
}

inline std::string graph(const Texts& inputs, const Texts& nodes, const Texts& outputs,
                         const Texts& initializers = {}) {
  return fields(1, nodes) + fields(5, initializers) + fields(11, inputs) + fields(12, outputs);
}

inline std::string model(const std::string& graph) {
  return field(1, 10) + fields(7, {graph}) + fields(8, {field(2, 18)});
}

// y = -x, of an f32[2,2].
inline std::string negation() {
  return model(graph({port("x", kFloat, {"2", "2"})}, {node("Neg", {"x"}, {"y"})},
                     {port("y", kFloat, {"2", "2"})}));
}

// Over x[rows, columns], with arithmetic on its sizes, and perhaps with one that comes from data.
inline std::string reshaping(bool selects) {
  Texts nodes = {node("Shape", {"x"}, {"shape"}),
                 node("ReduceProd", {"shape"}, {"count"}),
                 node("Reshape", {"x", "count"}, {"flat"}),
                 node("Concat", {"flat", "weight"}, {"joined"}, {integer_attribute("axis", 0)}),
                 node("Slice", {"joined", "one", "count"}, {"cut"}),
                 node("Cast", {"cut"}, {"mask"}, {integer_attribute("to", kBool)}),
                 selects ? node("Compress", {"cut", "mask"}, {"y"}) : node("Relu", {"cut"}, {"y"})};
  return model(
      graph({port("x", kFloat, {"rows", "columns"})}, nodes, {port("y", kFloat, {"n"})},
            {vector<float>("weight", kFloat, {1, 2}), vector<int64_t>("one", kInt64, {1})}));
}

// Loops of one iteration inside each other, the innermost of which negates x[n].
inline std::string nested_loops(int depth) {
  std::string inner = node("Neg", {"x"}, {"y"});
  for (int level = 0; level < depth; ++level) {
    std::string body =
        graph({port("i", kInt64, {}), port("go", kBool, {}), port("x", kFloat, {"n"})}, {inner},
              {port("go", kBool, {}), port("y", kFloat, {"n"})});
    inner = node("Loop", {"one", "", "x"}, {"y"}, {graph_attribute("body", body)});
  }
  return model(graph({port("x", kFloat, {"n"})}, {inner}, {port("y", kFloat, {"n"})},
                     {vector<int64_t>("one", kInt64, {1})}));
}

}  // namespace tenon::testing::onnx
