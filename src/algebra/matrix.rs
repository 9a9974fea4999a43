//! Dense square matrices.

use std::ops::{Index, IndexMut};

use super::{Field, PrimeField, ProductSum, Semiring};

/// A square matrix, stored row by row and indexed by `(row, column)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<W> {
    size: usize,
    entries: Vec<W>,
}

impl<W> Matrix<W> {
    /// `entry` gets a row and a column, row by row.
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

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// One row, counted from 0.
    pub fn row(&self, row: usize) -> &[W] {
        &self.entries[row * self.size..][..self.size]
    }

    /// All entries, row by row.
    pub fn entries(&self) -> &[W] {
        &self.entries
    }

    pub(crate) fn into_entries(self) -> Vec<W> {
        self.entries
    }
}

impl Matrix<u64> {
    /// All entries are 0.
    pub fn zero(size: usize) -> Self {
        Self { size, entries: vec![0; size * size] }
    }

    /// With rows and columns swapped.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.size, |row, column| self[(column, row)])
    }

    /// `self` times the transpose of `other`, so that both are read along their rows.
    pub fn times_transposed(&self, field: PrimeField, other: &Self) -> Self {
        Self::from_fn(self.size, |row, column| field.dot(self.row(row), other.row(column)))
    }

    pub(crate) fn times_column(&self, field: PrimeField, column: &[u64]) -> Vec<u64> {
        (0..self.size).map(|row| field.dot(self.row(row), column)).collect()
    }

    pub(crate) fn add_multiple(&mut self, field: PrimeField, factor: u64, other: &Self) {
        for (sum, entry) in self.entries.iter_mut().zip(&other.entries) {
            field.add_product(sum, &factor, entry);
        }
    }

    /// Adds `factor` · `column` · `row`, a matrix of rank one.
    pub(crate) fn add_outer(
        &mut self,
        field: PrimeField,
        factor: u64,
        column: &[u64],
        row: &[u64],
    ) {
        for (sums, weight) in self.entries.chunks_exact_mut(self.size.max(1)).zip(column) {
            let weight = field.mul(&factor, weight);
            if weight != 0 {
                for (sum, entry) in sums.iter_mut().zip(row) {
                    field.add_product(sum, &weight, entry);
                }
            }
        }
    }

    /// Gauss–Jordan elimination. An entry is reduced only when its row or column has the pivot.
    /// `None` if the matrix is singular.
    pub fn inverse(mut self, field: PrimeField) -> Option<Self> {
        let (size, mut swaps) = (self.size, Vec::with_capacity(self.size));
        let unreduced = |row| Vec::from_iter(self.row(row).iter().copied().map(ProductSum::from));
        let mut rows = Vec::from_iter((0..size).map(unreduced));
        for step in 0..size {
            let taken = rows.iter_mut().map(|row| field.total(std::mem::take(&mut row[step])));
            let mut column = Vec::from_iter(taken);
            let pivot = (step..size).find(|&row| column[row] != 0)?;
            swaps.push(pivot);
            rows.swap(step, pivot);
            column.swap(step, pivot);
            let scale = field.neg(&field.inverse(&column[step])?);
            (rows[step][step], column[step]) = (1.into(), field.sub(&column[step], &1));
            let leading = Vec::from_iter(rows[step].iter().map(|&sum| field.total(sum)));
            for (row, weight) in rows.iter_mut().zip(column).filter(|(_, weight)| *weight != 0) {
                let factor = field.mul(&scale, &weight);
                row.iter_mut().zip(&leading).for_each(|(sum, &entry)| sum.add(factor, entry));
            }
        }
        self.entries = rows.into_iter().flatten().map(|sum| field.total(sum)).collect();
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
