use tenon::{Code, DType, Device, Optimizer, Result};

#[test]
fn a_wrong_shape_comes_out_at_the_end_of_the_chain_with_the_librarys_message() -> Result<()> {
    let cpu = Device::cpu()?;
    let wrong = cpu.zeros(&[32, 256]).matmul(cpu.zeros(&[128, 10]));
    let message = "matmul: inner dimensions differ: a is f32[32,256], b is f32[128,10]";
    let error = (wrong.relu() + 1).sum_all().item::<f32>().unwrap_err();
    assert_eq!((error.code(), error.to_string()), (Code::ShapeMismatch, message.into()));
    assert_eq!(wrong.clone().dtype(), Err(error.clone()));
    assert_eq!(wrong.shape(), Err(error.clone()));
    assert_eq!(wrong.backward(), Err(error));
    assert_eq!(wrong.to_string(), format!("error: {message}"));
    Ok(())
}

#[test]
fn an_error_is_a_standard_one() {
    let error: Box<dyn std::error::Error + Send + Sync> =
        Device::open("abacus").unwrap_err().into();
    assert!(error.to_string().contains("abacus"), "{error}");
}

#[test]
fn a_constructor_fails_at_once() -> Result<()> {
    let cpu = Device::cpu()?;
    let weight = tenon::Variable::new(cpu.zeros(&[2]))?;
    let error = Optimizer::sgd(&[&weight], cpu.zeros(&[3])).unwrap_err();
    assert!(error.message().starts_with("sgd: "), "{error}");
    Ok(())
}

#[test]
fn host_sizes_must_be_exact() -> Result<()> {
    let cpu = Device::cpu()?;
    assert!(cpu.tensor_with_shape(&[1, 2, 3], &[2, 2]).check().is_err());
    assert_eq!(cpu.zeros(&[2]).item::<f32>().unwrap_err().code(), Code::ShapeMismatch);
    assert!(cpu.zeros(&[2]).copy_into(&mut [0f32; 3]).is_err());
    assert_eq!(cpu.zeros(&[1 << 50]).to_vec::<f32>().unwrap_err().code(), Code::OutOfMemory);
    Ok(())
}

#[test]
fn a_zero_byte_in_a_string_is_refused() {
    assert_eq!(tenon::symbol("a\0b").unwrap_err().message(), "name has a zero byte at position 1");
}

#[test]
fn an_op_carries_the_refusal_of_its_string() -> Result<()> {
    let cpu = Device::cpu()?;
    let error = tenon::einsum(&[cpu.ones(&[2])], "i\0").relu().check().unwrap_err();
    assert_eq!(error.code(), Code::InvalidArgument);
    assert_eq!(error.message(), "equation has a zero byte at position 1");
    Ok(())
}

#[test]
fn a_query_that_fails_names_the_cause() -> Result<()> {
    let cpu = Device::cpu()?;
    let batch = tenon::symbol("batch")?;
    let x = cpu.placeholder(DType::F32, &[batch, 2]);
    assert_eq!(x.dims()?, [batch, 2]);
    assert!(x.device_bytes().unwrap_err().message().contains("symbolic"));
    Ok(())
}
