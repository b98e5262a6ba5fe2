use tenon::{grad, value_and_grad, Code, DType, Device, Optimizer, Program, Result};
use tenon::{SgdOptions, Updates, Variable};

#[test]
fn grad_nests() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.full(2, &[]);
    assert_eq!(grad(|x| x * x * x)(&x).item::<f32>()?, 12.0);
    assert_eq!(grad(grad(grad(|x| x * x * x)))(&x).item::<f32>()?, 6.0);
    Ok(())
}

#[test]
fn an_inner_derivative_does_not_see_the_outer_variable() -> Result<()> {
    let cpu = Device::cpu()?;
    // d/dx [x * d/dy (x + y)] is 1. Confusing the two watches gives 2.
    let outer = grad(|x| x * grad(|y| x + y)(x));
    assert_eq!(outer(&cpu.ones(&[])).item::<f32>()?, 1.0);
    Ok(())
}

#[test]
fn a_gradient_carries_the_closures_mistake() -> Result<()> {
    let cpu = Device::cpu()?;
    let gradient = grad(|x| x.matmul(x).sum_all())(&cpu.ones(&[2, 3]));
    assert_eq!(gradient.check().unwrap_err().code(), Code::ShapeMismatch);
    Ok(())
}

#[test]
fn value_and_grad_differentiates_by_each_input() -> Result<()> {
    let cpu = Device::cpu()?;
    let inputs = [cpu.full(3, &[]), cpu.full(5, &[])];
    let (value, gradients) = value_and_grad(&inputs, |x| x[0].square() * &x[1])?;
    assert_eq!(value.item::<f32>()?, 45.0);
    assert_eq!(tenon::stack(&gradients).to_vec::<f32>()?, [30.0, 9.0]);
    Ok(())
}

#[test]
fn backward_adds_up_and_an_optimizer_steps() -> Result<()> {
    let cpu = Device::cpu()?;
    let w = Variable::new(cpu.tensor(&[1f32, 2.0]))?;
    let loss = w.square().sum_all();
    loss.backward()?;
    loss.backward()?;
    assert_eq!(w.grad().to_vec::<f32>()?, [4.0, 8.0]);
    let options = SgdOptions::default().weight_decay(1.0);
    Optimizer::sgd_with(&[&w], 0.125, options)?.step(None)?;
    assert_eq!(w.to_vec::<f32>()?, [0.375, 0.75]);
    tenon::zero_grad(&[&w])?;
    assert_eq!(w.grad().to_vec::<f32>()?, [0.0, 0.0]);
    Ok(())
}

#[test]
fn a_program_applies_its_updates_at_each_run_for_any_symbolic_size() -> Result<()> {
    let cpu = Device::cpu()?;
    let total = Variable::new_with(cpu.zeros(&[]), false)?;
    let x = cpu.placeholder(DType::F32, &[tenon::symbol("length")?]);
    let updates = Updates::new(&cpu)?;
    updates.add(&total, &total + x.sum_all())?;
    let program = Program::compile(&[&x], &[&x * 2], Some(&updates))?;

    assert_eq!(program.run(&[cpu.ones(&[3])])?[0].to_vec::<f32>()?, [2.0; 3]);
    assert_eq!(program.run(&[cpu.ones(&[4])])?.len(), 1);
    assert_eq!(total.item::<f32>()?, 7.0);
    assert!(program.run(tenon::NO_TENSORS).is_err());
    Ok(())
}

#[test]
fn a_cuda_device_fits_a_line() -> Result<()> {
    if tenon::cuda_device_count()? == 0 && std::env::var_os("TENON_CUDA_DRIVER").is_none() {
        eprintln!("skipped: there is no CUDA device");
        return Ok(());
    }
    let (cpu, gpu) = (Device::cpu()?, Device::open("cuda")?);
    let x = cpu.tensor(&[[1f32], [2.0], [3.0]]).copy_to(&gpu);
    let slope = Variable::new(gpu.zeros(&[1, 1]))?;
    let sgd = Optimizer::sgd(&[&slope], 0.1)?;
    for _ in 0..10 {
        sgd.minimize((x.matmul(&slope) - 3.0 * &x).square().mean_all(), None)?;
    }
    assert!((slope.copy_to(&cpu).item::<f32>()? - 3.0).abs() < 1e-4);
    Ok(())
}
