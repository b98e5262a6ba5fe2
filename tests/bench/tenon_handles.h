// Tenon's errors as exceptions, and its scopes and texts as C++ objects.
#pragma once

#include <tenon.h>

#include <stdexcept>
#include <string>

namespace bench {

inline tn_handle checked(tn_handle handle) {
  if (tn_error_code(handle) != TN_OK) throw std::runtime_error(tn_error_message(handle));
  return handle;
}

inline void check(tn_error error) {
  if (error != 0) checked(error);
}

class Scope {
 public:
  explicit Scope(tn_scope opened) : handle_(opened) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { tn_release(handle_); }
  operator tn_scope() const { return handle_; }

 private:
  tn_scope handle_;
};

inline std::string read_text(tn_text text) {
  std::string copy(tn_text_copy(checked(text), nullptr, 0) + 1, '\0');
  copy.resize(tn_text_copy(text, copy.data(), copy.size()));
  tn_release(text);
  return copy;
}

}  // namespace bench
