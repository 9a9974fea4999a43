//! The Abbadingo format: the numbers of words and of symbols, and then a line for each word with
//! its label, its length and its symbols. The label -1 means that there is none.

use super::{Row, Spelling, fault, lines};
use crate::automata::Value;
use crate::formats::{Invalid, excerpt};

fn header(line: &str) -> Option<usize> {
    let numbers: Vec<usize> =
        line.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
    (numbers.len() == 2).then(|| numbers[0])
}

pub fn fits(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, first)| header(first).is_some())
}

pub fn read(text: &str) -> Result<Vec<Row>, Invalid> {
    let mut lines = lines(text);
    let (first_line, count) =
        lines.next().and_then(|(line, text)| Some((line, header(text)?))).expect("it fits");
    let found = lines.clone().count();
    if found != count {
        return Err(fault(
            first_line,
            format_args!("the header announces {count} words, but {found} follow"),
        ));
    }
    let mut rows = Vec::new();
    for (line, text) in lines {
        let mut fields = text.split_whitespace();
        let (label, length) =
            (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
        let names: Vec<String> = fields.map(String::from).collect();
        if length.parse() != Ok(names.len()) {
            return Err(fault(
                line,
                format_args!(
                    "the length is {:?}, but {} symbols follow",
                    excerpt(length),
                    names.len()
                ),
            ));
        }
        match label {
            "0" | "1" => rows.push(Row {
                line,
                word: Spelling::Names(names),
                value: Value::Boolean(label == "1"),
            }),
            "-1" => {}
            _ => {
                return Err(fault(
                    line,
                    format_args!("the label {:?} is not 1, 0 or -1", excerpt(label)),
                ));
            }
        }
    }
    Ok(rows)
}
