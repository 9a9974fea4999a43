//! The model that a session has ended with, and how it is reported.

use std::process::ExitCode;

use anyhow::{Context, Result};

use super::lesson::Lesson;
use crate::automata::Model;
use crate::cli::client::Client;
use crate::cli::source::Stored;
use crate::formats::json::{Evidence, SessionView, Status, read_model};
use crate::formats::rounded;

const SHOWN_SINGULAR_VALUES: usize = 8;

/// The model of a session that has ended.
pub struct Learned {
    pub id: String,
    pub model: Model,
    pub evidence: Evidence,
    pub is_done: bool,
}

impl Lesson {
    pub(super) async fn collect(
        &self,
        client: &Client,
        session: SessionView,
    ) -> Result<Result<Learned, ExitCode>> {
        let Some(id) = session.model_id else {
            eprintln!("Halted without a model. {}", session.detail.unwrap_or_default());
            return Ok(Err(ExitCode::FAILURE));
        };
        let Stored { evidence, model } = client.get(&format!("/v1/models/{id}")).await?;
        let (evidence, json) = evidence.zip(model).context("the server sent no model")?;
        let is_done = session.status == Status::Done;
        match &self.keeping.output {
            Some(file) if is_done => {
                std::fs::write(file, format!("{json}\n")).with_context(|| {
                    format!("cannot write {}; the model is stored as {id}", file.display())
                })?
            }
            // A file carries no evidence, so it would pass for a finished model.
            Some(file) => {
                eprintln!("{} was not written, because the model is unfinished.", file.display())
            }
            None => {}
        }
        Ok(Ok(Learned { id, model: read_model(json.get().as_bytes())?, evidence, is_done }))
    }
}

impl Learned {
    /// The evidence, and where the model is.
    pub fn footer(&self) -> String {
        let Self { id, evidence, .. } = self;
        let queries = match evidence.membership_queries + evidence.repeats {
            0 => String::new(),
            count => format!(", after {count} queries"),
        };
        let values =
            evidence.fit.iter().flat_map(|fit| &fit.singular_values).take(SHOWN_SINGULAR_VALUES);
        let values = Vec::from_iter(values.map(|&value| rounded(value))).join(", ");
        let spectrum = if values.is_empty() {
            values
        } else {
            format!("Its largest singular values are {values}.\n")
        };
        format!("{}\n{spectrum}Stored as model {id}{queries}.\n", evidence.summary)
    }

    pub fn status(&self) -> ExitCode {
        if self.is_done { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}
