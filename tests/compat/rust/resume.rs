//! A program of release 0.1, which every later release must build and run unchanged. It resumes
//! training from the checkpoint that its argument names. The losses are PyTorch's, in f64.

use tenon::{grad, AdamwOptions, Code, CustomOp, DType, Device, Optimizer, Program, Result};
use tenon::{Store, Tensor, Updates, Variable};

const PARAMETERS: [(&str, &[i64]); 4] = [
    ("hidden.weight", &[8, 2]),
    ("hidden.bias", &[8]),
    ("output.weight", &[1, 8]),
    ("output.bias", &[1]),
];

fn expect(found: &Tensor, wanted: f64) -> Result<()> {
    let found = found.item::<f64>()?;
    assert!((found - wanted).abs() < 1e-5, "found {found}, wanted {wanted}");
    Ok(())
}

fn resume(cpu: &Device, path: &str) -> Result<()> {
    let (store, mut p) = (Store::new(cpu)?, Vec::new());
    for (name, shape) in PARAMETERS {
        let variable = Variable::new(cpu.zeros(shape))?;
        store.put_variable(name, &variable)?;
        p.push(variable);
    }
    let adamw = Optimizer::adamw_with(&p, 0.05, AdamwOptions::default().weight_decay(0.01))?;
    store.merge(&adamw.state()?, "optimizer.")?;
    let checkpoint = Store::load(cpu, path)?;
    assert_eq!(checkpoint.metadata("release")?, "0.1");
    store.restore(&checkpoint)?;

    let (inputs, targets) = (checkpoint.get("inputs")?, checkpoint.get("targets")?);
    let loss = |x: &Tensor| x.linear(&p[0], &p[1]).tanh().linear(&p[2], &p[3]).mse_loss(&targets);
    expect(&loss(&inputs), 0.2995852)?;

    // Five steps op by op, then five as a program.
    for _ in 0..5 {
        let step = cpu.scope()?;
        adamw.minimize(loss(&inputs.within(&step)), None)?;
    }
    let (x, updates) = (cpu.placeholder(DType::F32, &[4, 2]), Updates::new(cpu)?);
    let before = loss(&x);
    adamw.minimize(&before, Some(&updates))?;
    let step = Program::compile(&[x], &[before], Some(&updates))?;
    for _ in 0..5 {
        assert_eq!(step.run(&[&inputs])?.len(), 1);
    }
    expect(&loss(&inputs.within(&cpu.no_grad()?)), 0.1407824)
}

fn use_the_rest(cpu: &Device) -> Result<()> {
    let x = cpu.tensor(&[[1f32, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!((x.shape()?, x.dtype()?), (vec![2, 3], DType::F32));
    assert_eq!((2.0 * &x - 1).sum_with(&[1], false).to_vec::<i32>()?, [9, 27]);
    assert_eq!(x.matmul(&x).relu().check().unwrap_err().code(), Code::ShapeMismatch);
    assert_eq!(*cpu.wrap(vec![7u8, 8], &[2]).map::<u8>()?, [7, 8]);
    expect(&grad(grad(|x| x * x * x))(&x.amax_all()), 36.0)?;

    let double = CustomOp::new(
        "double",
        |call| Ok(vec![(call.input(0).dtype()?, call.input(0).dims()?)]),
        |call, outputs| {
            for (y, x) in outputs[0].data::<f32>()?.iter_mut().zip(call.data::<f32>(0)?) {
                *y = 2.0 * x;
            }
            Ok(())
        },
    )
    .reverse(|call| Ok(vec![Some(call.upstream(0) * 2)]))
    .register(cpu)?;
    expect(&grad(|x| double.call(&[x]).square().sum_all())(&x).sum_all(), 8.0 * 21.0)
}

fn main() -> Result<()> {
    let cpu = Device::open("cpu")?;
    resume(&cpu, &std::env::args().nth(1).expect("usage: resume CHECKPOINT"))?;
    use_the_rest(&cpu)?;
    println!("resumed");
    Ok(())
}
