//! Polynomials through given points.

use super::{Field, Matrix, PrimeField, Semiring};

/// The value of a polynomial, lowest degree first. `x` is not computed for a constant.
pub fn horner<S: Semiring>(
    semiring: &S,
    coefficients: &[S::Weight],
    x: impl FnOnce() -> S::Weight,
) -> S::Weight {
    match coefficients {
        [] => semiring.zero(),
        [constant] => constant.clone(),
        [lower @ .., highest] => {
            let x = x();
            lower.iter().rev().fold(highest.clone(), |value, coefficient| {
                let mut sum = coefficient.clone();
                semiring.add_product(&mut sum, &value, &x);
                sum
            })
        }
    }
}

/// The coefficients, lowest degree first, of the matrix polynomial with `values` at `nodes`.
/// `None` if two nodes have the same residue.
pub fn interpolate(
    field: PrimeField,
    nodes: &[i64],
    values: &[Matrix<u64>],
) -> Option<Vec<Matrix<u64>>> {
    let mut powers = nodes.iter().flat_map(|&node| {
        let x = field.integer(node);
        std::iter::successors(Some(1), move |power| Some(field.mul(power, &x))).take(nodes.len())
    });
    let weights = Matrix::take(nodes.len(), &mut powers).inverse(field)?;
    let coefficient = |degree| {
        let mut sum = Matrix::zero(values[0].size());
        for (&weight, value) in weights.row(degree).iter().zip(values) {
            sum.add_multiple(field, weight, value);
        }
        sum
    };
    Some((0..nodes.len()).map(coefficient).collect())
}

/// The polynomial of least degree through the points given so far, in Newton's form.
#[derive(Clone, Debug)]
pub struct Interpolant {
    field: PrimeField,
    max_degree: usize,
    /// The first distinct residues, at most one more than `max_degree`.
    nodes: Vec<u64>,
    /// Each multiplied by `scale`, which saves every division.
    coefficients: Vec<u64>,
    scale: u64,
}

impl Interpolant {
    /// It has no points yet.
    pub fn new(field: PrimeField, max_degree: usize) -> Self {
        Self { field, max_degree, nodes: Vec::new(), coefficients: Vec::new(), scale: 1 }
    }

    /// The degree that the points so far call for.
    pub fn degree(&self) -> usize {
        self.coefficients.len().saturating_sub(1)
    }

    /// Whether its value at `x` is `y`.
    pub fn passes_through(&self, x: i64, y: u64) -> bool {
        self.scaled_error(self.field.integer(x), y) == 0
    }

    pub(crate) fn agrees_with(&self, other: &Self, x: i64) -> bool {
        let (field, x) = (self.field, self.field.integer(x));
        field.mul(&self.scaled_error(x, 0), &other.scale)
            == field.mul(&other.scaled_error(x, 0), &self.scale)
    }

    /// Adds a point. Returns false, and changes nothing, if no allowed polynomial has it too.
    pub fn push(&mut self, x: i64, y: u64) -> bool {
        let (field, x) = (self.field, self.field.integer(x));
        let error = self.scaled_error(x, y);
        if self.nodes.len() > self.max_degree || self.nodes.contains(&x) {
            return error == 0;
        }
        if error != 0 {
            let basis = self.nodes.iter().fold(1, |p, node| field.mul(&p, &field.sub(&x, node)));
            for weight in self.coefficients.iter_mut().chain([&mut self.scale]) {
                *weight = field.mul(weight, &basis);
            }
            self.coefficients.resize(self.nodes.len(), 0);
            self.coefficients.push(error);
        }
        self.nodes.push(x);
        true
    }

    fn scaled_error(&self, x: u64, y: u64) -> u64 {
        let field = self.field;
        let terms = self.coefficients.iter().zip(&self.nodes).rev();
        let value = terms.fold(0, |value, (coefficient, node)| {
            field.add(coefficient, &field.mul(&value, &field.sub(&x, node)))
        });
        field.sub(&field.mul(&y, &self.scale), &value)
    }
}
