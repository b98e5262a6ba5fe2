//! A tokenizer's files: `tokenizer.json`, or else `vocab.json` and `merges.txt`.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::settings::Settings;
use crate::{read, Result};

const CLASSES: [&str; 4] =
    ["GPT2Tokenizer", "GPT2TokenizerFast", "PreTrainedTokenizerFast", "TokenizersBackend"];

#[derive(Default)]
pub struct Vocabulary {
    /// The tokens that merging gives, in the files' spelling.
    pub ids: HashMap<String, i64>,
    /// The pairs of tokens that merge, first to last.
    pub merges: Vec<(String, String)>,
    /// The tokens that are cut out of the text before it is merged.
    pub added: HashMap<String, i64>,
    pub adds_prefix_space: bool,
    /// The tokens that go before the text, and those that go after it.
    pub frame: [Vec<i64>; 2],
}

fn ids(value: &Value) -> Option<HashMap<String, i64>> {
    value.as_object()?.iter().map(|(token, id)| Some((token.clone(), id.as_i64()?))).collect()
}

fn split_pair(line: &str) -> Option<(String, String)> {
    line.split_once(' ').map(|(left, right)| (left.into(), right.into()))
}

fn pair(merge: &Value) -> Option<(String, String)> {
    match merge {
        Value::String(line) => split_pair(line),
        _ => Some((merge[0].as_str()?.into(), merge[1].as_str()?.into())),
    }
}

/// The tokens around the text in a `TemplateProcessing`.
fn frame(template: &Value) -> Option<[Vec<i64>; 2]> {
    let (mut frame, mut side) = ([Vec::new(), Vec::new()], 0);
    for part in template["single"].as_array()? {
        let Some(name) = part["SpecialToken"]["id"].as_str() else {
            side += 1;
            continue;
        };
        for id in template["special_tokens"][name]["ids"].as_array()? {
            frame.get_mut(side)?.push(id.as_i64()?);
        }
    }
    (side == 1).then_some(frame)
}

impl Vocabulary {
    pub fn load(folder: &Path) -> Result<Self> {
        let config = Settings::load_optional(folder, "tokenizer_config.json")?;
        config.allow("tokenizer_class", &CLASSES)?;
        config.require_off(&["auto_map", "split_special_tokens"])?;
        let whole = Settings::load_optional(folder, "tokenizer.json")?;
        let mut this =
            if whole.exists() { Self::from_whole(&whole)? } else { Self::from_parts(folder)? };
        if this.frame.iter().all(Vec::is_empty) {
            config.require_off(&["add_bos_token", "add_eos_token"])?;
        }
        this.adds_prefix_space = config.flag("add_prefix_space", this.adds_prefix_space)?;
        for id in config.get("added_tokens_decoder").as_object().iter().flat_map(|all| all.keys()) {
            let name = format!("added_tokens_decoder.{id}");
            this.add(&config, &name, id.parse().map_err(|_| config.refusal(&name))?)?;
        }
        this.add_special(&"<|endoftext|>".into());
        for file in [config, Settings::load_optional(folder, "special_tokens_map.json")?] {
            for (name, value) in file.root().as_object().into_iter().flatten() {
                if name.ends_with("_token") || name.ends_with("_special_tokens") {
                    this.add_special(value);
                }
            }
        }
        Ok(this)
    }

    fn from_whole(file: &Settings) -> Result<Self> {
        file.allow("model.type", &["BPE"])?;
        file.parse("pre_tokenizer.type", |kind| (kind == "ByteLevel").then_some(()))?;
        file.allow("pre_tokenizer.use_regex", &[true])?;
        file.allow("post_processor.type", &["ByteLevel", "TemplateProcessing"])?;
        file.allow("decoder.type", &["ByteLevel"])?;
        file.require_off(&[
            "normalizer",
            "model.continuing_subword_prefix",
            "model.dropout",
            "model.end_of_word_suffix",
            "model.ignore_merges",
        ])?;
        let mut this = Self {
            ids: file.parse("model.vocab", ids)?,
            merges: file.parse("model.merges", |all| all.as_array()?.iter().map(pair).collect())?,
            adds_prefix_space: file.flag("pre_tokenizer.add_prefix_space", true)?,
            ..Self::default()
        };
        if file.get("post_processor.type") == "TemplateProcessing" {
            this.frame = file.parse("post_processor", frame)?;
        }
        for index in 0..file.get("added_tokens").as_array().map_or(0, Vec::len) {
            let name = format!("added_tokens.{index}");
            this.add(file, &name, file.parse(&name, |token| token["id"].as_i64())?)?;
        }
        Ok(this)
    }

    fn from_parts(folder: &Path) -> Result<Self> {
        if !folder.join("vocab.json").exists() {
            Err(format!("{} has neither tokenizer.json nor vocab.json", folder.display()))?;
        }
        let vocabulary = Settings::load(folder, "vocab.json")?;
        let added = Settings::load_optional(folder, "added_tokens.json")?;
        let lines = read(folder, "merges.txt")?;
        let merges: Option<_> =
            lines.lines().filter(|line| !line.starts_with("#version")).map(split_pair).collect();
        Ok(Self {
            ids: ids(vocabulary.root()).ok_or("vocab.json does not give each token a number")?,
            merges: merges.ok_or("a line of merges.txt is not a pair")?,
            added: ids(added.root()).unwrap_or_default(),
            ..Self::default()
        })
    }

    /// Adds the token that the setting `name` describes.
    fn add(&mut self, file: &Settings, name: &str, id: i64) -> Result<()> {
        for way_of_matching in ["lstrip", "rstrip", "single_word"] {
            file.require_off(&[&format!("{name}.{way_of_matching}")])?;
        }
        let content = file.parse(name, |token| token["content"].as_str())?;
        self.added.insert(content.into(), id);
        Ok(())
    }

    /// Adds the known tokens that a setting such as `eos_token` names.
    fn add_special(&mut self, setting: &Value) {
        for token in setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice) {
            let content = token.as_str().or(token["content"].as_str());
            if let Some((content, &id)) = content.and_then(|text| self.ids.get_key_value(text)) {
                self.added.entry(content.clone()).or_insert(id);
            }
        }
    }
}
