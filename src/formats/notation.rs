//! How the weights of each semiring are written.

use dashu_int::UBig;

use super::{Invalid, excerpt};
use crate::algebra::{Booleans, Field, Naturals, PrimeField, Rational, Rationals, Reals, Tropical};
use crate::automata::{BuiltInSemiring, Value, Weights, with_semiring};

/// A semiring whose weights have a text form.
pub trait Notation: BuiltInSemiring {
    fn parse(&self, text: &str) -> Result<Self::Weight, Invalid>;

    /// The form that is easiest on a person. [`parse`](Self::parse) reads it back.
    fn display(&self, weight: &Self::Weight) -> String {
        Self::value(weight.clone()).to_string()
    }

    /// `None` where the semiring has no subtraction.
    fn minus_one(&self) -> Option<Self::Weight> {
        None
    }

    /// `None` for zero, and where the semiring has no division.
    fn reciprocal(&self, _weight: &Self::Weight) -> Option<Self::Weight> {
        None
    }
}

fn not(text: &str, expected: &str) -> Invalid {
    Invalid::new(format!("{:?} is not {expected}", excerpt(text)))
}

impl Notation for Rationals {
    fn parse(&self, text: &str) -> Result<Rational, Invalid> {
        text.parse().map_err(|cause| Invalid::new(format!("{:?} {cause}", excerpt(text))))
    }

    fn minus_one(&self) -> Option<Rational> {
        Some((-1).into())
    }

    fn reciprocal(&self, weight: &Rational) -> Option<Rational> {
        self.inverse(weight)
    }
}

impl Notation for PrimeField {
    fn parse(&self, text: &str) -> Result<u64, Invalid> {
        let undefined = || {
            Invalid::new(format!("{:?} divides by zero modulo {}", excerpt(text), self.modulus()))
        };
        Rationals.parse(text)?.residue(*self).ok_or_else(undefined)
    }

    fn display(&self, weight: &u64) -> String {
        let below = self.modulus() - weight;
        if below < *weight { format!("-{below}") } else { weight.to_string() }
    }

    fn minus_one(&self) -> Option<u64> {
        Some(self.neg(&1))
    }

    fn reciprocal(&self, weight: &u64) -> Option<u64> {
        self.inverse(weight)
    }
}

impl Notation for Booleans {
    fn parse(&self, text: &str) -> Result<bool, Invalid> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(not(text, "true or false")),
        }
    }
}

impl Notation for Naturals {
    fn parse(&self, text: &str) -> Result<UBig, Invalid> {
        let number = Rationals.parse(text)?;
        let natural = number.numerator().as_ubig().filter(|_| number.is_integer());
        natural.cloned().ok_or_else(|| not(text, "a natural number"))
    }
}

impl Notation for Tropical {
    fn parse(&self, text: &str) -> Result<Option<Rational>, Invalid> {
        let is_infinite =
            ["inf", "infinity", "∞"].iter().any(|name| text.eq_ignore_ascii_case(name));
        if is_infinite { Ok(None) } else { Rationals.parse(text).map(Some) }
    }
}

impl Notation for Reals {
    fn parse(&self, text: &str) -> Result<f64, Invalid> {
        let number = match text.split_once('/') {
            Some((above, below)) => {
                above.parse::<f64>().and_then(|above| Ok(above / below.parse::<f64>()?))
            }
            None => text.parse(),
        };
        number.ok().filter(|number| number.is_finite()).ok_or_else(|| not(text, "a finite number"))
    }

    fn minus_one(&self) -> Option<f64> {
        Some(-1.0)
    }

    fn reciprocal(&self, weight: &f64) -> Option<f64> {
        Some(weight.recip()).filter(|inverse| inverse.is_finite())
    }
}

impl Weights {
    /// Reads a word's value. Any number stands for its residue under modular weights.
    pub(crate) fn parse_value(self, text: &str) -> Result<Value, Invalid> {
        fn parse<S: Notation>(semiring: S, text: &str) -> Result<Value, Invalid> {
            semiring.parse(text).map(S::value)
        }
        with_semiring!(self, semiring => parse(semiring, text))
    }
}

/// To four significant digits, for a person.
pub fn rounded(number: f64) -> String {
    Value::Real(format!("{number:.3e}").parse().unwrap_or(number)).to_string()
}
