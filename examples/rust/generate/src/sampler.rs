//! How the next token is chosen, and which tokens start and end a text.

use std::path::Path;

use serde_json::Value;
use tenon::Tensor;

use crate::settings::Settings;
use crate::Result;

/// The ways of decoding that this lacks. These do nothing at 1, and the rest when they are off.
const NEUTRAL_AT_ONE: [&str; 5] =
    ["guidance_scale", "num_beams", "num_return_sequences", "repetition_penalty", "typical_p"];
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

pub struct Sampler {
    /// The token that an empty prompt stands for.
    pub start: Option<i64>,
    pub stops: Vec<i64>,
    temperature: f64,
    /// 0 keeps every token.
    top_k: i64,
    top_p: f64,
}

fn tokens(value: &Value) -> Option<Vec<i64>> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .map(Value::as_i64)
        .collect()
}

impl Sampler {
    /// The command line takes the place of the model's `do_sample`, `temperature` and `max_length`.
    pub fn load(folder: &Path, temperature: f64) -> Result<Self> {
        let mut file = Settings::load_optional(folder, "generation_config.json")?;
        if !file.exists() {
            file = Settings::load(folder, "config.json")?;
        }
        NEUTRAL_AT_ONE.iter().try_for_each(|name| file.allow(name, &[1.0]))?;
        file.require_off(&NEUTRAL_WHEN_OFF)?;
        for name in ["forced_bos_token_id", "forced_eos_token_id"] {
            file.allow::<i64>(name, &[])?;
        }
        Ok(Self {
            start: file.parse_or("bos_token_id", None, |id| id.as_i64().map(Some))?,
            stops: file.parse_or("eos_token_id", Vec::new(), tokens)?,
            temperature,
            top_k: file.parse_or("top_k", 0, |k| k.as_i64().filter(|&k| k >= 0))?,
            top_p: file.parse_or("top_p", 1.0, |p| p.as_f64().filter(|&p| p > 0.0 && p <= 1.0))?,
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
