use std::{env, fs, process};

use tenon::{Code, Device, Result, Store};

#[test]
fn a_store_comes_back_from_its_file() -> Result<()> {
    let cpu = Device::cpu()?;
    let path = env::temp_dir().join(format!("tenon-{}.safetensors", process::id()));
    let store = Store::new(&cpu)?;
    store.put("weight", cpu.tensor(&[1f32, 2.0]))?;
    store.save(&path)?;
    let loaded = Store::load(&cpu, &path);
    fs::remove_file(&path).unwrap();

    let loaded = loaded?;
    assert_eq!((loaded.count()?, loaded.name(0)?), (1, "weight".into()));
    assert_eq!(loaded.get("weight")?.to_vec::<f32>()?, [1.0, 2.0]);
    assert!(!loaded.has("bias")? && loaded.get("bias").unwrap_err().message().contains("bias"));
    assert_eq!(Store::load(&cpu, &path).unwrap_err().code(), Code::FileError);
    Ok(())
}
