//! Exact fractions, and their text form.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use num_rational::Ratio;

use super::{ExactField, Field, Integers, LiftBudget, PrimeField, Random, Semiring, lift};

/// The most decimal digits in a numerator or a denominator.
pub const MAX_DIGITS: usize = 100_000;

/// Every integer of this many bits has at most [`MAX_DIGITS`] digits.
pub(super) const MAX_BITS: usize = MAX_DIGITS * 33_219 / 10_000;

/// Keeps a short text from standing for a long number.
const MAX_EXPONENT: u16 = 1000;

/// A shorter number takes less room than sharing it would.
const SHARED_DIGITS: usize = 100;

/// A fraction in lowest terms. It parses from `-3/4`, `0.75` and `1e-3`, always exactly.
#[derive(Clone)]
pub struct Rational(Storage);

/// A long number that was read is shared, since a session and its learner each keep every answer.
#[derive(Clone)]
enum Storage {
    Own(Ratio<IBig>),
    Shared(Arc<Ratio<IBig>>),
}

impl Rational {
    /// 0/1
    pub const ZERO: Self = Self::in_lowest_terms(IBig::ZERO, IBig::ONE);
    /// 1/1
    pub const ONE: Self = Self::in_lowest_terms(IBig::ONE, IBig::ONE);

    /// `None` if the denominator is zero.
    pub fn new(numerator: IBig, denominator: IBig) -> Option<Self> {
        if denominator.is_one() {
            return Some(numerator.into());
        }
        (!denominator.is_zero()).then(|| Self::own(Ratio::new(numerator, denominator)))
    }

    pub(super) const fn in_lowest_terms(numerator: IBig, denominator: IBig) -> Self {
        Self::own(Ratio::new_raw(numerator, denominator))
    }

    const fn own(ratio: Ratio<IBig>) -> Self {
        Self(Storage::Own(ratio))
    }

    fn ratio(&self) -> &Ratio<IBig> {
        match &self.0 {
            Storage::Own(ratio) => ratio,
            Storage::Shared(ratio) => ratio,
        }
    }

    /// It carries the sign.
    pub fn numerator(&self) -> &IBig {
        self.ratio().numer()
    }

    /// Always positive.
    pub fn denominator(&self) -> &IBig {
        self.ratio().denom()
    }

    /// The nearest float, nearly. Both parts may be too large for one.
    pub fn to_f64(&self) -> f64 {
        let [(above, raised), (below, lowered)] =
            [self.numerator(), self.denominator()].map(|part| {
                let dropped = part.bit_len().saturating_sub(64);
                ((part >> dropped).to_f64().value(), dropped as f64)
            });
        above / below * (raised - lowered).exp2()
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        self.denominator().is_one()
    }

    /// `None` if the prime divides the denominator.
    pub fn residue(&self, field: PrimeField) -> Option<u64> {
        let numerator = field.residue(self.numerator());
        if self.is_integer() {
            return Some(numerator);
        }
        field.div(&numerator, &field.residue(self.denominator()))
    }
}

// `Ratio`'s own comparisons recurse, and overflow the stack on long numbers.
impl PartialEq for Rational {
    fn eq(&self, other: &Self) -> bool {
        self.numerator() == other.numerator() && self.denominator() == other.denominator()
    }
}

impl Eq for Rational {}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.numerator() * other.denominator()).cmp(&(other.numerator() * self.denominator()))
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Into<IBig>> From<T> for Rational {
    fn from(integer: T) -> Self {
        Self::in_lowest_terms(integer.into(), IBig::ONE)
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.numerator())?;
        if self.is_integer() { Ok(()) } else { write!(f, "/{}", self.denominator()) }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a text is not a [`Rational`]. Each message continues a sentence that quotes the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// It has none of the forms.
    #[error("is not a number such as 5, -3/4, 0.75 or 1e-3")]
    Malformed,
    /// As in `1/0`.
    #[error("divides by zero")]
    ZeroDenominator,
    /// It is past [`MAX_DIGITS`].
    #[error("has more than {MAX_DIGITS} digits")]
    TooLong,
    /// As in `1e9999`.
    #[error("has an exponent beyond ±{MAX_EXPONENT}")]
    Exponent,
}

impl FromStr for Rational {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let (negative, unsigned) = split_sign(text);
        let (numerator, denominator) = match unsigned.split_once('/') {
            Some((above, below)) => (parse_digits(above)?, parse_digits(below)?),
            None if unsigned.contains(['.', 'e', 'E']) => parse_decimal(unsigned)?,
            None => (parse_digits(unsigned)?, IBig::ONE),
        };
        let numerator = if negative { -numerator } else { numerator };
        Ok(match Self::new(numerator, denominator).ok_or(NumberError::ZeroDenominator)?.0 {
            Storage::Own(ratio) if text.len() > SHARED_DIGITS => {
                Self(Storage::Shared(ratio.into()))
            }
            storage => Self(storage),
        })
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn parse_digits(digits: &str) -> Result<IBig, NumberError> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NumberError::Malformed);
    }
    if digits.len() > MAX_DIGITS {
        return Err(NumberError::TooLong);
    }
    digits.parse().map_err(|_| NumberError::Malformed)
}

fn parse_decimal(text: &str) -> Result<(IBig, IBig), NumberError> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = parse_digits(&[whole, fraction].concat())?;
    let (negative, exponent) = split_sign(exponent);
    let exponent = u16::try_from(parse_digits(exponent)?).ok().filter(|&e| e <= MAX_EXPONENT);
    let exponent = exponent.ok_or(NumberError::Exponent)?;
    let scale = i64::from(exponent) * if negative { -1 } else { 1 } - fraction.len() as i64;
    let zeros = scale.unsigned_abs() as usize;
    let other_digits = if scale < 0 { 1 } else { whole.len() + fraction.len() };
    if zeros.saturating_add(other_digits) > MAX_DIGITS {
        return Err(NumberError::TooLong);
    }
    let power = IBig::from(10).pow(zeros);
    Ok(if scale < 0 { (digits, power) } else { (digits * power, IBig::ONE) })
}

/// The field of exact fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rationals;

impl Semiring for Rationals {
    type Weight = Rational;

    fn zero(&self) -> Rational {
        Rational::ZERO
    }

    fn one(&self) -> Rational {
        Rational::ONE
    }

    fn add(&self, a: &Rational, b: &Rational) -> Rational {
        match (a, b) {
            _ if a.is_integer() && b.is_integer() => (a.numerator() + b.numerator()).into(),
            (zero, other) | (other, zero) if self.is_zero(zero) => other.clone(),
            _ => Rational::own(a.ratio() + b.ratio()),
        }
    }

    fn mul(&self, a: &Rational, b: &Rational) -> Rational {
        match (a, b) {
            _ if a.is_integer() && b.is_integer() => (a.numerator() * b.numerator()).into(),
            (one, other) | (other, one) if *one == Rational::ONE => other.clone(),
            _ => Rational::own(a.ratio() * b.ratio()),
        }
    }

    fn integer(&self, x: i64) -> Rational {
        x.into()
    }

    fn is_zero(&self, weight: &Rational) -> bool {
        weight.numerator().is_zero()
    }

    fn bits(&self, weight: &Rational) -> usize {
        let below = if weight.is_integer() { 0 } else { weight.denominator().bit_len() };
        weight.numerator().bit_len() + below
    }

    fn fits(&self, weight: &Rational) -> bool {
        Integers.fits(weight.numerator()) && Integers.fits(weight.denominator())
    }
}

impl Field for Rationals {
    fn neg(&self, weight: &Rational) -> Rational {
        Rational::own(-weight.ratio())
    }

    fn inverse(&self, weight: &Rational) -> Option<Rational> {
        let sign = weight.numerator().signum();
        (!sign.is_zero()).then(|| {
            Rational::in_lowest_terms(weight.denominator() * &sign, weight.numerator() * &sign)
        })
    }
}

impl ExactField for Rationals {
    fn working_field(&self, random: &mut Random) -> PrimeField {
        PrimeField::random(random)
    }

    fn reduce<'a>(
        &self,
        weights: impl IntoIterator<Item = &'a Rational>,
        field: PrimeField,
    ) -> Option<Vec<u64>> {
        let powers = &mut Vec::new();
        let parts = weights.into_iter().map(|w| {
            (field.residue_by(powers, w.numerator()), field.residue_by(powers, w.denominator()))
        });
        let (mut residues, denominators): (Vec<u64>, Vec<u64>) = parts.unzip();
        if denominators.iter().any(|&denominator| denominator != 1) {
            for (residue, inverse) in residues.iter_mut().zip(field.inverses(&denominators)?) {
                *residue = field.mul(residue, &inverse);
            }
        }
        Some(residues)
    }

    fn lift<E>(
        &self,
        budget: LiftBudget,
        random: &mut Random,
        image: impl FnMut(PrimeField) -> Result<Option<Vec<u64>>, E>,
    ) -> Result<Option<Vec<Rational>>, E> {
        lift::rationals(budget, random, image)
    }
}
