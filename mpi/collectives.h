// Records collectives, as ordered custom ops with gradients. Every result belongs to `scope`, which
// is not 0, and so do the steps on the way to it.
#pragma once

#include <tenon_mpi.h>

#include <span>
#include <vector>

namespace tenon::mpi {

tn_tensor all_reduce(tn_scope scope, tn_tensor x, tn_mpi_combiner combiner);
tn_tensor broadcast(tn_scope scope, tn_tensor x, int64_t root);
tn_tensor all_gather(tn_scope scope, tn_tensor x, int64_t axis);
tn_tensor reduce_scatter(tn_scope scope, tn_tensor x, int64_t axis, tn_mpi_combiner combiner);
std::vector<tn_tensor> average_gradients(tn_scope scope, std::span<const tn_tensor> gradients);

int checked_root(int64_t root);
// Runs those that are still waiting, on every device.
void run_recorded();

}  // namespace tenon::mpi
