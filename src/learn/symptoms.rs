//! What the answers give away about a black box that no automaton fits.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::algebra::{PrimeField, Rational};

/// The fewest answers from which their range says anything.
const ENOUGH_ANSWERS: usize = 30;

pub fn floats<'a>(answers: impl Iterator<Item = &'a Rational> + Clone) -> Option<String> {
    let cause = "the answers are floating-point numbers, and their rounding errors are not linear. \
        Use real weights, or compute with exact fractions or integers and send those";
    look_rounded(answers).then(|| cause.into())
}

/// A double prints with 17 significant digits at most, and mostly needs 15 or more.
pub fn look_rounded<'a>(answers: impl Iterator<Item = &'a Rational> + Clone) -> bool {
    let (answers, mut is_rounded) = (answers.take(1000), false);
    if answers.clone().all(Rational::is_integer) {
        return false;
    }
    for answer in answers {
        match (significant_digits(answer), significant_bits(answer)) {
            (Some(15..=17), _) | (_, Some(50..=53)) if !answer.is_integer() => is_rounded = true,
            (Some(..=17), _) | (_, Some(..=53)) => {}
            _ => return false,
        }
    }
    is_rounded
}

/// `None` unless the number is a decimal of moderate length.
fn significant_digits(number: &Rational) -> Option<usize> {
    let (scale, denominator) = (IBig::from(10).pow(400), number.denominator());
    (&scale % denominator).is_zero().then(|| {
        let digits = (scale / denominator * number.numerator()).unsigned_abs().to_string();
        digits.trim_end_matches('0').len()
    })
}

/// `None` unless the denominator is a power of two.
fn significant_bits(number: &Rational) -> Option<usize> {
    let is_dyadic = number.denominator().unsigned_abs().count_ones() == 1;
    let numerator = number.numerator();
    is_dyadic.then(|| numerator.bit_len() - numerator.trailing_zeros().unwrap_or(0))
}

/// Integers that crowd the top of their range have wrapped around, not grown.
pub fn bounded<'a>(answers: impl Iterator<Item = &'a Rational>) -> Option<String> {
    let whole =
        |answer: &Rational| u64::try_from(answer.numerator()).ok().filter(|_| answer.is_integer());
    let values: Vec<u64> = answers.map(whole).collect::<Option<_>>()?;
    let largest = *values.iter().max()?;
    let high = values.iter().filter(|&&value| value > largest / 2).count();
    if values.len() < ENOUGH_ANSWERS || high * 8 < values.len() {
        return None;
    }
    let prime = (largest..=u64::MAX).skip(1).find_map(PrimeField::new)?.modulus();
    Some(format!(
        "every answer is a whole number from 0 to {largest}, as from a checksum or a maximum. If it \
         is computed modulo a prime ({prime} or a little more), use modular weights with that \
         prime; no small automaton fits a true hash"
    ))
}
