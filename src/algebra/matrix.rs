//! Dense square matrices.

use std::ops::{Index, IndexMut};

use super::{Field, PrimeField, Semiring};

/// A square matrix, stored row by row and indexed by `(row, column)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<W> {
    size: usize,
    entries: Vec<W>,
}

impl<W> Matrix<W> {
    pub fn from_fn(size: usize, mut entry: impl FnMut(usize, usize) -> W) -> Self {
        let mut entries = Vec::with_capacity(size * size);
        for row in 0..size {
            entries.extend((0..size).map(|column| entry(row, column)));
        }
        Self { size, entries }
    }

    /// Takes the next `size`² items, row by row.
    ///
    /// # Panics
    /// If there are fewer.
    pub fn take(size: usize, items: &mut impl Iterator<Item = W>) -> Self {
        let entries: Vec<W> = items.take(size * size).collect();
        assert_eq!(entries.len(), size * size, "too few entries for a matrix");
        Self { size, entries }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn row(&self, row: usize) -> &[W] {
        &self.entries[row * self.size..][..self.size]
    }

    pub fn entries(&self) -> &[W] {
        &self.entries
    }

    pub fn into_entries(self) -> Vec<W> {
        self.entries
    }
}

impl Matrix<u64> {
    pub fn zero(size: usize) -> Self {
        Self { size, entries: vec![0; size * size] }
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.size, |row, column| self[(column, row)])
    }

    /// `self` times the transpose of `other`, so that both are read along their rows.
    pub fn times_transposed(&self, field: PrimeField, other: &Self) -> Self {
        Self::from_fn(self.size, |row, column| field.dot(self.row(row), other.row(column)))
    }

    pub fn times_column(&self, field: PrimeField, column: &[u64]) -> Vec<u64> {
        (0..self.size).map(|row| field.dot(self.row(row), column)).collect()
    }

    pub fn add_multiple(&mut self, field: PrimeField, factor: u64, other: &Self) {
        for (sum, entry) in self.entries.iter_mut().zip(&other.entries) {
            field.add_product(sum, &factor, entry);
        }
    }

    /// Adds `factor` · `column` · `row`, a matrix of rank one.
    pub fn add_outer(&mut self, field: PrimeField, factor: u64, column: &[u64], row: &[u64]) {
        for (sums, weight) in self.entries.chunks_exact_mut(self.size.max(1)).zip(column) {
            let weight = field.mul(&factor, weight);
            if weight != 0 {
                for (sum, entry) in sums.iter_mut().zip(row) {
                    field.add_product(sum, &weight, entry);
                }
            }
        }
    }

    /// Gauss–Jordan elimination in place. `None` if the matrix is singular.
    pub fn inverse(mut self, field: PrimeField) -> Option<Self> {
        let size = self.size;
        let mut swaps = Vec::with_capacity(size);
        for step in 0..size {
            let pivot = (step..size).find(|&row| self[(row, step)] != 0)?;
            swaps.push(pivot);
            for column in 0..size {
                self.entries.swap(step * size + column, pivot * size + column);
            }
            let scale = field.inverse(&self[(step, step)])?;
            let mut column: Vec<u64> =
                (0..size).map(|row| std::mem::take(&mut self[(row, step)])).collect();
            self[(step, step)] = 1;
            column[step] = field.sub(&column[step], &1);
            let row = self.row(step).to_vec();
            self.add_outer(field, field.neg(&scale), &column, &row);
        }
        for (step, pivot) in swaps.into_iter().enumerate().rev() {
            for row in 0..size {
                self.entries.swap(row * size + step, row * size + pivot);
            }
        }
        Some(self)
    }
}

impl<W> Index<(usize, usize)> for Matrix<W> {
    type Output = W;

    fn index(&self, (row, column): (usize, usize)) -> &W {
        &self.entries[row * self.size + column]
    }
}

impl<W> IndexMut<(usize, usize)> for Matrix<W> {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut W {
        &mut self.entries[row * self.size + column]
    }
}
