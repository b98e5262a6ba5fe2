// Running a custom op's group, which every back end does on the host.
#pragma once

#include <cstddef>
#include <functional>

#include "plan/group.h"

namespace tenon {

// `locate` gives the host memory of each of the group's inputs, and then of each of its results.
void compute_custom(const Group& group, const std::function<std::byte*(const Operand&)>& locate);

}  // namespace tenon
