//! A model whose weights are chosen at run time.

use super::{Alphabet, Evaluator, Swfa, ValueTooLarge, Word};
use crate::algebra::{PrimeField, Rational, Rationals};

/// The value of a word. Modulo a prime it is the residue from 0 up.
pub type Value = Rational;

/// The choice of a semiring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    Rational,
    Modular(PrimeField),
}

/// Any model that can be stored.
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    Rational(Swfa<Rationals>),
    Modular(Swfa<PrimeField>),
}

/// Runs the same generic code on whichever automaton a [`Model`] holds.
macro_rules! with_swfa {
    ($model:expr, $swfa:ident => $body:expr) => {
        match $model {
            $crate::automata::Model::Rational($swfa) => $body,
            $crate::automata::Model::Modular($swfa) => $body,
        }
    };
}
pub(crate) use with_swfa;

impl Model {
    pub fn alphabet(&self) -> &Alphabet {
        with_swfa!(self, swfa => &swfa.alphabet)
    }

    pub fn states(&self) -> usize {
        with_swfa!(self, swfa => swfa.states())
    }

    pub fn weights(&self) -> Weights {
        match self {
            Self::Rational(_) => Weights::Rational,
            Self::Modular(swfa) => Weights::Modular(swfa.semiring),
        }
    }

    /// The words must be over the model's alphabet.
    pub fn values(&self, words: &[Word]) -> Result<Vec<Value>, ValueTooLarge> {
        match self {
            Self::Rational(swfa) => swfa.values(words),
            Self::Modular(swfa) => {
                let mut evaluator = Evaluator::new(swfa);
                Ok(words.iter().map(|word| evaluator.residue(word).into()).collect())
            }
        }
    }
}

impl From<Swfa<Rationals>> for Model {
    fn from(swfa: Swfa<Rationals>) -> Self {
        Self::Rational(swfa)
    }
}

impl From<Swfa<PrimeField>> for Model {
    fn from(swfa: Swfa<PrimeField>) -> Self {
        Self::Modular(swfa)
    }
}
