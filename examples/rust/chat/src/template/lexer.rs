//! Cuts a template into tokens, with Jinja's `trim_blocks` and `lstrip_blocks` as in Transformers.

use hub::Result;

use super::{refusal, Value};

/// Expressions are parsed and evaluated by recursion, which this bounds.
const MOST_TOKENS_IN_A_TAG: usize = 256;
const LONG_SIGNS: [&str; 5] = ["==", "!=", "<=", ">=", "//"];

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    /// What lies between tags.
    Text(&'a str),
    Literal(Value),
    Name(&'a str),
    /// An operator, a bracket, or either end of a tag.
    Sign(&'a str),
}

pub fn tokens(source: &str) -> Result<Vec<Token<'_>>> {
    let source = source.strip_suffix('\n').unwrap_or(source);
    let (mut rest, mut tokens) = (source, Vec::new());
    while let Some(start) = ["{{", "{%", "{#"].iter().filter_map(|sign| rest.find(sign)).min() {
        let (mut text, opening, inside) =
            (&rest[..start], &rest[start..start + 2], &rest[start + 2..]);
        let unindented = text.trim_end_matches([' ', '\t']);
        let before = &source[..source.len() - rest.len() + unindented.len()];
        if inside.starts_with('-') {
            text = text.trim_end();
        } else if opening != "{{"
            && !inside.starts_with('+')
            && (before.is_empty() || before.ends_with('\n'))
        {
            text = unindented;
        }
        tokens.push(Token::Text(text));
        let inside = inside.strip_prefix(['-', '+']).unwrap_or(inside);
        rest = match opening {
            "{{" => tag(opening, inside, "}}", &mut tokens)?,
            "{%" => tag(opening, inside, "%}", &mut tokens)?,
            _ => {
                let (comment, after) =
                    inside.split_once("#}").ok_or_else(|| refusal("an unclosed comment"))?;
                after_tag(after, "#}", comment.ends_with('-'))
            }
        };
    }
    tokens.push(Token::Text(rest));
    Ok(tokens)
}

fn after_tag<'a>(after: &'a str, closing: &str, trims: bool) -> &'a str {
    match after.strip_prefix('\n') {
        _ if trims => after.trim_start(),
        Some(next_line) if closing != "}}" => next_line,
        _ => after,
    }
}

/// Adds a tag's tokens, and gives what follows it.
fn tag<'a>(
    opening: &'a str,
    mut rest: &'a str,
    closing: &'a str,
    tokens: &mut Vec<Token<'a>>,
) -> Result<&'a str> {
    tokens.push(Token::Sign(opening));
    for _ in 0..MOST_TOKENS_IN_A_TAG {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(closing) {
            tokens.push(Token::Sign(closing));
            return Ok(after_tag(after, closing, rest.starts_with('-')));
        }
        let token;
        (token, rest) = first_token(rest)?;
        tokens.push(token);
    }
    Err(refusal(format!("a tag of more than {MOST_TOKENS_IN_A_TAG} tokens")))
}

fn first_token(text: &str) -> Result<(Token<'_>, &str)> {
    let first = text.chars().next().ok_or_else(|| refusal("an unclosed tag"))?;
    if first == '"' || first == '\'' {
        return quoted(&text[1..], first);
    }
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let word = &text[..text.len() - after.len()];
    let token = match word {
        "" => {
            let is_long = LONG_SIGNS.iter().any(|sign| text.starts_with(sign));
            let (sign, after) = text.split_at(if is_long { 2 } else { first.len_utf8() });
            return Ok((Token::Sign(sign), after));
        }
        "true" | "True" => Token::Literal(Value::Bool(true)),
        "false" | "False" => Token::Literal(Value::Bool(false)),
        "none" | "None" => Token::Literal(Value::None),
        _ if first.is_ascii_digit() => {
            Token::Literal(Value::Int(word.parse().map_err(|_| refusal(format!("`{word}`")))?))
        }
        _ => Token::Name(word),
    };
    Ok((token, after))
}

fn quoted(text: &str, quote: char) -> Result<(Token<'_>, &str)> {
    let (mut letters, mut value) = (text.chars(), String::new());
    while let Some(letter) = letters.next() {
        value.push(match letter {
            _ if letter == quote => {
                return Ok((Token::Literal(Value::Text(value)), letters.as_str()))
            }
            '\\' => match letters.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(itself @ ('\\' | '\'' | '"')) => itself,
                Some(other) => Err(refusal(format!("the escape `\\{other}`")))?,
                None => break,
            },
            _ => letter,
        });
    }
    Err(refusal("an unclosed string"))
}
