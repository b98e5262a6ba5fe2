#include "mpi/abi.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

namespace tenon::mpi {
namespace {

struct Element {
  const char* name;
  int64_t bytes;
};

// clang-format off
constexpr std::array<Element, TN_COMPLEX128 + 1> kElements = {{
    {"bool", 1},
    {"i8", 1}, {"i16", 2}, {"i32", 4}, {"i64", 8},
    {"u8", 1}, {"u16", 2}, {"u32", 4}, {"u64", 8},
    {"f16", 2}, {"bf16", 2}, {"f32", 4}, {"f64", 8},
    {"complex64", 8}, {"complex128", 16},
}};
// clang-format on

}  // namespace

tn_handle checked(tn_handle handle) {
  if (tn_code code = tn_error_code(handle)) throw PassedOn(code, text_of(handle));
  return handle;
}

Owned::Owned(tn_handle handle) try : handle_(checked(handle)) {
} catch (...) {
  tn_release(handle);
}

tn_device device_of(tn_scope scope, tn_handle operand) {
  tn_device device = tn_device_of(checked(scope != 0 ? scope : operand));
  if (device == 0) throw Failure(TN_INVALID_ARGUMENT, "no argument belongs to a device");
  return device;
}

std::string text_of(tn_text text) {
  std::string copy(tn_text_copy(text, nullptr, 0), '\0');
  tn_text_copy(text, copy.data(), copy.size() + 1);
  return copy;
}

Type Type::of(tn_tensor tensor) {
  Type type = {tn_dtype_of(tensor), std::vector<int64_t>(std::max(tn_rank(tensor), 0))};
  check(tn_dims(tensor, type.shape.data(), type.shape.size()));
  return type;
}

int64_t Type::bytes() const {
  if (std::ranges::count(shape, 0) > 0) return 0;  // The other sizes might overflow.
  return std::accumulate(shape.begin(), shape.end(), size_of(dtype), std::multiplies());
}

std::string Type::text() const {
  std::string text = std::string(kElements.at(dtype).name) + "[";
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    text += axis > 0 ? "," : "";
    text += shape[axis] >= 0 ? std::to_string(shape[axis]) : "?";
  }
  return text + "]";
}

int64_t size_of(tn_dtype dtype) { return kElements.at(dtype).bytes; }

}  // namespace tenon::mpi
