//! How a model expects a conversation to be written, and how it ends a reply.

use std::path::Path;

use hub::{read, token_list, Result, Settings, Tokenizer, Vocabulary};
use serde_json::Value as Json;

use crate::checkpoint::Checkpoint;
use crate::template::{Fields, Template, Value};

const TEMPLATE_FILE: &str = "chat_template.jinja";
/// A GGUF file lists only some of the tokens that end a reply, and llama.cpp knows these by name.
const KNOWN_STOPS: [&str; 5] =
    ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"];

pub struct Prompting {
    pub tokenizer: Tokenizer,
    pub stops: Vec<i64>,
    template: Option<String>,
    /// What a template knows as `bos_token` and `eos_token`.
    ends: Fields,
}

pub struct Conversation {
    template: Template,
    ends: Fields,
    messages: Vec<Value>,
}

/// A model may have several templates, each with a name.
fn default_template(setting: &Json) -> Option<Option<String>> {
    let text = match setting.as_array() {
        Some(all) => &all.iter().find(|each| each["name"] == "default")?["template"],
        None => setting,
    };
    Some(Some(text.as_str()?.into()))
}

fn ends<'a>(spelling: impl Fn(&str) -> Option<&'a str>) -> Fields {
    let field = |end| Some((format!("{end}_token"), spelling(end)?.into()));
    ["bos", "eos"].into_iter().filter_map(field).collect()
}

impl Prompting {
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        match checkpoint {
            Checkpoint::Folder { path, generation, .. } => Self::from_folder(path, generation),
            Checkpoint::Gguf { metadata, .. } => Self::from_gguf(metadata),
        }
    }

    fn from_folder(folder: &Path, generation: &Settings) -> Result<Self> {
        // Without this file, only GPT-2's way of splitting text is known.
        if !folder.join("tokenizer.json").exists() {
            Err(format!("{} has no tokenizer.json", folder.display()))?;
        }
        let file = Settings::load_optional(folder, "tokenizer_config.json")?;
        Ok(Self {
            tokenizer: Tokenizer::new(Vocabulary::load(folder)?)?,
            stops: generation.parse_or("eos_token_id", Vec::new(), token_list)?,
            template: if folder.join(TEMPLATE_FILE).exists() {
                Some(read(folder, TEMPLATE_FILE)?)
            } else {
                file.parse_or("chat_template", None, default_template)?
            },
            ends: ends(|end| {
                let token = file.get(&format!("{end}_token"));
                token.as_str().or(token["content"].as_str())
            }),
        })
    }

    fn from_gguf(file: &Settings) -> Result<Self> {
        let tokenizer = Tokenizer::new(Vocabulary::from_gguf(file)?)?;
        let id = |role: &str| file.get(&format!("tokenizer.ggml.{role}_token_id")).as_i64();
        let listed = ["eos", "eot", "eom"].map(id).into_iter();
        Ok(Self {
            stops: listed.chain(KNOWN_STOPS.map(|name| tokenizer.added(name))).flatten().collect(),
            tokenizer,
            template: file.parse_or("tokenizer.chat_template", None, default_template)?,
            ends: ends(|end| file.get("tokenizer.ggml.tokens")[id(end)? as usize].as_str()),
        })
    }

    pub fn begin(&self, system: Option<&str>) -> Result<Conversation> {
        let source =
            self.template.as_ref().ok_or("the model has no chat template, so it needs --raw")?;
        let template = Template::parse(source)?;
        let mut conversation =
            Conversation { template, ends: self.ends.clone(), messages: Vec::new() };
        if let Some(system) = system {
            conversation.add("system", system);
        }
        Ok(conversation)
    }
}

impl Conversation {
    pub fn add(&mut self, role: &str, content: &str) {
        self.messages.push(Value::map([("role", role.into()), ("content", content.into())]));
    }

    /// Adds the user's message, and gives the text that the model is to continue.
    pub fn ask(&mut self, message: &str) -> Result<String> {
        self.add("user", message);
        let mut variables = self.ends.clone();
        variables.insert("messages".into(), Value::List(self.messages.clone()));
        variables.insert("add_generation_prompt".into(), Value::Bool(true));
        variables.extend(["tools", "documents"].map(|name| (name.into(), Value::None)));
        self.template.render(variables)
    }
}
