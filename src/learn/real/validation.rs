//! Fits one shape of model with each part held out in turn, and says whether it can be used.

use std::sync::Arc;

use super::candidate::Candidate;
use super::encoded::Encoded;
use super::refine::{Refined, Refinement};
use super::report::ROUNDING;
use super::search::{MAX_PARAMETERS, Search};
use super::stability::Barrier;
use super::system::System;
use crate::algebra::floats::root_mean_square;
use crate::learn::Stop;

/// How many steps a candidate gets, and how many the final fit.
const TRIAL_STEPS: usize = 40;
const FINAL_STEPS: usize = 100;

impl Search<'_> {
    /// Each fold's system, refined on all the data. The best comes first.
    pub fn finish(&self, candidate: &Candidate) -> Result<Vec<System>, Stop> {
        let encoded = Encoded::new(self.data, Arc::clone(&candidate.systems[0].basis));
        let refine = |system: &System| {
            self.refine(
                &encoded,
                system.clone(),
                candidate.ridge,
                None,
                !self.is_faithful(candidate.is_exact),
            )
        };
        let mut refined: Vec<Refined> =
            candidate.systems.iter().map(refine).collect::<Result<_, _>>()?;
        refined.retain(|refined| candidate.is_exact || self.is_usable(refined));
        let doubts = if self.needs_stability {
            self.disagreements(&refined)
        } else {
            vec![0.0; refined.len()]
        };
        let mut ranked = Vec::from_iter(
            refined
                .into_iter()
                .zip(doubts)
                .map(|(fit, doubt)| (fit.squared_error + doubt * doubt, fit.system)),
        );
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(ranked.into_iter().map(|(_, system)| system).collect())
    }

    /// What meets all values to rounding error is the system itself, stable or not.
    fn is_faithful(&self, is_exact: bool) -> bool {
        is_exact && self.tuning.tolerance.is_none()
    }

    fn refine(
        &self,
        encoded: &Encoded,
        system: System,
        ridge: f64,
        held_out: Option<u8>,
        is_guarded: bool,
    ) -> Result<Refined, Stop> {
        let most_steps = match held_out {
            _ if system.parameters.len() > MAX_PARAMETERS => 0,
            Some(_) => TRIAL_STEPS,
            None => FINAL_STEPS,
        };
        let steps = 3 * system.basis.degree + 1;
        let barrier = if self.needs_stability && is_guarded {
            Barrier::new(&system.basis, steps)
        } else {
            Barrier::default()
        };
        Refinement {
            encoded,
            held_out,
            ridge,
            most_steps,
            barrier: &barrier,
            proceed: &|| self.watcher.check(),
        }
        .run(system)
    }

    fn meets_all(&self, Refined { system, residuals, .. }: &Refined) -> bool {
        let allowed =
            self.tuning.tolerance.unwrap_or(0.0) / self.data.scaling.size - system.rounding_error();
        residuals
            .iter()
            .zip(&self.data.targets)
            .all(|(residual, target)| residual.abs() <= allowed + ROUNDING * target.abs().max(1.0))
    }

    fn is_usable(&self, Refined { system, residuals, .. }: &Refined) -> bool {
        let error = root_mean_square(residuals.iter().copied());
        error.is_finite()
            && system.rounding_error() <= ROUNDING.max(error / 10.0)
            && (!self.needs_stability || Barrier::new(&system.basis, 64).height(system).is_finite())
    }

    /// Refines one system for each fold, and adds them to the pool.
    pub fn fit(&mut self, systems: Vec<System>, ridge: f64) -> Result<Candidate, Stop> {
        let data = self.data;
        let encoded = Encoded::new(data, Arc::clone(&systems[0].basis));
        let refine = |(fold, system)| self.refine(&encoded, system, ridge, Some(fold), true);
        let mut fits: Vec<Refined> = (0..).zip(systems).map(refine).collect::<Result<_, _>>()?;
        // A fold that is stuck far behind would stand for a model that nobody would choose.
        let leader = (0..fits.len())
            .min_by(|&a, &b| fits[a].squared_error.total_cmp(&fits[b].squared_error))
            .unwrap_or(0);
        for fold in 0..fits.len() {
            if fits[fold].squared_error > 4.0 * fits[leader].squared_error {
                self.work += fits[fold].work;
                fits[fold] = self.refine(
                    &encoded,
                    fits[leader].system.clone(),
                    ridge,
                    Some(fold as u8),
                    true,
                )?;
            }
        }
        // An integrator lies on the barrier, and only an exact fit may go there.
        if self.needs_stability && self.is_faithful(true) && fits[0].squared_error < 1e-2 {
            let free = self.refine(&encoded, fits[0].system.clone(), ridge, Some(0), false)?;
            if self.meets_all(&free) {
                fits = vec![free; fits.len()];
            }
        }
        self.work += fits.iter().map(|fit| fit.work).sum::<f64>();
        let held_out = data.parts.iter().enumerate().filter(|&(_, &part)| part < self.folds);
        let residuals =
            Vec::from_iter(held_out.map(|(index, &part)| fits[usize::from(part)].residuals[index]));
        let is_exact = fits.iter().all(|fit| self.meets_all(fit));
        let is_usable = self.is_faithful(is_exact) || fits.iter().all(|fit| self.is_usable(fit));

        let error = match root_mean_square(residuals.iter().copied()) {
            _ if !is_usable => f64::INFINITY,
            error if self.needs_stability && !is_exact => {
                error.hypot(root_mean_square(self.disagreements(&fits)))
            }
            error => error,
        };

        let candidate = Candidate {
            systems: fits.into_iter().map(|fit| fit.system).collect(),
            ridge,
            residuals,
            error,
            is_exact: is_exact && is_usable,
        };
        self.pool.push(candidate.clone());
        if let Some((states, error)) = self.choice().map(|choice| (choice.states(), choice.error)) {
            self.watcher.fitted(states, error * data.scaling.size);
        }
        Ok(candidate)
    }

    /// For each fit, how far it is from the others on inputs that it has not seen. A held-out stretch
    /// lies between fitted ones, which flatters a model; this shows what it has only guessed.
    fn disagreements(&self, fits: &[Refined]) -> Vec<f64> {
        if fits.len() < 2 {
            return vec![0.0; fits.len()];
        }
        let other = self.data.reordered();
        let encoded = Encoded::new(&other, Arc::clone(&fits[0].system.basis));
        let outputs = Vec::from_iter(fits.iter().map(|fit| encoded.residuals(&fit.system)));
        let gaps = |own: &Vec<f64>| {
            root_mean_square(
                outputs
                    .iter()
                    .map(|theirs| root_mean_square(own.iter().zip(theirs).map(|(a, b)| a - b))),
            )
        };
        outputs.iter().map(gaps).collect()
    }
}
