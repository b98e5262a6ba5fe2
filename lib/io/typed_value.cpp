#include "io/typed_value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "io/lookalikes.h"

namespace tenon::io {
namespace {

template <class T>
T take_number(std::string_view& bytes) {
  T number{};
  std::memcpy(&number, bytes.data(), sizeof(number));
  bytes.remove_prefix(sizeof(number));
  return number;
}

template <class T>
void put_number(std::string& bytes, T number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
}

// JSON has no word for a number that is not finite.
template <class T>
void number_to_text(std::string_view& bytes, bool is_json, std::string& text) {
  auto number = take_number<T>(bytes);
  if (is_json && !std::isfinite(number)) return tenon::append(text, "null");
  std::array<char, 32> letters{};
  text.append(letters.data(), std::to_chars(letters.begin(), letters.end(), number).ptr);
}

template <class T>
bool number_from_text(std::string_view text, std::string& bytes) {
  T number{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  put_number(bytes, number);
  return error == std::errc() && end == text.data() + text.size();
}

void bool_to_text(std::string_view& bytes, bool /*is_json*/, std::string& text) {
  text += take_number<uint8_t>(bytes) != 0 ? "true" : "false";
}

bool bool_from_text(std::string_view text, std::string& bytes) {
  put_number<uint8_t>(bytes, text == "true" ? 1 : 0);
  return text == "true" || text == "false";
}

void string_to_json(std::string_view& bytes, bool /*is_json*/, std::string& text) {
  auto length = take_number<uint64_t>(bytes);
  text += nlohmann::json(bytes.substr(0, length))
              .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  bytes.remove_prefix(length);
}

bool string_from_text(std::string_view text, std::string& bytes) {
  put_number<uint64_t>(bytes, text.size());
  bytes += text;
  return true;
}

struct Element {
  std::string_view name;
  int bytes;
  void (*to_text)(std::string_view& bytes, bool is_json, std::string& text);
  bool (*from_text)(std::string_view text, std::string& bytes);
};

template <class T>
constexpr Element number_named(std::string_view name) {
  return {name, sizeof(T), number_to_text<T>, number_from_text<T>};
}

// By their numbers in a file.
constexpr std::array kElements = {
    number_named<uint8_t>("u8"),
    number_named<int8_t>("i8"),
    number_named<uint16_t>("u16"),
    number_named<int16_t>("i16"),
    number_named<uint32_t>("u32"),
    number_named<int32_t>("i32"),
    number_named<float>("f32"),
    Element{"bool", 1, bool_to_text, bool_from_text},
    Element{"string", 0, string_to_json, string_from_text},
    Element{"", -1, nullptr, nullptr},
    number_named<uint64_t>("u64"),
    number_named<int64_t>("i64"),
    number_named<double>("f64"),
};

bool array_from_text(ValueType type, std::string_view text, std::string& bytes) {
  auto entries = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!entries.is_array()) return false;
  put_number<uint64_t>(bytes, entries.size());
  return std::ranges::all_of(entries, [&](const nlohmann::json& entry) {
    if (entry.is_structured() || entry.is_string() != (type.element == ValueType::kString))
      return false;
    return kElements[type.element].from_text(entry.is_string() ? entry.get<std::string>()
                                             : entry.is_null() ? "nan"
                                                               : entry.dump(),
                                             bytes);
  });
}

}  // namespace

ValueType ValueType::named(std::string_view name) {
  bool is_array = name.ends_with("[]");
  const auto* found = std::ranges::find(kElements, name.substr(0, name.size() - (is_array ? 2 : 0)),
                                        &Element::name);
  if (found == kElements.end() || found->bytes < 0) {
    fail(Code::kInvalidArgument, "value_type is \"", excerpt(name),
         "\", but must be one such as u32, i64, f32, bool, string or string[]");
  }
  return {static_cast<uint32_t>(found - kElements.begin()), is_array};
}

std::string ValueType::name() const {
  return concat(kElements[element].name, is_array ? "[]" : "");
}

int ValueType::element_bytes() const {
  return element < kElements.size() ? kElements[element].bytes : -1;
}

TypedValue TypedValue::parse(ValueType type, std::string_view text) {
  if (type.element == ValueType::kString && !type.is_array) return {std::string(text)};
  TypedValue value = {{}, type};
  if (type.is_array ? array_from_text(type, text, value.bytes)
                    : kElements[type.element].from_text(text, value.bytes))
    return value;
  fail(Code::kInvalidArgument, "value is \"", excerpt(text), "\", which is no ", type.name());
}

std::string TypedValue::text() const {
  if (type.element == ValueType::kString && !type.is_array) return bytes;
  std::string_view rest = bytes;
  uint64_t count = type.is_array ? take_number<uint64_t>(rest) : 1;
  std::string text = type.is_array ? "[" : "";
  for (uint64_t i = 0; i < count; ++i) {
    if (i > 0) text += ',';
    kElements[type.element].to_text(rest, type.is_array, text);
  }
  return type.is_array ? std::move(text) + "]" : text;
}

}  // namespace tenon::io
