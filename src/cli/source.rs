//! Where a command's models come from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::client::Location;
use super::shape::{Shape, read_text};
use crate::automata::{Alphabet, Model, ModelType, Weights};
use crate::formats::json::{Evidence, Kind, Verification, parse, read_model};
use crate::formats::{Located, att, dot};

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

/// The text of a model, and the name that it was given by.
struct Source<'a> {
    name: &'a Path,
    text: String,
}

impl Source<'_> {
    fn is_named(&self, kind: &str) -> bool {
        self.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(kind))
    }

    fn is_json(&self) -> bool {
        self.is_named("json") || self.text.trim_start().starts_with(['{', '['])
    }

    fn is_dot(&self) -> bool {
        self.is_named("dot") || self.is_named("gv") || dot::is_dot(&self.text)
    }

    fn is_att(&self) -> bool {
        !self.is_json() && !self.is_dot()
    }

    /// JSON and DOT must agree with the other arguments. AT&T text relies on them.
    fn read(
        &self,
        kind: Option<Kind>,
        alphabet: Option<&Alphabet>,
        weights: Option<Weights>,
    ) -> Result<Model> {
        let read = || {
            // In AT&T text nothing at all is the zero series. Anywhere else it is a step that failed.
            ensure!(self.is_named("att") || !self.text.trim().is_empty(), "it is empty");
            let model = if self.is_att() {
                let unnamed = "this is not JSON or DOT. If it is AT&T text, say what its weights are, with --weights or --modulus";
                att::read(&self.text, alphabet, weights.context(unnamed)?)?
            } else if self.is_json() {
                self.read_json()?
            } else {
                dot::read(&self.text, kind.and_then(Kind::machine))?.into()
            };
            let own = model.model_type();
            ensure!(
                kind.is_none_or(|kind| kind == own.into()),
                "--kind contradicts it: it is a {own}"
            );
            model
                .check_fits(
                    alphabet.unwrap_or(model.alphabet()),
                    weights.map_or(own, ModelType::Swfa),
                )
                .context("the options contradict it")?;
            Ok(model)
        };
        read().with_context(|| self.name.display().to_string())
    }

    fn read_json(&self) -> Result<Model> {
        let Stored { model: Some(model), evidence } = parse(self.text.as_bytes())? else {
            return Ok(read_model(self.text.as_bytes())?);
        };
        if let Some(evidence) = evidence
            .filter(|e| e.verification == Verification::Unverified && e.session_id.is_some())
        {
            eprintln!("swfa: {}", evidence.summary);
        }
        Ok(read_model(model.get().as_bytes()).at("model")?)
    }
}

impl Sources {
    /// `name` is a file of JSON, DOT or AT&T text, `-` for standard input, or a stored model's id.
    pub async fn model(&self, name: &Path) -> Result<Model> {
        self.fetch(name).await?.read(
            self.shape.kind,
            self.shape.alphabet()?.as_ref(),
            self.shape.weights()?,
        )
    }

    /// AT&T text takes what the options leave open from the other operand.
    pub async fn pair(&self, first: &Path, second: &Path) -> Result<[Model; 2]> {
        let mut sources = [self.fetch(first).await?, self.fetch(second).await?];
        let is_swapped = sources[0].is_att() && !sources[1].is_att();
        sources.rotate_left(is_swapped.into());
        let ([leader, follower], mut alphabet, weights) =
            (sources, self.shape.alphabet()?, self.shape.weights()?);
        if alphabet.is_none() && leader.is_att() {
            alphabet = att::labels_of(&[&leader.text, &follower.text]).ok();
        }
        let kind = self.shape.kind;
        let model = leader.read(kind, alphabet.as_ref(), weights)?;
        let other = match model.model_type() {
            ModelType::Swfa(weights) if follower.is_att() => {
                follower.read(kind, Some(model.alphabet()), Some(weights))?
            }
            _ => follower.read(kind, alphabet.as_ref(), weights)?,
        };

        Ok(if is_swapped { [other, model] } else { [model, other] })
    }

    async fn fetch<'a>(&self, name: &'a Path) -> Result<Source<'a>> {
        let id = name.to_str().filter(|id| !name.exists() && uuid::Uuid::try_parse(id).is_ok());
        let text = match id {
            Some(id) => {
                let client = self.location.connect_to_existing().await?;
                client.get::<Box<RawValue>>(&format!("/v1/models/{id}")).await?.to_string()
            }
            None if name == "-" => {
                std::io::read_to_string(std::io::stdin()).context("cannot read standard input")?
            }
            None => read_text(name)?,
        };
        Ok(Source { name, text: text.trim_start_matches('\u{FEFF}').to_owned() })
    }
}
