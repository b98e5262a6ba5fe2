// Generated from bindings/api; do not edit.

//! The optional library libtenon-mpi, for training on several machines. Its collectives are ordered
//! ops: every rank records the same ones in the same order, and each runs at the device's next
//! evaluation, or at every run of its program. Their gradients are those of the sum of all the
//! ranks' losses. A failure on one rank, or an error given to a collective, fails that step on all.

use crate::*;

/// How the ranks' elements become one.
pub type tn_mpi_combiner = i32;
/// Of any type but bool.
pub const TN_MPI_SUM: tn_mpi_combiner = 0;
/// Of floats and complex numbers.
pub const TN_MPI_MEAN: tn_mpi_combiner = 1;
/// Of any type that is not complex. NaN wins.
pub const TN_MPI_MAX: tn_mpi_combiner = 2;
/// Of any type that is not complex. NaN wins.
pub const TN_MPI_MIN: tn_mpi_combiner = 3;

extern "C" {
    /// Starts MPI, or joins a host that already has. Calling it again does nothing. Blocking.
    pub fn tn_mpi_init() -> tn_error;

    /// Runs the collectives that still wait, and waits for every rank to do the same. It ends MPI
    /// unless the host started that. Blocking.
    pub fn tn_mpi_finalize() -> tn_error;

    /// The number of this process among the ranks, from 0. It fails until MPI has been joined.
    pub fn tn_mpi_rank() -> i64;

    /// How many ranks there are. It fails until MPI has been joined.
    pub fn tn_mpi_size() -> i64;

    /// Combines every rank's `x`, element by element. All ranks get the same bits. Blocking.
    pub fn tn_mpi_all_reduce(scope: tn_scope, x: tn_tensor, combiner: tn_mpi_combiner)
        -> tn_tensor;

    /// The `x` of the rank `root`. The others give one of the same type and shape. Blocking.
    pub fn tn_mpi_broadcast(scope: tn_scope, x: tn_tensor, root: i64) -> tn_tensor;

    /// Concatenates every rank's `x` along `axis`, in the order of the ranks. Blocking.
    pub fn tn_mpi_all_gather(scope: tn_scope, x: tn_tensor, axis: i64) -> tn_tensor;

    /// Combines every rank's `x`, and gives each rank its own equal part along `axis`. Blocking.
    pub fn tn_mpi_reduce_scatter(
        scope: tn_scope,
        x: tn_tensor,
        axis: i64,
        combiner: tn_mpi_combiner,
    ) -> tn_tensor;

    /// The mean of each gradient over the ranks, as one collective that sends a few large buckets.
    /// `averages` receives `count` handles. Blocking.
    pub fn tn_mpi_average_gradients(
        scope: tn_scope,
        gradients: *const tn_tensor,
        count: usize,
        averages: *mut tn_tensor,
    ) -> tn_error;

    /// Gives a store the tensors and metadata that it has on the rank `root`, at once. Its
    /// variables are assigned, as by a restore. If that fails on any rank, it fails on all.
    /// Blocking.
    pub fn tn_mpi_broadcast_store(store: tn_store, root: i64) -> tn_error;
}
