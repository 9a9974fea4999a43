//! What a learner is told before it starts.

use crate::automata::{Alphabet, Word};

/// How long a black box is tested before its model is accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    Quick,
    #[default]
    Standard,
    Thorough,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// One guard learner for the whole matrix, and a table that grows without the teacher.
    #[default]
    Default,
    /// Algorithms 2 to 5 of Suzuki's thesis, as written.
    Thesis,
}

impl Algorithm {
    /// Whether known facts and a few probes are tried before the teacher is, and whether
    /// counterexamples are shrunk.
    pub(super) fn takes_shortcuts(self) -> bool {
        self == Self::Default
    }
}

/// Learning halts before it would pass either of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub max_states: usize,
    pub max_queries: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_states: 128, max_queries: 100_000 }
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub alphabet: Alphabet,
    pub algorithm: Algorithm,
    /// How hard to test hypotheses. `None` leaves that to the teacher's verdicts.
    pub effort: Option<Effort>,
    pub limits: Limits,
    pub seed: u64,
    /// Words that are asked first, and that tests are derived from.
    pub examples: Vec<Word>,
    /// How many of the facts that the teacher recalls came free, and so count as no query.
    pub given_facts: usize,
}

impl Settings {
    /// For a black box, with the default effort and limits.
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            alphabet,
            algorithm: Algorithm::default(),
            effort: Some(Effort::default()),
            limits: Limits::default(),
            seed: 0,
            examples: Vec::new(),
            given_facts: 0,
        }
    }
}
