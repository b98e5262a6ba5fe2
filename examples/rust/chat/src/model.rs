//! The network of Llama, Qwen 2 and Qwen 3, for weights of any type or block format.

use hub::Result;
use tenon::{AttentionOptions, DType, Device, Store, Tensor, Updates, Variable};

use crate::checkpoint::Checkpoint;
use crate::config::Config;
use crate::weights::{Dense, Names, Weights};

const HEAD: Names<&str> = ["lm_head", "output"];
/// How a GGUF file holds the rotary scaling of Llama 3.
const FREQUENCY_DIVISORS: Names<&str> = ["rope_freqs", "rope_freqs"];

pub struct Model {
    pub config: Config,
    embeddings: Tensor,
    frequencies: Tensor,
    layers: Vec<Layer>,
    norm: Tensor,
    head: Dense,
    cache_type: DType,
}

struct Layer {
    attention_norm: Tensor,
    query: Dense,
    key: Dense,
    value: Dense,
    query_norm: Option<Tensor>,
    key_norm: Option<Tensor>,
    output: Dense,
    mlp_norm: Tensor,
    gate: Dense,
    up: Dense,
    down: Dense,
}

/// A layer's keys and values, each `[heads, capacity, size]`.
pub type LayerCache = [Variable; 2];

/// Where the new tokens lie, for every layer.
struct Span {
    angles: Tensor,
    /// Their corner in a cache.
    start: Tensor,
    end: Tensor,
}

impl Layer {
    fn load(weights: &mut Weights, index: i64, config: &Config) -> Result<Self> {
        let name = |ours: &str, gguf: &str| {
            [format!("model.layers.{index}.{ours}"), format!("blk.{index}.{gguf}")]
        };
        let mut head_norm =
            |ours, gguf| config.norms_heads.then(|| weights.weight(name(ours, gguf))).transpose();
        Ok(Self {
            query_norm: head_norm("self_attn.q_norm", "attn_q_norm")?,
            key_norm: head_norm("self_attn.k_norm", "attn_k_norm")?,
            attention_norm: weights.weight(name("input_layernorm", "attn_norm"))?,
            query: weights.dense(name("self_attn.q_proj", "attn_q"))?,
            key: weights.dense(name("self_attn.k_proj", "attn_k"))?,
            value: weights.dense(name("self_attn.v_proj", "attn_v"))?,
            output: weights.dense(name("self_attn.o_proj", "attn_output"))?,
            mlp_norm: weights.weight(name("post_attention_layernorm", "ffn_norm"))?,
            gate: weights.dense(name("mlp.gate_proj", "ffn_gate"))?,
            up: weights.dense(name("mlp.up_proj", "ffn_up"))?,
            down: weights.dense(name("mlp.down_proj", "ffn_down"))?,
        })
    }
}

impl Model {
    pub fn load(device: &Device, checkpoint: &Checkpoint) -> Result<Self> {
        // The caches are those of Transformers in f32, and of llama.cpp.
        let (config, mut weights, cache_type) = match checkpoint {
            Checkpoint::Folder { path, config, .. } => (
                Config::from_json(config)?,
                Weights::new(Store::load(device, path)?, false)?,
                DType::F32,
            ),
            Checkpoint::Gguf { store, metadata } => {
                (Config::from_gguf(metadata)?, Weights::new(store.clone(), true)?, DType::F16)
            }
        };
        let embeddings = weights.weight(["model.embed_tokens", "token_embd"])?;
        let head = if config.tied && !weights.has(HEAD) {
            Dense::without_bias(embeddings.clone())
        } else {
            weights.dense(HEAD)?
        };
        let mut frequencies = device.tensor(&config.frequencies);
        if weights.has(FREQUENCY_DIVISORS) {
            frequencies /= weights.weight(FREQUENCY_DIVISORS)?;
        }
        let layers = (0..config.layers)
            .map(|index| Layer::load(&mut weights, index, &config))
            .collect::<Result<_>>()?;
        let norm = weights.weight(["model.norm", "output_norm"])?;
        weights.finish()?;
        Ok(Self { config, embeddings, frequencies, layers, norm, head, cache_type })
    }

    pub fn vocabulary_size(&self) -> Result<usize> {
        Ok(self.embeddings.shape()?.first().map_or(0, |&rows| rows as usize))
    }

    /// A cache with no room yet.
    pub fn empty_cache(&self, device: &Device) -> Result<Vec<LayerCache>> {
        let shape = [self.config.key_heads, 0, self.config.head_size];
        let empty = || Variable::new_with(device.zeros_with(&shape, self.cache_type), false);
        self.layers.iter().map(|_| Ok([empty()?, empty()?])).collect()
    }

    /// The logits after `tokens`, which follow the first `past` tokens of the cache. Applying
    /// `updates` writes them there.
    pub fn forward(
        &self,
        device: &Device,
        tokens: &Tensor,
        past: &Tensor,
        cache: &[LayerCache],
        updates: &Updates,
    ) -> Result<Tensor> {
        let count = tokens.dim(0)?;
        let positions = past + device.arange(0, count);
        let span = Span {
            angles: (positions.unsqueeze(1) * &self.frequencies).cast(DType::F32),
            start: past * device.tensor(&[0_i64, 1, 0]),
            end: past + count,
        };
        // Each op promotes narrower weights, so all that follows is in f32.
        let mut x = self.embeddings.embedding(tokens).cast(DType::F32);
        for (index, (layer, cache)) in self.layers.iter().zip(cache).enumerate() {
            let mut mixed =
                self.attend(layer, &self.norm(&x, &layer.attention_norm), &span, cache, updates)?;
            // From here on, nothing reads the earlier positions.
            if index == self.layers.len() - 1 {
                (x, mixed) = (x.narrow(0, count - 1, 1), mixed.narrow(0, count - 1, 1));
            }
            x = layer.output.apply(&mixed) + x;
            let normal = self.norm(&x, &layer.mlp_norm);
            x = layer.down.apply(&(layer.gate.apply(&normal).silu() * layer.up.apply(&normal))) + x;
        }
        Ok(self.head.apply(&self.norm(&x, &self.norm)))
    }

    fn attend(
        &self,
        layer: &Layer,
        x: &Tensor,
        span: &Span,
        [old_keys, old_values]: &LayerCache,
        updates: &Updates,
    ) -> Result<Tensor> {
        let Config { heads, key_heads, head_size, interleaved, .. } = self.config;
        let project = |dense: &Dense, heads: i64, norm: &Option<Tensor>| {
            let parts = dense.apply(x).unflatten(1, &[heads, head_size]);
            norm.iter().fold(parts, |parts, norm| self.norm(&parts, norm)).transpose_with(0, 1)
        };
        let turn = |parts: Tensor| parts.rotary_embedding_with(&span.angles, interleaved);
        let queries = turn(project(&layer.query, heads, &layer.query_norm));
        let keys = old_keys.dynamic_update_slice(
            turn(project(&layer.key, key_heads, &layer.key_norm)),
            &span.start,
        );
        let values =
            old_values.dynamic_update_slice(project(&layer.value, key_heads, &None), &span.start);
        updates.add(old_keys, &keys)?;
        updates.add(old_values, &values)?;
        let causal = AttentionOptions::default().causal(true);
        let mixed = queries.attention_with(keys, values, None, &span.end, None, causal);
        Ok(mixed.transpose_with(0, 1).flatten_with(1, 2))
    }

    fn norm(&self, x: &Tensor, weight: &Tensor) -> Tensor {
        x.rms_norm_with(weight, -1, self.config.epsilon)
    }
}
