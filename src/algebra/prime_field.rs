//! The integers modulo a prime below 2⁶⁴.

use dashu_int::{IBig, Sign};
use num_modular::{ModularUnaryOps, Normalized2by1Divisor};
use rand::Rng;

use super::{ExactField, Field, LiftBudget, Random, Semiring};

/// The integers modulo a prime. Weights are the residues from 0 to the modulus less one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrimeField {
    modulus: u64,
    /// The modulus shifted left until its top bit is set, with its reciprocal.
    divisor: Normalized2by1Divisor<u64>,
    shift: u32,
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

    pub fn modulus(&self) -> u64 {
        self.modulus
    }

    pub fn residue(&self, integer: &IBig) -> u64 {
        let (sign, words) = integer.as_sign_words();
        let magnitude = words.iter().rev().fold(0, |high, &word| {
            self.narrow(u128::from(high) << dashu_int::Word::BITS | u128::from(word))
        });
        if sign == Sign::Negative { self.neg(&magnitude) } else { magnitude }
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

    fn bits(&self, weight: &u64) -> usize {
        let nearest = (*weight).min(self.neg(weight));
        (u64::BITS - nearest.leading_zeros()) as usize
    }

    /// Sums in 192 bits and reduces once.
    fn dot(&self, a: &[u64], b: &[u64]) -> u64 {
        let (mut sum, mut carries) = (0u128, 0u64);
        for (&x, &y) in a.iter().zip(b) {
            let carry;
            (sum, carry) = sum.overflowing_add(u128::from(x) * u128::from(y));
            carries += u64::from(carry);
        }
        [carries, (sum >> 64) as u64, sum as u64]
            .into_iter()
            .fold(0, |high, word| self.narrow(u128::from(high) << 64 | u128::from(word)))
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

    fn reduce(&self, weight: &u64, field: PrimeField) -> Option<u64> {
        (field == *self).then_some(*weight)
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
