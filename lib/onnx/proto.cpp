#include "onnx/proto.h"

#include <algorithm>

#include "onnx/limits.h"
#include "onnx/wire.h"

namespace tenon::onnx {

std::string in_quotes(std::string_view name) {
  constexpr size_t kMostBytes = 200;
  size_t length = std::min(name.size(), kMostBytes);
  while (length > 0 && length < name.size() && (name[length] & 0xC0) == 0x80) --length;
  std::string shown(name.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return concat("\"", shown, length < name.size() ? "...\"" : "\"");
}

namespace proto {
namespace {

Text domain_of(Text written) { return written == "ai.onnx" ? Text() : written; }

std::pair<Text, Text> key_and_value(Text message) {
  std::pair<Text, Text> entry;
  for_each_field(message, [&](const Field& field) {
    if (field.number == 1) entry.first = field.bytes();
    if (field.number == 2) entry.second = field.bytes();
  });
  return entry;
}

void add_opset(Opsets& opsets, Text message) {
  Text domain;
  int64_t version = 0;
  for_each_field(message, [&](const Field& field) {
    if (field.number == 1) domain = domain_of(field.bytes());
    if (field.number == 2) version = field.integer();
  });
  opsets[domain] = std::max(opsets[domain], version);
}

void add_size(Shape& shape, int64_t size) {
  if (size < 0) fail(Code::kFileError, "a tensor has the size ", size);
  if (shape.size() == kMaxRank)
    fail(Code::kLimitExceeded, "a rank is past the limit of ", kMaxRank);
  shape.push_back(size);
}

// The numbers are those of the fields in onnx.proto.
class Parser {
 public:
  Model model(Text message) {
    Model model;
    bool has_graph = false;
    std::optional<int64_t> version;
    auto note = [&](const char* key, const std::string& value) {
      if (!value.empty()) model.metadata.try_emplace(key, value);
    };
    read(message, [&](const Field& field) {
      if (field.number == 1) version = field.integer();
      if (field.number == 2) note("producer_name", concat(field.bytes()));
      if (field.number == 3) note("producer_version", concat(field.bytes()));
      if (field.number == 4) note("domain", concat(field.bytes()));
      if (field.number == 5) note("model_version", concat(field.integer()));
      if (field.number == 6) note("doc_string", concat(field.bytes()));
      if (field.number == 7) model.graph = graph(field.bytes());
      if (field.number == 8) add_opset(model.opsets, field.bytes());
      if (field.number == 14) {
        auto [key, value] = key_and_value(field.bytes());
        model.metadata[std::string(key)] = value;
      }
      if (field.number == 25) model.functions.push_back(function(field.bytes()));
      has_graph |= field.number == 7;
    });
    if (!has_graph) fail(Code::kFileError, "it has no graph, so it is cut short or no ONNX model");
    if (version) note("ir_version", concat(*version));
    // Opsets came with version 3 of the format.
    if (model.opsets.empty() && version && *version < 3) model.opsets[""] = 1;
    if (model.opsets.empty()) fail(Code::kFileError, "it names no opset, so it may be cut short");
    if (model.opsets.contains("")) note("opset", concat(model.opsets[""]));
    note("graph_name", concat(model.graph.name));
    return model;
  }

 private:
  void count_item() {
    if (++items_ > kMostItems) {
      fail(Code::kLimitExceeded, "it has more than ", kMostItems,
           " names, attributes and the like");
    }
  }

  template <class Visit>
  void read(Text message, const Visit& visit) {
    for_each_field(message, [&](const Field& field) {
      count_item();
      visit(field);
    });
  }

  Tensor tensor(Text message) {
    Tensor tensor;
    tensor.message = message;
    for_each_field(message, [&](const Field& field) {
      if (field.number == 1) field.for_each_integer([&](int64_t n) { add_size(tensor.shape, n); });
      if (field.number == 2) tensor.element_type = field.integer();
      if (field.number == 8) tensor.name = field.bytes();
      if (field.number == 9) tensor.raw_data = field.bytes();
      if (field.number == 13) {
        count_item();
        tensor.external_data.insert(key_and_value(field.bytes()));
      }
      if (field.number == 14) tensor.is_external = field.integer() == 1;
    });
    return tensor;
  }

  Stored sparse_tensor(Text message) {
    Stored sparse = {{}, Tensor()};
    read(message, [&](const Field& field) {
      if (field.number == 1) sparse.values = tensor(field.bytes());
      if (field.number == 2) sparse.indices = tensor(field.bytes());
      if (field.number == 3) {
        field.for_each_integer([&](int64_t size) { add_size(sparse.dense_shape, size); });
      }
    });
    return sparse;
  }

  std::vector<Dimension> dimensions(Text message) {
    std::vector<Dimension> shape;
    read(message, [&](const Field& entry) {
      if (entry.number != 1) return;
      Dimension& dimension = shape.emplace_back();
      read(entry.bytes(), [&](const Field& field) {
        if (field.number == 1) dimension.size = field.integer();
        if (field.number == 2) dimension.name = field.bytes();
      });
    });
    return shape;
  }

  ValueInfo value_info(Text message) {
    ValueInfo info;
    auto take_type = [&](const Field& kind) {
      if (kind.number != 1) return;
      info.is_tensor = true;
      read(kind.bytes(), [&](const Field& field) {
        if (field.number == 1) info.element_type = field.integer();
        if (field.number == 2) info.shape = dimensions(field.bytes());
      });
    };
    read(message, [&](const Field& field) {
      if (field.number == 1) info.name = field.bytes();
      if (field.number == 2) read(field.bytes(), take_type);
    });
    return info;
  }

  Attribute attribute(Text message) {
    Attribute own;
    auto add_to = [&](auto& list) {
      return [&](auto value) {
        count_item();
        list.push_back(value);
      };
    };
    read(message, [&](const Field& field) {
      if (field.number == 1) own.name = field.bytes();
      if (field.number == 2 || field.number == 7) field.for_each_real<float>(add_to(own.reals));
      if (field.number == 3 || field.number == 8) field.for_each_integer(add_to(own.integers));
      if (field.number == 4 || field.number == 9) own.texts.push_back(field.bytes());
      if (field.number == 5) own.tensors.push_back({tensor(field.bytes())});
      if (field.number == 6) own.graphs.push_back(graph(field.bytes()));
      if (field.number == 20) own.type = field.integer();
      if (field.number == 21) own.reference = field.bytes();
      if (field.number == 22) own.tensors.push_back(sparse_tensor(field.bytes()));
    });
    // Some writers leave out a single value that is zero or empty.
    if (own.type == 1) own.reals.resize(1);
    if (own.type == 2) own.integers.resize(1);
    if (own.type == 3) own.texts.resize(1);
    return own;
  }

  Node node(Text message) {
    if (++nodes_ > kMostNodes)
      fail(Code::kLimitExceeded, "it has more than ", kMostNodes, " nodes");
    Node node;
    read(message, [&](const Field& field) {
      if (field.number == 1) node.inputs.push_back(field.bytes());
      if (field.number == 2) node.outputs.push_back(field.bytes());
      if (field.number == 3) node.name = field.bytes();
      if (field.number == 4) node.op = field.bytes();
      if (field.number == 5) node.attributes.push_back(attribute(field.bytes()));
      if (field.number == 7) node.domain = domain_of(field.bytes());
      if (field.number == 8) node.overload = field.bytes();
    });
    return node;
  }

  Graph graph(Text message) {
    if (depth_++ > kMostNesting) {
      fail(Code::kLimitExceeded, "its graphs nest more than ", kMostNesting, " deep");
    }
    Graph graph;
    read(message, [&](const Field& field) {
      if (field.number == 1) graph.nodes.push_back(node(field.bytes()));
      if (field.number == 2) graph.name = field.bytes();
      if (field.number == 5) graph.initializers.push_back({tensor(field.bytes())});
      if (field.number == 11) graph.inputs.push_back(value_info(field.bytes()));
      if (field.number == 12) graph.outputs.push_back(value_info(field.bytes()));
      if (field.number == 15) graph.initializers.push_back(sparse_tensor(field.bytes()));
    });
    --depth_;
    return graph;
  }

  Function function(Text message) {
    Function function;
    Graph& body = function.body;
    read(message, [&](const Field& field) {
      if (field.number == 1) body.name = field.bytes();
      if (field.number == 4) body.inputs.emplace_back().name = field.bytes();
      if (field.number == 5) body.outputs.emplace_back().name = field.bytes();
      if (field.number == 7) body.nodes.push_back(node(field.bytes()));
      if (field.number == 9) add_opset(function.opsets, field.bytes());
      if (field.number == 10) function.domain = domain_of(field.bytes());
      if (field.number == 11) function.defaults.push_back(attribute(field.bytes()));
      if (field.number == 13) function.overload = field.bytes();
    });
    return function;
  }

  int64_t items_ = 0;
  int64_t nodes_ = 0;
  int depth_ = 0;
};

}  // namespace

Model parse(std::string_view file) { return Parser().model(file); }

}  // namespace proto
}  // namespace tenon::onnx
