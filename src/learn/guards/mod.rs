//! Guard learners. Each learns one matrix-valued function of the symbol, of any size.
//!
//! A guard learner decides only the function's *shape* (a degree, some borders), modulo the
//! working prime. The shape fixes a list of [`Cell`]s, and [`GuardLearner::solve`] turns their
//! values into coefficients in any prime field. Exact weights come from solving in many.

mod built_in;
mod low_rank;
mod nested;
mod piecewise;
mod polynomial;
mod runs;
mod table;

use std::pin::Pin;

pub use built_in::BuiltIn;

use super::Stop;
use crate::algebra::{Matrix, PrimeField, Semiring};
use crate::automata::{GuardFunction, Symbol};

/// The highest degree that a guard learner tries.
pub const MAX_DEGREE: usize = 32;

/// The most intervals that a guard learner cuts an alphabet into.
pub const MAX_PIECES: usize = 1024;

/// Work that may wait for the teacher.
pub type Step<'a, T> = Pin<Box<dyn Future<Output = Result<T, Stop>> + Send + 'a>>;

/// A row and a column. An entry keeps its meaning when the matrix grows.
pub type Entry = (usize, usize);

/// One entry of the function's value at one symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The function's argument.
    pub symbol: Symbol,
    /// Which entry of its matrix.
    pub entry: Entry,
}

impl Cell {
    /// A number will do as the symbol.
    pub fn new(symbol: impl Into<Symbol>, entry: Entry) -> Self {
        Self { symbol: symbol.into(), entry }
    }

    /// Every entry at one symbol, row by row.
    pub fn slice(symbol: impl Into<Symbol>, size: usize) -> impl Iterator<Item = Self> {
        let symbol = symbol.into();
        (0..size * size).map(move |at| Self::new(symbol.clone(), (at / size, at % size)))
    }
}

/// The function being learned: a square matrix for each symbol.
pub trait Slices: Send {
    /// The field of all values that it gives.
    fn field(&self) -> PrimeField;

    /// The number of rows, and of columns. It never shrinks.
    fn size(&self) -> usize;

    /// One round trip. A cell that was asked before costs nothing.
    fn ask(&mut self, cells: Vec<Cell>) -> Step<'_, Vec<u64>>;

    /// Makes sure of cells that were asked, and that alone hold up a part of the shape.
    fn confirm(&mut self, _cells: Vec<Cell>) -> Step<'_, ()> {
        Box::pin(async { Ok(()) })
    }
}

/// A fitted function: a combination of `matrices`, with weights that depend on the symbol, the
/// shape and `shared` alone.
#[derive(Clone, Debug)]
pub struct Parameters<W> {
    /// What all guards have in common, apart from the shape.
    pub shared: Vec<W>,
    /// Entry (i, j) of each is one coefficient of the guard from i to j.
    pub matrices: Vec<Matrix<W>>,
}

impl<W> From<Vec<Matrix<W>>> for Parameters<W> {
    fn from(matrices: Vec<Matrix<W>>) -> Self {
        Self { shared: Vec::new(), matrices }
    }
}

/// The shape that a guard learner has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GuardReport {
    /// The symbols whose values determine the rest, simplest first.
    pub samples: Vec<Symbol>,
    /// Where the class has one.
    pub degree: Option<usize>,
    /// Each is the first symbol of an interval.
    pub borders: Vec<i64>,
}

/// Learns the guards of one class. The class must be closed under linear combination.
pub trait GuardLearner: Clone + Send + Sync {
    /// What it learns, over any weights.
    type Guard<S: Semiring>: GuardFunction<S>;

    /// For inspection. The table also grows by the first samples.
    fn report(&self) -> GuardReport;

    /// Spends a few queries on looking for flaws in the shape, unprompted.
    fn survey<'a>(&'a mut self, _slices: &'a mut dyn Slices) -> Step<'a, ()> {
        Box::pin(async { Ok(()) })
    }

    /// Refines the shape, given a cell that the fitted function gets wrong.
    fn correct<'a>(&'a mut self, slices: &'a mut dyn Slices, wrong: Cell) -> Step<'a, ()>;

    /// Gets ready to list its cells, after the shape or the size has changed.
    fn prepare<'a>(&'a mut self, _slices: &'a mut dyn Slices) -> Step<'a, ()> {
        Box::pin(async { Ok(()) })
    }

    /// The cells that determine the function. By default, all of them at each sample symbol.
    fn cells(&self, size: usize) -> Vec<Cell> {
        self.report().samples.into_iter().flat_map(|x| Cell::slice(x, size)).collect()
    }

    /// Fits the function to the `values` of [`cells`](Self::cells), by field operations that do
    /// not depend on those values. `None` if one of them divides by zero.
    fn solve(&self, field: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>>;

    /// The guard that has one coefficient from each of the fitted matrices.
    fn guard<S: Semiring>(
        &self,
        semiring: &S,
        shared: &[S::Weight],
        coefficients: Vec<S::Weight>,
    ) -> Self::Guard<S>;
}

/// Cuts `values` into whole matrices.
fn matrices(size: usize, values: &[u64]) -> Vec<Matrix<u64>> {
    values.chunks(size * size).map(|m| Matrix::take(size, &mut m.iter().copied())).collect()
}
