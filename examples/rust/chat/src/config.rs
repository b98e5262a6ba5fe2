//! The network that `config.json` or a GGUF file's metadata describes.

use std::f64::consts::TAU;

use hub::{Result, Settings};
use serde_json::Value;

const ARCHITECTURES: [&str; 3] = ["llama", "qwen2", "qwen3"];

/// The other sizes, and which layers have biases, show in the weights.
pub struct Config {
    /// The most tokens that the model can attend to.
    pub context: i64,
    pub layers: i64,
    pub heads: i64,
    pub key_heads: i64,
    pub head_size: i64,
    pub epsilon: f64,
    /// Whether each head's queries and keys are normalised, as in Qwen 3.
    pub norms_heads: bool,
    /// Whether the embeddings may stand in for the output layer's weights.
    pub tied: bool,
    /// Whether the two elements that turn together are adjacent, and not half a head apart.
    pub interleaved: bool,
    /// How far each pair turns for each position, in radians.
    pub frequencies: Vec<f64>,
}

fn architecture(value: &Value) -> Option<&str> {
    value.as_str().filter(|name| ARCHITECTURES.contains(name))
}

fn size(value: &Value) -> Option<i64> {
    value.as_i64().filter(|size| (1..=i32::MAX.into()).contains(size))
}

fn positive(value: &Value) -> Option<f64> {
    value.as_f64().filter(|&number| number > 0.0)
}

/// The size of a head, which is set as `name` or else is its share of the width.
fn head_size(file: &Settings, name: &str, width: &str, heads: i64) -> Result<i64> {
    let is_usable = |size: &i64| size % 2 == 0 && (2..=1 << 16).contains(size);
    if file.get(name).is_null() {
        file.parse(width, |width| Some(size(width)? / heads).filter(is_usable))
    } else {
        file.parse(name, |own| size(own).filter(is_usable))
    }
}

fn plain_frequencies(base: f64, head_size: i64) -> impl Iterator<Item = f64> {
    (0..head_size / 2).map(move |pair| base.powf(-2.0 * pair as f64 / head_size as f64))
}

/// Transformers 5 keeps all of this in `rope_parameters`, and earlier ones in two settings.
fn scaled_frequencies(file: &Settings, head_size: i64) -> Result<Vec<f64>> {
    let group = if file.get("rope_scaling").is_null() { "rope_parameters" } else { "rope_scaling" };
    let name = |field: &str| format!("{group}.{field}");
    let number = |field: &str| file.parse(&name(field), positive);
    file.allow("partial_rotary_factor", &[1.0])?;
    file.allow(&name("partial_rotary_factor"), &[1.0])?;
    let base = file.parse_or("rope_theta", 10_000.0, positive)?;
    let plain = plain_frequencies(file.parse_or(&name("rope_theta"), base, positive)?, head_size);
    let kind = name(if file.get(&name("rope_type")).is_null() { "type" } else { "rope_type" });
    match file.parse_or(&kind, "default", Value::as_str)? {
        "default" => Ok(plain.collect()),
        "linear" => {
            let factor = number("factor")?;
            Ok(plain.map(|frequency| frequency / factor).collect())
        }
        // Pairs that turn few times in the original context slow down, and fast ones stay.
        "llama3" => {
            let (factor, original) =
                (number("factor")?, number("original_max_position_embeddings")?);
            let (few, many) = (number("low_freq_factor")?, number("high_freq_factor")?);
            let kept = |frequency: f64| {
                ((original * frequency / TAU - few) / (many - few)).clamp(0.0, 1.0)
            };
            Ok(plain.map(|each| each * (kept(each) + (1.0 - kept(each)) / factor)).collect())
        }
        _ => Err(file.refusal(&kind)),
    }
}

impl Config {
    pub fn from_json(file: &Settings) -> Result<Self> {
        let architecture = file.parse("model_type", architecture)?;
        file.allow("hidden_act", &["silu", "swish"])?;
        file.allow("is_causal", &[true])?;
        file.require_off(&["auto_map", "quantization_config", "use_sliding_window"])?;
        file.parse_or("layer_types", (), |kinds| {
            kinds.as_array()?.iter().all(|kind| kind == "full_attention").then_some(())
        })?;
        let heads = file.parse("num_attention_heads", size)?;
        let head_size = head_size(file, "head_dim", "hidden_size", heads)?;
        Ok(Self {
            context: file.parse("max_position_embeddings", size)?,
            layers: file.parse("num_hidden_layers", size)?,
            heads,
            key_heads: file.parse_or("num_key_value_heads", heads, size)?,
            head_size,
            epsilon: file.parse_or("rms_norm_eps", 1e-6, positive)?,
            norms_heads: architecture == "qwen3",
            tied: file.flag("tie_word_embeddings", false)?,
            interleaved: false,
            frequencies: scaled_frequencies(file, head_size)?,
        })
    }

    /// Llama 3's scaling is not here, but among the file's weights.
    pub fn from_gguf(file: &Settings) -> Result<Self> {
        let architecture = file.parse("general.architecture", architecture)?;
        let name = |key: &str| format!("{architecture}.{key}");
        let heads = file.parse(&name("attention.head_count"), size)?;
        let head_size =
            head_size(file, &name("attention.key_length"), &name("embedding_length"), heads)?;
        file.allow(&name("attention.value_length"), &[head_size])?;
        file.allow(&name("attention.causal"), &[true])?;
        file.allow(&name("rope.dimension_count"), &[head_size])?;
        file.allow(&name("rope.scaling.type"), &["none", "linear"])?;
        file.allow(&name("rope.scaling.attn_factor"), &[1.0])?;
        for key in ["attention.scale", "attention.sliding_window", "expert_count"] {
            file.require_off(&[&name(key)])?;
        }
        let mut factor = 1.0;
        if file.get(&name("rope.scaling.type")) != "none" {
            for key in ["rope.scale_linear", "rope.scaling.factor"] {
                factor = file.parse_or(&name(key), factor, positive)?;
            }
        }
        let base = file.parse_or(&name("rope.freq_base"), 10_000.0, positive)?;
        Ok(Self {
            context: file.parse(&name("context_length"), size)?,
            layers: file.parse(&name("block_count"), size)?,
            heads,
            key_heads: file.parse_or(&name("attention.head_count_kv"), heads, size)?,
            head_size,
            epsilon: file.parse(&name("attention.layer_norm_rms_epsilon"), positive)?,
            norms_heads: architecture == "qwen3",
            tied: true,
            interleaved: architecture == "llama",
            frequencies: plain_frequencies(base, head_size).map(|each| each / factor).collect(),
        })
    }
}
