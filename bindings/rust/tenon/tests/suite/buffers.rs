use std::fmt::Debug;
use std::sync::Arc;

use tenon::{Code, Complex, DType, Device, Element, Result};

#[test]
fn a_2x2_f32_round_trips_and_reports_its_type_and_16_bytes() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[[1f32, 2.0], [3.0, 4.0]]);
    assert_eq!(x.to_vec::<f32>()?, [1.0, 2.0, 3.0, 4.0]);
    assert_eq!((x.shape()?, x.dtype()?, x.device_bytes()?), (vec![2, 2], DType::F32, 16));
    Ok(())
}

#[test]
fn nesting_gives_the_shape() -> Result<()> {
    let cpu = Device::cpu()?;
    assert_eq!(cpu.tensor(&[[0f32; 3]; 2]).shape()?, [2, 3]);
    assert_eq!(cpu.tensor(&[[[0u8; 4]; 3]; 2]).rank()?, 3);
    assert_eq!(cpu.tensor_with_shape(&[7], &[]).item::<i32>()?, 7);
    assert_eq!(cpu.tensor(&[[0f64; 0]; 2]).to_vec::<f64>()?, []);
    Ok(())
}

#[test]
fn every_element_type_round_trips() -> Result<()> {
    fn round_trip<T: Element + PartialEq + Debug>(values: [T; 2], dtype: DType) -> Result<()> {
        let cpu = Device::cpu()?;
        let x = cpu.tensor(&values);
        assert_eq!((x.dtype()?, x.to_vec::<T>()?), (dtype, values.to_vec()));
        Ok(())
    }
    round_trip([true, false], DType::Bool)?;
    round_trip([i8::MIN, i8::MAX], DType::I8)?;
    round_trip([i16::MIN, i16::MAX], DType::I16)?;
    round_trip([i32::MIN, i32::MAX], DType::I32)?;
    round_trip([i64::MIN, i64::MAX], DType::I64)?;
    round_trip([0, u8::MAX], DType::U8)?;
    round_trip([0, u16::MAX], DType::U16)?;
    round_trip([0, u32::MAX], DType::U32)?;
    round_trip([0, u64::MAX], DType::U64)?;
    round_trip([f64::MIN_POSITIVE, f64::MAX], DType::F64)?;
    round_trip([Complex { re: 1f32, im: -2.0 }; 2], DType::Complex64)?;
    round_trip([Complex { re: 1f64, im: -2.0 }; 2], DType::Complex128)
}

#[test]
fn reading_converts_to_the_type_asked_for() -> Result<()> {
    let cpu = Device::cpu()?;
    let mut bytes = [0u8; 2];
    cpu.tensor(&[1.5f32, 200.0]).cast(DType::F16).copy_into(&mut bytes)?;
    assert_eq!(bytes, [1, 200]);
    Ok(())
}

#[test]
fn display_is_the_librarys_text_at_the_precision_asked_for() -> Result<()> {
    let cpu = Device::cpu()?;
    let x = cpu.tensor(&[0.1234f32, 2.5]);
    assert_eq!(x.to_string(), x.to_text()?);
    assert!(x.to_string().contains("0.1234"), "{x}");
    assert!(format!("{x:.2}").contains("0.12") && !format!("{x:.2}").contains("0.123"));
    assert_eq!(format!("{x:?}"), "Tensor(F32, [2])");
    Ok(())
}

#[test]
fn wrapped_memory_is_shared_and_dropped_after_its_last_use() -> Result<()> {
    let cpu = Device::cpu()?;
    let data: Arc<[f32]> = vec![1.0; 64].into();
    let x = cpu.wrap(data.clone(), &[8, 8]);
    let mapping = x.map::<f32>()?;
    assert_eq!(mapping.as_ptr(), data.as_ptr());
    drop((x, cpu));
    assert_eq!((crate::others(&data), mapping.iter().sum()), (1, 64f32));
    drop(mapping);
    crate::wait_until(|| crate::others(&data) == 0);
    Ok(())
}

#[test]
fn memory_that_cannot_be_wrapped_is_dropped() -> Result<()> {
    let cpu = Device::cpu()?;
    let data: Arc<[f32]> = vec![1.0; 3].into();
    assert!(cpu.wrap(data.clone(), &[2, 2]).check().is_err());
    crate::wait_until(|| crate::others(&data) == 0);
    Ok(())
}

#[test]
fn a_mapping_has_the_tensors_own_type_and_may_be_empty() -> Result<()> {
    let cpu = Device::cpu()?;
    assert_eq!(cpu.zeros(&[2]).map::<f64>().unwrap_err().code(), Code::TypeMismatch);
    assert!(cpu.zeros(&[0, 3]).map::<f32>()?.is_empty());
    Ok(())
}
