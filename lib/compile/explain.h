// A plan for people to read: its groups, slots and bytes.
#pragma once

#include <string>

#include "compile/key.h"
#include "plan/backend.h"

namespace tenon {

// Compiles the key afresh, since cached plans keep no groups.
std::string explain(KeyView key, Backend& backend, PlanFormat format);

}  // namespace tenon
