// Loops: elementwise work and its reductions, a copy, or an epilogue that follows its anchor.
#pragma once

#include "backend/cuda/launches.h"

namespace tenon::cuda {

// For a loop with no kAnchor.
void add_loop(Launches& launches, const Loop& loop);

// `to` is contiguous, and has the shape of `from`. Real types may differ, and are then cast.
void add_copy(Launches& launches, const Operand& to, const Operand& from);

// For a kernel to launch as the last part of its own step. The elements of the loop's kAnchor are
// read from `anchor`, which is contiguous and may lie in that step's workspace. The part may
// overwrite the workspace past the anchor, and the step's must be at least as large as the part's.
std::unique_ptr<CudaKernel> build_epilogue(const Loop& loop, const Operand& anchor,
                                           Builder& builder);

}  // namespace tenon::cuda
