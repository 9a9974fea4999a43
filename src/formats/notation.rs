//! How the weights of each semiring are written.

use super::{Invalid, excerpt};
use crate::algebra::{PrimeField, Rational, Rationals, Semiring};
use crate::automata::{Value, Weights};

/// A semiring whose weights have a text form.
pub trait Notation: Semiring {
    fn weights(&self) -> Weights;

    fn parse(&self, text: &str) -> Result<Self::Weight, Invalid>;

    /// The form that [`parse`](Self::parse) reads back.
    fn write(&self, weight: &Self::Weight) -> String;

    /// The same, in the form that is easiest on a person.
    fn display(&self, weight: &Self::Weight) -> String {
        self.write(weight)
    }
}

impl Notation for Rationals {
    fn weights(&self) -> Weights {
        Weights::Rational
    }

    fn parse(&self, text: &str) -> Result<Rational, Invalid> {
        text.parse().map_err(|cause| Invalid::new(format!("{:?} {cause}", excerpt(text))))
    }

    fn write(&self, weight: &Rational) -> String {
        weight.to_string()
    }
}

impl Notation for PrimeField {
    fn weights(&self) -> Weights {
        Weights::Modular(*self)
    }

    fn parse(&self, text: &str) -> Result<u64, Invalid> {
        Rationals.parse(text)?.residue(*self).ok_or_else(|| {
            Invalid::new(format!("{:?} divides by zero modulo {}", excerpt(text), self.modulus()))
        })
    }

    fn write(&self, weight: &u64) -> String {
        weight.to_string()
    }

    fn display(&self, weight: &u64) -> String {
        let below = self.modulus() - weight;
        if below < *weight { format!("-{below}") } else { weight.to_string() }
    }
}

impl Weights {
    /// Reads a word's value. Any number stands for its residue under modular weights.
    pub fn parse_value(self, text: &str) -> Result<Value, Invalid> {
        match self {
            Self::Rational => Rationals.parse(text),
            Self::Modular(field) => field.parse(text).map(Value::from),
        }
    }
}
