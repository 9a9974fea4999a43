//! One shape of model, fitted with each part of the data held out in turn.

use super::system::System;
use crate::algebra::floats::{mean, root_mean_square};

#[derive(Clone)]
pub struct Candidate {
    /// One for each part that is held out.
    pub systems: Vec<System>,
    pub ridge: f64,
    /// The residual of each held-out value, under the system that has not seen it.
    pub residuals: Vec<f64>,
    /// Their root mean square, and more if the folds disagree on a trace. Infinite if a system cannot be used.
    pub error: f64,
    /// Every value is met within the tolerance, or to rounding error.
    pub is_exact: bool,
}

impl Candidate {
    pub fn states(&self) -> usize {
        self.systems[0].states
    }

    pub fn degree(&self) -> usize {
        self.systems[0].basis.degree
    }

    /// Whether its error is lower by more than chance explains.
    pub fn clearly_beats(&self, other: &Self) -> bool {
        match (self.is_exact, other.is_exact) {
            (true, false) => true,
            (false, true) => false,
            _ => {
                self.error.is_finite()
                    && (!other.error.is_finite()
                        || (self.error < other.error
                            && (self.error < 0.5 * other.error
                                || clearly_smaller(&self.residuals, &other.residuals))))
            }
        }
    }
}

/// A paired test on stretches of residuals, since neighbours in a trace are not independent.
pub fn clearly_smaller(own: &[f64], other: &[f64]) -> bool {
    const STRETCHES: usize = 40;
    const ROUNDING: f64 = 1e-12;
    let [small, large] = [own, other].map(|residuals| root_mean_square(residuals.iter().copied()));
    let length = own.len().div_ceil(STRETCHES).max(1);
    let size = |stretch: &[f64]| root_mean_square(stretch.iter().copied());
    let gains = Vec::from_iter(
        own.chunks(length).zip(other.chunks(length)).map(|(own, other)| size(other) - size(own)),
    );
    let gain = mean(gains.iter().copied());
    let spread =
        root_mean_square(gains.iter().map(|each| each - gain)) / (gains.len() as f64).sqrt();
    large > ROUNDING && small < 0.99 * large && (small < 0.5 * large || gain > 1.5 * spread)
}

/// The simplest candidate that the best one does not clearly beat.
pub fn simplest_good(pool: &[Candidate]) -> Option<&Candidate> {
    let usable = || pool.iter().filter(|candidate| candidate.error.is_finite());
    // Among exact ones, states count before any gain in the error.
    let fewest_exact = usable().filter(|candidate| candidate.is_exact).map(Candidate::states).min();
    let eligible = || {
        usable()
            .filter(|own| fewest_exact.is_none_or(|states| own.is_exact && own.states() == states))
    };
    let best = eligible().min_by(|a, b| a.error.total_cmp(&b.error))?;
    let good = eligible().filter(|candidate| !best.clearly_beats(candidate));
    good.min_by(|a, b| {
        (a.states(), a.degree()).cmp(&(b.states(), b.degree())).then(a.error.total_cmp(&b.error))
    })
}
