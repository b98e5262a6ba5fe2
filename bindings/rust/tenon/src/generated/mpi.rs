// Generated from bindings/api; do not edit.

//! The optional library libtenon-mpi, for training on several machines. Its collectives are ordered
//! ops: every rank records the same ones in the same order, and each runs at the device's next
//! evaluation, or at every run of its program. Their gradients are those of the sum of all the
//! ranks' losses. A failure on one rank, or an error given to a collective, fails that step on all.

use crate::support::*;

/// How the ranks' elements become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(i32)]
pub enum Combiner {
    /// Of any type but bool.
    Sum = sys::TN_MPI_SUM,
    /// Of floats and complex numbers.
    Mean = sys::TN_MPI_MEAN,
    /// Of any type that is not complex. NaN wins.
    Max = sys::TN_MPI_MAX,
    /// Of any type that is not complex. NaN wins.
    Min = sys::TN_MPI_MIN,
}

impl Constant for Combiner {
    fn from_raw(raw: i32) -> Option<Self> {
        match raw {
            sys::TN_MPI_SUM => Some(Self::Sum),
            sys::TN_MPI_MEAN => Some(Self::Mean),
            sys::TN_MPI_MAX => Some(Self::Max),
            sys::TN_MPI_MIN => Some(Self::Min),
            _ => None,
        }
    }
}

/// Starts MPI, or joins a host that already has. Calling it again does nothing.
pub fn init() -> Result<()> {
    status(unsafe { sys::tn_mpi_init() })
}

/// Runs the collectives that still wait, and waits for every rank to do the same. It ends MPI
/// unless the host started that.
pub fn finalize() -> Result<()> {
    status(unsafe { sys::tn_mpi_finalize() })
}

/// The number of this process among the ranks, from 0. It fails until MPI has been joined.
pub fn rank() -> Result<i64> {
    let query = Query::new("rank", 0);
    query.number(unsafe { sys::tn_mpi_rank() })
}

/// How many ranks there are. It fails until MPI has been joined.
pub fn size() -> Result<i64> {
    let query = Query::new("size", 0);
    query.number(unsafe { sys::tn_mpi_size() })
}

/// Combines every rank's `x`, element by element. All ranks get the same bits.
///
/// [`all_reduce_with`] overrides `combiner = Combiner::Sum`.
pub fn all_reduce(x: impl Operand) -> Tensor {
    all_reduce_with(x, Combiner::Sum)
}

/// [`all_reduce`] without its defaults.
pub fn all_reduce_with(x: impl Operand, combiner: Combiner) -> Tensor {
    let x = x.operand();
    let owner = x.owner();
    owner.adopt(unsafe { sys::tn_mpi_all_reduce(owner.raw(), x.raw(), combiner as i32) })
}

/// The `x` of the rank `root`. The others give one of the same type and shape.
///
/// [`broadcast_with`] overrides `root = 0`.
pub fn broadcast(x: impl Operand) -> Tensor {
    broadcast_with(x, 0)
}

/// [`broadcast`] without its defaults.
pub fn broadcast_with(x: impl Operand, root: i64) -> Tensor {
    let x = x.operand();
    let owner = x.owner();
    owner.adopt(unsafe { sys::tn_mpi_broadcast(owner.raw(), x.raw(), root) })
}

/// Concatenates every rank's `x` along `axis`, in the order of the ranks.
///
/// [`all_gather_with`] overrides `axis = 0`.
pub fn all_gather(x: impl Operand) -> Tensor {
    all_gather_with(x, 0)
}

/// [`all_gather`] without its defaults.
pub fn all_gather_with(x: impl Operand, axis: i64) -> Tensor {
    let x = x.operand();
    let owner = x.owner();
    owner.adopt(unsafe { sys::tn_mpi_all_gather(owner.raw(), x.raw(), axis) })
}

/// Combines every rank's `x`, and gives each rank its own equal part along `axis`.
///
/// [`reduce_scatter_with`] overrides `axis = 0`, `combiner = Combiner::Sum`.
pub fn reduce_scatter(x: impl Operand) -> Tensor {
    reduce_scatter_with(x, 0, Combiner::Sum)
}

/// [`reduce_scatter`] without its defaults.
pub fn reduce_scatter_with(x: impl Operand, axis: i64, combiner: Combiner) -> Tensor {
    let x = x.operand();
    let owner = x.owner();
    owner.adopt(unsafe { sys::tn_mpi_reduce_scatter(owner.raw(), x.raw(), axis, combiner as i32) })
}

/// The mean of each gradient over the ranks, as one collective that sends a few large buckets.
pub fn average_gradients(gradients: &[impl AsRef<Tensor>]) -> Result<Vec<Tensor>> {
    let gradients = List::tensors(gradients);
    let owner = gradients.owner();
    let mut averages = Outputs::new(owner, gradients.len())?;
    let raw = unsafe {
        sys::tn_mpi_average_gradients(
            owner.raw(),
            gradients.as_ptr(),
            gradients.len(),
            averages.as_mut_ptr(),
        )
    };
    status(raw)?;
    Ok(averages.into_tensors())
}

/// Gives a store the tensors and metadata that it has on the rank `root`, at once. Its variables
/// are assigned, as by a restore. If that fails on any rank, it fails on all.
///
/// [`broadcast_store_with`] overrides `root = 0`.
pub fn broadcast_store(store: &Store) -> Result<()> {
    broadcast_store_with(store, 0)
}

/// [`broadcast_store`] without its defaults.
pub fn broadcast_store_with(store: &Store, root: i64) -> Result<()> {
    status(unsafe { sys::tn_mpi_broadcast_store(store.raw(), root) })
}
