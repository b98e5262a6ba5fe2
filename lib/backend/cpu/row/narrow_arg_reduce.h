// The place of the largest or smallest of narrow elements, found without a wide copy of them.
#pragma once

#include "kernels/cpu/arg_reduce.h"

namespace tenon::cpu {

// For bool, halves, and the integers that compute in a wider type.
ArgReducer narrow_arg_reducer(Combiner combiner, DType dtype);

}  // namespace tenon::cpu
