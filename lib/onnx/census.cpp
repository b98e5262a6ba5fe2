#include "onnx/census.h"

#include "onnx/limits.h"
#include "onnx/operators.h"

namespace tenon::onnx {
namespace {

class Census {
 public:
  explicit Census(const Functions& functions) : functions_(functions) {}

  // How many nodes the graph has once its calls are inlined.
  int64_t count(const proto::Graph& graph, int depth) {
    if (depth > kMostNesting) {
      fail(Code::kLimitExceeded, "its graphs and calls nest more than ", kMostNesting, " deep");
    }
    int64_t total = 0;
    for (const proto::Node& node : graph.nodes) {
      const proto::Function* function = functions_.called_by(node);
      total += function != nullptr ? count(*function, depth + 1) : 1;
      if (std::string name = operator_name(node); function == nullptr && !find_operator(name)) {
        ++unsupported[name];
      }
      for (const proto::Attribute& attribute : node.attributes) {
        for (const proto::Graph& body : attribute.graphs) total += count(body, depth + 1);
      }
      if (total > kMostNodes) {
        fail(Code::kLimitExceeded, "its functions make more than ", kMostNodes, " nodes");
      }
    }
    return total;
  }

  std::map<std::string, int64_t> unsupported;

 private:
  static constexpr int64_t kBeingCounted = -1;

  int64_t count(const proto::Function& function, int depth) {
    auto [known, is_new] = counts_.try_emplace(&function, kBeingCounted);
    if (is_new) known->second = 1 + count(function.body, depth);
    if (known->second == kBeingCounted) {
      fail(Code::kFileError, "it is cyclic: the function ", in_quotes(function.body.name),
           " calls itself");
    }
    return known->second;
  }

  const Functions& functions_;
  std::map<const proto::Function*, int64_t> counts_;
};

}  // namespace

Functions::Functions(const proto::Model& model) {
  for (const proto::Function& function : model.functions) {
    by_name_[{function.domain, function.body.name, function.overload}] = &function;
  }
}

const proto::Function* Functions::called_by(const proto::Node& node) const {
  auto found = by_name_.find({node.domain, node.op, node.overload});
  return found == by_name_.end() || find_operator(operator_name(node)) ? nullptr : found->second;
}

std::string operator_name(const proto::Node& node) {
  return concat(node.domain, node.domain.empty() ? "" : ".", node.op);
}

void take_census(const proto::Model& model, const Functions& functions) {
  Census census(functions);
  census.count(model.graph, 0);
  std::string list;
  for (const auto& [name, count] : census.unsupported) {
    std::string shown = in_quotes(name);
    list += concat(list.empty() ? "" : ", ", shown.substr(1, shown.size() - 2), " (", count, ")");
  }
  if (!list.empty()) fail(Code::kUnsupported, "it has ops that Tenon does not support: ", list);
}

}  // namespace tenon::onnx
