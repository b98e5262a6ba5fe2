// What a model may not exceed. docs/onnx.md states these.
#pragma once

#include <cstdint>

namespace tenon::onnx {

inline constexpr int64_t kNewestOpset = 26;
// Protocol Buffers' own limit. External data does not count.
inline constexpr uint64_t kMostFileBytes = (uint64_t{1} << 31) - 1;
// With each call of a function counted as its body.
inline constexpr int64_t kMostNodes = 1'000'000;
// Nodes, names, attributes, tensors and the entries of lists, but not a tensor's elements.
inline constexpr int64_t kMostItems = 10'000'000;
// Of names and texts, with each call of a function counted as its body.
inline constexpr int64_t kMostTextBytes = int64_t{1} << 29;
// Of subgraphs and calls within each other.
inline constexpr int kMostNesting = 32;

}  // namespace tenon::onnx
