use tenon::{Code, DType, Device, Port, Program, Result, Tensor, NO_TENSORS};

fn load(cpu: &Device, name: &str) -> Result<Program> {
    Program::load(cpu, format!("{}/../../../tests/onnx_ops/{name}", env!("CARGO_MANIFEST_DIR")))
}

fn spelled(ports: Vec<Port>) -> Vec<String> {
    assert!(ports.iter().all(|port| port.dtype == Some(DType::F32)));
    ports.into_iter().map(|port| format!("{}{:?}", port.name, port.dims.unwrap())).collect()
}

#[test]
fn a_model_lists_its_ports() -> Result<()> {
    let cpu = Device::cpu()?;
    let model = load(&cpu, "affine.onnx")?;
    assert_eq!(spelled(model.inputs()?), ["x[batch, 2]", "shift[2]"]);
    assert_eq!(spelled(model.outputs()?), ["y[batch, 2]", "total[]"]);

    let open = load(&cpu, "any_rank.onnx")?.inputs()?.remove(0);
    assert_eq!((open.name.as_str(), open.dims), ("x", None));
    Ok(())
}

#[test]
fn a_model_runs_by_position_and_by_name() -> Result<()> {
    let cpu = Device::cpu()?;
    let model = load(&cpu, "affine.onnx")?;
    let (x, shift) = (cpu.tensor(&[[1f32, 1.0]]), cpu.tensor(&[10f32, 20.0]));
    assert_eq!(model.run(&[&x, &shift])?[0].to_vec::<f32>()?, [14.0, 26.0]);
    let outputs = model.run_named([("shift", &shift), ("x", &x)])?;
    assert_eq!(outputs["y"].to_vec::<f32>()?, [14.0, 26.0]);
    assert_eq!(outputs["total"].item::<f32>()?, 40.0);
    Ok(())
}

#[test]
fn a_wrong_name_lists_the_right_ones() -> Result<()> {
    let cpu = Device::cpu()?;
    let model = load(&cpu, "affine.onnx")?;
    let x = cpu.zeros(&[1, 2]);
    for (names, fault) in [
        (&["x"][..], r#""shift" is missing"#),
        (&["x", "shift", "x"], r#""x" is repeated"#),
        (&["x", "bias"], r#""bias" is unknown"#),
    ] {
        let error = model.run_named(names.iter().map(|name| (name, &x))).unwrap_err();
        let wanted = format!(r#"run: the input {fault}; the model takes ["x", "shift"]"#);
        assert_eq!((error.code(), error.message()), (Code::InvalidArgument, wanted.as_str()));
    }

    let compiled = Program::compile(NO_TENSORS, &[&x], None)?;
    let error = compiled.run_named(Vec::<(&str, Tensor)>::new()).unwrap_err();
    assert!(error.message().contains("has no names"));
    Ok(())
}
