//! The command line.

use std::path::PathBuf;

use hub::{option_value, Result};

const USAGE: &str = "the arguments after the model are [OPTION...] [MESSAGE...]
With no message, each line of the input is one.
  --system TEXT           the system's message, in place of the template's own
  --tokens N              how many tokens a reply may have (2048)
  --temperature T         0 always takes the likeliest token (the model's, or 0.7)
  --top-k N               keeps so many of the likeliest tokens, or all for 0 (the model's, or 50)
  --top-p P               keeps the likeliest until they have this share (the model's, or 1)
  --repetition-penalty R  weakens the tokens seen so far by this factor (the model's, or 1)
  --seed N                the same seed gives the same replies (0)
  --raw                   continues each message as it is, with no template and no history
  --ids                   prints the numbers of the prompt's tokens, and then of the reply's";

#[derive(Default)]
pub struct Options {
    pub model: PathBuf,
    pub messages: Vec<String>,
    pub system: Option<String>,
    pub tokens: usize,
    pub temperature: Option<f64>,
    pub top_k: Option<i64>,
    pub top_p: Option<f64>,
    pub repetition_penalty: Option<f64>,
    pub seed: i64,
    pub raw: bool,
    pub ids: bool,
}

impl Options {
    pub fn parse() -> Result<Self> {
        let mut arguments = std::env::args_os().skip(1);
        let model = arguments.next().ok_or("the first argument is a GGUF file or a folder")?.into();
        let mut this = Self { model, tokens: 2048, ..Self::default() };
        let mut words = arguments.map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = words.next() {
            let mut real = |is_valid: fn(f64) -> bool| {
                option_value(&word, words.next(), |&x: &f64| x.is_finite() && is_valid(x)).map(Some)
            };
            match word.as_str() {
                "--temperature" => this.temperature = real(|t| t >= 0.0)?,
                "--top-p" => this.top_p = real(|p| p > 0.0 && p <= 1.0)?,
                "--repetition-penalty" => this.repetition_penalty = real(|r| r > 0.0)?,
                "--top-k" => this.top_k = Some(option_value(&word, words.next(), |&k| k >= 0)?),
                "--tokens" => this.tokens = option_value(&word, words.next(), |&n| n > 0)?,
                "--seed" => this.seed = option_value(&word, words.next(), |_| true)?,
                "--system" => this.system = Some(option_value(&word, words.next(), |_| true)?),
                "--raw" => this.raw = true,
                "--ids" => this.ids = true,
                _ if word.starts_with("--") => Err(USAGE)?,
                _ => this.messages.push(word),
            }
        }
        if this.raw && this.system.is_some() {
            Err("--system needs the template, which --raw leaves out")?;
        }
        Ok(this)
    }
}
