//! The rows of a CSV file, and the header among them.

use csv::{ReaderBuilder, StringRecord};

/// The names of a column that tells traces apart.
pub const TRACES: [&str; 6] = ["trace", "session", "run", "case", "trace_id", "session_id"];

/// How many rows may stand above the header.
const MOST_TITLE_ROWS: usize = 20;

pub struct Header {
    pub separator: u8,
    pub cells: StringRecord,
    pub line: usize,
    /// How many rows stand above it.
    place: usize,
}

impl Header {
    /// The first row, under any usual separator, that `recognize` makes something of.
    pub fn find<T>(
        text: &str,
        recognize: impl Fn(&StringRecord) -> Option<T>,
    ) -> Option<(Self, T)> {
        b",;\t|".iter().find_map(|&separator| {
            let mut top = records(text, separator).take(MOST_TITLE_ROWS).enumerate();
            top.find_map(|(place, (line, cells))| {
                recognize(&cells).map(|found| (Self { separator, cells, line, place }, found))
            })
        })
    }

    /// The rows below it, each with its line. Files that were joined repeat the header.
    pub fn rows(&self, text: &str) -> impl Iterator<Item = (usize, StringRecord)> {
        records(text, self.separator)
            .skip(self.place + 1)
            .filter(|(_, record)| *record != self.cells)
    }
}

/// The column with the first of these names that is there, in any letter case.
pub fn column(header: &StringRecord, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.iter().position(|cell| is_named(cell, name)))
}

pub fn is_named(cell: &str, name: &str) -> bool {
    cell.trim().trim_matches('"').to_lowercase() == name.trim().to_lowercase()
}

/// The records that are not blank, each with the line on which it starts.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    // Text in memory cannot fail to be read. The reader's own line numbers leave out blank lines.
    let numbered = reader.into_records().map_while(Result::ok).map(move |record| {
        let end_of_last = record.position().map_or(0, |position| position.byte() as usize);
        let start = text.len() - text[end_of_last..].trim_start_matches(['\r', '\n']).len();
        let passed = &text[std::mem::replace(&mut counted, start)..start];
        line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        (line, record)
    });
    numbered.filter(|(_, record)| record.iter().any(|cell| !cell.trim().is_empty()))
}
