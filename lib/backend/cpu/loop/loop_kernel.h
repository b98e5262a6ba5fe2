// The kernel of a group that is a loop alone.
#pragma once

#include "backend/cpu/kernel.h"

namespace tenon::cpu {

KernelBuilder build_loop;

// About what one element of a loop costs, in the units of kPieceWork.
int64_t element_work(const Loop& loop);

}  // namespace tenon::cpu
