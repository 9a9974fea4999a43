//! Learns polynomial guards, by raising the degree until one more symbol is predicted.

use super::{Cell, GuardLearner, GuardReport, MAX_DEGREE, Parameters, Slices, Step, matrices};
use crate::algebra::{Interpolant, PrimeField, Semiring, interpolate, random_stream};
use crate::automata::{Guard, Span, Symbol};
use crate::learn::{Limit, Stop};

#[derive(Clone, Debug)]
pub struct PolynomialLearner {
    span: Span,
    /// One more than the degree.
    nodes: Vec<i64>,
    /// A random symbol on which surveys check the degree.
    probe: i64,
}

impl PolynomialLearner {
    pub fn new(span: Span, seed: u64) -> Self {
        let probe = span.draw(&mut random_stream(seed, &[]));
        Self { span, nodes: span.simplest().take(1).collect(), probe }
    }

    async fn raise_until_predicted(
        &mut self,
        slices: &mut dyn Slices,
        cell: Cell,
    ) -> Result<(), Stop> {
        loop {
            let mut cells: Vec<Cell> =
                self.nodes.iter().map(|&x| Cell::new(x, cell.entry)).collect();
            cells.push(cell.clone());
            let values = slices.ask(cells).await?;
            let mut polynomial = Interpolant::new(slices.field(), MAX_DEGREE);
            for (&x, &y) in self.nodes.iter().zip(&values) {
                polynomial.push(x, y);
            }
            if polynomial.passes_through(cell.symbol.number(), values[self.nodes.len()]) {
                return Ok(());
            }
            let more = self.span.nodes(slices.field(), self.nodes.len() + 1);
            if more.len() == self.nodes.len() || self.nodes.len() > MAX_DEGREE {
                return Err(Stop::Limit(Limit::Degree));
            }
            self.nodes = more;
        }
    }
}

impl GuardLearner for PolynomialLearner {
    type Guard<S: Semiring> = Guard<S>;

    fn report(&self) -> GuardReport {
        GuardReport {
            samples: self.nodes.iter().copied().map(Symbol::from).collect(),
            degree: Some(self.nodes.len() - 1),
            borders: Vec::new(),
        }
    }

    fn survey<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        let newest = slices.size() - 1;
        Box::pin(self.raise_until_predicted(slices, Cell::new(self.probe, (newest, newest))))
    }

    fn correct<'a>(&'a mut self, slices: &'a mut dyn Slices, wrong: Cell) -> Step<'a, ()> {
        Box::pin(self.raise_until_predicted(slices, wrong))
    }

    fn solve(&self, field: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>> {
        Some(interpolate(field, &self.nodes, &matrices(size, values))?.into())
    }

    fn guard<S: Semiring>(
        &self,
        semiring: &S,
        _: &[S::Weight],
        coefficients: Vec<S::Weight>,
    ) -> Guard<S> {
        Guard::polynomial(semiring, coefficients)
    }
}
