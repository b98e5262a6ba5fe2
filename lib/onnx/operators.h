// The table of ONNX's operators. Each family has a file in lib/onnx/ops, which ends with its rows.
#pragma once

#include <span>
#include <string_view>

#include "onnx/value.h"

namespace tenon::onnx {

class OnnxNode;

// An operator's outputs. One that the node does not want may be left empty.
struct Results {
  Results(Tensor only) : values{std::move(only)} {}
  Results(Value only) : values{std::move(only)} {}
  Results(const Tensors& all) : values(all.begin(), all.end()) {}
  Results(Values all) : values(std::move(all)) {}

  Values values;
};

struct Operator {
  enum class Kind : bool { kPure, kRandom };

  std::string_view name;  // With its domain before it, unless that is the default one.
  Results (*record)(const OnnxNode&);
  Kind kind = Kind::kPure;
};

using Family = std::span<const Operator>;

// Null if there is none.
const Operator* find_operator(std::string_view name);

}  // namespace tenon::onnx
