// Single tensors as NumPy's .npy files.
#pragma once

#include <string_view>

#include "graph/tensor.h"
#include "io/file.h"
#include "runtime/device.h"

namespace tenon::io {

// Versions 1 to 3, in either byte order, and in C or Fortran order. The array must fill `stream`.
Tensor read_npy(Device& device, Stream& stream);
// The first array of a file.
Tensor npy_load(Device& device, std::string_view path);
void npy_save(const Work& work, const Tensor& x, std::string_view path);

}  // namespace tenon::io
