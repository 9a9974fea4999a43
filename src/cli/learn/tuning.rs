//! The options of a fit with real weights.

use anyhow::{Result, ensure};

use crate::automata::Weights;
use crate::formats::json::{NormJson, TuningJson, WeightsJson};

#[derive(clap::Args)]
#[group(id = "tuning", multiple = true)]
#[command(next_help_heading = "Real weights (what is left out is chosen on held-out data)")]
pub struct Tuning {
    /// The absolute error that a value may have
    #[arg(long, value_name = "ERROR", value_parser = finite)]
    tolerance: Option<f64>,
    /// The number of states
    #[arg(long, value_name = "N")]
    states: Option<usize>,
    /// The degree of the guards
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// The strength of the ridge; with `thesis`, the weight of the norm; for a sample, the pseudo-count
    #[arg(long, value_name = "STRENGTH", value_parser = finite)]
    regularization: Option<f64>,
    /// How many prefixes and suffixes the Hankel block has
    #[arg(long, value_name = "N")]
    mask_size: Option<usize>,
    /// What fills the gaps of the Hankel block [default: nuclear]
    #[arg(long)]
    norm: Option<NormJson>,
}

fn finite(text: &str) -> Result<f64> {
    Ok(crate::formats::Notation::parse(&crate::algebra::Reals, text)?)
}

impl Tuning {
    pub fn is_given(&self) -> bool {
        self.tolerance.is_some() || self.overrides().is_some()
    }

    /// Any of these options implies real weights.
    pub fn weights(&self, named: Option<Weights>) -> Result<Option<WeightsJson>> {
        if !self.is_given() {
            return Ok(named.map(Into::into));
        }
        ensure!(
            named.is_none_or(|weights| weights == Weights::Real),
            "the options of a fit need real weights"
        );
        Ok(Some(WeightsJson::Real { tolerance: self.tolerance.map(Into::into) }))
    }

    pub fn overrides(&self) -> Option<TuningJson> {
        let Self { states, degree, regularization, mask_size, norm, .. } = *self;
        let is_given =
            states.or(degree).or(mask_size).is_some() || regularization.is_some() || norm.is_some();
        is_given.then(|| TuningJson {
            states,
            degree,
            regularization,
            mask_size,
            norm,
            ..TuningJson::default()
        })
    }
}
