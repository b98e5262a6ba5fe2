use tenon::{sys, Code, Device, Object, Result, Tensor, Variable};

#[test]
fn dlpack_shares_a_tensor_with_another_device_after_its_own_has_closed() -> Result<()> {
    let (first, second) = (Device::cpu()?, Device::cpu()?);
    let x = first.tensor(&[[1f32, 2.0], [3.0, 4.0]]);
    let (address, managed) = (x.map::<f32>()?.as_ptr(), x.to_dlpack()?);
    drop(first);
    assert_eq!(x.to_dlpack().unwrap_err().code(), Code::StaleHandle);
    let imported = unsafe { Tensor::from_dlpack(&second, managed) };
    let managed = imported.to_dlpack_unversioned()?;
    let imported = unsafe { Tensor::from_dlpack_unversioned(&second, managed) };
    assert_eq!(imported.map::<f32>()?.as_ptr(), address);
    assert_eq!((imported + second.ones(&[2])).to_vec::<f32>()?, [2.0, 3.0, 4.0, 5.0]);
    Ok(())
}

#[test]
fn a_raw_handle_is_lent_to_c_and_taken_over_from_it() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[3f32]);
    let raw = unsafe { sys::tn_square(0, x.raw()) };
    assert_eq!(unsafe { Tensor::from_raw(raw) }.item::<f32>()?, 9.0);
    assert_eq!(unsafe { sys::tn_error_code(raw) }, sys::TN_STALE_HANDLE);

    let mistaken = unsafe { Variable::from_raw(sys::tn_square(0, x.raw())) };
    assert_eq!(mistaken.assign(&x).unwrap_err().code(), Code::WrongKind);
    Ok(())
}
