//! Learns guards that are automata, over an alphabet of words.
//!
//! One inner learner has an output for each entry. The guards share its transitions, and differ
//! in their final weights.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{BuiltIn, Cell, GuardLearner, GuardReport, Parameters, Slices, Step};
use crate::algebra::{Matrix, PrimeField, Semiring};
use crate::automata::{Alphabet, Guard, Symbol, Word};
use crate::learn::Stop;
use crate::learn::swfa::{Layout, MatrixLearner};

#[derive(Clone, Debug)]
pub struct NestedLearner {
    inner: MatrixLearner<BuiltIn>,
    /// As of the last [`prepare`](GuardLearner::prepare): the fit modulo the working prime, and
    /// how its shared part is laid out.
    fitted: Parameters<u64>,
    layout: Layout,
}

impl NestedLearner {
    pub fn new(alphabet: Alphabet, guards: BuiltIn, max_states: usize) -> Self {
        Self {
            inner: MatrixLearner::new(alphabet, guards, max_states),
            fitted: Vec::new().into(),
            layout: Layout::default(),
        }
    }

    fn fit(
        &self,
        field: PrimeField,
        size: usize,
        values: &[u64],
    ) -> Option<(Parameters<u64>, Layout)> {
        let (mut solution, states) = (self.inner.solve(field, size, values)?, self.inner.states());
        let finals = std::mem::take(&mut solution.form.finals);
        let of_state = |state| {
            Matrix::from_fn(size, |row, column| finals[(row * size + column) * states + state])
        };
        let (matrices, layout) = ((0..states).map(of_state).collect(), solution.layout());
        Some((Parameters { shared: solution.flatten(), matrices }, layout))
    }
}

impl GuardLearner for NestedLearner {
    type Guard<S: Semiring> = Guard<S>;

    fn report(&self) -> GuardReport {
        let table = self.inner.report();
        let words: IndexSet<Word> =
            [Word::default()].into_iter().chain(table.prefixes).chain(table.suffixes).collect();
        GuardReport {
            samples: words.into_iter().map(Symbol::from).collect(),
            ..GuardReport::default()
        }
    }

    fn survey<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        Box::pin(async move {
            while self.inner.grow(slices).await? {
                if self.inner.states() == 1 {
                    self.inner.survey_guards(slices).await?;
                }
            }
            self.inner.survey_guards(slices).await
        })
    }

    fn correct<'a>(&'a mut self, slices: &'a mut dyn Slices, wrong: Cell) -> Step<'a, ()> {
        Box::pin(async move {
            let mut solution = self.layout.read(self.fitted.shared.iter().copied());
            solution.form.finals =
                self.fitted.matrices.iter().map(|matrix| matrix[wrong.entry]).collect();
            let hypothesis = self.inner.automaton(&slices.field(), &solution);
            self.inner.correct(slices, &hypothesis, wrong.symbol.word(), wrong.entry).await
        })
    }

    fn prepare<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        Box::pin(async move {
            self.inner.prepare(slices).await?;
            let values = slices.ask(self.cells(slices.size())).await?;
            (self.fitted, self.layout) =
                self.fit(slices.field(), slices.size(), &values).ok_or(Stop::UnluckyPrime)?;
            Ok(())
        })
    }

    fn cells(&self, size: usize) -> Vec<Cell> {
        self.inner.cells(size)
    }

    fn solve(&self, field: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>> {
        Some(self.fit(field, size, values)?.0)
    }

    fn guard<S: Semiring>(
        &self,
        semiring: &S,
        shared: &[S::Weight],
        finals: Vec<S::Weight>,
    ) -> Guard<S> {
        let mut solution = self.layout.read(shared.iter().cloned());
        solution.form.finals = finals;
        Guard::Swfa(Arc::new(self.inner.automaton(semiring, &solution)))
    }
}
