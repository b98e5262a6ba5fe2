// Runs a collective op: the kernel callback of its family.
#pragma once

#include "mpi/abi.h"

namespace tenon::mpi {

// The size that each rank gets of an axis. Throws if it evidently does not divide.
int64_t share_of_axis(const Type& whole, int axis);

void run_kernel(tn_scope scope, tn_call call);

}  // namespace tenon::mpi
