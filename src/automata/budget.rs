//! Why an operation is refused, and the budget that stops one that explodes.

use super::{
    MAX_GAP_BYTES, MAX_OUTPUTS, MAX_POLYNOMIAL_DEGREE, MAX_REGEX_DEPTH, MAX_REGEX_LENGTH,
    MAX_TRANSITIONS, MachineKind, ValueTooLarge,
};
use crate::algebra::{MAX_DIGITS, Semiring};

/// The most states, of both models together, in a minimization or an equivalence check.
pub const MAX_COMPARED_STATES: usize = 2048;

/// The most products of short weights that one request may evaluate.
pub const MAX_WORK: u64 = 1 << 33;

/// Why an operation on models is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum OperationError {
    #[error("the alphabets differ: one is {0}, the other {1}")]
    AlphabetsDiffer(String, String),
    #[error("the weights differ: one model's are {0}, the other's {1}")]
    WeightsDiffer(String, String),
    #[error("the star needs a proper series, one that is zero on the empty word")]
    Improper,
    #[error("{0} needs an exact field (rational or modular weights), but the weights are {1}")]
    NotAField(&'static str, String),
    #[error("the result is past the size budget of about {} weights", Budget::MODEL.0 / Budget::WEIGHT)]
    TooLarge,
    #[error("the result has a number of more than {MAX_DIGITS} digits, or one that overflows")]
    NumberTooLarge,
    #[error("the result has a guard of a degree above {MAX_POLYNOMIAL_DEGREE}")]
    DegreeTooHigh,
    #[error("{0} states are more than the {MAX_COMPARED_STATES} that can be minimized or compared")]
    TooManyStates(usize),
    #[error("the kinds differ: one is a {0}, the other a {1}")]
    KindsDiffer(String, String),
    #[error("{0} needs a weighted automaton, but this is a {1}")]
    NotWeighted(&'static str, MachineKind),
    #[error("the transitions that are left out have more than {MAX_GAP_BYTES} bytes of names")]
    TooManyGaps,
    #[error("{0} states and {1} inputs make more than the limit of {MAX_TRANSITIONS} transitions")]
    TooManyTransitions(usize, usize),
    #[error("the values have {0} outputs in all, which is past the limit of {MAX_OUTPUTS}")]
    TooManyOutputs(usize),
    #[error(
        "they need about {0} products, which is past the limit of {MAX_WORK}; send fewer or shorter ones"
    )]
    TooMuchWork(u64),
    #[error("a regex needs a DFA over text, but this is a {0} over {1}")]
    NotText(String, String),
    #[error(
        "the automaton of this regex explodes past the size budget; use smaller counts, or fewer ways to match the same string"
    )]
    RegexExplodes,
    #[error(
        "no regex was found within the size budget of about {MAX_REGEX_LENGTH} characters and {MAX_REGEX_DEPTH} levels; export JSON or DOT instead"
    )]
    RegexTooLong,
    #[error("{0} needs a weighted automaton with real weights")]
    NotReal(&'static str),
    #[error("the model is no probabilistic automaton: {0}")]
    NotProbabilistic(String),
    #[error("the words that were drawn have more than {0} symbols")]
    DrawnTooMuch(usize),
    #[error("the word has probability 0, so nothing follows it")]
    Impossible,
    #[error(transparent)]
    ValueTooLarge(ValueTooLarge),
}

/// What an operation may still build, in machine words.
#[derive(Clone, Debug)]
pub struct Budget(pub usize);

impl Budget {
    /// For one stored model.
    pub const MODEL: Self = Self(1 << 24);

    /// What a weight, a state or a transition costs, besides the digits of a long number.
    pub(crate) const WEIGHT: usize = 8;

    /// Fails once the budget is used up.
    pub fn spend(&mut self, words: usize) -> Result<(), OperationError> {
        self.0 = self.0.checked_sub(words).ok_or(OperationError::TooLarge)?;
        Ok(())
    }

    /// The cost of these weights.
    pub fn of<'a, S: Semiring>(
        semiring: &S,
        weights: impl IntoIterator<Item = &'a S::Weight>,
    ) -> usize {
        weights.into_iter().map(|weight| Self::WEIGHT + semiring.bits(weight) / 64).sum()
    }
}
