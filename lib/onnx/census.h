// What can be said of a model from its operators alone, before any tensor is read.
#pragma once

#include <tuple>

#include "onnx/proto.h"

namespace tenon::onnx {

// A model's own functions.
class Functions {
 public:
  explicit Functions(const proto::Model& model);
  // Null if the node calls none. An operator that Tenon has goes before a function of its name.
  const proto::Function* called_by(const proto::Node& node) const;

 private:
  std::map<std::tuple<proto::Text, proto::Text, proto::Text>, const proto::Function*> by_name_;
};

// As the table of operators has it.
std::string operator_name(const proto::Node& node);

// Throws if the model has operators that Tenon lacks, and lists them all. Throws too if a function
// calls itself, or if inlining would pass a limit.
void take_census(const proto::Model& model, const Functions& functions);

}  // namespace tenon::onnx
