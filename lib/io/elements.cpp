#include "io/elements.h"

#include <algorithm>
#include <memory>

#include "runtime/host.h"

namespace tenon::io {

std::optional<uint64_t> checked_bytes(const Type& type) {
  try {
    validate_shape(type.dtype, type.shape);
  } catch (const Error&) {
    return std::nullopt;
  }
  return byte_count(type.dtype, type.shape);
}

Tensor read_elements(Device& device, const Source& source, uint64_t offset, const Type& type,
                     bool big_endian) {
  auto bytes = static_cast<size_t>(byte_count(type.dtype, type.shape));
  auto staged = std::make_unique_for_overwrite<std::byte[]>(bytes);
  source.read(offset, staged.get(), bytes);
  auto width = static_cast<size_t>(size_of(real_type(type.dtype)));
  for (size_t at = 0; big_endian && at < bytes; at += width) {
    std::reverse(staged.get() + at, staged.get() + at + width);
  }
  return from_host(device, type.dtype, type.shape, staged.get(), bytes);
}

void write_elements(Device& device, Replacement& file, const Buffer& buffer, const Type& type) {
  auto bytes = static_cast<size_t>(byte_count(type.dtype, type.shape));
  if (bytes == 0) return;
  auto staged = std::make_unique_for_overwrite<std::byte[]>(bytes);
  device.backend().download(staged.get(), buffer, bytes);
  file.write(staged.get(), bytes);
}

void refuse_lookalikes(const Source& source) {
  std::string start = source.text(0, 256);
  if (start.empty()) source.refuse("it is empty");
  if (start.starts_with("version https://git-lfs")) {
    source.refuse(
        "it is a Git LFS pointer, and not the file that it points to; run `git lfs pull`");
  }
  bool is_pickle = start.size() > 1 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5;
  if (is_pickle || start.starts_with("PK\x03\x04")) {
    source.refuse(
        "it is a pickle or a zip archive, such as PyTorch's .bin and NumPy's .npz; "
        "convert it to safetensors");
  }
  for (char& letter : start)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (start.find("<html") != std::string::npos || start.find("<!doctype") != std::string::npos) {
    source.refuse("it is an HTML page, perhaps from a download that failed");
  }
}

}  // namespace tenon::io
