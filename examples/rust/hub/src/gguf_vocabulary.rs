//! A tokenizer from a GGUF file's metadata.

use serde_json::Value;

use crate::vocabulary::{pairs, Vocabulary, DIGIT, GPT2_PIECE};
use crate::{Result, Settings};

// A file only names its way of splitting text. These are the models' own patterns.
const LLAMA3_PIECE: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";
const QWEN2_PIECE: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";

/// The types of the unknown token, control tokens and added ones, which are spelled as they are.
const LITERAL_TYPES: [i64; 3] = [2, 3, 4];

fn family(name: &Value) -> Option<Vocabulary> {
    let splitting = |patterns: &[&str]| Vocabulary {
        splits: patterns.iter().map(|&pattern| pattern.into()).collect(),
        ..Vocabulary::default()
    };
    Some(match name.as_str()? {
        "gpt-2" => splitting(&[GPT2_PIECE]),
        "smollm" => splitting(&[DIGIT, GPT2_PIECE]),
        "qwen2" | "deepseek-r1-qwen" => Vocabulary { composes: true, ..splitting(&[QWEN2_PIECE]) },
        "llama-bpe" | "llama3" | "llama-v3" => {
            Vocabulary { prefers_whole_pieces: true, ..splitting(&[LLAMA3_PIECE]) }
        }
        _ => return None,
    })
}

impl Vocabulary {
    pub fn from_gguf(file: &Settings) -> Result<Self> {
        file.parse("tokenizer.ggml.model", |model| (model == "gpt2").then_some(()))?;
        file.require_off(&["tokenizer.ggml.add_space_prefix"])?;
        let mut this = file.parse("tokenizer.ggml.pre", family)?;
        this.merges = file.parse("tokenizer.ggml.merges", pairs)?;
        let tokens = file.parse("tokenizer.ggml.tokens", Value::as_array)?;
        let types = file.parse("tokenizer.ggml.token_type", |types| {
            types.as_array().filter(|types| types.len() == tokens.len())
        })?;
        for ((token, kind), id) in tokens.iter().zip(types).zip(0..) {
            let token = token.as_str().ok_or_else(|| file.refusal("tokenizer.ggml.tokens"))?;
            let is_literal = LITERAL_TYPES.iter().any(|literal| kind == literal);
            if is_literal { &mut this.added } else { &mut this.ids }.insert(token.into(), id);
        }
        // Llama 3's first files leave out that a text starts with its token.
        let ends = [("bos", this.prefers_whole_pieces), ("eos", false)];
        for (side, (end, by_default)) in this.frame.iter_mut().zip(ends) {
            if file.flag(&format!("tokenizer.ggml.add_{end}_token"), by_default)? {
                side.push(file.parse(&format!("tokenizer.ggml.{end}_token_id"), Value::as_i64)?);
            }
        }
        Ok(this)
    }
}
