// Estimates what a plan will take of its device, for the queue of runs.
#pragma once

#include "plan/group.h"
#include "plan/plan.h"

namespace tenon {

// For each step's group, in a plan whose slots are assigned.
void add_to_load(Plan& plan, const Group& group);
// Once its steps are built.
void add_memory_to_load(Plan& plan);

}  // namespace tenon
