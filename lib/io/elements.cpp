#include "io/elements.h"

#include <algorithm>
#include <memory>

#include "memory/reading.h"

namespace tenon::io {

std::optional<uint64_t> checked_bytes(const Type& type) {
  try {
    validate_shape(type.dtype, type.shape);
  } catch (const Error&) {
    return std::nullopt;
  }
  return byte_count(type.dtype, type.shape);
}

// The device's memory comes first, so that its limit refuses a tensor before anything is read.
Tensor read_elements(Device& device, Stream& stream, const Type& type, bool big_endian) {
  auto bytes = static_cast<size_t>(byte_count(type.dtype, type.shape));
  Ref<Buffer> buffer = device.allocate(static_cast<int64_t>(bytes));
  std::unique_ptr<std::byte[]> staged;
  if (!buffer->is_on_host()) staged = std::make_unique_for_overwrite<std::byte[]>(bytes);
  std::span elements(staged ? staged.get() : buffer->data(), bytes);

  stream.read(elements.data(), bytes);
  auto width = static_cast<size_t>(size_of(real_type(type.dtype)));
  for (size_t at = 0; big_endian && at < bytes; at += width) {
    std::ranges::reverse(elements.subspan(at, width));
  }
  if (type.dtype == DType::kBool) {  // Kernels count on a bool being 0 or 1.
    for (std::byte& element : elements) element = std::min(element, std::byte{1});
  }
  if (staged && bytes > 0) device.backend().upload(*buffer, staged.get());
  return constant(type, std::move(buffer));
}

void write_elements(Device& device, Replacement& file, const Buffer& buffer, const Type& type) {
  auto bytes = static_cast<size_t>(byte_count(type.dtype, type.shape));
  if (bytes == 0) return;
  if (device.backend().place().is_host()) {
    return read_plainly(buffer, bytes,
                        [&](const std::byte* piece, size_t count) { file.write(piece, count); });
  }
  auto staged = std::make_unique_for_overwrite<std::byte[]>(bytes);
  device.backend().download(staged.get(), buffer, bytes);
  file.write(staged.get(), bytes);
}

}  // namespace tenon::io
