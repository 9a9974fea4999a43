//! `swfa fit`: a model from files alone.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::data::Data;
use super::lesson::{Keeping, Lesson, Subject};
use super::report;
use super::tuning::Tuning;
use crate::automata::{Alphabet, Weights};
use crate::cli::measurements::Measuring;
use crate::cli::shape::{Shape, read_text};
use crate::formats::data::real::{Measurements, is_real};
use crate::formats::json::{Kind, LimitsJson, SpecJson, parse, to_text};

#[derive(clap::Args)]
#[command(after_help = "\
Measurements (CSV or JSON Lines) give an swfa with real weights, and draws (PAutomaC or JSON Lines)
a probabilistic automaton. Labelled words and traces of names give a DFA or a Mealy or Moore machine.")]
pub struct Fit {
    /// The same as --data
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// `thesis` is the plain spectral algorithm [default: default]
    #[arg(long, value_parser = ["default", "thesis"])]
    algorithm: Option<String>,
    /// The most states [default: 128 for swfa, otherwise 4096]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Another seed holds out other values, and starts the fit elsewhere
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    measuring: Measuring,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    shape: Shape,
}

impl Fit {
    pub async fn run(mut self) -> Result<ExitCode> {
        self.data.data.append(&mut self.files);
        let measurements = self.measurements()?;
        let data = match &measurements {
            Some(measurements) => SpecJson {
                weights: self.tuning.weights(Some(Weights::Real))?,
                fit: self.tuning.overrides(),
                ..measurements.into()
            },
            None => (&self
                .data
                .read(self.shape.kind, self.shape.alphabet()?)?
                .context("give a file of data")?)
                .into(),
        };
        let limits = Some(LimitsJson { max_states: self.max_states, max_queries: None });
        let algorithm = parse(to_text(&self.algorithm).as_bytes())?;
        let spec = SpecJson { algorithm, limits, seed: Some(self.seed), ..data };

        let client = self.keeping.location.connect().await?;
        let draw = |model: &_| {
            measurements.map_or(Ok(()), |measurements| self.measuring.draw(model, &measurements))
        };
        report(&Lesson::unattended(self.keeping), &client, Subject::New(spec.into()), draw).await
    }

    /// `None` if the options and the files are those of a machine.
    fn measurements(&self) -> Result<Option<Measurements>> {
        let (weights, alphabet) = (self.shape.weights()?, self.shape.alphabet()?);
        let wants_reals = weights.is_some()
            || self.tuning.is_given()
            || self.measuring.is_given()
            || alphabet.as_ref().is_some_and(Alphabet::has_reals);
        if self.data.has_lists() || self.shape.kind.is_some_and(|kind| kind != Kind::Swfa) {
            ensure!(!wants_reals, "a machine has no weights, columns to name or plot");
            return Ok(None);
        }
        ensure!(
            weights.is_none_or(|weights| weights == Weights::Real),
            "only real weights are fitted to data"
        );
        let files = &self.data.data;
        // A pipe can be read only once, so it is taken for a machine's data unless the options say otherwise.
        let looks_real = || {
            files
                .first()
                .filter(|file| file.is_file())
                .is_some_and(|file| read_text(file).is_ok_and(|text| is_real(&text)))
        };
        let is_real =
            !files.is_empty() && (wants_reals || self.shape.kind.is_some() || looks_real());
        is_real.then(|| self.measuring.read(files, alphabet, false)).transpose()
    }
}
