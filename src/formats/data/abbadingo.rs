//! The Abbadingo format: the numbers of words and of symbols, and then a line for each word with
//! its label, its length and its symbols. The label -1 means that there is none.

use super::{Row, Spelling, fault, lines};
use crate::automata::Value;
use crate::formats::{Invalid, excerpt};

/// The numbers of words and of symbols.
pub fn header(line: &str) -> Option<[usize; 2]> {
    let numbers: Vec<usize> =
        line.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
    numbers.try_into().ok()
}

pub fn fits(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, first)| header(first).is_some())
}

/// The lines below a header that fits, if there are as many as it says.
pub fn body(text: &str) -> Result<impl Iterator<Item = (usize, &str)>, Invalid> {
    let mut lines = lines(text);
    let (first_line, [count, _]) =
        lines.next().and_then(|(line, text)| Some((line, header(text)?))).expect("it fits");
    let found = lines.clone().count();
    if found != count {
        return Err(fault(
            first_line,
            format_args!("the header announces {count} words, but {found} follow"),
        ));
    }
    Ok(lines)
}

/// The symbols that follow a word's length.
pub fn symbols<'a>(
    line: usize,
    mut fields: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, Invalid> {
    let length = fields.next().unwrap_or_default();
    let names: Vec<String> = fields.map(String::from).collect();
    if length.parse() != Ok(names.len()) {
        return Err(fault(
            line,
            format_args!("the length is {:?}, but {} symbols follow", excerpt(length), names.len()),
        ));
    }
    Ok(names)
}

pub fn read(text: &str) -> Result<Vec<Row>, Invalid> {
    let mut rows = Vec::new();
    for (line, text) in body(text)? {
        let mut fields = text.split_whitespace();
        let (label, names) = (fields.next().unwrap_or_default(), symbols(line, fields)?);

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
