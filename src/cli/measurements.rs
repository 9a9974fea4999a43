//! The options that read files of measurements, and set a model beside them.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::print;
use super::shape::read_text;
use crate::algebra::floats::root_mean_square;
use crate::automata::{Alphabet, Model, Value};
use crate::formats::data::real::{Columns, Measurements, Rows};
use crate::formats::{Comparison, Over, plot, rounded};
use crate::learn::Run;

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
    /// The CSV column that tells several traces apart [default: trace, run, session, case, trace_id or session_id, if there is one]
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
        let data = self.read(&[file], Some(model.alphabet().clone()), true)?;
        let inputs = data.sample.iter().map(|word| Run { word: word.clone(), values: Vec::new() });
        let comparison =
            Comparison::new(model, &Vec::from_iter(data.runs().into_iter().chain(inputs)), &[])?;
        let Comparison { measured, modelled, .. } = &comparison;
        print(&String::from_iter(
            modelled.iter().map(|&value| format!("{}\n", Value::Real(value))),
        ))?;
        if !measured.is_empty() {
            let centre: f64 = measured.iter().map(|value| value / measured.len() as f64).sum();
            let error =
                rounded(root_mean_square(measured.iter().zip(modelled).map(|(a, b)| a - b)));
            let constant = rounded(root_mean_square(measured.iter().map(|value| value - centre)));
            eprintln!(
                "The RMS error on {} values is {error}, and the best constant's {constant}.",
                measured.len()
            );
        }
        self.write_plot(&data.quantity, || Ok(comparison)).map(|()| ExitCode::SUCCESS)
    }

    pub fn draw(&self, model: &Model, data: &Measurements) -> Result<()> {
        self.write_plot(&data.quantity, || Ok(Comparison::new(model, &data.runs(), &data.sample)?))
    }

    fn write_plot(
        &self,
        quantity: &str,
        compare: impl FnOnce() -> Result<Comparison>,
    ) -> Result<()> {
        let Some(file) = &self.plot else { return Ok(()) };
        let Comparison { over, measured, modelled, .. } = compare()?;
        let svg = match over {
            Over::Steps => plot::over_time(quantity, &measured, &modelled),
            Over::Words => plot::against_each_other(quantity, &measured, &modelled),
            Over::Draws => {
                plot::against_each_other("log₁₀ of a word's probability", &measured, &modelled)
            }
        };
        std::fs::write(file, svg?).with_context(|| format!("cannot write {}", file.display()))
    }
}
