//! Chooses the token that follows a text, and keeps the attention cache from one text to the next.

use hub::{Result, Sampler};
use tenon::{DType, Device, Dim, Program, Tensor, Updates, Variable};

use crate::checkpoint::Checkpoint;
use crate::model::{LayerCache, Model};
use crate::options::Options;

/// A long prompt is read so many tokens at a time, which bounds the memory of its activations.
const CHUNK: usize = 512;
/// The cache starts with room for so many tokens, and doubles when it is full.
const LEAST_CAPACITY: usize = 256;

pub struct Sampling {
    sampler: Sampler,
    repetition_penalty: f64,
    seed: i64,
}

impl Sampling {
    /// An option comes before the model's own setting.
    pub fn load(checkpoint: &Checkpoint, options: &Options) -> Result<Self> {
        let (file, prefix, temperature, penalty) = match checkpoint {
            Checkpoint::Folder { generation, .. } => {
                (generation, "", "temperature", "repetition_penalty")
            }
            Checkpoint::Gguf { metadata, .. } => {
                (metadata, "general.sampling.", "temp", "penalty_repeat")
            }
        };
        let setting = |name, default, least| {
            file.parse_or(&format!("{prefix}{name}"), default, |x| {
                x.as_f64().filter(|&x| x >= least)
            })
        };
        let own = Sampler { temperature: setting(temperature, 0.7, 0.0)?, top_k: 50, top_p: 1.0 }
            .with_limits(file, prefix)?;
        Ok(Self {
            sampler: Sampler {
                temperature: options.temperature.unwrap_or(own.temperature),
                top_k: options.top_k.unwrap_or(own.top_k),
                top_p: options.top_p.unwrap_or(own.top_p),
            },
            repetition_penalty: options.repetition_penalty.unwrap_or(setting(
                penalty,
                1.0,
                f64::MIN_POSITIVE,
            )?),
            seed: options.seed,
        })
    }
}

pub struct Decoder<'a> {
    device: &'a Device,
    model: Model,
    sampling: Sampling,
    cache: Vec<LayerCache>,
    capacity: usize,
    /// The tokens whose keys and values are in the cache.
    known: Vec<i64>,
    /// Takes any number of tokens, how many come before them, and which have been seen. It writes
    /// the cache in place, and gives the next token.
    step: Option<Program>,
}

impl<'a> Decoder<'a> {
    pub fn new(device: &'a Device, model: Model, sampling: Sampling) -> Result<Self> {
        let cache = model.empty_cache(device)?;
        Ok(Self { device, model, sampling, cache, capacity: 0, known: Vec::new(), step: None })
    }

    pub fn context(&self) -> usize {
        self.model.config.context as usize
    }

    /// How many of a text's first tokens need not be read again. The last one gives the logits.
    pub fn cached(&self, text: &[i64]) -> usize {
        let earlier = &text[..text.len().saturating_sub(1)];
        earlier.iter().zip(&self.known).take_while(|(ours, known)| ours == known).count()
    }

    pub fn next(&mut self, text: &[i64]) -> Result<i64> {
        self.known.truncate(self.cached(text));
        if text.len() > self.capacity {
            self.grow(text.len().next_power_of_two().max(LEAST_CAPACITY))?;
        }
        let seen = self.seen(text)?;
        let mut next = None;
        for chunk in text[self.known.len()..].chunks(CHUNK) {
            let past = self.device.tensor_with_shape(&[self.known.len() as i64], &[]);
            let inputs = [&self.device.tensor(chunk), &past, &seen];
            next = self.step.as_ref().map(|step| step.run(&inputs)).transpose()?;
            self.known.extend(chunk);
        }
        Ok(next.ok_or("a text needs at least one token")?[0].item()?)
    }

    /// Whether each token of the vocabulary is in the text. It is empty if nothing depends on that.
    fn seen(&self, text: &[i64]) -> Result<Tensor> {
        let mut seen = vec![false; self.penalised_count()?];
        for &token in text {
            if let Some(is_seen) = seen.get_mut(token as usize) {
                *is_seen = true;
            }
        }
        Ok(self.device.tensor(&seen))
    }

    fn penalised_count(&self) -> Result<usize> {
        Ok(if self.sampling.repetition_penalty == 1.0 {
            0
        } else {
            self.model.vocabulary_size()?
        })
    }

    fn grow(&mut self, capacity: usize) -> Result<()> {
        // The program holds the old cache, which can now be freed a layer at a time.
        self.step = None;
        let more = (capacity - self.capacity) as i64;
        for part in self.cache.iter_mut().flatten() {
            *part = Variable::new_with(part.pad(None, &[0, 0, 0], &[0, more, 0]), false)?;
        }
        self.capacity = capacity;
        self.step = Some(self.compile()?);
        Ok(())
    }

    fn compile(&self) -> Result<Program> {
        let Self { device, model, cache, sampling, .. } = self;
        let tokens = device.placeholder(DType::I64, &[Dim::symbol("count")?]);
        let past = device.placeholder(DType::I64, &[]);
        let seen = device.placeholder(DType::Bool, &[self.penalised_count()? as i64]);
        let updates = Updates::new(device)?;
        let mut logits = model.forward(device, &tokens, &past, cache, &updates)?;
        let penalty = sampling.repetition_penalty;
        if penalty != 1.0 {
            let weakened = logits.lt(0).where_(&logits * penalty, &logits / penalty);
            logits = seen.where_(weakened, logits);
        }
        let key = device.random_key(sampling.seed).random_fold_in(&past + tokens.dim(0)?);
        let next = sampling.sampler.choose(&logits, &key)?;
        Ok(Program::compile(&[tokens, past, seen], &[next], Some(&updates))?)
    }
}
