//! Symbolic sizes.

use tenon::{Code, DType, Device, Dim, Program, Result};

#[test]
fn arithmetic_on_a_dim_gives_the_size_of_each_run() -> Result<()> {
    let cpu = Device::cpu()?;
    let length = Dim::symbol("length")?;
    let x = cpu.placeholder(DType::F32, &(1, length));
    assert_eq!(x.dim(-1)?, length);
    let outputs = [
        x.narrow(1, 1, length - 1),
        &x / length,
        length * &x,
        cpu.ones(&[(2 * length + 1).min(8) / 2]),
        x.pad(None, &[0, 0], &(0, 5 - length)),
    ];
    let program = Program::compile(&[&x], &outputs, None)?;
    let results = program.run(&[cpu.tensor(&[[4f32, 8.0, 12.0, 16.0]])])?;
    let wanted: [&[i32]; 5] =
        [&[8, 12, 16], &[1, 2, 3, 4], &[16, 32, 48, 64], &[1; 4], &[4, 8, 12, 16, 0]];
    for (result, wanted) in results.iter().zip(wanted) {
        assert_eq!(result.to_vec::<i32>()?, wanted);
    }
    assert_eq!(format!("{:?}", outputs[0]), "Tensor(F32, [1, (length - 1)])");
    Ok(())
}

#[test]
fn arithmetic_on_a_raw_symbol_is_refused() -> Result<()> {
    let cpu = Device::cpu()?;
    let (batch, length) = (tenon::symbol("batch")?, tenon::symbol("length")?);
    let x = cpu.placeholder(DType::F32, &[batch, length]);
    for mistake in [x.narrow(1, 0, length + 1), &x / length, &x / length as f32] {
        assert!(mistake.check().unwrap_err().message().contains("symbolic dimension length"));
    }
    assert_eq!(x.dim(2).unwrap_err().code(), Code::InvalidArgument);
    Ok(())
}

#[test]
fn a_shape_is_any_list_of_sizes() -> Result<()> {
    let cpu = Device::cpu()?;
    let sizes = vec![2, 3];
    let boxed: Box<[i64]> = sizes.clone().into();
    let dims: Vec<Dim> = vec![2.into(), 3.into()];
    for x in [cpu.ones(&sizes), cpu.ones(&sizes[..]), cpu.ones(&boxed), cpu.ones(&dims)] {
        assert_eq!(x.shape()?, sizes);
    }
    assert_eq!(cpu.ones(&[]).rank()?, 0);
    Ok(())
}

#[test]
#[should_panic(expected = "divided by 0")]
fn dividing_a_dim_by_zero_panics() {
    let _ = Dim::from(1) / 0;
}
