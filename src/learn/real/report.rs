//! What a fit says about itself, while it runs and at its end.

use super::data::{Run, Scaling, predictions};
use crate::algebra::Reals;
use crate::algebra::floats::{largest_magnitude, mean, root_mean_square};
use crate::automata::Swfa;
use crate::learn::diagnosis::explain_fit;
use crate::learn::{Event, Outcome, Settings, Stop, Teacher};

/// Errors up to this share of the values' size count as rounding.
pub const ROUNDING: f64 = 1e-9;

/// What the errors of a [`Fit`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The root of the mean squared error.
    Rmse,
    /// For each symbol of a word, and for its end.
    Perplexity,
}

/// How well a model does on values that it was not fitted to.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// What the errors are.
    pub measure: Measure,
    /// The model's own.
    pub error: f64,
    /// The error of the best constant or, for a distribution, of independent symbols.
    pub constant_error: f64,
    /// The largest single error. `None` for a distribution.
    pub largest_error: Option<f64>,
    /// How many values or words these were measured on.
    pub held_out: usize,
    /// Every known value is met within the tolerance, or to rounding error.
    pub is_within_tolerance: bool,
    /// Of the measured Hankel block if there is one, and otherwise of the model's own.
    pub singular_values: Vec<f64>,
    /// `None` where guards are tables.
    pub degree: Option<usize>,
    /// The ridge or the pseudo-count that was chosen.
    pub regularization: Option<f64>,
    /// How many models were averaged.
    pub members: usize,
    /// The model is a probabilistic automaton.
    pub is_probabilistic: bool,
}

impl Fit {
    /// From held-out values, and the error on each.
    pub(super) fn of_errors(values: &[f64], errors: &[f64]) -> Self {
        let centre = values.iter().map(|value| value / values.len() as f64).sum::<f64>();
        Self {
            measure: Measure::Rmse,
            error: root_mean_square(errors.iter().copied()),
            constant_error: root_mean_square(values.iter().map(|value| value - centre)),
            largest_error: Some(largest_magnitude(errors.iter().copied())),
            held_out: values.len(),
            is_within_tolerance: false,
            singular_values: Vec::new(),
            degree: None,
            regularization: None,
            members: 1,
            is_probabilistic: false,
        }
    }

    pub(super) fn of_model(model: &Swfa<Reals>, held_out: &[Run]) -> Self {
        let values = Vec::from_iter(held_out.iter().flat_map(|run| &run.values).copied());
        let errors =
            predictions(model, held_out).into_iter().zip(&values).map(|(own, value)| own - value);
        Self::of_errors(&values, &Vec::from_iter(errors))
    }

    /// From the mean negative log-probability of a symbol, under the model and the baseline.
    pub(super) fn of_losses(loss: f64, baseline: f64, held_out: usize) -> Self {
        let (error, constant_error) = (loss.exp(), baseline.exp());
        Self {
            measure: Measure::Perplexity,
            error,
            constant_error,
            largest_error: None,
            held_out,
            ..Self::of_errors(&[], &[])
        }
    }

    /// Whether the model has found next to nothing that the constant lacks.
    pub fn barely_beats_constant(&self) -> bool {
        let bar = if self.measure == Measure::Rmse { 0.8 } else { 0.99 };
        !self.is_within_tolerance && self.error > bar * self.constant_error
    }
}

/// The runs that the model misses by more than the tolerance and rounding, each with how many
/// times that allowance it is off.
pub fn misses<'a>(
    model: &Swfa<Reals>,
    runs: &'a [Run],
    scaling: Scaling,
    tolerance: Option<f64>,
) -> Vec<(&'a Run, f64)> {
    let mut predicted = predictions(model, runs).into_iter();
    let excess = |run: &'a Run| {
        let ratios = run.points().zip(&mut predicted).map(|((length, value), own)| {
            (own - value)
                / (tolerance.unwrap_or(0.0) + ROUNDING * scaling.unit(length).max(value.abs()))
        });
        (run, largest_magnitude(ratios))
    };
    runs.iter().map(excess).filter(|&(_, excess)| excess > 1.0).collect()
}

pub fn mean_value(runs: &[Run], scaling: Scaling) -> f64 {
    mean(runs.iter().flat_map(Run::points).map(|(length, value)| value / scaling.unit(length)))
}

/// A model with a weight or an error that is not finite is never handed out.
pub fn conclude(
    best: Option<(Swfa<Reals>, Fit)>,
    stop: Option<Stop>,
    settings: &Settings,
    facts: usize,
) -> Outcome<Swfa<Reals>> {
    let is_finite = |(model, fit): &(Swfa<Reals>, Fit)| {
        model
            .weights()
            .chain(&fit.singular_values)
            .chain([&fit.error, &fit.constant_error])
            .all(|number| number.is_finite())
    };
    let best =
        best.filter(is_finite).filter(|_| !matches!(stop, Some(Stop::Abandoned | Stop::Diverged)));
    let halt =
        stop.or(best.is_none().then_some(Stop::Diverged)).map(|stop| explain_fit(stop, settings));
    let (model, fit) = best.unzip();
    Outcome { fit, ..Outcome::new(model, halt, facts) }
}

/// Takes a step that only improves a model. A stop is noted in `result`, so the model is kept.
pub fn unless_stopped<R, T>(
    result: &mut Result<R, Stop>,
    step: impl FnOnce() -> Result<T, Stop>,
) -> Option<T> {
    result.is_ok().then(step)?.map_err(|stop| *result = Err(stop)).ok()
}

/// Follows a fit, and can end it.
pub trait Watcher {
    /// As [`Teacher::proceed`].
    fn check(&self) -> Result<(), Stop> {
        Ok(())
    }

    /// The best fit so far has this many states, and this error on held-out data.
    fn fitted(&mut self, _states: usize, _error: f64) {}
}

/// Lets a fit run to its end.
pub struct Unwatched;

impl Watcher for Unwatched {}

impl<T: Teacher> Watcher for T {
    fn check(&self) -> Result<(), Stop> {
        self.proceed()
    }

    fn fitted(&mut self, states: usize, error: f64) {
        self.notify(Event::Fitted { states, error });
    }
}
