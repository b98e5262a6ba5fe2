// Metadata that has one of GGUF's types. It is kept as a file has it, and is text only when asked
// for.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tenon::io {

struct ValueType {
  // The numbers that files give these two.
  static constexpr uint32_t kString = 8;
  static constexpr uint32_t kArray = 9;

  // Such as "u32", "bool" or "string[]". Throws for any other.
  static ValueType named(std::string_view name);
  std::string name() const;
  // Of one element: 0 for a string, and -1 if no type has the number.
  int element_bytes() const;

  uint32_t element = kString;
  bool is_array = false;
};

struct TypedValue {
  // A number as it is usually written, true or false, or a JSON array. Throws if `type` cannot hold
  // it.
  static TypedValue parse(ValueType type, std::string_view text);
  std::string text() const;

  std::string bytes;  // A string has no length before it here, and an array starts at its count.
  ValueType type = {};
};

}  // namespace tenon::io
