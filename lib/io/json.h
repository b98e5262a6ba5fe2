// Strict JSON for file headers. It is read as a stream of values, because a document tree would
// accept duplicate names, take -1 and 2.9 for sizes, and recurse.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/file.h"

namespace tenon::io {

struct JsonValue {
  enum class Kind : uint8_t { kObject, kArray, kString, kSize, kNull, kOther };

  Kind kind;
  std::string_view string = {};
  int64_t size = 0;  // A whole number that is not negative.
};

// The names that lead to a value. An array's elements have the empty name.
using JsonPath = std::span<const std::string>;

// Whether it is text that opens an object.
bool is_json_object(const Source& source);

// Visits each value, containers before their contents. Mistakes are blamed on `source`.
void read_json(const Source& source, std::string_view text,
               const std::function<void(JsonPath, const JsonValue&)>& visit);

bool is_utf8(std::string_view text);
// Throws unless `text` is UTF-8.
std::string quote_json(std::string_view text);

}  // namespace tenon::io
