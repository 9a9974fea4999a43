//! A subspace that grows one vector at a time.

use super::{Field, PrimeField, ProductSum, Semiring};

/// A basis in reduced row echelon form. It depends on the subspace alone, and its entries tend
/// to be far shorter than those of the vectors that were inserted.
#[derive(Clone, Debug)]
pub struct Echelon {
    field: PrimeField,
    /// For each column, the row that has its leading 1 there.
    rows: Vec<Option<Vec<u64>>>,
}

impl Echelon {
    pub fn new(field: PrimeField, columns: usize) -> Self {
        Self { field, rows: vec![None; columns] }
    }

    /// Returns whether the vector was independent of those before it.
    pub fn insert(&mut self, vector: &[u64]) -> bool {
        let field = self.field;
        let mut sums = Vec::from_iter(vector.iter().copied().map(ProductSum::from));
        for (pivot, row) in self.rows().filter(|&(pivot, _)| vector[pivot] != 0) {
            let factor = field.neg(&vector[pivot]);
            sums.iter_mut().zip(row).skip(pivot).for_each(|(sum, &weight)| sum.add(factor, weight));
        }
        let mut rest = Vec::from_iter(sums.into_iter().map(|sum| field.total(sum)));
        let Some(pivot) = rest.iter().position(|&weight| weight != 0) else { return false };
        let scale = field.inverse(&rest[pivot]).expect("the pivot is not zero");
        rest[pivot..].iter_mut().for_each(|weight| *weight = field.mul(weight, &scale));
        for row in self.rows[..pivot].iter_mut().flatten() {
            let factor = row[pivot];
            subtract(field, &mut row[pivot..], factor, &rest[pivot..]);
        }
        self.rows[pivot] = Some(rest);
        true
    }

    /// Each row with its pivot column, from left to right.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &[u64])> {
        self.rows.iter().enumerate().filter_map(|(pivot, row)| Some((pivot, row.as_deref()?)))
    }
}

fn subtract(field: PrimeField, from: &mut [u64], factor: u64, row: &[u64]) {
    if factor != 0 {
        let factor = field.neg(&factor);
        for (sum, weight) in from.iter_mut().zip(row).filter(|(_, weight)| **weight != 0) {
            field.add_product(sum, &factor, weight);
        }
    }
}
