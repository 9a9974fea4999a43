//! What a weight can do. A semiring is a value, so that a modulus can be chosen at run time.

use std::fmt::Debug;

use super::{LiftBudget, PrimeField, Random, horner};

/// A commutative semiring.
pub trait Semiring: Clone + Debug + PartialEq + Send + Sync + 'static {
    /// An element.
    type Weight: Clone + Debug + PartialEq + Send + Sync + 'static;

    /// The weight of no path.
    fn zero(&self) -> Self::Weight;
    /// The weight of the empty path.
    fn one(&self) -> Self::Weight;
    /// Joins alternatives.
    fn add(&self, a: &Self::Weight, b: &Self::Weight) -> Self::Weight;
    /// Joins steps.
    fn mul(&self, a: &Self::Weight, b: &Self::Weight) -> Self::Weight;

    /// The weight that stands for the symbol `x` in a polynomial guard.
    fn integer(&self, x: i64) -> Self::Weight;

    /// The weight that stands for a real symbol. Only floats have one.
    fn real(&self, _x: f64) -> Self::Weight {
        panic!("an alphabet of reals needs real weights")
    }

    /// Whether a polynomial guard may be applied to `x`. If so, also to every larger symbol.
    fn has_integer(&self, _x: i64) -> bool {
        true
    }

    /// The length of a weight as a reader sees it, in bits.
    fn bits(&self, _weight: &Self::Weight) -> usize {
        1
    }

    /// Whether it equals [`zero`](Self::zero).
    fn is_zero(&self, weight: &Self::Weight) -> bool {
        *weight == self.zero()
    }

    /// False once a weight has outgrown the limit on a number's size.
    fn fits(&self, _weight: &Self::Weight) -> bool {
        true
    }

    /// Adds a·b to `sum`.
    fn add_product(&self, sum: &mut Self::Weight, a: &Self::Weight, b: &Self::Weight) {
        *sum = self.add(sum, &self.mul(a, b));
    }

    /// Where it can, a semiring reduces or allocates once for the whole sum.
    fn sum_of_products<'a>(
        &self,
        terms: impl Iterator<Item = (&'a Self::Weight, &'a Self::Weight)>,
    ) -> Self::Weight {
        let mut sum = self.zero();
        terms.for_each(|(a, b)| self.add_product(&mut sum, a, b));
        sum
    }

    /// The sum of the products, entry by entry.
    fn dot(&self, a: &[Self::Weight], b: &[Self::Weight]) -> Self::Weight {
        self.sum_of_products(a.iter().zip(b))
    }

    /// The value at the symbol `x` of the polynomial with these coefficients, lowest degree first.
    fn polynomial(&self, coefficients: &[Self::Weight], x: i64) -> Self::Weight {
        horner(self, coefficients, || self.integer(x))
    }
}

/// A semiring with subtraction and division.
pub trait Field: Semiring {
    /// The additive inverse.
    fn neg(&self, weight: &Self::Weight) -> Self::Weight;

    /// `None` for zero.
    fn inverse(&self, weight: &Self::Weight) -> Option<Self::Weight>;

    /// a − b
    fn sub(&self, a: &Self::Weight, b: &Self::Weight) -> Self::Weight {
        self.add(a, &self.neg(b))
    }

    /// a / b, unless b is zero.
    fn div(&self, a: &Self::Weight, b: &Self::Weight) -> Option<Self::Weight> {
        Some(self.mul(a, &self.inverse(b)?))
    }
}

/// A field whose linear algebra can be done modulo word-size primes.
pub trait ExactField: Field {
    /// A field in which to decide ranks. Independence there is proof; dependence is only
    /// likely, unless it is this field itself.
    fn working_field(&self, random: &mut Random) -> PrimeField;

    /// `None` if the prime divides a denominator.
    fn reduce<'a>(
        &self,
        weights: impl IntoIterator<Item = &'a Self::Weight>,
        field: PrimeField,
    ) -> Option<Vec<u64>>;

    /// Recovers a vector from its images. `image` returns `None` for a prime at which it
    /// would divide by zero. The result is `None` if the vector does not fit the budget.
    fn lift<E>(
        &self,
        budget: LiftBudget,
        random: &mut Random,
        image: impl FnMut(PrimeField) -> Result<Option<Vec<u64>>, E>,
    ) -> Result<Option<Vec<Self::Weight>>, E>;
}
