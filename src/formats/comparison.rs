//! Measured values beside those of a model with real weights.

use serde::Serialize;
use utoipa::ToSchema;

use super::Invalid;
use crate::automata::{Model, OperationError, Word};
use crate::learn::{Run, predictions};

/// The rarer words of a sample say little of their probability.
const COMMON_WORDS: usize = 500;

const MOST_PAIRS: usize = 2000;

/// `steps`: of traces, one after another. `words`: each with its value. `draws`: a sample's commonest
/// words, each with the decimal logarithm of its frequency and of its probability.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ComparedOver)]
pub enum Over {
    Steps,
    Words,
    Draws,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Comparison {
    pub over: Over,
    /// The place of each pair among all, from 1.
    pub steps: Vec<usize>,
    pub measured: Vec<f64>,
    pub modelled: Vec<f64>,
}

impl Comparison {
    /// A run without values is simulated all the same.
    pub fn new(model: &Model, runs: &[Run], sample: &[Word]) -> Result<Self, Invalid> {
        let Model::Real(swfa) = model else {
            return Err(Invalid::new(OperationError::NotReal("this")));
        };
        let (over, measured, modelled): (_, Vec<f64>, Vec<f64>) = if sample.is_empty() {
            let mut modelled = Vec::new();
            for part in runs.chunk_by(|a, b| !a.values.is_empty() && !b.values.is_empty()) {
                match part {
                    [Run { word, values }] if values.is_empty() => {
                        modelled.extend(model.simulate(word).map_err(Invalid::new)?)
                    }
                    _ => modelled.extend(predictions(swfa, part)),
                }
            }
            let over = if modelled.len() > 2 * runs.len() { Over::Steps } else { Over::Words };
            (over, runs.iter().flat_map(|run| &run.values).copied().collect(), modelled)
        } else {
            let mut counts = indexmap::IndexMap::<&Word, usize>::new();
            sample.iter().for_each(|word| *counts.entry(word).or_default() += 1);
            let common = counts.sorted_by(|_, a, _, b| b.cmp(a)).take(COMMON_WORDS);
            let logs = common.map(|(word, count)| {
                ((count as f64 / sample.len() as f64).log10(), swfa.value(word).log10())
            });
            let (measured, modelled) = logs.filter(|(_, log)| log.is_finite()).unzip();
            (Over::Draws, measured, modelled)
        };
        if !modelled.iter().all(|value| value.is_finite()) {
            return Err(Invalid::new("a value of the model overflows"));
        }
        Ok(Self { over, steps: (1..=modelled.len()).collect(), measured, modelled })
    }

    /// With few enough pairs to send and to draw.
    pub fn thinned(self) -> Self {
        fn every<T>(items: Vec<T>, stride: usize) -> Vec<T> {
            items.into_iter().step_by(stride).collect()
        }
        let stride = self.steps.len().div_ceil(MOST_PAIRS).max(1);
        Self {
            steps: every(self.steps, stride),
            measured: every(self.measured, stride),
            modelled: every(self.modelled, stride),
            ..self
        }
    }
}
