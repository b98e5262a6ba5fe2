//! A template's operators, filters, tests, methods and functions, with Python's meanings.

use std::process::Command;

use hub::Result;

use super::Value::{Bool, Int, List, Map, Text, Undefined};
use super::{refusal, Fields, Value};

pub fn apply(operation: &str, operands: &[Value]) -> Result<Value> {
    Ok(match (operation, operands) {
        ("raise_exception()", [Text(message)]) => {
            Err(format!("the chat template says: {message}"))?
        }
        ("strftime_now()", [Text(format)]) => {
            let date =
                Command::new("date").arg(format!("+{format}")).env("LC_ALL", "C").output()?;
            String::from_utf8(date.stdout)?.trim_end_matches('\n').into()
        }
        ("~", [a, b]) => Text(a.clone().into_text()? + &b.clone().into_text()?),
        ("|string", [a]) => Text(a.clone().into_text()?),
        _ => [test, arithmetic, on_text, on_collections]
            .iter()
            .find_map(|family| family(operation, operands))
            .ok_or_else(|| refusal(format!("`{operation}` of {:.100}", format!("{operands:?}"))))?,
    })
}

fn test(operation: &str, operands: &[Value]) -> Option<Value> {
    Some(Bool(match (operation, operands) {
        ("not", [a]) => !a.is_true(),
        ("==", [a, b]) => a == b,
        ("!=", [a, b]) => a != b,
        ("<", [Int(a), Int(b)]) => a < b,
        ("<=", [Int(a), Int(b)]) => a <= b,
        (">", [Int(a), Int(b)]) => a > b,
        (">=", [Int(a), Int(b)]) => a >= b,
        ("in", [Text(part), Text(text)]) => text.contains(part),
        ("in", [item, List(items)]) => items.contains(item),
        ("in", [Text(name), Map(fields)]) => fields.contains_key(name),
        ("is defined", [a]) => *a != Undefined,
        ("is undefined", [a]) => *a == Undefined,
        ("is string", [a]) => matches!(a, Text(_)),
        ("is mapping", [a]) => matches!(a, Map(_)),
        ("is iterable" | "is sequence", [a]) => matches!(a, Undefined | Text(_) | List(_) | Map(_)),
        (".startswith()", [Text(text), Text(part)]) => text.starts_with(part),
        (".endswith()", [Text(text), Text(part)]) => text.ends_with(part),
        _ => return None,
    }))
}

fn arithmetic(operation: &str, operands: &[Value]) -> Option<Value> {
    let result = match (operation, operands) {
        ("-", [Int(a)]) => a.checked_neg(),
        ("+", [Int(a), Int(b)]) => a.checked_add(*b),
        ("-", [Int(a), Int(b)]) => a.checked_sub(*b),
        ("*", [Int(a), Int(b)]) => a.checked_mul(*b),
        ("//", [Int(a), Int(b @ 1..)]) => Some(a.div_euclid(*b)),
        ("%", [Int(a), Int(b @ 1..)]) => Some(a.rem_euclid(*b)),
        _ => None,
    };
    result.map(Int)
}

fn on_text(operation: &str, operands: &[Value]) -> Option<Value> {
    let [Text(text), others @ ..] = operands else { return None };
    let is_stripped = |letter: char| match others {
        [Text(letters)] => letters.contains(letter),
        _ => letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter),
    };
    Some(match (operation, others) {
        ("+", [Text(more)]) => Text(format!("{text}{more}")),
        ("|length", []) => Int(text.chars().count() as i64),
        ("|trim" | ".strip()", [] | [Text(_)]) => text.trim_matches(is_stripped).into(),
        (".lstrip()", [] | [Text(_)]) => text.trim_start_matches(is_stripped).into(),
        (".rstrip()", [] | [Text(_)]) => text.trim_end_matches(is_stripped).into(),
        (".split()", [Text(gap)]) if !gap.is_empty() => {
            List(text.split(gap).map(Value::from).collect())
        }
        ("|replace" | ".replace()", [Text(old), Text(new)]) => Text(text.replace(old, new)),
        ("[:]", bounds) => {
            Text(slice(&text.chars().collect::<Vec<_>>(), bounds)?.into_iter().collect())
        }
        _ => return None,
    })
}

fn on_collections(operation: &str, operands: &[Value]) -> Option<Value> {
    let found = |item: Option<&Value>| item.cloned().unwrap_or_default();
    Some(match (operation, operands) {
        ("[,]", items) => List(items.into()),
        ("=", [Text(name), value]) => Value::map([(name, value.clone())]),
        ("namespace()", named) => {
            let mut all = Fields::new();
            for each in named {
                all.append(each.clone().fields()?);
            }
            Map(all)
        }
        ("+", [List(a), List(b)]) => List([&a[..], b].concat()),
        ("[]", [Map(fields), Text(name)]) => found(fields.get(name)),
        ("[]", [List(items), Int(index)]) => {
            found(items.get(from_end(*index, items.len()) as usize))
        }
        ("[:]", [List(items), bounds @ ..]) => List(slice(items, bounds)?),
        (".get()", [Map(fields), Text(name)]) => fields.get(name).unwrap_or(&Value::None).clone(),
        (".get()", [Map(fields), Text(name), default]) => {
            fields.get(name).unwrap_or(default).clone()
        }
        ("|default", [Undefined, value] | [value, _]) => value.clone(),
        ("|length", [List(items)]) => Int(items.len() as i64),
        ("|first", [List(items)]) => found(items.first()),
        ("|last", [List(items)]) => found(items.last()),
        _ => return None,
    })
}

fn from_end(index: i64, length: usize) -> i64 {
    index + if index < 0 { length as i64 } else { 0 }
}

/// `items[start:stop]`, or `items[::-1]`.
fn slice<T: Clone>(items: &[T], bounds: &[Value]) -> Option<Vec<T>> {
    let place = |bound: &Value, default| match bound {
        Value::None => Some(default),
        Int(index) => Some(from_end(*index, items.len()).clamp(0, items.len() as i64) as usize),
        _ => None,
    };
    match bounds {
        [start, stop] => {
            Some(items.get(place(start, 0)?..place(stop, items.len())?).unwrap_or(&[]).into())
        }
        [Value::None, Value::None, Int(-1)] => Some(items.iter().rev().cloned().collect()),
        _ => None,
    }
}
