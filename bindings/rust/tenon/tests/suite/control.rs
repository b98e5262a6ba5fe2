//! Loops, branches, batching and recomputation.

use tenon::{cond, grad, recompute, recompute_with, scan, scan_with, vmap, while_loop};
use tenon::{Code, DType, Device, Dim, Program, Result, Stat, Tensor, Updates, Variable};

fn values(x: &Tensor) -> Vec<f32> {
    x.to_vec().unwrap()
}

#[test]
fn vmap_takes_and_gives_structures() -> Result<()> {
    let cpu = Device::cpu()?;
    let rows = cpu.tensor(&[[1f32, 2.0], [3.0, 4.0]]);
    let (dots, [sevens]) = vmap(|(a, b)| ((a * b).sum_all(), [7.0]), (&rows, &rows + 1));
    assert_eq!((values(&dots), values(&sevens)), (vec![8.0, 32.0], vec![7.0, 7.0]));
    let sums = vmap(|all| vec![&all[0] + &all[1]], vec![&rows, &rows]);
    assert_eq!(values(&sums[0]), [2.0, 4.0, 6.0, 8.0]);
    Ok(())
}

#[test]
fn scan_carries_a_number_in_either_direction() -> Result<()> {
    let cpu = Device::cpu()?;
    let xs = cpu.tensor(&[1f32, 2.0, 3.0]);
    let step = |total: &Tensor, x: &Tensor| (total + x, total.clone());
    let (total, before) = scan(step, 0.0, &xs);
    assert_eq!((total.dtype()?, total.is_weak()?), (DType::F32, false));
    assert_eq!((values(&total), values(&before)), (vec![6.0], vec![0.0, 1.0, 3.0]));
    assert_eq!(values(&scan_with(step, 0.0, &xs, -1, true).1), [5.0, 3.0, 0.0]);

    let any = cpu.placeholder(DType::F32, &[Dim::symbol("length")?]);
    let program = Program::compile(&[&any], &[scan(step, 0.0, &any).0], None)?;
    assert_eq!(values(&program.run(&[&xs])?[0]), [6.0]);
    Ok(())
}

#[test]
fn captures_get_gradients() -> Result<()> {
    let cpu = Device::cpu()?;
    let (one, two) = (cpu.ones(&[]), cpu.full(2, &[]));
    let cube = |w: &Tensor| scan_with(|x, ()| (x * w, ()), &one, (), 3, false).0;
    let slopes = [
        grad(cube)(&two),
        grad(grad(cube))(&two),
        grad(|w| vmap(|x| x * w, cpu.tensor(&[1f32, 2.0])).sum_all())(&two),
        grad(|w| recompute(|x| x * w * w, &one))(&two),
        grad(|w| cond(w.gt(0), |()| w * w, |()| 0.0, ()))(&two),
    ];
    assert_eq!(values(&tenon::stack(&slopes)), [12.0, 12.0, 3.0, 4.0, 4.0]);
    Ok(())
}

#[test]
fn a_branch_nests_in_a_loop_and_that_in_vmap() -> Result<()> {
    let cpu = Device::cpu()?;
    let collatz = |n: &Tensor| cond(n.bitwise_and(1), |n| n * 3 + 1, |n| n.floor_divide(2), n);
    let steps = |n: &Tensor| while_loop(|(n, _)| n.gt(1), |(n, k)| (collatz(n), k + 1), (n, 0)).1;
    assert_eq!(vmap(steps, cpu.tensor(&[1i64, 6, 7])).to_vec::<i64>()?, [0, 8, 16]);
    Ok(())
}

#[test]
fn every_result_carries_a_mistake() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.ones(&[2, 3]);
    let refused = |result: Tensor, code, text| {
        let error = result.check().unwrap_err();
        assert!(error.code() == code && error.message().contains(text), "{error:?}");
    };
    let (state, output) = scan(|s, x| (s.cast(DType::F64), x.clone()), &x, &x);
    refused(state, Code::TypeMismatch, "must keep its type");
    refused(output, Code::TypeMismatch, "f64[2,3]");
    refused(while_loop(|s| s.sum_all(), |s| s.sum_all(), &x), Code::ShapeMismatch, "must keep");
    let fewer = scan(|s, x| (s[..1].to_vec(), x.clone()), vec![&x, &x], &x);
    refused(fewer.1, Code::InvalidArgument, "has 2 tensors, but body gives 1");
    refused(vmap(|_| 1.0, x.matmul(&x)), Code::ShapeMismatch, "matmul");
    refused(recompute(|x| x.matmul(x), &x), Code::ShapeMismatch, "matmul");
    refused(vmap(|x| x.relu(), x.sum_all()), Code::ShapeMismatch, "no axis 0");
    refused(recompute(|x| x.relu(), 1.0), Code::InvalidArgument, "no argument is on a device");
    Ok(())
}

#[test]
fn a_scope_applies_inside_a_closure_and_owns_the_results() -> Result<()> {
    let cpu = Device::cpu()?;
    let weight = Variable::new(cpu.ones(&[]))?;
    let inference = cpu.no_grad()?;
    let y = recompute(|x| x * &weight, inference.ones(&[]));
    assert_eq!(values(&y), [1.0]);
    assert!(y.backward().unwrap_err().message().contains("no history"));
    drop(inference);
    assert_eq!(y.check().unwrap_err().code(), Code::StaleHandle);
    Ok(())
}

#[test]
fn placeholders_and_functions_are_released() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.ones(&[2]);
    let before = cpu.get_stat(Stat::LiveHandles)?;
    drop(scan(|s, x| (cond(x, |s| s + 1, |s| s - 1, s), ()), 0.0, &x));
    assert_eq!(cpu.get_stat(Stat::LiveHandles)?, before);
    Ok(())
}

#[test]
fn a_recomputed_batch_norm_moves_its_statistics_once() -> Result<()> {
    let cpu = Device::cpu()?;
    let mean = Variable::new_with(cpu.zeros(&[1]), false)?;
    let x = cpu.tensor(&[[10f32], [30.0]]).watch();
    let updates = Updates::new(&cpu)?;
    let norm = |x: &Tensor, updates: &Updates| {
        x.batch_norm_train(Some(&mean), None, None, None, Some(updates))
    };
    let gradients = recompute_with(norm, &x, &updates).square().sum_all().gradients(&[&x])?;
    updates.apply_with(&gradients)?;
    assert_eq!(values(&mean), [2.0]);

    let failed = recompute_with(|x, updates| norm(x, updates).matmul(x), &x, &updates);
    assert_eq!(failed.check().unwrap_err().code(), Code::ShapeMismatch);
    assert!(updates.apply().is_err());
    Ok(())
}

#[test]
fn jacobian_and_hessian_take_closures() -> Result<()> {
    let cpu = Device::cpu()?;
    let v = cpu.tensor(&[1f32, 2.0]);
    assert_eq!(values(&tenon::jacobian(|x| x * x.sum_all())(&v)), [4.0, 1.0, 2.0, 5.0]);
    let curvature = tenon::hessian(|x| x.square().sum_all().square());
    assert_eq!(values(&curvature(&v)), [28.0, 16.0, 16.0, 52.0]);
    Ok(())
}
