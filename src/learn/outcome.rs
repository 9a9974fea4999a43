//! How a run ends.

use super::Fit;
use crate::automata::Word;

/// Why a learner cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Going on would pass a limit.
    Limit(Limit),
    /// The teacher said things that cannot all be true.
    Contradiction(String),
    /// The teacher cannot answer, for this reason.
    TeacherFailed(String),
    /// No word is known that the black box accepts.
    NeedsExample,
    /// The teacher rejects the best model with real weights that can be fitted.
    Unfit,
    /// No fit stayed finite and stable.
    Diverged,
    /// Stop, and hand back the best model so far.
    Cancelled,
    /// Stop at once: nobody waits for a model.
    Abandoned,
    /// The working prime divides something that matters. The run starts over with another.
    UnluckyPrime,
    /// An answer that the learner has built on was wrong. The run starts over.
    Revised,
}

impl Stop {
    pub(super) fn insistence() -> Self {
        Self::Contradiction(
            "The teacher insists on a counterexample that its own answer refutes.".into(),
        )
    }
}

/// What a run has run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::max_states`](super::Limits::max_states)
    States,
    /// [`Limits::max_queries`](super::Limits::max_queries)
    Queries,
    /// The degree of a guard.
    Degree,
    /// The number of intervals.
    Pieces,
    /// The number of weights or transitions, or the digits of the weights.
    ModelSize,
    /// The length of a query.
    WordLength,
    /// Each state of a machine has become as dear as for a counter.
    Cost,
    /// The black box has more states than its bound.
    StateBound,
    /// The complete suite for a hypothesis of this many states is past the query limit.
    CompleteSuite(usize),
}

/// A stop, with an explanation for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Halt {
    /// What happened.
    pub stop: Stop,
    /// The likely cause, and what to try.
    pub detail: String,
    /// After a contradiction: the words whose answers cannot all be true, where they are known.
    pub words: Vec<Word>,
}

/// The test words that a hypothesis got right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many there are.
    pub words: usize,
    /// Their total length.
    pub symbols: usize,
    /// The length of the longest.
    pub longest: usize,
}

impl Tally {
    pub(super) fn count(&mut self, length: usize) {
        self.words += 1;
        self.symbols += length;
        self.longest = self.longest.max(length);
    }
}

/// What a run leaves: a model, and how far it can be trusted.
#[derive(Clone, Debug)]
pub struct Outcome<M> {
    /// The accepted model or, after a halt, the best one so far.
    pub model: Option<M>,
    /// `None` if the model was confirmed by the teacher or passed every test.
    pub halt: Option<Halt>,
    /// Those that the model has passed.
    pub tests: Tally,
    /// How many facts the model was checked against.
    pub facts: usize,
    /// How many of those it gets wrong. Only a halted run or an inexact fit leaves any.
    pub disagreements: usize,
    /// How many answers lost the vote on their word, and so are no facts.
    pub outvoted: usize,
    /// After inference from examples: the words whose values would settle most of what is open.
    pub questions: Vec<Word>,
    /// How well a model with real weights does on values that it was not fitted to.
    pub fit: Option<Fit>,
}

impl<M> Outcome<M> {
    pub(super) fn new(model: Option<M>, halt: Option<Halt>, facts: usize) -> Self {
        let (tests, disagreements, outvoted, questions, fit) = Default::default();
        Self { model, halt, tests, facts, disagreements, outvoted, questions, fit }
    }

    /// The same, with the model converted.
    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> Outcome<N> {
        let Self { model, halt, tests, facts, disagreements, outvoted, questions, fit } = self;
        Outcome {
            model: model.map(convert),
            halt,
            tests,
            facts,
            disagreements,
            outvoted,
            questions,
            fit,
        }
    }
}
