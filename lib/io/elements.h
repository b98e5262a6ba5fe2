// A tensor's elements, between a file and a device.
#pragma once

#include <optional>

#include "graph/tensor.h"
#include "io/file.h"
#include "runtime/device.h"

namespace tenon::io {

// The bytes that a header's type takes, or nothing if no tensor could have it.
std::optional<uint64_t> checked_bytes(const Type& type);

Tensor read_elements(Device& device, Stream& stream, const Type& type, bool big_endian = false);
void write_elements(Device& device, Replacement& file, const Buffer& buffer, const Type& type);

}  // namespace tenon::io
