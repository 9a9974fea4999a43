//! An ended session's last table, and its hypotheses. They are kept for inspection only: no learner
//! resumes from them.

use serde::{Deserialize, Serialize};

use super::error::stored;
use super::history::History;
use super::{Result, ServiceError};
use crate::automata::{Alphabet, Word};
use crate::formats::Invalid;
use crate::formats::json::{Spec, ValueJson, ValueReader, WordJson, to_text};
use crate::learn::{GuardReport, TableReport};

#[derive(Serialize, Deserialize)]
struct TableJson {
    prefixes: Vec<WordJson>,
    suffixes: Vec<WordJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Vec<ValueJson>>,
    samples: WordJson,
    degree: Option<usize>,
    borders: Vec<i64>,
    #[serde(default)]
    history: History,
}

pub fn write_table(alphabet: &Alphabet, table: &TableReport, history: History) -> String {
    let TableReport { prefixes, suffixes, rows, guards } = table;
    to_text(&TableJson {
        prefixes: WordJson::all(alphabet, prefixes),
        suffixes: WordJson::all(alphabet, suffixes),
        rows: rows.iter().map(|row| row.iter().map(ValueJson::new).collect()).collect(),
        samples: WordJson::new(alphabet, &guards.samples),
        degree: guards.degree,
        borders: guards.borders.clone(),
        history,
    })
}

pub fn read_table(spec: &Spec, json: &str) -> Result<(TableReport, History)> {
    let TableJson { prefixes, suffixes, rows, samples, degree, borders, history } = stored(json)?;
    let (alphabet, mut reader) = (&spec.alphabet, ValueReader::new(spec.model_type));
    let table = || {
        let suffixes = WordJson::read_all("suffixes", &suffixes, alphabet)?;
        let row = |row: &Vec<ValueJson>| {
            let cell = |(cell, suffix): (_, &Word)| reader.read(cell, suffix.len());
            row.iter().zip(&suffixes).map(cell).collect::<std::result::Result<_, _>>()
        };
        Ok::<_, Invalid>(TableReport {
            prefixes: WordJson::read_all("prefixes", &prefixes, alphabet)?,
            rows: rows.iter().map(row).collect::<std::result::Result<_, _>>()?,
            suffixes,
            guards: GuardReport { samples: samples.read(alphabet)?.to_vec(), degree, borders },
        })
    };
    Ok((table().map_err(ServiceError::unreadable)?, history))
}
