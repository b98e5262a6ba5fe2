use tenon::{CrossEntropyOptions, DType, Device, LossReduction, Result};

#[test]
fn operators_take_tensors_references_and_numbers_on_either_side() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[1f32, 2.0]);
    let mut y = (10.0 - &x) * &x / 2 + -x.clone();
    assert_eq!((y.dtype()?, y.to_vec::<f32>()?), (DType::F32, vec![3.5, 6.0]));
    y -= 0.5;
    assert_eq!((33 / y).to_vec::<f32>()?, [11.0, 6.0]);
    Ok(())
}

#[test]
fn integer_operators_agree_with_rusts() -> Result<()> {
    let cpu = Device::cpu()?;
    let (a, b) = (-29, 3);
    let x = cpu.tensor(&[a]);
    let ours = [&x % b, &x & b, &x | b, &x ^ b, &x << b, &x >> b, !&x];
    let expected = [a % b, a & b, a | b, a ^ b, a << b, a >> b, !a];
    assert_eq!(tenon::concatenate(&ours).to_vec::<i32>()?, expected);
    Ok(())
}

#[test]
fn defaults_apply_until_they_are_overridden() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[[1f32, 5.0, 3.0], [4.0, 2.0, 6.0]]);
    assert_eq!(x.argmax().to_vec::<i64>()?, [1, 2]);
    assert_eq!(x.argmax_with(0, true).shape()?, [1, 3]);

    let (logits, labels) = (cpu.zeros(&[3, 2]), cpu.tensor(&[0i64, 1, 0]));
    let options = CrossEntropyOptions::default().reduction(LossReduction::Sum);
    let mean = logits.cross_entropy(&labels, None).item::<f32>()?;
    let sum = logits.cross_entropy_with(&labels, None, options).item::<f32>()?;
    assert!((mean - 2f32.ln()).abs() < 1e-6 && (sum - 8f32.ln()).abs() < 1e-6);
    Ok(())
}

#[test]
fn an_optional_operand_may_be_a_tensor_a_number_or_none() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[1, 5, 9]);
    assert_eq!(x.clamp(2, None).to_vec::<i32>()?, [2, 5, 9]);
    assert_eq!(x.clamp(None, Some(&cpu.tensor(&[4]))).to_vec::<i32>()?, [1, 4, 4]);
    Ok(())
}

#[test]
fn several_results_come_as_a_tuple_or_a_vector() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[3f32, 9.0, 6.0]);
    let (values, indices) = x.top_k(2)?;
    assert_eq!((values.to_vec::<f32>()?, indices.to_vec::<i64>()?), (vec![9.0, 6.0], vec![1, 2]));
    assert_eq!(x.split(&[1, 2])?[1].to_vec::<f32>()?, [9.0, 6.0]);
    assert_eq!(tenon::einsum(&[&x, &x], "i,i->").item::<f32>()?, 126.0);
    Ok(())
}
