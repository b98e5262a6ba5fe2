// The form of a back end's table of kernels, which has one row for each primitive that needs one.
#pragma once

#include <optional>

#include "graph/tensor.h"

namespace tenon {

// In place of a builder: the back end always runs this fused primitive's decomposition.
inline constexpr std::nullopt_t kDecompose = std::nullopt;

// Whether a kernel reads an input with these strides where it lies. If not, it gets a dense copy.
using StrideRule = bool(const Node& node, size_t input, IntSpan strides);
constexpr bool dense_inputs(const Node&, size_t, IntSpan) { return false; }
constexpr bool any_strides(const Node&, size_t, IntSpan) { return true; }

// Whether the elementwise work on a kernel's result may join its group.
enum class Epilogue : bool { kNone, kFused };

template <class Builder, class... Device>
struct KernelRow {
  bool has_kernel(const Node& fused, const Device&... device) const {
    return build.has_value() && (suits == nullptr || suits(fused, device...));
  }

  Primitive primitive;
  std::optional<Builder*> build;
  StrideRule* accepts_strides = dense_inputs;
  Epilogue epilogue = Epilogue::kNone;
  // For a fused primitive: the nodes that the kernel takes, if not all. The others are decomposed.
  bool (*suits)(const Node& fused, const Device&... device) = nullptr;
};

template <class Row>
struct KernelTable : PrimitiveTable<Row, trait::kKernel> {
  consteval KernelTable(std::initializer_list<Row> rows)
      : PrimitiveTable<Row, trait::kKernel>(rows) {
    for (const Row& row : rows) {
      if (!row.build && !is_fused(row.primitive)) throw std::logic_error("it has no decomposition");
    }
  }
};

// `kFunction` with its last argument bound, for a function that serves several rows.
template <auto kFunction, auto kLast>
inline constexpr auto with =
    []<class... First>(First... first) { return kFunction(first..., kLast); };

}  // namespace tenon
