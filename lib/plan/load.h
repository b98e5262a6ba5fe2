// Estimates what a plan will take of its device, for the queue of runs.
#pragma once

#include "plan/group.h"
#include "plan/plan.h"

namespace tenon {

// The load of a plan whose slots are assigned, and whose steps compute `groups`.
Load load_of(const Plan& plan, std::span<const Group> groups);

}  // namespace tenon
