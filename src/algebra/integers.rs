//! The integers, in which rational models are evaluated over a common denominator.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign, UBig};

use super::rational::MAX_BITS;
use super::{Semiring, horner};

/// With more digits in both factors, dashu's own product is faster.
const SHORT_DIGITS: usize = 8;
/// Fewer products do not pay for the room of a [`LongSum`].
const FEW_TERMS: usize = 3;

/// A sum of products of unsigned numbers, built in place. Digits have 64 bits, lowest first.
#[derive(Default)]
pub struct LongSum(Vec<u64>);

impl LongSum {
    pub fn add(&mut self, long: &[u64], short: &[u64]) {
        // The spare digit takes the carries of any number of terms.
        self.0.resize(self.0.len().max(long.len() + short.len() + 1), 0);
        for (shift, &factor) in short.iter().enumerate() {
            let ((low, high), mut carry) = (self.0[shift..].split_at_mut(long.len()), 0);
            for (sum, digit) in low.iter_mut().zip(long) {
                (*sum, carry) = digit.carrying_mul_add(factor, *sum, carry);
            }
            for sum in high {
                let overflows;
                (*sum, overflows) = sum.overflowing_add(carry);
                if !overflows {
                    break;
                }
                carry = 1;
            }
        }
    }

    pub fn total(&self) -> UBig {
        UBig::from_words(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integers;

impl Semiring for Integers {
    type Weight = IBig;

    fn zero(&self) -> IBig {
        IBig::ZERO
    }

    fn one(&self) -> IBig {
        IBig::ONE
    }

    fn add(&self, a: &IBig, b: &IBig) -> IBig {
        a + b
    }

    fn mul(&self, a: &IBig, b: &IBig) -> IBig {
        a * b
    }

    fn integer(&self, x: i64) -> IBig {
        x.into()
    }

    #[inline]
    fn is_zero(&self, weight: &IBig) -> bool {
        weight.is_zero()
    }

    fn fits(&self, weight: &IBig) -> bool {
        weight.bit_len() <= MAX_BITS
    }

    fn add_product(&self, sum: &mut IBig, a: &IBig, b: &IBig) {
        *sum += a * b;
    }

    fn sum_of_products<'a>(&self, terms: impl Iterator<Item = (&'a IBig, &'a IBig)>) -> IBig {
        if terms.size_hint().0 <= FEW_TERMS {
            return terms.map(|(a, b)| a * b).sum();
        }
        let (mut positive, mut negative, mut rest) = <(LongSum, LongSum, IBig)>::default();
        for (a, b) in terms {
            let ((sign, x), (other_sign, y)) = (a.as_sign_words(), b.as_sign_words());
            let (long, short) = if x.len() < y.len() { (y, x) } else { (x, y) };
            match sign * other_sign {
                _ if short.len() > SHORT_DIGITS => rest += a * b,
                Sign::Positive => positive.add(long, short),
                Sign::Negative => negative.add(long, short),
            }
        }
        rest + positive.total() - negative.total()
    }

    #[inline]
    fn polynomial(&self, coefficients: &[IBig], x: i64) -> IBig {
        let short =
            coefficients.iter().rev().try_fold(0i64, |value, coefficient| {
                match coefficient.as_sign_words() {
                    (_, []) => value.checked_mul(x),
                    (Sign::Positive, &[digit]) => value.checked_mul(x)?.checked_add_unsigned(digit),
                    (Sign::Negative, &[digit]) => value.checked_mul(x)?.checked_sub_unsigned(digit),
                    _ => None,
                }
            });
        short.map_or_else(|| horner(self, coefficients, || x.into()), IBig::from)
    }
}
