//! JSON Lines: a word with its `value`, a trace with its `values`, or a word alone.

use serde::Deserialize;
use serde_json::Value;

use super::{Row, Spelling, Values, fault, lines};
use crate::formats::data::json_lines::parse_line;
use crate::formats::json::{ValueJson, each};
use crate::formats::{Invalid, Located};

#[derive(Deserialize)]
struct Line {
    #[serde(alias = "input", alias = "inputs")]
    word: Spelling,
    #[serde(default, alias = "output", deserialize_with = "present")]
    value: Option<ValueJson>,
    #[serde(alias = "outputs")]
    values: Option<Vec<ValueJson>>,
}

/// `null` is how some writers spell NaN, so it must not pass for a field that is left out.
fn present<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<Option<ValueJson>, D::Error> {
    ValueJson::deserialize(reader).map(Some)
}

pub fn is_real(text: &str) -> bool {
    let is_measured = |value: &Value| value.as_f64().is_some_and(|x| x != 0.0 && x != 1.0);
    lines(text).map_while(|(_, line)| serde_json::from_str(line).ok()).any(|line: Value| match line
    {
        Value::Object(fields) => {
            let holds = |names: [&str; 2], test: &dyn Fn(&Value) -> bool| {
                names.iter().filter_map(|&name| fields.get(name)).any(test)
            };
            (fields.len() == 1 && fields.contains_key("word"))
                || holds(["value", "output"], &is_measured)
                || holds(["values", "outputs"], &|values| values[0].is_number())
        }
        _ => true,
    })
}

pub fn read(text: &str) -> Result<Vec<Row>, Invalid> {
    let row = |(line, json): (usize, &str)| {
        if !json.trim_start().starts_with('{') {
            return Ok(Row { line, word: parse_line(line, json)?, values: Values::None });
        }
        let Line { word, value, values } = parse_line(line, json)?;
        let values = match (value, values) {
            (Some(_), Some(_)) => Err(Invalid::new("give `value` or `values`, not both")),
            (Some(value), None) => value.real().map(Values::OfWord).at("value"),
            (None, Some(values)) => {
                each("values", &values, ValueJson::real).map(Values::OfEachStep)
            }
            (None, None)
                if parse_line::<serde_json::Map<String, Value>>(line, json)?.len() == 1 =>
            {
                Ok(Values::None)
            }
            (None, None) => Err(Invalid::new(
                "there are other fields beside the word, but no `value` or `values`",
            )),
        };
        Ok(Row { line, word, values: values.map_err(|invalid| fault(line, invalid))? })
    };
    lines(text).map(row).collect()
}
