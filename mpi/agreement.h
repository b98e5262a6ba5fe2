// How the ranks agree on what comes next, and how a failure on one of them reaches all.
//
// Every rank takes part in exactly one exchange that fails a step: a rank that has failed takes
// that one in place of its next collective, or of the vote that ends its call.
#pragma once

#include <string>

#include "mpi/abi.h"
#include "mpi/world.h"

namespace tenon::mpi {

// Returns once every rank has given the same intent. If any has failed or gives another, it throws
// on all of them, with what each said.
Exchange agree(const std::string& intent);
// The same for a collective op's kernel, whose failure Tenon follows with a call to `settle`.
Exchange agree_in_kernel(const std::string& action, std::span<const std::string> operands);

// The settle callback's work. `failure` is empty for a success.
void settle(tn_occasion occasion, const std::string& failure);
void note_dropped(std::string intent);

// Fails, on the other ranks, the collective that this one could not record.
void forfeit(const std::string& failure);

}  // namespace tenon::mpi
