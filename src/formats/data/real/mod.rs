//! Files of measurements and of samples: CSV, JSON Lines and the PAutomaC format.

mod json_lines;
mod numbers;
mod pautomac;
mod table;

pub use table::Columns;

use super::spelling::{Spelling, alphabet_of};
use super::{checked, fault, lines};
use crate::automata::{Alphabet, MAX_TRACE_LENGTH, MAX_WORD_LENGTH, Word};
use crate::formats::{Invalid, Located};
use crate::learn::Run;

enum Values {
    /// A draw from a distribution, or the inputs of a trace alone.
    None,
    OfWord(f64),
    OfEachStep(Vec<f64>),
}

struct Row {
    line: usize,
    word: Spelling,
    values: Values,
}

/// Rows from any number of files.
#[derive(Default)]
pub struct Rows {
    files: Vec<(String, Vec<Row>)>,
    /// The symbols that a header lists, whether they were drawn or not.
    listed: Vec<Spelling>,
    quantity: Option<String>,
}

/// What [`fit_recordings`](crate::learn::fit_recordings) or [`fit_sample`](crate::learn::fit_sample) takes.
pub struct Measurements {
    /// As given, or as the words suggest.
    pub alphabet: Alphabet,
    /// What the values are of.
    pub quantity: String,
    /// Each with the value of its whole word.
    pub pairs: Vec<Run>,
    /// Each with a value for every step.
    pub traces: Vec<Run>,
    /// The words that have no values.
    pub sample: Vec<Word>,
}

impl Measurements {
    /// The pairs, and then the traces.
    pub fn runs(&self) -> Vec<Run> {
        [&self.pairs[..], &self.traces].concat()
    }
}

fn is_json(text: &str) -> bool {
    let first = lines(text).next().map_or("", |(_, line)| line.trim());
    // A header can be a quoted name too, but it is then followed by more.
    first.starts_with('{')
        || (first.starts_with(['[', '"'])
            && serde_json::from_str::<serde::de::IgnoredAny>(first).is_ok())
}

/// Whether a file holds measurements or a sample, and not the labels or outputs of a machine.
pub fn is_real(text: &str) -> bool {
    let text = text.trim_start_matches('\u{FEFF}');
    if is_json(text) {
        json_lines::is_real(text)
    } else if super::abbadingo::fits(text) {
        pautomac::outweighs_abbadingo(text)
    } else {
        table::is_real(text)
    }
}

impl Rows {
    /// Reads one file. `name` is for errors.
    pub fn add(&mut self, name: &str, text: &str, columns: &Columns) -> Result<(), Invalid> {
        let text = checked(text).at(name)?;
        let is_table = !is_json(text) && !super::abbadingo::fits(text);
        let rows = match lines(text).next() {
            None => Err(Invalid::new("it is empty")),
            Some(_) if is_table => table::read(text, columns).map(|(rows, quantity)| {
                self.quantity = quantity;
                rows
            }),
            Some(_) if columns.are_named() => {
                Err(Invalid::new("columns are named, but it is no CSV file with a header"))
            }
            Some(_) if is_json(text) => json_lines::read(text),
            Some(_) => pautomac::read(text).map(|(rows, symbols)| {
                self.listed.push(symbols);
                rows
            }),
        };
        self.files.push((name.into(), rows.at(name)?));
        Ok(())
    }

    /// Without an alphabet, the rows suggest one. Either all rows have values, or none.
    pub fn finish(self, alphabet: Option<Alphabet>) -> Result<Measurements, Invalid> {
        let rows =
            || self.files.iter().flat_map(|(name, rows)| rows.iter().map(move |row| (name, row)));
        let (_, first) = rows().next().ok_or_else(|| Invalid::new("there are no rows of data"))?;
        let has_values = |row: &Row| !matches!(row.values, Values::None);
        let words = self.listed.iter().chain(rows().map(|(_, row)| &row.word));
        let alphabet = alphabet.map_or_else(|| alphabet_of(words, has_values(first)), Ok)?;
        let (mut pairs, mut traces, mut sample) = (Vec::new(), Vec::new(), Vec::new());
        for (name, row) in rows() {
            let here = |cause: String| fault(row.line, cause).at(name);
            let longest =
                if let Values::OfWord(_) = row.values { MAX_WORD_LENGTH } else { MAX_TRACE_LENGTH };
            let word = row.word.over(&alphabet, longest).map_err(here)?;
            match &row.values {
                _ if has_values(row) != has_values(first) => {
                    return Err(here("some words have values, and others none".into()));
                }
                Values::None => sample.push(word),
                Values::OfWord(value) => pairs.push(Run::single(word, *value)),
                Values::OfEachStep(values) if values.len() == word.len() => {
                    traces.push(Run { word, values: values.clone() })
                }
                Values::OfEachStep(values) => {
                    return Err(here(format!(
                        "there are {} values for {} inputs",
                        values.len(),
                        word.len()
                    )));
                }
            }
        }
        Ok(Measurements {
            alphabet,
            quantity: self.quantity.unwrap_or("value".into()),
            pairs,
            traces,
            sample,
        })
    }
}
