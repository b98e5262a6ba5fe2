//! GPT-2's byte-level byte-pair encoding.

use std::collections::HashMap;
use std::path::Path;

use fancy_regex::Regex;

use crate::{read, Result};

/// No token crosses from one of these pieces of the text to the next.
const PIECE: &str = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+";
const END_OF_TEXT: &str = "<|endoftext|>";

type Bytes = Vec<u8>;

pub struct Tokenizer {
    pub end_of_text: i64,
    piece: Regex,
    ids: HashMap<Bytes, i64>,
    tokens: HashMap<i64, Bytes>,
    /// The pairs of tokens that merge. The lowest rank goes first.
    ranks: HashMap<(Bytes, Bytes), usize>,
}

/// The files spell a visible byte as itself, and the others as the characters from U+0100 on.
fn alphabet() -> HashMap<char, u8> {
    let (visible, others): (Bytes, Bytes) =
        (0..=255).partition(|byte| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff));
    visible.into_iter().map(|byte| (byte.into(), byte)).chain(('\u{100}'..).zip(others)).collect()
}

impl Tokenizer {
    pub fn load(folder: &Path) -> Result<Self> {
        let alphabet = alphabet();
        let bytes = |spelling: &str| {
            let bytes: Option<Bytes> =
                spelling.chars().map(|c| alphabet.get(&c).copied()).collect();
            bytes.ok_or_else(|| format!("{spelling:?} is not a byte-level token"))
        };
        let vocabulary: HashMap<String, i64> = serde_json::from_str(&read(folder, "vocab.json")?)
            .map_err(|error| format!("vocab.json: {error}"))?;
        let (mut ids, mut tokens, mut ranks) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (spelling, &id) in &vocabulary {
            ids.insert(bytes(spelling)?, id);
            tokens.insert(id, bytes(spelling)?);
        }
        let merges = read(folder, "merges.txt")?;
        for (rank, line) in merges.lines().filter(|line| !line.starts_with("#version")).enumerate()
        {
            let (left, right) = line.split_once(' ').ok_or("a line of merges.txt is not a pair")?;
            ranks.insert((bytes(left)?, bytes(right)?), rank);
        }
        let end_of_text = *vocabulary.get(END_OF_TEXT).ok_or("vocab.json has no end of text")?;
        Ok(Self { end_of_text, piece: Regex::new(PIECE)?, ids, tokens, ranks })
    }

    pub fn encode(&self, text: &str) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        for (index, document) in text.split(END_OF_TEXT).enumerate() {
            ids.extend((index > 0).then_some(self.end_of_text));
            for piece in self.piece.find_iter(document) {
                for token in self.merge(piece?.as_str()) {
                    ids.push(*self.ids.get(&token).ok_or("vocab.json lacks a merged token")?);
                }
            }
        }
        Ok(ids)
    }

    /// A token may end in the middle of a character. Its bytes then wait in `pending` for the rest.
    pub fn decode(&self, id: i64, pending: &mut Bytes) -> String {
        pending.extend(self.tokens.get(&id).into_iter().flatten());
        match std::str::from_utf8(pending) {
            Err(error) if error.error_len().is_none() => String::new(),
            _ => String::from_utf8_lossy(&std::mem::take(pending)).into_owned(),
        }
    }

    fn merge(&self, piece: &str) -> Vec<Bytes> {
        let rank = |pair: &[Bytes]| self.ranks.get(&(pair[0].clone(), pair[1].clone()));
        let mut tokens: Vec<Bytes> = piece.bytes().map(|byte| vec![byte]).collect();
        while let Some((_, at)) =
            tokens.windows(2).enumerate().filter_map(|(at, pair)| Some((rank(pair)?, at))).min()
        {
            let right = tokens.remove(at + 1);
            tokens[at].extend(right);
        }
        tokens
    }
}
