// From a key to a plan.
#pragma once

#include <vector>

#include "compile/key.h"
#include "plan/backend.h"

namespace tenon {

// Differentiate, simplify, fuse, schedule, assign slots, emit.
inline constexpr int kPassesPerPlan = 6;

// If `groups` is not null, it receives the group behind each step.
Plan compile(KeyView key, Backend& backend, std::vector<Group>* groups = nullptr);

}  // namespace tenon
