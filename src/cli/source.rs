//! Where a command's models come from, and where its result goes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::client::Location;
use super::shape::Shape;
use crate::automata::Model;
use crate::formats::json::{Evidence, ModelSummary, Verification, parse, read_model, write_model};
use crate::formats::{Format, Located, att};

/// What a command needs to read a model that is named on the command line.
#[derive(clap::Args)]
pub struct Sources {
    #[command(flatten)]
    pub shape: Shape,
    #[command(flatten)]
    pub location: Location,
}

/// A stored model as the API returns it. A bare model has neither field.
#[derive(Deserialize)]
pub struct Stored {
    pub model: Option<Box<RawValue>>,
    pub evidence: Option<Evidence>,
}

impl Sources {
    /// `name` is a file of JSON or AT&T text, `-` for standard input, or a stored model's id.
    /// AT&T text takes what the options leave open from `like`.
    pub async fn model(&self, name: &Path, like: Option<&Model>) -> Result<Model> {
        let id = name.to_str().filter(|id| !name.exists() && uuid::Uuid::try_parse(id).is_ok());
        let text = match id {
            Some(id) => {
                let client = self.location.connect_to_existing().await?;
                client.get::<Box<RawValue>>(&format!("/v1/models/{id}")).await?.to_string()
            }
            None if name == "-" => {
                std::io::read_to_string(std::io::stdin()).context("cannot read standard input")?
            }
            None => std::fs::read_to_string(name)
                .with_context(|| format!("cannot read {}", name.display()))?,
        };
        self.read(name, text.trim_start_matches('\u{FEFF}'), like)
            .with_context(|| name.display().to_string())
    }

    fn read(&self, name: &Path, text: &str, like: Option<&Model>) -> Result<Model> {
        let is_named = |kind: &str| {
            name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind))
        };
        // In AT&T text nothing at all is the zero series. Anywhere else it is a step that failed.
        ensure!(is_named("att") || !text.trim().is_empty(), "it is empty");
        if !is_named("json") && !text.trim_start().starts_with(['{', '[']) {
            let Some(weights) = self.shape.weights()?.or(like.map(Model::weights)) else {
                bail!(
                    "this is not JSON. If it is AT&T text, say what its weights are, with --weights or --modulus"
                );
            };
            let alphabet =
                self.shape.alphabet()?.or_else(|| like.map(|model| model.alphabet().clone()));
            return Ok(att::read(text, alphabet.as_ref(), weights)?);
        }
        let Stored { model: Some(model), evidence } = parse(text.as_bytes())? else {
            return Ok(read_model(text.as_bytes())?);
        };
        if let Some(evidence) = evidence
            .filter(|e| e.verification == Verification::Unverified && e.session_id.is_some())
        {
            eprintln!("swfa: {}", evidence.summary);
        }
        Ok(read_model(model.get().as_bytes()).at("model")?)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Result")]
pub struct Destination {
    /// How to write the result
    #[arg(long, short, value_enum, default_value_t = Format::Json)]
    format: Format,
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
        let text = self.format.write(model)?;
        match &self.output {
            Some(file) => std::fs::write(file, text)
                .with_context(|| format!("cannot write {}", file.display())),
            None => super::print(&text),
        }
    }
}
