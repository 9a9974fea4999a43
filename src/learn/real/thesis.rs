//! Algorithm 6 on a block of values, with whatever was not given chosen on held-out words.

use std::sync::Arc;

use foldhash::HashMap;

use super::Tuning;
use super::basis::Basis;
use super::data::{Run, Scaling};
use super::report::{Fit, Watcher, misses};
use super::spectral::{Block, Mask, Norm, Spectrum};
use crate::algebra::Reals;
use crate::automata::{Swfa, Word};
use crate::learn::{Limit, Settings, Stop};

/// The thesis's mask has this many prefixes, and as many suffixes.
pub const MASK_SIZE: usize = 10;

/// The most cells in a block, each of which is a word.
pub const MAX_CELLS: usize = 1 << 22;

/// The weights τ that are tried, as shares of the values' size.
const WEIGHTS: [f64; 4] = [1e-3, 1e-2, 1e-4, 1e-6];

const HIGHEST_DEGREE: usize = 8;

pub struct Thesis<'a> {
    pub settings: &'a Settings,
    pub tuning: &'a Tuning,
    pub basis: Basis,
    pub known: &'a [Run],
    pub held_out: &'a [Run],
}

impl Block {
    /// The spectrum of the known values, after any gaps are filled.
    pub fn solve(
        &self,
        known: &[Option<f64>],
        norm: Option<Norm>,
        weight: f64,
        most_states: usize,
        watcher: &dyn Watcher,
    ) -> Result<Spectrum, Stop> {
        let values = match known.iter().copied().collect() {
            Some(values) => values,
            None => {
                self.complete(known, norm.unwrap_or(Norm::Nuclear), weight, &|| watcher.check())?
            }
        };
        self.hankel(&values).spectrum(most_states).ok_or(Stop::Diverged)
    }

    /// The mean of what the runs say of each word.
    pub fn lookup(&self, runs: &[Run], scaling: Scaling) -> Vec<Option<f64>> {
        let longest = self.words.iter().map(|word| word.len()).max().unwrap_or(0);
        let mut sums: HashMap<&[_], (f64, f64)> =
            self.words.iter().map(|word: &Word| (&word[..], (0.0, 0.0))).collect();
        for run in runs {
            for (length, value) in run.points().take_while(|&(length, _)| length <= longest) {
                sums.entry(&run.word[..length]).and_modify(|(sum, count)| {
                    (*sum, *count) = (*sum + value / scaling.unit(length), *count + 1.0)
                });
            }
        }
        self.words
            .iter()
            .map(|word| sums[&word[..]])
            .map(|(sum, count)| (count > 0.0).then(|| sum / count))
            .collect()
    }
}

impl Thesis<'_> {
    /// Leaves the best model so far in `best`.
    pub fn run(
        &self,
        mask: &Mask,
        watcher: &mut dyn Watcher,
        best: &mut Option<(Swfa<Reals>, Fit)>,
    ) -> Result<(), Stop> {
        let Self { tuning, known, .. } = self;
        if mask.cells() > MAX_CELLS {
            return Err(Stop::Limit(Limit::ModelSize));
        }
        let whole = mask.prefixes.len().max(mask.suffixes.len());
        let sizes = [whole, whole * 2 / 3, whole / 3]
            .into_iter()
            .filter(|&size| size == whole || (size > 1 && !tuning.fixes_mask()));
        let scaling = Scaling::of(known, false);
        for size in sizes {
            let block = Block::new(mask.cut(size));
            let values = block.lookup(known, scaling);
            let weights = match tuning.regularization {
                _ if values.iter().all(Option::is_some) => vec![None],
                Some(weight) => vec![Some(weight)],
                None => WEIGHTS.map(|share| Some(share * scaling.size)).to_vec(),
            };
            for weight in weights {
                let most_states =
                    tuning.states.unwrap_or(size).min(self.settings.limits.max_states);
                let spectrum = block.solve(
                    &values,
                    tuning.norm,
                    weight.unwrap_or(0.0) / scaling.size,
                    most_states,
                    watcher,
                )?;
                self.choose(&spectrum, scaling, weight, watcher, best)?;
            }
        }
        if let Some((model, fit)) = best {
            fit.is_within_tolerance = [self.known, self.held_out]
                .iter()
                .all(|runs| misses(model, runs, scaling, tuning.tolerance).is_empty());
        }
        Ok(())
    }

    fn choose(
        &self,
        spectrum: &Spectrum,
        scaling: Scaling,
        weight: Option<f64>,
        watcher: &mut dyn Watcher,
        best: &mut Option<(Swfa<Reals>, Fit)>,
    ) -> Result<(), Stop> {
        let is_determined = |&degree: &usize| {
            degree == 0
                || (self.basis.size_at(0) + 1..=spectrum.symbols.len())
                    .contains(&self.basis.size_at(degree))
        };
        let degrees = self.tuning.degree.map_or_else(
            || (0..=HIGHEST_DEGREE).filter(is_determined).collect(),
            |degree| vec![degree],
        );
        let fewest =
            if self.tuning.states.is_some() { spectrum.states } else { spectrum.states.min(1) };
        for basis in degrees.into_iter().map(|degree| Arc::new(self.basis.with_degree(degree))) {
            for states in fewest..=spectrum.states {
                watcher.check()?;
                let Some(system) = spectrum.system(states, &basis) else { continue };
                let model = system.to_swfa(scaling);
                let fit = Fit {
                    singular_values: spectrum
                        .singular_values
                        .iter()
                        .map(|value| value * scaling.size)
                        .collect(),
                    degree: basis.reported_degree(),
                    regularization: weight,
                    ..Fit::of_model(&model, self.held_out)
                };
                // What is simpler comes earlier, and stays unless the gain is more than rounding.
                if best
                    .as_ref()
                    .is_none_or(|(_, best)| fit.error < 0.99 * best.error - 1e-12 * scaling.size)
                {
                    watcher.fitted(states, fit.error);
                    *best = Some((model, fit));
                }
            }
        }
        Ok(())
    }
}
