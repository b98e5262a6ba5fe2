// Seeded random graphs and their gradients, computed with every optimisation and with none.
#pragma once

#include "support.h"

namespace tenon::testing {

// Requires the same bits of two devices of one kind. TENON_RANDOM_GRAPHS overrides the count. Once
// `one_at_a_time` of a graph's nodes have been read, one plan computes the rest.
void compare_random_graphs(OnDevice& plain, OnDevice& tuned, int usual_count,
                           size_t one_at_a_time = SIZE_MAX);

}  // namespace tenon::testing
