// Writes a function of primitives as an ONNX graph. Each node gives way to its *form*: the same
// values from simpler ops, or from ONNX nodes, which placeholders stand for. Only what the results
// need is given a form, and written.
#pragma once

#include <functional>
#include <unordered_map>

#include "graph/function.h"
#include "onnx/save/file.h"
#include "onnx/save/message.h"

namespace tenon::onnx {

class Translator {
 public:
  static constexpr int64_t kOpset = 18;

  // An attribute that is a graph. Its results may read any outer tensor.
  struct Body {
    std::string_view attribute;
    Tensors parameters;
    Tensors results;
  };

  explicit Translator(const Work& work) : work_(work) {}
  Contents translate(const Function& function) &&;

  // An ONNX node. An input that is none is left out.
  Tensor op(std::string_view name, Tensors inputs, Type result, std::string attributes = {});
  // One with several outputs. `captures` are written first, so that its bodies do not repeat them.
  Tensors outputs(std::string_view name, Tensors inputs, Types results, std::string attributes,
                  std::vector<Body> bodies = {}, Tensors captures = {});

  // It is made once. An ONNX node, an initializer or a parameter has none.
  Tensor form(const Tensor& x);
  // A part of a complex tensor, which has no form as a whole. The two are made once.
  Tensor part(const Tensor& z, bool imaginary);

  Tensor number(Scalar value, DType dtype);
  // An i64 of rank 0, and a vector of them. Any dimension may be symbolic.
  Tensor size(int64_t dim);
  Tensor sizes(const Ints& dims);
  // A vector of numbers, none of which is taken for a dimension.
  Tensor numbers(const Ints& values);
  // The f32 matrix that quantised tiles hold, as a weight.
  Tensor expanded(const Tensor& tiles, attr::Blocks matrix);

 private:
  // What a node of the graph has become. It has a form, or is an ONNX node, or else has only names.
  struct Entry {
    Tensor held = {};  // Keeps the node's address from being reused.
    Tensors form = {};
    std::string_view op = {};
    Tensors inputs = {};
    std::string attributes = {};
    std::vector<Body> bodies = {};
    Tensors captures = {};
    std::optional<Value> stored = {};  // Until it is among the initializers.
    message::Names names = {};         // Empty unless it is written in a graph that is open.
  };

  Entry& add(const Tensor& x, Entry entry);
  Tensor stored(const Tensor& value, message::Names names = {});
  Tensor literal_of(Type type, std::string bytes);
  Tensor spelled(int64_t dim);
  void bind_symbols(TensorSpan inputs, TensorSpan results);

  // Follows forms to a tensor that has none.
  Tensor resolved(Tensor x);
  std::string name_of(const Tensor& x);
  void write_needs(const Tensor& root, std::string& graph);
  void write(Entry& entry, std::string& graph);
  std::string graph_fields(TensorSpan parameters, TensorSpan results, bool is_main);
  std::string fresh_name(std::string_view stem) { return concat(stem, "_", names_made_++); }

  const Work& work_;
  Contents contents_;
  std::unordered_map<const Node*, Entry> entries_;
  // The two parts of each complex tensor, and then the tensor, which keeps its node alive.
  std::map<std::pair<const Node*, uint32_t>, Tensors> parts_;
  std::vector<Entry*> written_;  // The ONNX nodes of the graphs that are open.
  std::map<std::string, Tensor> literals_;
  std::unordered_map<int64_t, Tensor> dims_;
  std::map<std::vector<int64_t>, Tensor> lists_;
  std::unordered_map<const Buffer*, Tensor> matrices_;
  int64_t names_made_ = 0;
};

}  // namespace tenon::onnx
