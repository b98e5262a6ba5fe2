// A tensor as text for people to read.
#pragma once

#include <string>

#include "graph/tensor.h"
#include "runtime/device.h"

namespace tenon::io {

// The type, then the elements in NumPy's layout, of which at most `max_elements` are shown. A
// tensor that only a program can compute gives its type alone.
std::string to_text(const Work& work, const Tensor& x, int64_t precision, int64_t max_elements);

}  // namespace tenon::io
