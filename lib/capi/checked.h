// Checks on the arguments of a C function that are not handles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/dims.h"
#include "base/shape.h"
#include "capi/constant_counts.h"

namespace tenon::capi::checked {

// No array needs more entries than there can be handles. A longer one is a negative count, cast.
inline constexpr size_t kMaxCount = size_t{1} << 26;

[[noreturn]] void refuse_null(const char* name);
[[noreturn]] void refuse_count(size_t count, const char* name);
[[noreturn]] void refuse_rank(size_t count, const char* name);
[[noreturn]] void refuse_constant(int32_t value, int32_t count, const char* name);

void refuse_if_from_symbol(int64_t value, const char* name);
void refuse_if_from_symbol(double value, const char* name);

inline void pointer(const void* data, size_t count, const char* name) {
  if (data == nullptr && count != 0) refuse_null(name);
}

template <class T>
std::span<T> array(T* data, size_t count, const char* name) {
  pointer(data, count, name);
  if (count > kMaxCount) refuse_count(count, name);
  return {data, count};
}

// Sizes, axes and the like, which ops copy. No list has more than a low and a high for each axis.
inline IntSpan per_axis(const int64_t* data, size_t count, const char* name) {
  if (count > 2 * kMaxRank) refuse_rank(count, name);
  return array(data, count, name);
}

// A number that is neither a symbolic dimension nor the result of arithmetic on one.
inline void number(int64_t value, const char* name) {
  if (value <= -dims::kLeastSuspect || value >= dims::kLeastSuspect) {
    refuse_if_from_symbol(value, name);
  }
}

inline void number(double value, const char* name) {
  constexpr auto kLarge = static_cast<double>(dims::kLeastSuspect);
  bool may_be_reciprocal = value < 0 && value > -1 / kLarge;
  if (may_be_reciprocal || value <= -kLarge || value >= kLarge) refuse_if_from_symbol(value, name);
}

// Such a number, or a symbolic dimension.
inline void dimension(int64_t value, const char* name) {
  if (!dims::is_symbolic(value) || !dims::is_id(value)) {
    number(value, name);
    if (dims::is_symbolic(value)) dims::validate(value);
  }
}

template <class T>
void numbers(std::span<const T> values, const char* name) {
  for (T value : values) number(value, name);
}

inline void dimensions(IntSpan values, const char* name) {
  for (int64_t value : values) dimension(value, name);
}

inline std::string_view string(const char* text, const char* name) {
  pointer(text, 1, name);
  return text;
}

template <class Enum>
Enum constant(int32_t value, const char* name) {
  constexpr int32_t count = constant_count(Enum());
  if (value < 0 || value >= count) refuse_constant(value, count, name);
  return static_cast<Enum>(value);
}

// How many outputs an argument asks for. The op itself refuses a negative number.
inline size_t count(int64_t number) { return number < 0 ? 0 : static_cast<size_t>(number); }

}  // namespace tenon::capi::checked
