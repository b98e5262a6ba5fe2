// From a key to a plan.
#pragma once

#include <memory>
#include <vector>

#include "compile/key.h"
#include "plan/backend.h"

namespace tenon {

class Outline;

// Differentiate, simplify, fuse, schedule, assign slots, emit.
inline constexpr int kPassesPerPlan = 6;

// If `groups` is not null, it receives the group behind each step.
Plan compile(KeyView key, Backend& backend, std::vector<Group>* groups = nullptr);
// For a function's key. `outline` is null, or is from a key that differs only in its sizes. Unless
// it serves for these too, it is replaced by one that does.
Plan compile(KeyView key, Backend& backend, std::shared_ptr<const Outline>& outline);

}  // namespace tenon
