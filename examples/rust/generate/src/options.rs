//! The command line.

use std::path::PathBuf;

use hub::{option_value, Result};

const USAGE: &str = "the arguments after the model are [OPTION...] PROMPT
  --tokens N       how many tokens to add, at most (100)
  --temperature T  0 always takes the likeliest token, and 1 leaves the chances as they are (0.7)
  --seed N         the same seed gives the same text (0)
  --ids            prints the tokens' numbers in place of text";

pub struct Options {
    pub folder: PathBuf,
    pub prompt: String,
    pub tokens: u32,
    pub temperature: f64,
    pub seed: i64,
    pub ids: bool,
}

impl Options {
    pub fn parse() -> Result<Self> {
        let mut arguments = std::env::args_os().skip(1);
        let folder = arguments.next().ok_or("the first argument is the model's folder")?.into();
        let mut words = arguments.map(|word| word.to_string_lossy().into_owned());
        let (mut prompt, mut tokens, mut temperature, mut seed, mut ids) =
            (None, 100, 0.7, 0, false);
        while let Some(word) = words.next() {
            match word.as_str() {
                "--tokens" => tokens = option_value(&word, words.next(), |&n| n > 0)?,
                "--temperature" => {
                    temperature =
                        option_value(&word, words.next(), |t| (0.0..f64::INFINITY).contains(t))?
                }
                "--seed" => seed = option_value(&word, words.next(), |_| true)?,
                "--ids" => ids = true,
                _ if prompt.is_none() && !word.starts_with("--") => prompt = Some(word),
                _ => Err(USAGE)?,
            }
        }
        Ok(Self { folder, prompt: prompt.ok_or(USAGE)?, tokens, temperature, seed, ids })
    }
}
