// Tenon's C ABI as C++ has it: handles that release themselves, and errors that are thrown.
#pragma once

#include <tenon.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tenon::mpi {

class Failure : public std::runtime_error {
 public:
  Failure(tn_code code, const std::string& message) : std::runtime_error(message), code(code) {}

  tn_code code;
};

// An error from Tenon. Its message already names the call that failed.
class PassedOn : public Failure {
  using Failure::Failure;
};

// Gives back a handle that a scope owns, unless it is an error.
tn_handle checked(tn_handle handle);

class Owned {
 public:
  // Throws if the handle is an error, which it releases.
  explicit Owned(tn_handle handle);
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  Owned& operator=(Owned&&) = delete;
  ~Owned() { tn_release(handle_); }

  operator tn_handle() const { return handle_; }

 private:
  tn_handle handle_;
};

inline void check(tn_error outcome) { Owned released(outcome); }

// The device of `scope`, or if that is 0 of `operand`.
tn_device device_of(tn_scope scope, tn_handle operand);
std::string text_of(tn_text text);

struct Type {
  // Its sizes may be symbolic.
  static Type of(tn_tensor tensor);

  int64_t bytes() const;
  // "f32[2,3]"
  std::string text() const;

  tn_dtype dtype = TN_F32;
  std::vector<int64_t> shape;
};

int64_t size_of(tn_dtype dtype);
inline bool is_complex(tn_dtype dtype) { return dtype == TN_COMPLEX64 || dtype == TN_COMPLEX128; }
inline bool is_float(tn_dtype dtype) { return dtype >= TN_F16 && dtype <= TN_F64; }

}  // namespace tenon::mpi
