// A team of MPI ranks: all that data-parallel training adds to a program.
#include <tenon_mpi.h>

#include "check.h"
#include "team.h"

void team_join(void) { check(tn_mpi_init()); }
void team_leave(void) { check(tn_mpi_finalize()); }
int team_leads(void) { return tn_mpi_rank() == 0; }
int team_takes(int64_t turn) { return turn % tn_mpi_size() == tn_mpi_rank(); }

tn_tensor team_share(tn_scope s, tn_tensor batch) {
  int64_t size = 0;
  check(tn_shape(batch, &size, 1));
  if (size % tn_mpi_size() != 0) {
    fprintf(stderr, "error: the number of ranks must divide the batch of %d\n", (int)size);
    exit(1);
  }
  const int64_t share = size / tn_mpi_size();
  return tn_narrow(s, batch, 0, tn_mpi_rank() * share, share);
}

tn_tensor team_own_key(tn_scope s, tn_tensor key) {
  return tn_random_fold_in(s, key, tn_scalar_int(s, tn_mpi_rank()));
}

tn_tensor team_minimize(tn_scope s, tn_optimizer optimizer, tn_tensor loss,
                        const tn_tensor* variables, size_t count, tn_updates updates) {
  // The loss travels behind the gradients, so that the ranks meet once a step.
  tn_tensor* means = malloc((count + 1) * sizeof *means);
  check(tn_gradients(s, loss, variables, count, means));
  means[count] = loss;
  check(tn_mpi_average_gradients(s, means, count + 1, means));
  check(tn_optimizer_step(optimizer, means, count, updates));
  tn_tensor mean_loss = means[count];
  free(means);
  return mean_loss;
}

tn_tensor team_sum(tn_scope s, tn_tensor x) { return tn_mpi_all_reduce(s, x, TN_MPI_SUM); }

void team_follow_leader(tn_store state) { check(tn_mpi_broadcast_store(state, 0)); }
