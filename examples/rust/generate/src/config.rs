//! The network that `config.json` describes.

use std::path::Path;

use hub::{Result, Settings};
use serde_json::Value;
use tenon::Tensor;

type Activation = fn(&Tensor) -> Tensor;

pub struct Config {
    /// The most tokens that the model can attend to.
    pub context: i64,
    pub layers: i64,
    pub heads: i64,
    pub width: i64,
    pub epsilon: f64,
    pub activation: Activation,
    /// Whether the tokens' embeddings are also the weights of the output layer.
    pub tied: bool,
    scales_by_size: bool,
    scales_by_layer: bool,
}

fn activation(name: &Value) -> Option<Activation> {
    match name.as_str()? {
        "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" => Some(Tensor::gelu_tanh),
        "gelu" | "gelu_python" => Some(Tensor::gelu),
        "relu" => Some(Tensor::relu),
        "silu" | "swish" => Some(Tensor::silu),
        _ => None,
    }
}

impl Config {
    /// The settings that it does not read show in the weights' shapes, or concern only training,
    /// other heads, or a precision below the f32 that this computes in.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = Settings::load(folder, "config.json")?;
        file.parse("model_type", |kind| (kind == "gpt2").then_some(()))?;
        file.allow("is_causal", &[true])?;
        file.require_off(&[
            "add_cross_attention",
            "auto_map",
            "pruned_heads",
            "quantization_config",
        ])?;
        let size = |name| file.parse(name, |size| size.as_i64().filter(|&size| size > 0));
        let (width, heads) = (size("n_embd")?, size("n_head")?);
        if width % heads != 0 {
            return Err(file.refusal("n_head"));
        }
        Ok(Self {
            context: size("n_positions")?,
            layers: size("n_layer")?,
            heads,
            width,
            epsilon: file.parse_or("layer_norm_epsilon", 1e-5, Value::as_f64)?,
            activation: file.parse_or(
                "activation_function",
                Tensor::gelu_tanh as Activation,
                activation,
            )?,
            tied: file.flag("tie_word_embeddings", true)?,
            scales_by_size: file.flag("scale_attn_weights", true)?,
            scales_by_layer: file.flag("scale_attn_by_inverse_layer_idx", false)?,
        })
    }

    /// What a layer multiplies its attention scores by.
    pub fn scale(&self, layer: usize) -> f64 {
        let size = if self.scales_by_size { self.width / self.heads } else { 1 };
        let depth = if self.scales_by_layer { layer + 1 } else { 1 };
        1.0 / (size as f64).sqrt() / depth as f64
    }
}
