//! GPT-2, and the programs that decode with it.

use std::path::Path;

use serde_json::Value;
use tenon::{AttentionOptions, DType, Device, Program, Store, Tensor, Updates, Variable};

use crate::{read, Result};

pub struct Model {
    /// The most tokens that it can attend to.
    pub context: i64,
    layers: i64,
    heads: i64,
    width: i64,
    epsilon: f64,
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
        let config: Value = serde_json::from_str(&read(folder, "config.json")?)
            .map_err(|error| format!("config.json: {error}"))?;
        if config["model_type"] != "gpt2" || config["activation_function"] != "gelu_new" {
            Err("config.json does not describe a GPT-2 model")?;
        }
        let size = |name: &str| {
            let size = config[name].as_i64().filter(|&size| size > 0);
            size.ok_or_else(|| format!("config.json needs a positive {name}"))
        };
        let weights = Store::load(device, folder.join("model.safetensors"))?;
        Ok(Self {
            context: size("n_positions")?,
            layers: size("n_layer")?,
            heads: size("n_head")?,
            width: size("n_embd")?,
            epsilon: config["layer_norm_epsilon"].as_f64().unwrap_or(1e-5),
            prefix: if weights.has("wte.weight")? { "" } else { "transformer." },
            weights,
        })
    }

    pub fn new_cache(&self, device: &Device, capacity: i64) -> Result<Cache> {
        let shape = [self.heads, capacity, self.width / self.heads];
        let empty = || Variable::new_with(device.zeros(&shape), false);
        Ok(Cache {
            length: Variable::new_with(device.zeros_with(&[], DType::I64), false)?,
            layers: (0..self.layers).map(|_| Ok([empty()?, empty()?])).collect::<Result<_>>()?,
        })
    }

    /// Adds `tokens` to the cache, all at once.
    pub fn read_prompt(&self, device: &Device, cache: &Cache, tokens: &[i64]) -> Result<()> {
        let updates = Updates::new(device)?;
        let _unused_output = self.forward(device, cache, &device.tensor(tokens), &updates)?;
        Ok(updates.apply()?)
    }

    /// A program that takes one token, adds it to the cache, and gives the next one. A temperature
    /// of 0 always chooses the likeliest.
    pub fn compile_step(
        &self,
        device: &Device,
        cache: &Cache,
        temperature: f64,
        seed: i64,
    ) -> Result<Program> {
        let updates = Updates::new(device)?;
        let token = device.placeholder(DType::I64, &[1]);
        let hidden = self.forward(device, cache, &token, &updates)?;
        let logits = hidden.linear(self.weight("wte.weight")?, None);
        let next = if temperature > 0.0 {
            let key = device.random_key(seed).random_fold_in(&cache.length);
            key.random_categorical(logits / temperature)
        } else {
            logits.argmax()
        };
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

        let mut x = self.weight("wte.weight")?.embedding(tokens)
            + self.weight("wpe.weight")?.embedding(positions);
        for (layer, [old_keys, old_values]) in cache.layers.iter().enumerate() {
            let name = |part: &str| format!("h.{layer}.{part}");
            let projected = self.dense(&self.norm(&x, &name("ln_1"))?, &name("attn.c_attn"))?;
            // Queries, keys and values, each `[heads, count, size]`.
            let parts = projected.unflatten(1, &[3, self.heads, -1]).permute(&[1, 2, 0, 3]);
            let keys = old_keys.dynamic_update_slice(parts.select(0, 1), &start);
            let values = old_values.dynamic_update_slice(parts.select(0, 2), &start);
            updates.add(old_keys, &keys)?;
            updates.add(old_values, &values)?;
            let causal = AttentionOptions::default().causal(true);
            let heads =
                parts.select(0, 0).attention_with(keys, values, None, &length, None, causal);
            let joined = heads.transpose_with(0, 1).reshape(&[count, self.width]);
            x = self.dense(&joined, &name("attn.c_proj"))? + x;

            let wide = self.dense(&self.norm(&x, &name("ln_2"))?, &name("mlp.c_fc"))?;
            x = self.dense(&wide.gelu_tanh(), &name("mlp.c_proj"))? + x;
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
        Ok(x.layer_norm_with(weight, bias, -1, self.epsilon))
    }
}
