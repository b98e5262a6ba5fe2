//! A model's JSON files, or a GGUF file's metadata. An error names the file and the setting.

use std::error::Error;
use std::path::Path;

use serde_json::{Map, Value};
use tenon::Store;

use crate::{read, Result};

pub struct Settings {
    file: String,
    root: Value,
}

impl Settings {
    pub fn load(folder: &Path, file: &str) -> Result<Self> {
        let root = serde_json::from_str(&read(folder, file)?);
        Ok(Self { file: file.into(), root: root.map_err(|error| format!("{file}: {error}"))? })
    }

    /// A file that is absent sets nothing.
    pub fn load_optional(folder: &Path, file: &str) -> Result<Self> {
        if folder.join(file).symlink_metadata().is_ok() {
            Self::load(folder, file)
        } else {
            Ok(Self { file: file.into(), root: Value::Null })
        }
    }

    /// `store` was loaded from the GGUF file at `path`.
    pub fn from_metadata(store: &Store, path: &Path) -> Result<Self> {
        let mut root = Map::new();
        for index in 0..store.metadata_count()? {
            let key = store.metadata_key(index)?;
            let text = store.metadata(&key)?;
            let is_text = store.metadata_type(&key)? == "string";
            let parsed = if is_text { None } else { serde_json::from_str(&text).ok() };
            root.insert(key, parsed.unwrap_or(Value::String(text)));
        }
        Ok(Self { file: path.display().to_string(), root: root.into() })
    }

    pub fn exists(&self) -> bool {
        !self.root.is_null()
    }

    pub fn root(&self) -> &Value {
        &self.root
    }

    /// The setting with a name such as `model.merges.0`. It is null if it is not set.
    pub fn get(&self, name: &str) -> &Value {
        let nested = || self.root.pointer(&format!("/{}", name.replace('.', "/")));
        self.root.get(name).or_else(nested).unwrap_or(&Value::Null)
    }

    pub fn refusal(&self, name: &str) -> Box<dyn Error> {
        let value = self.get(name);
        format!(
            "{}: {name} is {:.200}, which this example cannot run",
            self.file,
            value.to_string()
        )
        .into()
    }

    /// A setting that must be there, and that `parse` must accept.
    pub fn parse<'a, T>(
        &'a self,
        name: &str,
        parse: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T> {
        parse(self.get(name)).ok_or_else(|| self.refusal(name))
    }

    pub fn parse_or<'a, T>(
        &'a self,
        name: &str,
        default: T,
        parse: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T> {
        if self.get(name).is_null() {
            Ok(default)
        } else {
            self.parse(name, parse)
        }
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        self.parse_or(name, default, Value::as_bool)
    }

    /// Refuses a setting that is set to anything but one of `allowed`.
    pub fn allow<T>(&self, name: &str, allowed: &[T]) -> Result<()>
    where
        Value: PartialEq<T>,
    {
        self.parse_or(name, (), |value| allowed.iter().any(|each| value == each).then_some(()))
    }

    /// Refuses each of these settings unless it is unset, false, 0 or empty.
    pub fn require_off(&self, names: &[&str]) -> Result<()> {
        let is_off = |value: &Value| match value {
            Value::Null => true,
            Value::Bool(on) => !on,
            Value::Number(number) => number.as_f64() == Some(0.0),
            Value::String(text) => text.is_empty(),
            Value::Array(items) => items.is_empty(),
            Value::Object(fields) => fields.is_empty(),
        };
        names.iter().find(|name| !is_off(self.get(name))).map_or(Ok(()), |on| Err(self.refusal(on)))
    }
}
