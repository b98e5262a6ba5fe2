//! What the examples `generate` and `chat` share: a model's settings, tokenizer and sampler.

#![forbid(unsafe_code)]

mod gguf_vocabulary;
mod sampler;
mod settings;
mod tokenizer;
mod vocabulary;

use std::path::Path;
use std::str::FromStr;

pub use sampler::{generation_settings, token_list, Sampler};
pub use settings::Settings;
pub use tokenizer::Tokenizer;
pub use vocabulary::Vocabulary;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn read(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(name);
    Ok(std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?)
}

/// The value of a command line's option, which `is_valid` must accept.
pub fn option_value<T: FromStr>(
    option: &str,
    word: Option<String>,
    is_valid: impl FnOnce(&T) -> bool,
) -> Result<T> {
    let word = word.ok_or_else(|| format!("{option} needs a value"))?;
    Ok(word.parse().ok().filter(is_valid).ok_or_else(|| format!("{option} cannot be {word:?}"))?)
}
