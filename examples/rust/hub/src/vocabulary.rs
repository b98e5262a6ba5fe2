//! A tokenizer's files: `tokenizer.json`, or else `vocab.json` and `merges.txt`.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::{read, Result, Settings};

const CLASSES: [&str; 6] = [
    "GPT2Tokenizer",
    "GPT2TokenizerFast",
    "Qwen2Tokenizer",
    "Qwen2TokenizerFast",
    "PreTrainedTokenizerFast",
    "TokenizersBackend",
];

pub(crate) const GPT2_PIECE: &str =
    r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+";
pub(crate) const DIGIT: &str = r"\p{N}";

#[derive(Default)]
pub struct Vocabulary {
    /// The tokens that merging gives, in the files' spelling.
    pub ids: HashMap<String, i64>,
    /// The pairs of tokens that merge, first to last.
    pub merges: Vec<(String, String)>,
    /// The tokens that are cut out of the text before it is merged.
    pub added: HashMap<String, i64>,
    /// Whether the text is first put in Unicode's composed form, NFC.
    pub composes: bool,
    pub adds_prefix_space: bool,
    /// Patterns that cut the text into pieces, one after another. No token crosses a cut.
    pub splits: Vec<String>,
    /// Whether a piece that is a token stays whole, whatever merging would make of it.
    pub prefers_whole_pieces: bool,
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

pub(crate) fn pairs(merges: &Value) -> Option<Vec<(String, String)>> {
    merges.as_array()?.iter().map(pair).collect()
}

/// The names of a step's stages: those in the `list` of a sequence, or else the step itself.
fn stages(file: &Settings, step: &str, list: &str) -> Vec<String> {
    match file.get(step)[list].as_array() {
        Some(all) => (0..all.len()).map(|index| format!("{step}.{list}.{index}")).collect(),
        None => vec![step.into()],
    }
}

fn splits(file: &Settings) -> Result<Vec<String>> {
    let mut stages = stages(file, "pre_tokenizer", "pretokenizers");
    let last = stages.pop().ok_or_else(|| file.refusal("pre_tokenizer"))?;
    file.parse(&format!("{last}.type"), |kind| (kind == "ByteLevel").then_some(()))?;
    let pattern = |stage: &Value| match stage["type"].as_str()? {
        "Digits" if stage["individual_digits"] == true => Some(DIGIT.into()),
        "Split" if stage["behavior"] == "Isolated" && stage["invert"] != true => {
            stage["pattern"]["Regex"].as_str().map(String::from)
        }
        _ => None,
    };
    let mut splits: Vec<_> =
        stages.iter().map(|stage| file.parse(stage, pattern)).collect::<Result<_>>()?;
    if !splits.is_empty() {
        file.require_off(&[&format!("{last}.add_prefix_space")])?;
    }
    if file.flag(&format!("{last}.use_regex"), true)? {
        splits.push(GPT2_PIECE.into());
    }
    Ok(splits)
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
        if this.splits != [GPT2_PIECE] {
            config.require_off(&["add_prefix_space"])?;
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
        file.allow("decoder.type", &["ByteLevel"])?;
        file.require_off(&[
            "model.continuing_subword_prefix",
            "model.dropout",
            "model.end_of_word_suffix",
        ])?;
        let byte_level = stages(file, "pre_tokenizer", "pretokenizers").pop().unwrap_or_default();
        let mut this = Self {
            splits: splits(file)?,
            composes: file
                .parse_or("normalizer", false, |step| (step["type"] == "NFC").then_some(true))?,
            adds_prefix_space: file.flag(&format!("{byte_level}.add_prefix_space"), true)?,
            ids: file.parse("model.vocab", ids)?,
            merges: file.parse("model.merges", pairs)?,
            prefers_whole_pieces: file.flag("model.ignore_merges", false)?,
            ..Self::default()
        };
        for stage in stages(file, "post_processor", "processors") {
            file.allow(&format!("{stage}.type"), &["ByteLevel", "TemplateProcessing"])?;
            if file.get(&stage)["type"] == "TemplateProcessing" {
                this.frame = file.parse(&stage, frame)?;
            }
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
            splits: vec![GPT2_PIECE.into()],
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
