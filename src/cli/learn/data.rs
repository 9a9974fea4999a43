//! The options that name files of examples.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::automata::Alphabet;
use crate::cli::shape::read_text;
use crate::formats::data::{Dataset, Rows};
use crate::formats::json::Kind;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Examples")]
pub struct Data {
    /// A file with one valid string on each line
    #[arg(long, value_name = "FILE")]
    valid: Vec<PathBuf>,
    /// A file with one invalid string on each line
    #[arg(long, value_name = "FILE")]
    invalid: Vec<PathBuf>,
    /// A file of labelled words or of traces: CSV, JSON Lines or Abbadingo
    #[arg(long, value_name = "FILE")]
    pub data: Vec<PathBuf>,
}

impl Data {
    pub fn is_given(&self) -> bool {
        self.has_lists() || !self.data.is_empty()
    }

    pub fn has_lists(&self) -> bool {
        !self.valid.is_empty() || !self.invalid.is_empty()
    }

    pub fn read(&self, kind: Option<Kind>, alphabet: Option<Alphabet>) -> Result<Option<Dataset>> {
        if !self.is_given() {
            return Ok(None);
        }
        let kind = kind
            .map(|kind| {
                kind.machine().context(
                    "files of examples are for machines; `swfa fit` fits an swfa to measurements",
                )
            })
            .transpose()?;
        let mut rows = Rows::default();
        for (files, label) in
            [(&self.valid, Some(true)), (&self.invalid, Some(false)), (&self.data, None)]
        {
            for file in files {
                let (name, text) = (file.display().to_string(), read_text(file)?);
                match label {
                    Some(is_valid) => rows.add_list(&name, &text, is_valid)?,
                    None => rows.add_labelled(&name, &text)?,
                }
            }
        }
        Ok(Some(rows.finish(kind, alphabet)?))
    }
}
