//! GPT-2, and the programs that decode with it.

use std::path::Path;

use hub::{Result, Sampler};
use tenon::{AttentionOptions, DType, Device, Program, Store, Tensor, Updates, Variable};

use crate::config::Config;

/// The output layer's weights. A model that ties them to its embeddings need not store them.
const HEAD: &str = "lm_head.weight";

pub struct Model {
    pub config: Config,
    weights: Store,
    /// Some checkpoints put this before every name.
    prefix: &'static str,
}

/// What a model remembers of the text so far. It keeps its shape, so one plan serves every step.
pub struct Cache {
    length: Variable,
    /// Each layer's keys and values, as `[heads, capacity, size]`.
    layers: Vec<[Variable; 2]>,
}

impl Model {
    pub fn load(device: &Device, folder: &Path) -> Result<Self> {
        let config = Config::load(folder)?;
        let weights = Store::load(device, folder)?;
        let prefix = if weights.has("wte.weight")? { "" } else { "transformer." };
        if !config.tied && !weights.has(HEAD)? {
            Err(format!("config.json: tie_word_embeddings is false, but there is no {HEAD}"))?;
        }
        Ok(Self { config, weights, prefix })
    }

    pub fn new_cache(&self, device: &Device, capacity: i64) -> Result<Cache> {
        let shape = [self.config.heads, capacity, self.config.width / self.config.heads];
        let empty = || Variable::new_with(device.zeros(&shape), false);
        Ok(Cache {
            length: Variable::new_with(device.zeros_with(&[], DType::I64), false)?,
            layers: (0..self.config.layers)
                .map(|_| Ok([empty()?, empty()?]))
                .collect::<Result<_>>()?,
        })
    }

    /// Adds `tokens` to the cache, all at once.
    pub fn read_prompt(&self, device: &Device, cache: &Cache, tokens: &[i64]) -> Result<()> {
        let updates = Updates::new(device)?;
        let _unused_output = self.forward(device, cache, &device.tensor(tokens), &updates)?;
        Ok(updates.apply()?)
    }

    /// A program that takes one token, adds it to the cache, and gives the next one.
    pub fn compile_step(
        &self,
        device: &Device,
        cache: &Cache,
        sampler: &Sampler,
        seed: i64,
    ) -> Result<Program> {
        let updates = Updates::new(device)?;
        let token = device.placeholder(DType::I64, &[1]);
        let hidden = self.forward(device, cache, &token, &updates)?;
        let head = if self.weights.has(HEAD)? {
            self.weights.get(HEAD)?
        } else {
            self.weight("wte.weight")?
        };
        let key = device.random_key(seed).random_fold_in(&cache.length);
        let next = sampler.choose(&hidden.linear(head, None), &key)?;
        Ok(Program::compile(&[token], &[next], Some(&updates))?)
    }

    /// The last layer's output for `tokens`, which follow those in the cache. Applying `updates`
    /// adds them to it.
    fn forward(
        &self,
        device: &Device,
        cache: &Cache,
        tokens: &Tensor,
        updates: &Updates,
    ) -> Result<Tensor> {
        let count = tokens.shape()?[0];
        let positions = &cache.length + device.arange(0, count);
        let start = &cache.length * device.tensor(&[0_i64, 1, 0]);
        let length = &cache.length + count;
        updates.add(&cache.length, &length)?;

        // Weights may be halves. Each op promotes them, so all that follows is in f32.
        let mut x = self.weight("wte.weight")?.embedding(tokens).cast(DType::F32)
            + self.weight("wpe.weight")?.embedding(positions);
        for (layer, [old_keys, old_values]) in cache.layers.iter().enumerate() {
            let name = |part: &str| format!("h.{layer}.{part}");
            let projected = self.dense(&self.norm(&x, &name("ln_1"))?, &name("attn.c_attn"))?;
            // Queries, keys and values, each `[heads, count, size]`.
            let parts = projected.unflatten(1, &[3, self.config.heads, -1]).permute(&[1, 2, 0, 3]);
            let keys = old_keys.dynamic_update_slice(parts.select(0, 1), &start);
            let values = old_values.dynamic_update_slice(parts.select(0, 2), &start);
            updates.add(old_keys, &keys)?;
            updates.add(old_values, &values)?;
            let causal = AttentionOptions::default().causal(true).scale(self.config.scale(layer));
            let heads =
                parts.select(0, 0).attention_with(keys, values, None, &length, None, causal);
            let joined = heads.transpose_with(0, 1).reshape(&[count, self.config.width]);
            x = self.dense(&joined, &name("attn.c_proj"))? + x;

            let wide = self.dense(&self.norm(&x, &name("ln_2"))?, &name("mlp.c_fc"))?;
            x = self.dense(&(self.config.activation)(&wide), &name("mlp.c_proj"))? + x;
        }
        self.norm(&x, "ln_f")
    }

    fn weight(&self, name: &str) -> Result<Tensor> {
        Ok(self.weights.get(&format!("{}{name}", self.prefix))?)
    }

    fn weight_and_bias(&self, layer: &str) -> Result<(Tensor, Tensor)> {
        Ok((self.weight(&format!("{layer}.weight"))?, self.weight(&format!("{layer}.bias"))?))
    }

    /// GPT-2 keeps its weights as `[in, out]`, the other way round from `linear`.
    fn dense(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        let (weight, bias) = self.weight_and_bias(layer)?;
        Ok(x.matmul(weight) + bias)
    }

    fn norm(&self, x: &Tensor, layer: &str) -> Result<Tensor> {
        let (weight, bias) = self.weight_and_bias(layer)?;
        Ok(x.layer_norm_with(weight, bias, -1, self.config.epsilon))
    }
}
