// Whether values survive conversion to another element type.
#pragma once

#include <cstddef>
#include <span>

#include "base/dtype.h"

namespace tenon {

// A value is representable in a type if converting only rounds it, or drops its fraction: it does
// not wrap, saturate, overflow to an infinity or lose an imaginary part. Every value is
// representable as a bool, which says whether it is zero.
bool is_always_representable(DType from, DType to);

// Throws, naming the first of the elements that is not.
void require_representable(std::span<const std::byte> elements, DType from, DType to);

}  // namespace tenon
