//! What a learner is told before it starts.

use crate::automata::{Alphabet, Word};

/// How long a black box is tested before its model is accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// About a tenth of the standard.
    Quick,
    /// It errs on about one generated protocol in 100.
    #[default]
    Standard,
    /// About ten times the standard.
    Thorough,
}

/// The learner, or a reference to measure it against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// The one that asks least.
    #[default]
    Default,
    /// Algorithms 2 to 5 of Suzuki's thesis as written, or its Algorithm 6 for real weights.
    Thesis,
    /// Angluin's L*, with all suffixes of a counterexample as new columns. For machines.
    LStar,
}

impl Algorithm {
    /// Whether known facts and a few probes are tried before the teacher is, and whether
    /// counterexamples are shrunk.
    pub(super) fn takes_shortcuts(self) -> bool {
        self != Self::Thesis
    }
}

/// Learning halts before it would pass either of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Of the model.
    pub max_states: usize,
    /// Repeats count too.
    pub max_queries: usize,
}

impl Limits {
    /// The default for weighted automata.
    pub const SWFA: Self = Self { max_states: 128, max_queries: 100_000 };
    /// The default for real weights, where a black box that no automaton fits uses up the queries.
    pub const REAL: Self = Self { max_states: 128, max_queries: 5000 };
    /// The default for machines.
    pub const MACHINE: Self = Self { max_states: 4096, max_queries: 2_000_000 };
}

/// What a learner is told before it starts.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What words are made of.
    pub alphabet: Alphabet,
    /// One that does not apply to the kind of model stands for the default.
    pub algorithm: Algorithm,
    /// How hard to test hypotheses. `None` leaves that to the teacher's verdicts.
    pub effort: Option<Effort>,
    /// The most states that a machine's black box can have. If given, a hypothesis is accepted
    /// only by a test suite that is complete for that many.
    pub state_bound: Option<usize>,
    /// Where it halts.
    pub limits: Limits,
    /// The same seed and the same answers give the same run.
    pub seed: u64,
    /// Words that are asked first, and that tests are derived from.
    pub examples: Vec<Word>,
    /// Words on which an earlier run's model is wrong. They are asked first but looked at last, so
    /// that this run gets as far without a query.
    pub counterexamples: Vec<Word>,
    /// How many of the facts that the teacher recalls came free, and so count as no query.
    pub given_facts: usize,
    /// Whether an exact answer that is in doubt is asked for again. Repeats count as queries.
    pub repeats: bool,
}

impl Settings {
    /// For a black box, with the default effort and the limits of a weighted automaton.
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            alphabet,
            algorithm: Algorithm::default(),
            effort: Some(Effort::default()),
            state_bound: None,
            limits: Limits::SWFA,
            seed: 0,
            examples: Vec::new(),
            counterexamples: Vec::new(),
            given_facts: 0,
            repeats: true,
        }
    }

    /// The same, with the limits for real weights.
    pub fn for_reals(alphabet: Alphabet) -> Self {
        Self { limits: Limits::REAL, ..Self::new(alphabet) }
    }

    /// The same, with the limits of a machine.
    pub fn for_machine(alphabet: Alphabet) -> Self {
        Self { limits: Limits::MACHINE, ..Self::new(alphabet) }
    }
}
