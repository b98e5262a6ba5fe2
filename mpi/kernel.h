// Runs a collective op: the kernel callback of its family.
#pragma once

#include <span>

#include "mpi/abi.h"
#include "mpi/request.h"

namespace tenon::mpi {

// The size that each rank gets of an axis. Throws if it evidently does not divide.
int64_t share_of_axis(const Type& whole, int axis);

void run_kernel(tn_scope scope, tn_call call);

std::vector<Type> input_types(tn_scope scope, tn_call call);
// What ranks compare before a collective on inputs of these types.
std::string intent_of(const Payload& payload, std::span<const Type> types);

}  // namespace tenon::mpi
