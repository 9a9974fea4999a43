//! Algorithm 6 on a block of values, with whatever was not given chosen on held-out words.

use std::sync::Arc;

use super::Tuning;
use super::basis::Basis;
use super::data::{Run, Scaling};
use super::report::{Fit, Watcher, misses};
use super::spectral::{Block, Mask, Spectrum};
use crate::algebra::Reals;
use crate::automata::Swfa;
use crate::learn::{Settings, Stop};

/// The thesis's mask has this many prefixes, and as many suffixes.
pub const MASK_SIZE: usize = 10;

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

impl Thesis<'_> {
    /// Leaves the best model so far in `best`.
    pub fn run(
        &self,
        mask: &Mask,
        watcher: &mut dyn Watcher,
        best: &mut Option<(Swfa<Reals>, Fit)>,
    ) -> Result<(), Stop> {
        let Self { tuning, known, .. } = self;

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
