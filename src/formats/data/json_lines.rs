//! JSON Lines: one `{"word":…,"value":…}` to a line, as a session lists its answers.

use serde::Deserialize;

use super::{Row, Spelling, fault, lines};
use crate::automata::Value;
use crate::formats::Invalid;
use crate::formats::json::parse;

#[derive(Deserialize)]
struct Line {
    #[serde(alias = "string", alias = "text", alias = "input", alias = "inputs")]
    word: Word,
    #[serde(alias = "label", alias = "valid", alias = "output", alias = "outputs")]
    value: Label,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "not a string, or an array of strings or of integers")]
enum Word {
    Text(String),
    Names(Vec<String>),
    Integers(Vec<i64>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "not true, false, or an array of strings")]
enum Label {
    Truth(bool),
    Number(u8),
    Name(String),
    Outputs(Vec<String>),
}

pub fn read(text: &str) -> Result<Vec<Row>, Invalid> {
    let row = |(line, json): (usize, &str)| {
        let Line { word, value } = parse(json.as_bytes()).map_err(|invalid| {
            fault(line, invalid.to_string().replace("line 1 column", "column"))
        })?;
        let word = match word {
            Word::Text(text) => Spelling::Text(text),
            Word::Names(names) => Spelling::Names(names),
            Word::Integers(numbers) => Spelling::Integers(numbers),
        };
        let value = match value {
            Label::Truth(truth) => Value::Boolean(truth),
            Label::Number(number) => super::table::label(line, &number.to_string())?,
            Label::Name(name) => super::table::label(line, &name)?,
            Label::Outputs(outputs) => Value::from_outputs(outputs),
        };
        Ok(Row { line, word, value })
    };
    lines(text).map(row).collect()
}
