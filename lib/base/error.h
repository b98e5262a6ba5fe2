// The one exception type, and `fail`, which builds its message. The ABI's shims put the name of
// the public function in front, so a message names only the argument and the values.
#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "base/enums.h"

namespace tenon {

class Error : public std::exception {
 public:
  Error(Code code, std::string message) : code_(code), message_(std::move(message)) {}

  Code code() const { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  Code code_;
  std::string message_;
};

// A type joins messages by overloading `append`.
inline void append(std::string& text, std::string_view part) { text += part; }
void append(std::string& text, double number);
template <std::integral T>
void append(std::string& text, T number) {
  text += std::to_string(number);
}

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Code code, const Parts&... parts) {
  throw Error(code, concat(parts...));
}

}  // namespace tenon
