//! GPT-2's byte-level byte-pair encoding.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use fancy_regex::Regex;

use crate::vocabulary::Vocabulary;
use crate::Result;

/// No token crosses from one of these pieces of the text to the next.
const PIECE: &str = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+";

type Bytes = Vec<u8>;

pub struct Tokenizer {
    piece: Regex,
    ids: HashMap<Bytes, i64>,
    tokens: HashMap<i64, Bytes>,
    /// The pairs of tokens that merge. The lowest rank goes first.
    ranks: HashMap<(Bytes, Bytes), usize>,
    added: HashMap<String, i64>,
    adds_prefix_space: bool,
    frame: [Vec<i64>; 2],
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
        let Vocabulary { ids: spelled, merges, added, adds_prefix_space, frame } =
            Vocabulary::load(folder)?;
        let (mut ids, mut tokens, mut ranks) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (spelling, id) in spelled {
            let token = match bytes(&spelling) {
                Err(_) if added.contains_key(&spelling) => continue,
                token => token?,
            };
            ids.insert(token.clone(), id);
            tokens.insert(id, token);
        }
        tokens.extend(added.iter().map(|(text, &id)| (id, text.clone().into_bytes())));
        for (rank, (left, right)) in merges.iter().enumerate() {
            ranks.insert((bytes(left)?, bytes(right)?), rank);
        }
        Ok(Self { piece: Regex::new(PIECE)?, ids, tokens, ranks, added, adds_prefix_space, frame })
    }

    pub fn encode(&self, mut text: &str) -> Result<Vec<i64>> {
        let [mut ids, closing] = self.frame.clone();
        while let Some((start, token, id)) = self.find_added(text) {
            self.encode_plain(&text[..start], &mut ids)?;
            ids.push(id);
            text = &text[start + token.len()..];
        }
        self.encode_plain(text, &mut ids)?;
        ids.extend(closing);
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

    /// Where the first added token starts, with its text and its id. Of several there, the longest.
    fn find_added(&self, text: &str) -> Option<(usize, &str, i64)> {
        let tokens = self.added.iter().filter(|(token, _)| !token.is_empty());
        let found = tokens.filter_map(|(token, &id)| Some((text.find(token)?, token.as_str(), id)));
        found.min_by_key(|&(start, token, _)| (start, Reverse(token.len())))
    }

    fn encode_plain(&self, text: &str, ids: &mut Vec<i64>) -> Result<()> {
        let lacks_space = self.adds_prefix_space && !text.is_empty() && !text.starts_with(' ');
        for piece in self.piece.find_iter(&format!("{}{text}", if lacks_space { " " } else { "" }))
        {
            for token in self.merge(piece?.as_str()) {
                ids.push(
                    *self.ids.get(&token).ok_or("the vocabulary lacks a token of the prompt")?,
                );
            }
        }
        Ok(())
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
