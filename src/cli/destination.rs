//! Where a command's resulting model goes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::client::Location;
use crate::automata::Model;
use crate::formats::json::{ModelSummary, write_model};
use crate::formats::{Format, Hide, Look};

#[derive(clap::Args)]
#[command(next_help_heading = "Result")]
pub struct Destination {
    /// How to write the result
    #[arg(long, short, value_enum, default_value_t = Format::Json)]
    format: Format,
    /// What a drawing leaves out
    #[arg(long, value_enum, value_name = "PARTS", value_delimiter = ',', conflicts_with = "store")]
    hide: Vec<Hide>,
    /// Draw only this state and its neighbours
    #[arg(long, value_name = "STATE", conflicts_with = "store")]
    around: Option<usize>,
    /// Round a drawing's weights to four digits, if one is long
    #[arg(long, conflicts_with = "store")]
    rounded: bool,
    /// Write it to this file, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Store it, and print its id
    #[arg(long, conflicts_with_all = ["format", "output"])]
    store: bool,
}

impl Destination {
    pub async fn deliver(&self, model: &Model, location: &Location) -> Result<()> {
        if self.store {
            let client = location.connect().await?;
            let stored: ModelSummary =
                client.post("/v1/models", &json!({"model": write_model(model)})).await?;
            client.close().await?;
            return super::print(&format!("{}\n", stored.id));
        }
        let text = self.format.write_as(
            model,
            &Look { hidden: self.hide.clone(), around: self.around, is_rounded: self.rounded },
        )?;
        match &self.output {
            Some(file) => std::fs::write(file, text)
                .with_context(|| format!("cannot write {}", file.display())),
            None => super::print(&text),
        }
    }
}
