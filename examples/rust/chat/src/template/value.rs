//! What a template computes with.

use std::collections::BTreeMap;

use hub::Result;

use super::refusal;

pub type Fields = BTreeMap<String, Value>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Undefined,
    None,
    Bool(bool),
    Int(i64),
    Text(String),
    List(Vec<Value>),
    Map(Fields),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Value {
    pub fn map<const N: usize>(fields: [(&str, Value); N]) -> Self {
        Self::Map(fields.map(|(name, value)| (name.into(), value)).into())
    }

    pub fn fields(&mut self) -> Option<&mut Fields> {
        match self {
            Self::Map(fields) => Some(fields),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Undefined | Self::None => false,
            Self::Bool(on) => *on,
            Self::Int(number) => *number != 0,
            Self::Text(text) => !text.is_empty(),
            Self::List(items) => !items.is_empty(),
            Self::Map(fields) => !fields.is_empty(),
        }
    }

    /// As Python prints it.
    pub fn into_text(self) -> Result<String> {
        Ok(match self {
            Self::Undefined => String::new(),
            Self::None => "None".into(),
            Self::Bool(on) => if on { "True" } else { "False" }.into(),
            Self::Int(number) => number.to_string(),
            Self::Text(text) => text,
            Self::List(_) | Self::Map(_) => Err(refusal("a list or a mapping to print"))?,
        })
    }
}
