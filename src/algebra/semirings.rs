//! The semirings that are no exact field.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::{Integers, Rational, Rationals, Semiring};

/// Or and and. An automaton over it is a symbolic automaton that accepts or rejects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Booleans;

impl Semiring for Booleans {
    type Weight = bool;

    fn zero(&self) -> bool {
        false
    }

    fn one(&self) -> bool {
        true
    }

    fn add(&self, a: &bool, b: &bool) -> bool {
        a | b
    }

    fn mul(&self, a: &bool, b: &bool) -> bool {
        a & b
    }

    fn integer(&self, x: i64) -> bool {
        x != 0
    }

    fn has_integer(&self, _: i64) -> bool {
        false
    }
}

/// 0, 1, 2, …, of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naturals;

impl Semiring for Naturals {
    type Weight = UBig;

    fn zero(&self) -> UBig {
        UBig::ZERO
    }

    fn one(&self) -> UBig {
        UBig::ONE
    }

    fn add(&self, a: &UBig, b: &UBig) -> UBig {
        a + b
    }

    fn mul(&self, a: &UBig, b: &UBig) -> UBig {
        a * b
    }

    fn integer(&self, x: i64) -> UBig {
        x.unsigned_abs().into()
    }

    fn has_integer(&self, x: i64) -> bool {
        x >= 0
    }

    fn bits(&self, weight: &UBig) -> usize {
        weight.bit_len()
    }

    fn fits(&self, weight: &UBig) -> bool {
        Integers.fits(weight.as_ibig())
    }
}

/// Minimum and plus on exact fractions, so that a word's value is its cheapest path.
/// `None` is infinity, the zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tropical;

impl Semiring for Tropical {
    type Weight = Option<Rational>;

    fn zero(&self) -> Self::Weight {
        None
    }

    fn one(&self) -> Self::Weight {
        Some(Rational::ZERO)
    }

    fn add(&self, a: &Self::Weight, b: &Self::Weight) -> Self::Weight {
        a.iter().chain(b).min().cloned()
    }

    fn mul(&self, a: &Self::Weight, b: &Self::Weight) -> Self::Weight {
        Some(Rationals.add(a.as_ref()?, b.as_ref()?))
    }

    fn integer(&self, x: i64) -> Self::Weight {
        Some(x.into())
    }

    fn bits(&self, weight: &Self::Weight) -> usize {
        weight.as_ref().map_or(0, |cost| Rationals.bits(cost))
    }

    fn fits(&self, weight: &Self::Weight) -> bool {
        weight.iter().all(|cost| Rationals.fits(cost))
    }
}

/// Double-precision floats. Rounding bends the laws, so no rank is decided here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reals;

impl Semiring for Reals {
    type Weight = f64;

    fn zero(&self) -> f64 {
        0.0
    }

    fn one(&self) -> f64 {
        1.0
    }

    fn add(&self, a: &f64, b: &f64) -> f64 {
        a + b
    }

    fn mul(&self, a: &f64, b: &f64) -> f64 {
        a * b
    }

    fn integer(&self, x: i64) -> f64 {
        x as f64
    }

    fn real(&self, x: f64) -> f64 {
        x
    }

    fn fits(&self, weight: &f64) -> bool {
        weight.is_finite()
    }
}
