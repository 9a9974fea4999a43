//! Chooses among the built-in guard learners at run time.

use super::nested::NestedLearner;
use super::piecewise::PiecewiseLearner;
use super::polynomial::PolynomialLearner;
use super::table::TableLearner;
use super::{Cell, GuardLearner, GuardReport, MAX_DEGREE, Parameters, Slices, Step};
use crate::algebra::{PrimeField, Semiring};
use crate::automata::{Alphabet, Guard, GuardClass};
use crate::learn::{Limits, Settings};

/// The learner of a built-in guard class.
#[derive(Clone, Debug)]
pub struct BuiltIn(Choice);

#[derive(Clone, Debug)]
enum Choice {
    Table(TableLearner),
    Polynomial(PolynomialLearner),
    Piecewise(PiecewiseLearner),
    Nested(Box<NestedLearner>),
}

macro_rules! delegate {
    ($choice:expr, $learner:ident => $body:expr) => {
        match $choice {
            Choice::Table($learner) => $body,
            Choice::Polynomial($learner) => $body,
            Choice::Piecewise($learner) => $body,
            Choice::Nested($learner) => $body,
        }
    };
}

impl BuiltIn {
    /// `class` must be one of the alphabet's [classes](Alphabet::guard_classes). Nested guards have
    /// the default class of their own alphabet.
    pub fn new(class: GuardClass, settings: &Settings) -> Self {
        Self::over(&settings.alphabet, class, settings)
    }

    /// For the default class of the alphabet.
    pub fn default_for(settings: &Settings) -> Self {
        Self::new(settings.alphabet.guard_classes()[0], settings)
    }

    fn over(alphabet: &Alphabet, class: GuardClass, settings: &Settings) -> Self {
        assert!(
            alphabet.guard_classes().contains(&class),
            "{class:?} guards do not apply to {alphabet}"
        );
        let seed = settings.seed;
        Self(match (alphabet, class) {
            (Alphabet::Word(inner), _) => {
                // The inner automaton serves all guards at once, so it outgrows the outer one.
                let max_states = settings.limits.max_states.max(Limits::SWFA.max_states);
                let guards = Self::over(inner, inner.guard_classes()[0], settings);
                Choice::Nested(Box::new(NestedLearner::new(
                    Alphabet::clone(inner),
                    guards,
                    max_states,
                )))
            }
            (Alphabet::Finite(_), _) => Choice::Table(TableLearner(alphabet.span())),
            (_, GuardClass::Polynomial) => {
                Choice::Polynomial(PolynomialLearner::new(alphabet.span(), seed))
            }
            (_, GuardClass::Intervals) => {
                Choice::Piecewise(PiecewiseLearner::new(alphabet.span(), 0, seed))
            }
            _ => Choice::Piecewise(PiecewiseLearner::new(alphabet.span(), MAX_DEGREE, seed)),
        })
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
