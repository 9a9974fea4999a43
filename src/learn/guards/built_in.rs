//! Chooses among the built-in guard learners at run time.

use super::piecewise::PiecewiseLearner;
use super::polynomial::PolynomialLearner;
use super::table::TableLearner;
use super::{Cell, GuardLearner, GuardReport, MAX_DEGREE, Parameters, Slices, Step};
use crate::algebra::{PrimeField, Semiring};
use crate::automata::{Guard, GuardClass};
use crate::learn::Settings;

/// The learner of a built-in guard class.
#[derive(Clone, Debug)]
pub struct BuiltIn(Choice);

#[derive(Clone, Debug)]
enum Choice {
    Table(TableLearner),
    Polynomial(PolynomialLearner),
    Piecewise(PiecewiseLearner),
}

macro_rules! delegate {
    ($choice:expr, $learner:ident => $body:expr) => {
        match $choice {
            Choice::Table($learner) => $body,
            Choice::Polynomial($learner) => $body,
            Choice::Piecewise($learner) => $body,
        }
    };
}

impl BuiltIn {
    /// `class` must be one of the alphabet's [classes](crate::automata::Alphabet::guard_classes).
    pub fn new(class: GuardClass, settings: &Settings) -> Self {
        let (span, seed) = (settings.alphabet.span(), settings.seed);
        Self(match class {
            GuardClass::Table => Choice::Table(TableLearner(span)),
            GuardClass::Polynomial => Choice::Polynomial(PolynomialLearner::new(span, seed)),
            GuardClass::Intervals => Choice::Piecewise(PiecewiseLearner::new(span, 0, seed)),
            GuardClass::Piecewise => {
                Choice::Piecewise(PiecewiseLearner::new(span, MAX_DEGREE, seed))
            }
        })
    }

    pub fn default_for(settings: &Settings) -> Self {
        Self::new(settings.alphabet.guard_classes()[0], settings)
    }
}

impl GuardLearner for BuiltIn {
    type Guard<S: Semiring> = Guard<S>;

    fn report(&self) -> GuardReport {
        delegate!(&self.0, learner => learner.report())
    }

    fn survey<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        delegate!(&mut self.0, learner => learner.survey(slices))
    }

    fn correct<'a>(&'a mut self, slices: &'a mut dyn Slices, wrong: Cell) -> Step<'a, ()> {
        delegate!(&mut self.0, learner => learner.correct(slices, wrong))
    }

    fn prepare<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        delegate!(&mut self.0, learner => learner.prepare(slices))
    }

    fn cells(&self, size: usize) -> Vec<Cell> {
        delegate!(&self.0, learner => learner.cells(size))
    }

    fn solve(&self, field: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>> {
        delegate!(&self.0, learner => learner.solve(field, size, values))
    }

    fn guard<S: Semiring>(
        &self,
        semiring: &S,
        shared: &[S::Weight],
        coefficients: Vec<S::Weight>,
    ) -> Guard<S> {
        delegate!(&self.0, learner => learner.guard(semiring, shared, coefficients))
    }
}
