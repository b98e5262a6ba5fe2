//! Byte-level byte-pair encoding, as in GPT-2, Llama 3 and Qwen.

use std::cmp::Reverse;
use std::collections::HashMap;

use fancy_regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::{Result, Vocabulary};

type Bytes = Vec<u8>;

pub struct Tokenizer {
    splits: Vec<Regex>,
    ids: HashMap<Bytes, i64>,
    tokens: HashMap<i64, Bytes>,
    /// The pairs of tokens that merge, with a rank and the result. The lowest rank goes first.
    merges: HashMap<(i64, i64), (usize, i64)>,
    vocabulary: Vocabulary,
}

/// The files spell a visible byte as itself, and the others as the characters from U+0100 on.
fn alphabet() -> HashMap<char, u8> {
    let (visible, others): (Bytes, Bytes) =
        (0..=255).partition(|byte| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff));
    visible.into_iter().map(|byte| (byte.into(), byte)).chain(('\u{100}'..).zip(others)).collect()
}

/// Cuts each piece before and after every match.
fn split<'a>(pieces: &[&'a str], pattern: &Regex) -> Result<Vec<&'a str>> {
    let mut parts = Vec::new();
    for piece in pieces {
        let mut done = 0;
        for found in pattern.find_iter(piece) {
            let found = found?;
            parts.extend([&piece[done..found.start()], found.as_str()]);
            done = found.end();
        }
        parts.push(&piece[done..]);
    }
    parts.retain(|part| !part.is_empty());
    Ok(parts)
}

impl Tokenizer {
    pub fn new(mut vocabulary: Vocabulary) -> Result<Self> {
        let spelled = std::mem::take(&mut vocabulary.ids);
        let mut merges = HashMap::new();
        for (rank, (left, right)) in vocabulary.merges.drain(..).enumerate() {
            let id = |token: &str| {
                let id = spelled.get(token).or_else(|| vocabulary.added.get(token)).copied();
                id.ok_or_else(|| format!("a merge needs {token:?}, which is not a token"))
            };
            merges.insert((id(&left)?, id(&right)?), (rank, id(&(left + &right))?));
        }
        let alphabet = alphabet();
        let (mut ids, mut tokens) = (HashMap::new(), HashMap::new());
        for (spelling, id) in spelled {
            let bytes: Option<Bytes> =
                spelling.chars().map(|c| alphabet.get(&c).copied()).collect();
            if let Some(token) = bytes {
                ids.insert(token.clone(), id);
                tokens.insert(id, token);
            } else if !vocabulary.added.contains_key(&spelling) {
                Err(format!("{spelling:?} is not a byte-level token"))?;
            }
        }
        tokens.extend(vocabulary.added.iter().map(|(text, &id)| (id, text.clone().into_bytes())));
        let compile = |pattern: &String| {
            Ok(Regex::new(pattern).map_err(|error| format!("the pattern {pattern}: {error}"))?)
        };
        let splits = vocabulary.splits.iter().map(compile).collect::<Result<_>>()?;
        Ok(Self { splits, ids, tokens, merges, vocabulary })
    }

    /// The text's tokens, between any that the model expects around a text.
    pub fn encode_framed(&self, text: &str) -> Result<Vec<i64>> {
        let [opening, closing] = self.vocabulary.frame.clone();
        Ok([opening, self.encode(text)?, closing].concat())
    }

    pub fn encode(&self, mut text: &str) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        while let Some((start, token, id)) = self.find_added(text) {
            self.encode_plain(&text[..start], &mut ids)?;
            ids.push(id);
            text = &text[start + token.len()..];
        }
        self.encode_plain(text, &mut ids)?;
        Ok(ids)
    }

    /// A token may end in the middle of a character. Those bytes wait in `pending` for the rest.
    pub fn decode(&self, id: i64, pending: &mut Bytes) -> String {
        pending.extend(self.tokens.get(&id).into_iter().flatten());
        let tail = pending.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let is_cut = std::str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        let waiting = pending.split_off(pending.len() - if is_cut { tail.len() } else { 0 });
        String::from_utf8_lossy(&std::mem::replace(pending, waiting)).into_owned()
    }

    /// The id of a token such as `<|im_end|>`.
    pub fn added(&self, text: &str) -> Option<i64> {
        self.vocabulary.added.get(text).copied()
    }

    /// Where the first added token starts, with its text and its id. Of several there, the longest.
    fn find_added(&self, text: &str) -> Option<(usize, &str, i64)> {
        let tokens = self.vocabulary.added.iter().filter(|(token, _)| !token.is_empty());
        let found = tokens.filter_map(|(token, &id)| Some((text.find(token)?, token.as_str(), id)));
        found.min_by_key(|&(start, token, _)| (start, Reverse(token.len())))
    }

    fn encode_plain(&self, text: &str, ids: &mut Vec<i64>) -> Result<()> {
        let mut text: String =
            if self.vocabulary.composes { text.nfc().collect() } else { text.into() };
        if self.vocabulary.adds_prefix_space && !text.is_empty() && !text.starts_with(' ') {
            text.insert(0, ' ');
        }
        let mut pieces = vec![text.as_str()];
        for pattern in &self.splits {
            pieces = split(&pieces, pattern)?;
        }
        for piece in pieces {
            match self.ids.get(piece.as_bytes()) {
                Some(&id) if self.vocabulary.prefers_whole_pieces => ids.push(id),
                _ => ids.extend(self.merge(piece)),
            }
        }
        Ok(())
    }

    /// As in Transformers, a byte with no token is left out. SmolLM2 lacks some control characters.
    fn merge(&self, piece: &str) -> Vec<i64> {
        let mut ids: Vec<i64> =
            piece.bytes().filter_map(|byte| self.ids.get(&[byte][..]).copied()).collect();
        let merged =
            |(at, pair): (usize, &[i64])| Some((*self.merges.get(&(pair[0], pair[1]))?, at));
        while let Some(((_, id), at)) = ids.windows(2).enumerate().filter_map(merged).min() {
            ids.splice(at..at + 2, [id]);
        }
        ids
    }
}
