use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::Arc;

use tenon::{grad, Call, Code, CustomOp, DType, Device, Outcome, Output, Result};

fn like_the_input(call: &Call) -> Outcome<Vec<(DType, Vec<i64>)>> {
    Ok(vec![(call.input(0).dtype()?, call.input(0).dims()?); call.output_count()])
}

/// Multiplies by each byte of the payload, into an output for each.
fn scale(call: &Call, outputs: &mut [Output<'_>]) -> Outcome<()> {
    for (output, &factor) in outputs.iter_mut().zip(call.payload()) {
        for (y, x) in output.data::<f32>()?.iter_mut().zip(call.data::<f32>(0)?) {
            *y = x * f32::from(factor);
        }
    }
    Ok(())
}

#[test]
fn an_op_has_a_payload_several_outputs_and_a_gradient() -> Result<()> {
    let cpu = Device::cpu()?;
    let op = CustomOp::new("scale", like_the_input, scale)
        .reverse(|call| {
            let factors = call.payload();
            Ok(vec![Some(call.upstream(0) * factors[0] + call.upstream(1) * factors[1])])
        })
        .register(&cpu)?;
    let x = cpu.tensor(&[1f32, 2.0]);
    let [double, triple] = op.apply(&[&x], &[2, 3])?;
    assert_eq!((double + triple * 10).to_vec::<f32>()?, [32.0, 64.0]);

    let slope = grad(|x| {
        let [double, triple] = op.apply(&[x], &[2, 3]).unwrap();
        (double + triple * 10).sum_all()
    });
    assert_eq!(slope(&x).to_vec::<f32>()?, [32.0, 32.0]);
    Ok(())
}

#[test]
fn a_panic_in_any_closure_is_an_error_and_the_device_works_afterwards() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.ones(&[2]);
    let infer = CustomOp::new("a", |_| panic!("in infer"), scale).register(&cpu)?;
    let kernel = CustomOp::new("b", like_the_input, |_, _| panic!("in {}", "kernel"));
    let kernel = kernel.register(&cpu)?;
    let reverse = CustomOp::new("c", like_the_input, scale).reverse(|_| panic!("in reverse"));
    let reverse = reverse.register(&cpu)?;

    for (result, message) in [
        (infer.call(&[&x]), "panicked: in infer"),
        (kernel.call(&[&x]), "panicked: in kernel"),
        (grad(|x| reverse.call(&[x]).sum_all())(&x), "panicked: in reverse"),
    ] {
        let error = result.to_vec::<f32>().unwrap_err();
        assert_eq!(error.code(), Code::CallbackFailed);
        assert!(error.message().contains(message), "{error}");
    }
    assert_eq!(x.sum_all().item::<f32>()?, 2.0);
    Ok(())
}

#[test]
fn a_kernel_cannot_read_elements_as_another_type() -> Result<()> {
    let cpu = Device::cpu()?;
    let op = CustomOp::new("scale", like_the_input, scale).register(&cpu)?;
    let [y] = op.apply(&[cpu.tensor(&[1u8])], &[2])?;
    assert!(y.to_vec::<u8>().unwrap_err().message().contains("the elements are U8, not F32"));
    Ok(())
}

#[test]
fn state_is_prepared_once_and_everything_is_dropped_with_the_device() -> Result<()> {
    let cpu = Device::cpu()?;
    let preparations = Arc::new(AtomicUsize::new(0));
    let counter = preparations.clone();
    let op = CustomOp::new("count", like_the_input, |call, outputs| {
        outputs[0].data::<f32>()?[0] = call.state::<Arc<AtomicUsize>>()?.load(SeqCst) as f32;
        Ok(())
    });
    let op = op.prepare(move |_| {
        counter.fetch_add(1, SeqCst);
        Ok((counter.clone(), 8))
    });
    let op = op.register(&cpu)?;
    for _ in 0..3 {
        assert_eq!(op.call(&[cpu.ones(&[2])]).to_vec::<f32>()?, [1.0, 0.0]);
    }
    drop(cpu);
    crate::wait_until(|| crate::others(&preparations) == 0);
    Ok(())
}

#[test]
fn an_ordered_op_runs_although_nothing_reads_it() -> Result<()> {
    let cpu = Device::cpu()?;
    let runs = Arc::new(AtomicUsize::new(0));
    let counter = runs.clone();
    let count = CustomOp::new("count", like_the_input, move |_, _| {
        counter.fetch_add(1, SeqCst);
        Ok(())
    });
    drop(count.ordered().register(&cpu)?.call(&[cpu.ones(&[2])]));
    cpu.ones(&[2]).exp().to_vec::<f32>()?;
    assert_eq!(runs.load(SeqCst), 1);
    Ok(())
}
