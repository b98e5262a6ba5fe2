//! Shows when a GPU pays: dense layers beside the CPU, uploads, f16, and the cost of starting.
//! Every run waits for the device.

mod timing;

use std::time::Instant;

use tenon::{DType, Device, Program, Result, Tensor};
use timing::{is_timed, time};

/// A test shrinks every size, so that a simulated GPU can run it.
fn size(full: i64) -> i64 {
    if is_timed() {
        full
    } else {
        full.min(8)
    }
}

/// ReLU layers between some widths, as a program, with a batch to run it on.
struct Layers<'a> {
    device: &'a Device,
    program: Program,
    x: Tensor,
}

impl<'a> Layers<'a> {
    fn new(device: &'a Device, dtype: DType, batch: i64, widths: &[i64]) -> Result<Self> {
        let random = |rows, columns| -> Result<Tensor> {
            let values = device.random_key(rows).random_normal(&[size(rows), size(columns)]);
            let values = (values / (rows as f64).sqrt()).cast(dtype);
            tenon::eval(&[&values])?;
            Ok(values)
        };
        let input = device.placeholder(dtype, &[size(batch), size(widths[0])]);
        let mut y = input.clone();
        for pair in widths.windows(2) {
            y = y.matmul(random(pair[0], pair[1])?).relu();
        }
        let program = Program::compile(&[&input], &[y], None)?;
        Ok(Self { device, program, x: random(batch, widths[0])? })
    }

    fn run(&self) -> Result<()> {
        self.program.run(&[&self.x])?;
        self.device.synchronize()
    }
}

/// Prints a row, and returns whether the GPU won.
fn beside_the_cpu(name: &str, devices: [&Device; 2], batch: i64, widths: &[i64]) -> Result<bool> {
    let [cpu, gpu] = devices.map(|device| Layers::new(device, DType::F32, batch, widths));
    let (cpu, gpu) = (cpu?, gpu?);
    let [cpu, gpu] = time([&|| cpu.run(), &|| gpu.run()])?;
    println!("{name:24} {gpu:10.2}   the CPU {cpu:.2}, speed-up {:.2}x", cpu / gpu);
    Ok(gpu < cpu)
}

fn batches(cpu: &Device, gpu: &Device) -> Result<()> {
    let mut break_even = None;
    for batch in [1, 8, 16, 32, 64, 128] {
        let won = beside_the_cpu(&format!("dense_b{batch}"), [cpu, gpu], batch, &[256, 128])?;
        break_even = break_even.or(won.then_some(batch));
    }
    match break_even {
        Some(batch) => println!("The GPU first wins at batch {batch}."),
        None => println!("The GPU wins at none of these batches."),
    }
    beside_the_cpu("mlp4", [cpu, gpu], 64, &[512, 1024, 2048, 1024, 256]).map(drop)
}

fn upload(gpu: &Device, rows: i64, columns: i64) -> Tensor {
    const ONES: &[f32] = &[1.0; 128 * 512];
    let shape = [size(rows), size(columns)];
    gpu.tensor_with_shape(&ONES[..(shape[0] * shape[1]) as usize], &shape)
}

fn uploads(gpu: &Device) -> Result<()> {
    for (rows, columns) in [(1, 64), (32, 256), (128, 512)] {
        let run = || tenon::eval(&[upload(gpu, rows, columns)]).and_then(|()| gpu.synchronize());
        let [taken] = time([&run])?;
        println!("{:24} {taken:10.2}", format!("upload {rows}x{columns}"));
    }
    Ok(())
}

fn halves(gpu: &Device) -> Result<()> {
    for (batch, inputs, outputs) in [(32, 512, 256), (4096, 4096, 4096)] {
        let [half, full] = [DType::F16, DType::F32]
            .map(|dtype| Layers::new(gpu, dtype, batch, &[inputs, outputs]));
        let (half, full) = (half?, full?);
        let [half, full] = time([&|| half.run(), &|| full.run()])?;
        println!("{:24} {half:10.2}   f32 {full:.2}", format!("f16 {batch}x{inputs}x{outputs}"));
    }
    Ok(())
}

fn cold_and_warm(gpu: &Device) -> Result<()> {
    let dense = |gpu: &Device| upload(gpu, 32, 256).matmul(upload(gpu, 256, 128)).relu();
    let layer = Layers::new(gpu, DType::F32, 32, &[256, 128])?;
    let [warm, cold] = time([&|| layer.run(), &|| dense(gpu).to_vec::<f32>().map(drop)])?;
    println!("{:24} {warm:10.2}   creating and reading its tensors {cold:.2}", "dense_b32 warm");

    // A new device shares nothing with this one but the context and NVIDIA's libraries.
    let folder = std::env::temp_dir().join(format!("tenon-bench-{}", std::process::id()));
    let first_call = || -> Result<f64> {
        let start = Instant::now();
        let fresh = Device::open("cuda")?;
        fresh.set_cache_folder(&folder.to_string_lossy())?;
        dense(&fresh).tanh().to_vec::<f32>()?;
        Ok(start.elapsed().as_secs_f64() * 1e6)
    };
    let (empty, full) = (first_call(), first_call());
    std::fs::remove_dir_all(&folder).ok();
    println!("{:24} {:10.2}   with a full disk cache {:.2}", "first call", empty?, full?);
    Ok(())
}

fn main() -> Result<()> {
    let gpu = match Device::open("cuda") {
        Ok(gpu) => gpu,
        Err(error) => {
            println!("SKIPPED the rows on \"cuda\": {error}");
            return Ok(());
        }
    };
    if !is_timed() {
        println!("A test at tiny sizes. THESE ARE NOT TIMINGS.");
    }
    println!("Microseconds on {}", gpu.description()?);
    batches(&Device::cpu()?, &gpu)?;
    uploads(&gpu)?;
    halves(&gpu)?;
    cold_and_warm(&gpu)
}
