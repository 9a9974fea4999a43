//! The value of a word, under any kind of model.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::algebra::Rational;

/// One output of a machine.
pub type Output = Arc<str>;

/// The value of a word, under any kind of model.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Modulo a prime it is the residue from 0 up.
    Exact(Rational),
    /// Of a DFA, or a boolean weight.
    Boolean(bool),
    /// Never NaN.
    Real(f64),
    /// A teacher of real weights has no value for the word.
    Unknown,
    /// The tropical zero.
    Infinite,
    /// Of a Moore or Mealy machine or a transducer.
    Outputs(Arc<[Output]>),
}

impl Value {
    /// From names, such as `["ok", "error"]`.
    pub fn from_outputs<T: Into<Output>>(outputs: impl IntoIterator<Item = T>) -> Self {
        Self::Outputs(outputs.into_iter().map(Into::into).collect())
    }

    /// A weight has none.
    pub fn outputs(&self) -> &[Output] {
        if let Self::Outputs(outputs) = self { outputs } else { &[] }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Exact(number) => (number.numerator(), number.denominator()).hash(hasher),
            Self::Boolean(truth) => truth.hash(hasher),
            // The sum makes the two zeros one.
            Self::Real(number) => (number + 0.0).to_bits().hash(hasher),
            Self::Unknown | Self::Infinite => {}
            Self::Outputs(outputs) => outputs.hash(hasher),
        }
    }
}

impl From<Rational> for Value {
    fn from(number: Rational) -> Self {
        Self::Exact(number)
    }
}

impl TryFrom<Value> for Rational {
    type Error = Value;

    fn try_from(value: Value) -> Result<Self, Value> {
        if let Value::Exact(number) = value { Ok(number) } else { Err(value) }
    }
}

impl TryFrom<Value> for Option<f64> {
    type Error = Value;

    fn try_from(value: Value) -> Result<Self, Value> {
        match value {
            Value::Real(number) => Ok(Some(number)),
            Value::Unknown => Ok(None),
            _ => Err(value),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(number) => number.fmt(f),
            Self::Boolean(truth) => truth.fmt(f),
            // Unlike `Display`, this turns to an exponent for very large and small numbers.
            Self::Real(number) => f.write_str(format!("{number:?}").trim_end_matches(".0")),
            Self::Unknown => f.write_str("unknown"),
            Self::Infinite => f.write_str("inf"),
            Self::Outputs(outputs) => write!(f, "{outputs:?}"),
        }
    }
}
