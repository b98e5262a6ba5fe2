//! A test for `mpirun` to start. It is one function, since a process joins MPI once.

use tenon::{mpi, Code, Device, Optimizer, Result, Store, Variable};

#[test]
fn ranks_that_each_hold_one_point_fit_one_line() -> Result<()> {
    assert_eq!(mpi::rank().unwrap_err().code(), Code::InvalidArgument);
    mpi::init()?;
    let (rank, size) = (mpi::rank()?, mpi::size()?);
    let cpu = Device::cpu()?;

    let slope = Variable::new(cpu.full(rank as f64, &[]))?;
    let state = Store::new(&cpu)?;
    state.put_variable("slope", &slope)?;
    mpi::broadcast_store(&state)?;
    assert_eq!(slope.item::<f32>()?, 0.0);

    // Each rank alone would find a slope equal to its own number.
    let sgd = Optimizer::sgd(&[&slope], 0.25)?;
    for _ in 0..40 {
        let gradients = (&slope - rank as f64).square().gradients(&[&slope])?;
        sgd.step_with(&mpi::average_gradients(&gradients)?, None)?;
    }
    let slopes = mpi::all_gather(slope.reshape(&[1])).to_vec::<f32>()?;
    assert_eq!(slopes, vec![slopes[0]; size as usize]);
    assert!((slopes[0] - (size - 1) as f32 / 2.0).abs() < 1e-5);
    mpi::finalize()
}
