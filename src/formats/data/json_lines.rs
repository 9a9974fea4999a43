//! JSON Lines: one `{"word":…,"value":…}` to a line, as a session lists its answers.

use serde::Deserialize;

use super::{Row, Spelling, fault, lines};
use crate::automata::Value;
use crate::formats::Invalid;
use crate::formats::json::parse;

#[derive(Deserialize)]
struct Line {
    #[serde(alias = "string", alias = "text", alias = "input", alias = "inputs")]
    word: Spelling,
    #[serde(alias = "label", alias = "valid", alias = "output", alias = "outputs")]
    value: Label,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "not true, false, or an array of strings")]
enum Label {
    Truth(bool),
    Number(u8),
    Name(String),
    Outputs(Vec<String>),
}

pub fn parse_line<'a, T: Deserialize<'a>>(line: usize, json: &'a str) -> Result<T, Invalid> {
    parse(json.as_bytes()).map_err(|invalid| {
        let is_not_finite =
            invalid.malformed && ["NaN", "Infinity"].iter().any(|name| json.contains(name));
        let hint = if is_not_finite { "; NaN and infinity are refused" } else { "" };
        fault(line, invalid.to_string().replace("line 1 column", "column") + hint)
    })
}

pub fn read(text: &str) -> Result<Vec<Row>, Invalid> {
    let row = |(line, json): (usize, &str)| {
        let Line { word, value } = parse_line(line, json)?;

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
