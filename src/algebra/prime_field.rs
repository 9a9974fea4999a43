//! The integers modulo a prime below 2⁶⁴.

use dashu_int::{IBig, Sign};
use num_modular::{ModularUnaryOps, Normalized2by1Divisor};
use rand::Rng;

use super::{ExactField, Field, LiftBudget, Random, Semiring, horner};

/// The integers modulo a prime. Weights are the residues from 0 to the modulus less one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrimeField {
    modulus: u64,
    /// The modulus shifted left until its top bit is set, with its reciprocal.
    divisor: Normalized2by1Divisor<u64>,
    shift: u32,
}

/// A sum of products in 192 bits, so that it is [reduced](PrimeField::total) only once.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProductSum {
    low: u64,
    middle: u64,
    high: u64,
}

impl From<u64> for ProductSum {
    fn from(low: u64) -> Self {
        Self { low, middle: 0, high: 0 }
    }
}

impl ProductSum {
    #[inline]
    pub fn add(&mut self, a: u64, b: u64) {
        let before = u128::from(self.middle) << 64 | u128::from(self.low);
        let (sum, carry) = before.overflowing_add(u128::from(a) * u128::from(b));
        *self = Self {
            low: sum as u64,
            middle: (sum >> 64) as u64,
            high: self.high + u64::from(carry),
        };
    }
}

/// No composite below 2⁶⁴ passes the Miller–Rabin test to all of these bases.
const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

impl PrimeField {
    /// `None` unless `modulus` is prime.
    pub fn new(modulus: u64) -> Option<Self> {
        if modulus < 2 {
            return None;
        }
        let shift = modulus.leading_zeros();
        let divisor = Normalized2by1Divisor::<u64>::new(modulus << shift);
        let ring = Self { modulus, divisor, shift };
        let is_prime = match WITNESSES.iter().find(|&&small| modulus.is_multiple_of(small)) {
            Some(&small) => small == modulus,
            None => WITNESSES.iter().all(|&base| ring.passes_miller_rabin(base)),
        };
        is_prime.then_some(ring)
    }

    /// A random prime of 64 bits.
    pub fn random(random: &mut Random) -> Self {
        loop {
            if let Some(field) = Self::new(random.next_u64() | 1 << 63 | 1) {
                return field;
            }
        }
    }

    /// The prime.
    pub fn modulus(&self) -> u64 {
        self.modulus
    }

    #[inline]
    pub(crate) fn total(&self, ProductSum { low, middle, high }: ProductSum) -> u64 {
        let join =
            |above: u64, digit: u64| self.narrow(u128::from(above) << 64 | u128::from(digit));
        match high {
            0 if low | middle == 0 => 0,
            0 if middle < self.modulus => join(middle, low),
            _ if high < self.modulus => join(join(high, middle), low),
            _ => [high, middle, low].into_iter().fold(0, join),
        }
    }

    /// The weight that an integer stands for.
    pub fn residue(&self, integer: &IBig) -> u64 {
        self.residue_by(&mut Vec::new(), integer)
    }

    /// `powers` caches the residues of the digits' place values, for the next call.
    pub(super) fn residue_by(&self, powers: &mut Vec<u64>, integer: &IBig) -> u64 {
        let (sign, digits) = integer.as_sign_words();
        let magnitude = if let [digit] = digits {
            self.narrow((*digit).into())
        } else {
            while powers.len() < digits.len() {
                powers.push(powers.last().map_or(1, |&power| self.narrow(u128::from(power) << 64)));
            }
            self.dot(digits, powers)
        };
        if sign == Sign::Negative { self.neg(&magnitude) } else { magnitude }
    }

    /// Inverts them all with one division (Montgomery's trick). `None` if one of them is zero.
    pub(super) fn inverses(&self, weights: &[u64]) -> Option<Vec<u64>> {
        let mut product = 1;
        let mut inverses: Vec<u64> = weights
            .iter()
            .map(|weight| {
                let before = product;
                product = self.mul(&product, weight);
                before
            })
            .collect();
        let mut rest = self.inverse(&product)?;
        for (inverse, weight) in inverses.iter_mut().zip(weights).rev() {
            (*inverse, rest) = (self.mul(inverse, &rest), self.mul(&rest, weight));
        }
        Some(inverses)
    }

    /// The residue of a number below `modulus` · 2⁶⁴.
    #[inline]
    fn narrow(&self, wide: u128) -> u64 {
        self.divisor.div_rem_2by1(wide << (self.shift & 63)).1 >> self.shift
    }

    fn passes_miller_rabin(&self, base: u64) -> bool {
        let minus_one = self.modulus - 1;
        let twos = minus_one.trailing_zeros();
        let odd = minus_one >> twos;
        let start = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            let square = self.mul(&power, &power);
            if odd >> bit & 1 == 1 { self.mul(&square, &base) } else { square }
        });
        let squares = std::iter::successors(Some(start), |x| Some(self.mul(x, x)));
        start == 1 || squares.take(twos as usize).any(|x| x == minus_one)
    }
}

impl Semiring for PrimeField {
    type Weight = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn one(&self) -> u64 {
        1
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        let room = self.modulus - b;
        if *a >= room { a - room } else { a + b }
    }

    #[inline]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        self.narrow(u128::from(*a) * u128::from(*b))
    }

    #[inline]
    fn integer(&self, x: i64) -> u64 {
        let magnitude = self.narrow(x.unsigned_abs().into());
        if x < 0 { self.neg(&magnitude) } else { magnitude }
    }

    #[inline]
    fn add_product(&self, sum: &mut u64, a: &u64, b: &u64) {
        *sum = self.narrow(u128::from(*a) * u128::from(*b) + u128::from(*sum));
    }

    #[inline]
    fn polynomial(&self, coefficients: &[u64], x: i64) -> u64 {
        // While the powers of x fit in a word, one reduction at the end will do.
        let bits = (u64::BITS + 1 - x.unsigned_abs().leading_zeros()) as usize;
        if coefficients.len() < 2 || bits * (coefficients.len() - 1) > 61 {
            return horner(self, coefficients, || self.integer(x));
        }
        let terms = coefficients.iter().rev().map(|&coefficient| i128::from(coefficient));
        let value = terms.fold(0, |value, coefficient| value * i128::from(x) + coefficient);
        // This multiple of the modulus makes it positive.
        self.narrow((value + (i128::from(self.modulus) << 62)).cast_unsigned())
    }

    fn bits(&self, weight: &u64) -> usize {
        let nearest = (*weight).min(self.neg(weight));
        (u64::BITS - nearest.leading_zeros()) as usize
    }

    #[inline]
    fn sum_of_products<'a>(&self, terms: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let mut sum = ProductSum::default();
        terms.for_each(|(&a, &b)| sum.add(a, b));
        self.total(sum)
    }
}

impl Field for PrimeField {
    #[inline]
    fn neg(&self, weight: &u64) -> u64 {
        if *weight == 0 { 0 } else { self.modulus - weight }
    }

    fn inverse(&self, weight: &u64) -> Option<u64> {
        weight.invm(&self.modulus)
    }
}

impl ExactField for PrimeField {
    fn working_field(&self, _: &mut Random) -> PrimeField {
        *self
    }

    fn reduce<'a>(
        &self,
        weights: impl IntoIterator<Item = &'a u64>,
        field: PrimeField,
    ) -> Option<Vec<u64>> {
        (field == *self).then(|| weights.into_iter().copied().collect())
    }

    fn lift<E>(
        &self,
        _: LiftBudget,
        _: &mut Random,
        mut image: impl FnMut(PrimeField) -> Result<Option<Vec<u64>>, E>,
    ) -> Result<Option<Vec<u64>>, E> {
        image(*self)
    }
}
