// Element types: their sizes, categories and names.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/enums.h"

namespace tenon {

// In promotion order.
enum class Category : uint8_t { kBool, kInteger, kFloat, kComplex };

struct DTypeInfo {
  std::string_view name;
  uint8_t size;
  Category category;
  bool is_signed;
};

inline constexpr std::array<DTypeInfo, 15> kDTypes = {{
    {"bool", 1, Category::kBool, false},
    {"i8", 1, Category::kInteger, true},
    {"i16", 2, Category::kInteger, true},
    {"i32", 4, Category::kInteger, true},
    {"i64", 8, Category::kInteger, true},
    {"u8", 1, Category::kInteger, false},
    {"u16", 2, Category::kInteger, false},
    {"u32", 4, Category::kInteger, false},
    {"u64", 8, Category::kInteger, false},
    {"f16", 2, Category::kFloat, true},
    {"bf16", 2, Category::kFloat, true},
    {"f32", 4, Category::kFloat, true},
    {"f64", 8, Category::kFloat, true},
    {"complex64", 8, Category::kComplex, true},
    {"complex128", 16, Category::kComplex, true},
}};

constexpr const DTypeInfo& info(DType dtype) { return kDTypes[static_cast<size_t>(dtype)]; }
constexpr int64_t size_of(DType dtype) { return info(dtype).size; }
constexpr Category category(DType dtype) { return info(dtype).category; }
constexpr bool is_integer(DType dtype) { return category(dtype) == Category::kInteger; }
constexpr bool is_float(DType dtype) { return category(dtype) == Category::kFloat; }
constexpr bool is_complex(DType dtype) { return category(dtype) == Category::kComplex; }
constexpr bool is_half(DType dtype) { return dtype == DType::kF16 || dtype == DType::kBf16; }
constexpr bool is_differentiable(DType dtype) { return category(dtype) >= Category::kFloat; }

// The type of a complex number's parts; any other type unchanged.
constexpr DType real_type(DType dtype) {
  if (dtype == DType::kComplex64) return DType::kF32;
  return dtype == DType::kComplex128 ? DType::kF64 : dtype;
}

// The type in which kernels compute on `dtype`: bool, i32, i64, u64, f32 or f64. Narrower types
// are widened before each op, and rounded or wrapped after it.
constexpr DType compute_type(DType dtype) {
  if (is_half(dtype)) return DType::kF32;
  if (dtype == DType::kU32) return DType::kI64;
  return is_integer(dtype) && size_of(dtype) < 4 ? DType::kI32 : dtype;
}

inline void append(std::string& text, DType dtype) { text += info(dtype).name; }

}  // namespace tenon
