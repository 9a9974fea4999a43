//! The observation table: prefixes P, suffixes S, and the nonsingular Hankel block H(P, S).
//!
//! The series may have a matrix of outputs for each word, so a column is a suffix and an output.

use crate::algebra::{Field, Matrix, PrimeField, Semiring};
use crate::automata::{Symbol, Word};
use crate::learn::{Cell, Entry, GuardReport, Limit, Slices, Step, Stop, TableReport};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub suffix: Word,
    pub output: Entry,
}

impl Column {
    pub fn after(&self, prefix: &[Symbol]) -> Cell {
        Cell::new(Word::join(prefix, &self.suffix), self.output)
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub prefixes: Vec<Word>,
    pub columns: Vec<Column>,
    pub block: Matrix<u64>,
    pub inverse: Matrix<u64>,
    max_states: usize,
}

impl Table {
    pub fn new(max_states: usize) -> Self {
        let (block, inverse) = (Matrix::zero(0), Matrix::zero(0));
        Self { prefixes: Vec::new(), columns: Vec::new(), block, inverse, max_states }
    }

    pub fn states(&self) -> usize {
        self.prefixes.len()
    }

    pub fn report(&self, guards: GuardReport) -> TableReport {
        let suffixes = self.columns.iter().map(|column| column.suffix.clone()).collect();
        TableReport { prefixes: self.prefixes.clone(), suffixes, guards, rows: Vec::new() }
    }

    /// The cells of H(P, S), row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.prefixes.iter().flat_map(|prefix| self.row(prefix))
    }

    pub fn row(&self, prefix: &[Symbol]) -> impl Iterator<Item = Cell> {
        self.columns.iter().map(move |column| column.after(prefix))
    }

    pub fn column(&self, column: &Column) -> impl Iterator<Item = Cell> {
        self.prefixes.iter().map(|prefix| column.after(prefix))
    }

    /// The cell of the series behind a cell of H(P, x, S).
    pub fn shifted(&self, cell: &Cell) -> Cell {
        let (prefix, column) = (&self.prefixes[cell.entry.0], &self.columns[cell.entry.1]);
        Cell::new(Word::around(prefix, &cell.symbol, &column.suffix), column.output)
    }

    /// Adds the first pair of a row and a column that raises the rank, which shows in the Schur
    /// complement f(rc) − H(r, S)·H⁻¹·H(P, c). Takes one round trip. Returns whether there was one.
    pub async fn extend(
        &mut self,
        series: &mut dyn Slices,
        rows: &[Word],
        columns: &[Column],
    ) -> Result<bool, Stop> {
        let (field, states) = (series.field(), self.states());
        let mut cells: Vec<Cell> = rows.iter().flat_map(|row| self.row(row)).collect();
        cells.extend(columns.iter().flat_map(|column| self.column(column)));
        cells.extend(rows.iter().flat_map(|row| columns.iter().map(|column| column.after(row))));
        let values = series.ask(cells).await?;
        let line = |index: usize| &values[index * states..][..states];
        let corners = &values[(rows.len() + columns.len()) * states..];
        for (j, column) in columns.iter().enumerate() {
            let solved = self.inverse.times_column(field, line(rows.len() + j));
            for (i, row) in rows.iter().enumerate() {
                let corner = corners[i * columns.len() + j];
                let Some(scale) = field.inverse(&field.sub(&corner, &field.dot(line(i), &solved)))
                else {
                    continue;
                };
                if states >= self.max_states {
                    return Err(Stop::Limit(Limit::States));
                }
                self.border_inverse(field, line(i), solved, scale);
                self.block = bordered(&self.block, line(i), line(rows.len() + j), corner);
                self.prefixes.push(row.clone());
                self.columns.push(column.clone());
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The block formula for an inverse, given H⁻¹·column and the inverse Schur complement.
    fn border_inverse(&mut self, field: PrimeField, row: &[u64], mut right: Vec<u64>, scale: u64) {
        let mut left = self.inverse.transposed().times_column(field, row);
        left.push(field.neg(&1));
        right.push(field.neg(&1));
        let zeros = vec![0; row.len()];
        self.inverse = bordered(&self.inverse, &zeros, &zeros, 0);
        self.inverse.add_outer(field, scale, &right, &left);
    }
}

fn bordered(matrix: &Matrix<u64>, row: &[u64], column: &[u64], corner: u64) -> Matrix<u64> {
    let last = matrix.size();
    Matrix::from_fn(last + 1, |i, j| match (i == last, j == last) {
        (false, false) => matrix[(i, j)],
        (true, false) => row[j],
        (false, true) => column[i],
        (true, true) => corner,
    })
}

/// The function x ↦ H(P, x, S), which is what a guard learner learns.
pub struct Shifted<'a> {
    pub table: &'a Table,
    pub series: &'a mut dyn Slices,
}

impl Slices for Shifted<'_> {
    fn field(&self) -> PrimeField {
        self.series.field()
    }

    fn size(&self) -> usize {
        self.table.states()
    }

    fn ask(&mut self, cells: Vec<Cell>) -> Step<'_, Vec<u64>> {
        self.series.ask(cells.iter().map(|cell| self.table.shifted(cell)).collect())
    }

    fn confirm(&mut self, cells: Vec<Cell>) -> Step<'_, ()> {
        self.series.confirm(cells.iter().map(|cell| self.table.shifted(cell)).collect())
    }
}
