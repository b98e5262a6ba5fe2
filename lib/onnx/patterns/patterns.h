// The layers that can be recovered. Each function asks whether a value is such a layer's result.
#pragma once

#include "onnx/patterns/matcher.h"

namespace tenon::onnx {

struct Match {
  Shortcut shortcut;  // None if it is not.
  ValueIds reads;     // What that needs.
};

Match match_attention(const Matcher& graph, ValueId result);
Match match_norm(const Matcher& graph, ValueId result);
Match match_gelu(const Matcher& graph, ValueId result);
Match match_requantize(const Matcher& graph, ValueId result);
Match match_rotary(const Matcher& graph, ValueId result);

}  // namespace tenon::onnx
