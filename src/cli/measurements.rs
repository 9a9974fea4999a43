//! The options that read files of measurements, and set a model beside them.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::print;
use super::shape::read_text;
use crate::algebra::floats::root_mean_square;
use crate::automata::{Alphabet, Model, Value, Word};
use crate::formats::data::real::{Columns, Measurements, Rows};
use crate::formats::{plot, rounded};
use crate::learn::Run;

/// The rarer words of a sample say little of their probability.
const PLOTTED_WORDS: usize = 500;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Measurements")]
pub struct Measuring {
    /// The CSV column of the input, or several with commas [default: input, u, x or word]
    #[arg(long, short = 'x', value_name = "NAMES", value_delimiter = ',')]
    input_columns: Vec<String>,
    /// The CSV column of the output [default: output, y or value]
    #[arg(long, short = 'y', value_name = "NAME")]
    output_column: Option<String>,
    /// The CSV column that tells several traces apart [default: trace or run, if there is one]
    #[arg(long, value_name = "NAME")]
    trace_column: Option<String>,
    /// Write an SVG of the measured values against the model's
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

impl Measuring {
    fn columns(&self, is_output_optional: bool) -> Columns {
        Columns {
            inputs: self.input_columns.clone(),
            output: self.output_column.clone(),
            trace: self.trace_column.clone(),
            is_output_optional,
        }
    }

    pub fn is_given(&self) -> bool {
        self.plot.is_some() || self.columns(false).are_named()
    }

    pub fn read(
        &self,
        files: &[PathBuf],
        alphabet: Option<Alphabet>,
        is_output_optional: bool,
    ) -> Result<Measurements> {
        let mut rows = Rows::default();
        for file in files {
            rows.add(
                &file.display().to_string(),
                &read_text(file)?,
                &self.columns(is_output_optional),
            )?;
        }
        Ok(rows.finish(alphabet)?)
    }

    /// Prints the model's values and, if there are measured ones, its error.
    pub fn simulate(&self, model: &Model, file: PathBuf) -> Result<ExitCode> {
        let mut data = self.read(&[file], Some(model.alphabet().clone()), true)?;
        data.traces.extend(data.sample.drain(..).map(|word| Run { word, values: Vec::new() }));
        let [measured, modelled] = side_by_side(model, &data)?;
        print(&String::from_iter(
            modelled.iter().map(|&value| format!("{}\n", Value::Real(value))),
        ))?;
        if !measured.is_empty() {
            let centre: f64 = measured.iter().map(|value| value / measured.len() as f64).sum();
            let error =
                rounded(root_mean_square(measured.iter().zip(&modelled).map(|(a, b)| a - b)));
            let constant = rounded(root_mean_square(measured.iter().map(|value| value - centre)));
            eprintln!(
                "The RMS error on {} values is {error}, and the best constant's {constant}.",
                measured.len()
            );
        }
        self.draw(model, &data).map(|()| ExitCode::SUCCESS)
    }

    pub fn draw(&self, model: &Model, data: &Measurements) -> Result<()> {
        let Some(file) = &self.plot else { return Ok(()) };
        let [measured, modelled] = if data.sample.is_empty() {
            side_by_side(model, data)?
        } else {
            log_frequencies(model, &data.sample)?
        };
        let svg = match data {
            _ if !data.sample.is_empty() => {
                plot::against_each_other("log₁₀ of a word's probability", &measured, &modelled)
            }
            _ if data.pairs.is_empty() => plot::over_time(&data.quantity, &measured, &modelled),
            _ => plot::against_each_other(&data.quantity, &measured, &modelled),
        };
        std::fs::write(file, svg?).with_context(|| format!("cannot write {}", file.display()))
    }
}

fn values(model: &Model, words: &[Word]) -> Result<Vec<f64>> {
    let real = |value| {
        if let Value::Real(value) = value {
            Ok(value)
        } else {
            bail!("the model's weights are not real")
        }
    };
    model.values(words)?.into_iter().map(real).collect()
}

/// The measured values and the model's: first of the words, then of the traces.
fn side_by_side(
    model: &Model,
    Measurements { pairs, traces, .. }: &Measurements,
) -> Result<[Vec<f64>; 2]> {
    let mut modelled = values(model, &Vec::from_iter(pairs.iter().map(|pair| pair.word.clone())))?;
    for trace in traces {
        modelled.extend(model.simulate(&trace.word)?);
    }
    Ok([pairs.iter().chain(traces).flat_map(|run| &run.values).copied().collect(), modelled])
}

fn log_frequencies(model: &Model, sample: &[Word]) -> Result<[Vec<f64>; 2]> {
    let mut counts = indexmap::IndexMap::<Word, usize>::new();
    sample.iter().for_each(|word| *counts.entry(word.clone()).or_default() += 1);
    let (words, counts): (Vec<_>, Vec<_>) =
        counts.sorted_by(|_, a, _, b| b.cmp(a)).take(PLOTTED_WORDS).unzip();
    let pairs = counts
        .into_iter()
        .zip(values(model, &words)?)
        .filter(|&(_, probability)| probability > 0.0);
    let (measured, modelled) = pairs
        .map(|(count, probability)| {
            ((count as f64 / sample.len() as f64).log10(), probability.log10())
        })
        .unzip();
    Ok([measured, modelled])
}
