/* The optional library libtenon-mpi, for training on several machines. Its collectives are
 * ordered ops: every rank records the same ones in the same order, and each runs at the device's
 * next evaluation, or at every run of its program. Their gradients are those of the sum of all
 * the ranks' losses. A failure on one rank, or an error given to a collective, fails that step
 * on all.
 *
 * Generated from bindings/api; do not edit. */
/* clang-format off */
#ifndef TENON_MPI_H
#define TENON_MPI_H

#include <tenon.h>

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif
#ifdef __cplusplus
extern "C" {
#endif

/* How the ranks' elements become one. */
typedef int32_t tn_mpi_combiner;
enum {
  /* Of any type but bool. */
  TN_MPI_SUM = 0,
  /* Of floats and complex numbers. */
  TN_MPI_MEAN = 1,
  /* Of any type that is not complex. NaN wins. */
  TN_MPI_MAX = 2,
  /* Of any type that is not complex. NaN wins. */
  TN_MPI_MIN = 3,
};

/* Starts MPI, or joins a host that already has. Calling it again does nothing. Blocking. */
tn_error tn_mpi_init(void);

/* Runs the collectives that still wait, and waits for every rank to do the same. It ends MPI
 * unless the host started that. Blocking. */
tn_error tn_mpi_finalize(void);

/* The number of this process among the ranks, from 0. It fails until MPI has been joined. */
int64_t tn_mpi_rank(void);

/* How many ranks there are. It fails until MPI has been joined. */
int64_t tn_mpi_size(void);

/* Combines every rank's `x`, element by element. All ranks get the same bits. Blocking. */
tn_tensor tn_mpi_all_reduce(tn_scope scope, tn_tensor x, tn_mpi_combiner combiner);

/* The `x` of the rank `root`. The others give one of the same type and shape. Blocking. */
tn_tensor tn_mpi_broadcast(tn_scope scope, tn_tensor x, int64_t root);

/* Concatenates every rank's `x` along `axis`, in the order of the ranks. Blocking. */
tn_tensor tn_mpi_all_gather(tn_scope scope, tn_tensor x, int64_t axis);

/* Combines every rank's `x`, and gives each rank its own equal part along `axis`. Blocking. */
tn_tensor tn_mpi_reduce_scatter(tn_scope scope, tn_tensor x, int64_t axis,
                                tn_mpi_combiner combiner);

/* The mean of each gradient over the ranks, as one collective that sends a few large buckets.
 * `averages` receives `count` handles. Blocking. */
tn_error tn_mpi_average_gradients(tn_scope scope, const tn_tensor* gradients, size_t count,
                                  tn_tensor* averages);

/* Gives a store the tensors and metadata that it has on the rank `root`, at once. Its variables
 * are assigned, as by a restore. If that fails on any rank, it fails on all. Blocking. */
tn_error tn_mpi_broadcast_store(tn_store store, int64_t root);

#ifdef __cplusplus
}
#endif
#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#endif /* TENON_MPI_H */
