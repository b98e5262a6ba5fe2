#include "io/borrow.h"

#include <algorithm>

#include "runtime/host.h"

namespace tenon::io {
namespace {

bool is_usable_in_place(DType dtype, const Buffer& memory) {
  if (memory.bytes() == 0) return false;  // Its address may be null.
  if (dtype == DType::kBool) {
    std::span bytes(memory.data(), memory.bytes());
    return std::ranges::all_of(bytes, [](std::byte value) { return value <= std::byte{1}; });
  }
  return reinterpret_cast<uintptr_t>(memory.data()) % size_of(real_type(dtype)) == 0;
}

}  // namespace

Ref<Buffer> borrow(const void* data, size_t bytes, Releaser releaser) {
  try {
    return Buffer::borrow(data, bytes, releaser);
  } catch (...) {
    if (releaser.callback != nullptr) releaser.callback(releaser.user);
    throw;
  }
}

Tensor wrap(Device& device, DType dtype, IntSpan shape, Ref<Buffer> memory) {
  validate_shape(dtype, shape);
  bool fits = !is_symbolic(shape) && std::cmp_equal(byte_count(dtype, shape), memory->bytes());
  if (fits && device.backend().place().is_host() && is_usable_in_place(dtype, *memory)) {
    device.backend().pool().add_growth(static_cast<int64_t>(memory->bytes()));
    return constant({dtype, shape}, std::move(memory));
  }
  // This also reports a size that does not fit.
  return from_host(device, dtype, shape, memory->data(), memory->bytes());
}

}  // namespace tenon::io
