//! Learns table guards, by asking for every symbol.

use super::{Cell, GuardLearner, GuardReport, Parameters, Slices, Step, matrices};
use crate::algebra::{PrimeField, Semiring};
use crate::automata::{Guard, Span, Symbol};

#[derive(Clone, Debug)]
pub struct TableLearner(pub Span);

impl GuardLearner for TableLearner {
    type Guard<S: Semiring> = Guard<S>;

    fn report(&self) -> GuardReport {
        let samples = (self.0.first..=self.0.last).map(Symbol::from).collect();
        GuardReport { samples, ..GuardReport::default() }
    }

    fn correct<'a>(&'a mut self, _: &'a mut dyn Slices, _: Cell) -> Step<'a, ()> {
        unreachable!("a table holds the teacher's own answer for every cell")
    }

    fn solve(&self, _: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>> {
        Some(matrices(size, values).into())
    }

    fn guard<S: Semiring>(
        &self,
        semiring: &S,
        _: &[S::Weight],
        values: Vec<S::Weight>,
    ) -> Guard<S> {
        Guard::table(semiring, (self.0.first..).zip(values))
    }
}
