//! Trains a 784-256-128-10 network on Fashion-MNIST, and ends with the same bits as the C demo.

#![forbid(unsafe_code)]

mod idx;
mod progress;

use std::path::Path;
use std::process::ExitCode;

use progress::Progress;
use tenon::{DType, Device, Optimizer, Program, Tensor, Updates, Variable};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PIXELS: i64 = 28 * 28;
const WIDTHS: [i64; 4] = [PIXELS, 256, 128, 10];
const BATCH: usize = 128;
const EPOCHS: i64 = 5;
const WEIGHT_SEED: i64 = 1;
const SHUFFLE_SEED: i64 = 2;

struct Dataset {
    count: usize,
    images: Tensor,
    labels: Tensor,
}

impl Dataset {
    fn load(device: &Device, folder: &Path, part: &str) -> Result<Self> {
        let images = idx::read(&folder.join(format!("{part}-images-idx3-ubyte")), PIXELS as usize)?;
        let labels = idx::read(&folder.join(format!("{part}-labels-idx1-ubyte")), 1)?;
        let count = labels.len();
        if images.len() != count * PIXELS as usize || count < BATCH {
            Err(format!("the {part} files must hold the same number of items, at least {BATCH}"))?;
        }
        let images = device.wrap(images, &[count as i64, PIXELS]);
        Ok(Self { count, images, labels: device.tensor(&labels) })
    }
}

/// The key for the draw numbered `draw`. A key always gives the same numbers.
fn key(device: &Device, seed: i64, draw: i64) -> Tensor {
    device.random_key(seed).random_fold_in(draw)
}

struct Network {
    /// Each layer's weight, then its bias.
    parameters: Vec<Variable>,
}

impl Network {
    /// He's initialisation, which keeps the activations' size steady from one relu to the next.
    fn new(device: &Device) -> Result<Self> {
        let mut parameters = Vec::new();
        for (layer, widths) in (0..).zip(WIDTHS.windows(2)) {
            let (inputs, outputs) = (widths[0], widths[1]);
            let normal = key(device, WEIGHT_SEED, layer).random_normal(&[outputs, inputs]);
            parameters.push(Variable::new(normal * (2.0 / inputs as f64).sqrt())?);
            parameters.push(Variable::new(device.zeros(&[outputs]))?);
        }
        Ok(Self { parameters })
    }

    fn logits(&self, images: &Tensor) -> Tensor {
        let mut x = images.cast(DType::F32) / 255.0;
        for (layer, pair) in self.parameters.chunks(2).enumerate() {
            x = if layer > 0 { x.relu() } else { x }.linear(&pair[0], &pair[1]);
        }
        x
    }

    /// One program for the whole step. It takes a batch's row numbers, updates the network and
    /// gives the loss.
    fn compile_step(&self, device: &Device, data: &Dataset) -> Result<Program> {
        let adamw = Optimizer::adamw(&self.parameters, 1e-3)?;
        let rows = device.placeholder(DType::I64, &[BATCH as i64]);
        let scores = self.logits(&data.images.index_select(&rows));
        let loss = scores.cross_entropy(data.labels.index_select(&rows), None);
        let updates = Updates::new(device)?;
        adamw.minimize(&loss, Some(&updates))?;
        Ok(Program::compile(&[rows], &[loss], Some(&updates))?)
    }

    /// FNV-1a over the parameters' 32-bit words.
    fn checksum(&self) -> Result<u32> {
        let mut hash = 2_166_136_261_u32;
        for parameter in &self.parameters {
            for value in parameter.to_vec::<f32>()? {
                hash = (hash ^ value.to_bits()).wrapping_mul(16_777_619);
            }
        }
        Ok(hash)
    }

    fn accuracy(&self, data: &Dataset) -> Result<f64> {
        let right = self.logits(&data.images).argmax().eq(&data.labels).sum_all();
        Ok(100.0 * right.item::<f64>()? / data.count as f64)
    }
}

/// The few images that do not fill a last batch wait for another epoch.
fn train_epoch(device: &Device, step: &Program, count: usize, epoch: i64) -> Result<()> {
    let order = key(device, SHUFFLE_SEED, epoch).random_permutation(count as i64);
    let mut progress = Progress::start(epoch, EPOCHS, count / BATCH * BATCH);
    for rows in order.to_vec::<i64>()?.chunks_exact(BATCH) {
        let outputs = step.run(&[device.tensor(rows)])?;
        progress.add(BATCH, outputs[0].item()?)?;
    }
    Ok(())
}

fn train(folder: &Path) -> Result<()> {
    let cpu = Device::cpu()?;
    let training = Dataset::load(&cpu, folder, "train")?;
    let test = Dataset::load(&cpu, folder, "t10k")?;

    let network = Network::new(&cpu)?;
    let step = network.compile_step(&cpu, &training)?;
    for epoch in 1..=EPOCHS {
        train_epoch(&cpu, &step, training.count, epoch)?;
    }
    println!("weights checksum: {:08x}", network.checksum()?);
    println!("test accuracy: {:.1}%", network.accuracy(&test)?);
    Ok(())
}

fn main() -> ExitCode {
    let outcome = match &std::env::args_os().collect::<Vec<_>>()[..] {
        [_, folder] => train(Path::new(folder)),
        _ => Err("give one argument, the folder that holds Fashion-MNIST's four files".into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
