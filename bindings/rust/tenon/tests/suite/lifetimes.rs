use std::thread;

use tenon::{Code, Device, Result, Stat, Variable};

#[test]
fn after_its_device_closes_a_tensor_is_an_error_to_use_and_harmless_to_drop() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.ones(&[2, 2]);
    drop(cpu);
    assert_eq!(x.to_vec::<f32>().unwrap_err().code(), Code::StaleHandle);
    assert_eq!((&x + 1).item::<f32>().unwrap_err().code(), Code::StaleHandle);
    assert_eq!(x.clone().dtype().unwrap_err().code(), Code::StaleHandle);
    thread::spawn(move || drop(x)).join().unwrap();
    Ok(())
}

#[test]
fn dropping_leaves_no_handles_and_no_bytes_even_after_failures() -> Result<()> {
    let cpu = Device::cpu()?;
    {
        let x = cpu.tensor(&[1f32, 2.0, 3.0]);
        let twin = x.clone();
        drop(x);
        assert_eq!((&twin * 2).to_vec::<f32>()?, [2.0, 4.0, 6.0]);
        assert_eq!(twin.split(&[1, 2])?.len(), 2);
        assert!(twin.split(&[2, 2]).is_err() && twin.top_k(9).is_err());
        assert!(twin.reshape(&[2]).to_text().is_err());
    }
    assert_eq!((cpu.get_stat(Stat::LiveHandles)?, cpu.get_stat(Stat::LiveBytes)?), (0, 0));
    Ok(())
}

#[test]
fn results_follow_their_operands_into_a_scope_until_they_are_taken_out() -> Result<()> {
    let cpu = Device::cpu()?;
    let scope = cpu.scope()?;
    let inside = cpu.ones(&[]) + scope.ones(&[]);
    let outside = inside.within(&cpu);
    drop(scope);
    assert_eq!(inside.item::<f32>().unwrap_err().code(), Code::StaleHandle);
    assert_eq!((outside + 1).item::<f32>()?, 3.0);
    Ok(())
}

#[test]
fn a_no_grad_scope_records_no_history() -> Result<()> {
    let cpu = Device::cpu()?;
    let (w, x) = (Variable::new(cpu.ones(&[]))?, cpu.full(5, &[]));
    let inference = cpu.no_grad()?;
    let loss = &w * &x + (&w * x.within(&inference)).within(&cpu);
    assert_eq!(loss.gradients(&[&w])?[0].item::<f32>()?, 5.0);
    Ok(())
}

#[test]
fn a_scope_has_its_own_math_mode_and_pin() -> Result<()> {
    let cpu = Device::cpu()?;
    let pinned = cpu.scope()?;
    pinned.set_math(tenon::Math::Tf32)?;
    pinned.set_conv_kernel(tenon::ConvKernel::Cudnn)?;
    assert_eq!(pinned.get_option(tenon::Setting::Math)?, 1);
    let x = cpu.ones(&[1, 1, 1]);
    assert_eq!(x.conv(&x, None).item::<f32>()?, 1.0);
    let refused = x.within(&pinned).conv(&x, None).item::<f32>();
    assert_eq!(refused.unwrap_err().code(), Code::PinDevice);
    Ok(())
}

#[test]
fn another_thread_can_cancel_the_work_of_a_scope() -> Result<()> {
    let cpu = Device::cpu()?;
    let request = cpu.scope()?;
    let x = request.ones(&[]);
    let error = thread::scope(|threads| {
        threads.spawn(|| request.cancel().unwrap());
        std::iter::repeat_with(|| (&x + 1).item::<f32>()).find_map(|sum| sum.err())
    });
    assert_eq!(error.unwrap().code(), Code::Cancelled);
    assert_eq!((x.within(&cpu) + 1).item::<f32>()?, 2.0);
    Ok(())
}

#[test]
fn a_copy_lives_on_the_other_device() -> Result<()> {
    let (first, second) = (Device::cpu()?, Device::cpu()?);
    let x = first.ones(&[]);
    assert_eq!((&x + second.ones(&[])).check().unwrap_err().code(), Code::WrongDevice);
    let copy = x.copy_to(&second);
    drop(first);
    assert_eq!(copy.item::<f32>()?, 1.0);
    Ok(())
}

#[test]
fn threads_share_a_device_and_its_tensors() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = &cpu.arange(0, 100);
    thread::scope(|threads| {
        for factor in 0..8 {
            threads.spawn(move || assert_eq!((x * factor).sum_all().item(), Ok(4950 * factor)));
        }
    });
    Ok(())
}

#[test]
fn a_variable_is_still_one_in_another_scope() -> Result<()> {
    let cpu = Device::cpu()?;
    let scope = cpu.scope()?;
    let kept = tenon::Variable::new(scope.zeros(&[]))?.within(&cpu);
    drop(scope);
    kept.assign(cpu.ones(&[]))?;
    assert_eq!(kept.item::<f32>()?, 1.0);
    Ok(())
}
