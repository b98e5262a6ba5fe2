// The primitives of primitives.def as an enumeration, their traits, and tables with a row for each.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

namespace tenon {

enum class Primitive : uint8_t {
#define PRIMITIVE(enumerator, ...) enumerator,
#include "graph/primitives.def"
};

namespace trait {

using Set = uint32_t;

inline constexpr Set kLeaf = 1 << 0;      // It has no inputs.
inline constexpr Set kIdentity = 1 << 1;  // It is its first input, so the compiler removes it.
inline constexpr Set kView = 1 << 2;      // It becomes its readers' offsets and strides.
inline constexpr Set kKernel = 1 << 3;    // It has a row in each back end's table of kernels.
inline constexpr Set kAnchor = 1 << 4 | kKernel;  // It leads a group, and never joins a loop.
// When tracked, it keeps its buffer, because differentiation would otherwise pay for it twice.
inline constexpr Set kCostly = 1 << 5;
inline constexpr Set kFused = 1 << 6 | kAnchor | kCostly;  // It also has a decomposition.
inline constexpr Set kCanFail = 1 << 7;     // Its kernel may find an error, such as a bad index.
inline constexpr Set kEditsInput = 1 << 8;  // It changes part of its first input, perhaps in place.
inline constexpr Set kStopsGradients = 1 << 9;
inline constexpr Set kConvolution = 1 << 10;
inline constexpr Set kHasBodies = 1 << 11;     // Its attributes hold functions.
inline constexpr Set kStaysPending = 1 << 12;  // It never gets a buffer, and so keeps its inputs.
inline constexpr Set kLinalg = 1 << 13 | kAnchor | kCostly;  // Its first input holds matrices.
// It runs plans of its own. A cancellation may stop one, so it counts as able to fail.
inline constexpr Set kControl = kHasBodies | kAnchor | kCostly | kCanFail;

inline constexpr std::array kOfPrimitives = {
#define PRIMITIVE(enumerator, name, traits, ...) Set{traits},
#include "graph/primitives.def"
};

}  // namespace trait

inline constexpr size_t kPrimitiveCount = trait::kOfPrimitives.size();

constexpr bool has_traits(Primitive primitive, trait::Set traits) {
  return (trait::kOfPrimitives[static_cast<size_t>(primitive)] & traits) == traits;
}

constexpr bool is_leaf(Primitive primitive) { return has_traits(primitive, trait::kLeaf); }
constexpr bool is_identity(Primitive primitive) { return has_traits(primitive, trait::kIdentity); }
constexpr bool is_view(Primitive primitive) { return has_traits(primitive, trait::kView); }
constexpr bool is_anchor(Primitive primitive) { return has_traits(primitive, trait::kAnchor); }
constexpr bool is_costly(Primitive primitive) { return has_traits(primitive, trait::kCostly); }
constexpr bool is_fused(Primitive primitive) { return has_traits(primitive, trait::kFused); }
constexpr bool can_fail(Primitive primitive) { return has_traits(primitive, trait::kCanFail); }
constexpr bool is_conv(Primitive primitive) { return has_traits(primitive, trait::kConvolution); }
constexpr bool is_linalg(Primitive primitive) { return has_traits(primitive, trait::kLinalg); }
constexpr bool has_bodies(Primitive primitive) { return has_traits(primitive, trait::kHasBodies); }
constexpr bool is_control(Primitive primitive) { return has_traits(primitive, trait::kControl); }
constexpr bool stays_pending(Primitive primitive) {
  return has_traits(primitive, trait::kStaysPending);
}

std::string_view name(Primitive primitive);

// One Row for each primitive that has `kTraits`, in any order. A Row names its `primitive`. A table
// that lacks a row, or has one too many, fails to compile.
template <class Row, trait::Set kTraits = 0>
class PrimitiveTable {
 public:
  consteval PrimitiveTable(std::initializer_list<Row> rows) {
    std::array<int, kPrimitiveCount> counts{};
    for (const Row& row : rows) {
      rows_[static_cast<size_t>(row.primitive)] = row;
      ++counts[static_cast<size_t>(row.primitive)];
    }
    for (size_t index = 0; index < kPrimitiveCount; ++index) {
      int wanted = has_traits(static_cast<Primitive>(index), kTraits) ? 1 : 0;
      if (counts[index] < wanted) throw std::logic_error("a primitive has no row in this table");
      if (counts[index] > wanted) throw std::logic_error("this table has a row too many");
    }
  }

  constexpr const Row& operator[](Primitive primitive) const {
    return rows_[static_cast<size_t>(primitive)];
  }

 private:
  std::array<Row, kPrimitiveCount> rows_{};
};

}  // namespace tenon
