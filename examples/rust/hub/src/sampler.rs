//! How the next token is chosen.

use std::path::Path;

use serde_json::Value;
use tenon::Tensor;

use crate::{Result, Settings};

/// The ways of decoding that this lacks. These do nothing at 1, and the rest when they are off.
const NEUTRAL_AT_ONE: [&str; 4] =
    ["guidance_scale", "num_beams", "num_return_sequences", "typical_p"];
const NEUTRAL_WHEN_OFF: [&str; 20] = [
    "bad_words_ids",
    "begin_suppress_tokens",
    "constraints",
    "dola_layers",
    "epsilon_cutoff",
    "eta_cutoff",
    "exponential_decay_length_penalty",
    "force_words_ids",
    "forced_decoder_ids",
    "min_length",
    "min_new_tokens",
    "min_p",
    "no_repeat_ngram_size",
    "penalty_alpha",
    "sequence_bias",
    "stop_strings",
    "suppress_tokens",
    "token_healing",
    "top_h",
    "watermarking_config",
];

/// The model's settings for decoding. `repetition_penalty` is left to the caller.
pub fn generation_settings(folder: &Path) -> Result<Settings> {
    let mut file = Settings::load_optional(folder, "generation_config.json")?;
    if !file.exists() {
        file = Settings::load(folder, "config.json")?;
    }
    NEUTRAL_AT_ONE.iter().try_for_each(|name| file.allow(name, &[1.0]))?;
    file.require_off(&NEUTRAL_WHEN_OFF)?;
    for name in ["forced_bos_token_id", "forced_eos_token_id"] {
        file.allow::<i64>(name, &[])?;
    }
    Ok(file)
}

/// A setting such as `eos_token_id`, which is a token or a list of them.
pub fn token_list(value: &Value) -> Option<Vec<i64>> {
    let all = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    all.iter().map(Value::as_i64).collect()
}

#[derive(Clone, Copy)]
pub struct Sampler {
    pub temperature: f64,
    /// 0 keeps every token.
    pub top_k: i64,
    pub top_p: f64,
}

impl Sampler {
    /// The same with any `top_k` and `top_p` that a file sets, with `prefix` before their names.
    pub fn with_limits(self, file: &Settings, prefix: &str) -> Result<Self> {
        let count = |k: &Value| k.as_i64().filter(|&k| k >= 0);
        let share = |p: &Value| p.as_f64().filter(|&p| p > 0.0 && p <= 1.0);
        Ok(Self {
            top_k: file.parse_or(&format!("{prefix}top_k"), self.top_k, count)?,
            top_p: file.parse_or(&format!("{prefix}top_p"), self.top_p, share)?,
            ..self
        })
    }

    /// A token for `logits`, which are `[1, tokens]`. A temperature of 0 always gives the likeliest.
    pub fn choose(&self, logits: &Tensor, key: &Tensor) -> Result<Tensor> {
        if self.temperature == 0.0 {
            return Ok(logits.argmax());
        }
        let logits = logits / self.temperature;
        if self.top_k == 0 && self.top_p == 1.0 {
            return Ok(key.random_categorical(logits));
        }
        let count = logits.shape()?[1];
        let (best, tokens) =
            logits.top_k(if self.top_k == 0 { count } else { self.top_k.min(count) })?;
        let chances = best.softmax();
        let is_kept = (chances.cumsum(1) - &chances).lt(self.top_p);
        let place = key.random_categorical(is_kept.where_(best, f64::NEG_INFINITY));
        Ok(tokens.select(0, 0).index_select(place))
    }
}
