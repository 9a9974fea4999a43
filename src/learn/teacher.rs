//! The other side of a learning run.

use std::marker::PhantomData;
use std::task::{Context, Poll, Waker};

use std::sync::Arc;

use super::{GuardReport, Stop};
use crate::automata::{Value, Word};

/// The answer to an equivalence query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The hypothesis is accepted.
    Equivalent,
    /// The hypothesis is wrong on this word.
    Counterexample(Word),
    /// No verdict yet, but there are new facts to recall.
    Reconsider,
}

/// What inspection shows of a learner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableReport {
    /// One for each state.
    pub prefixes: Vec<Word>,
    /// The columns. The default learner of machines has none.
    pub suffixes: Vec<Word>,
    /// The cells of L*. In a weighted automaton's table each cell is an answer.
    pub rows: Vec<Arc<[Value]>>,
    /// Only a weighted automaton has any.
    pub guards: GuardReport,
}

/// What a learner tells its teacher in passing.
pub enum Event<'a, M> {
    /// The observation table or a guard learner has changed.
    Table(TableReport),
    /// There is a new best fit.
    Fitted {
        /// How many it has.
        states: usize,
        /// On held-out data.
        error: f64,
    },
    /// The coming queries test this hypothesis.
    Testing(&'a M),
    /// The hypothesis is given up.
    Refuted {
        /// The word that it is wrong on, if that is why.
        on: Option<&'a Word>,
        /// It comes along where that costs nothing, since it may never have been shown.
        hypothesis: Option<&'a M>,
    },
    /// A fact that this run never asked for is now its counterexample. A teacher that
    /// [offers](Teacher::offered) the word in a later run makes that run take the same path.
    Adopted(&'a Word),
    /// The run starts again from its facts, and wants the offered words from the first.
    StartedOver,
}

/// Answers a learner's queries. Only [`answer`](Self::answer) is required.
pub trait Teacher: Send {
    /// Of a word: a `Rational`, a `Value` for a machine, or `Option<f64>` for real weights.
    type Value: Clone + PartialEq + Send + Sync;
    /// What it is shown as a hypothesis.
    type Model: Sync;

    /// The values of distinct words, in the same order. Only [`repeat`](Self::repeat) asks twice.
    fn answer(
        &mut self,
        words: &[Word],
    ) -> impl Future<Output = Result<Vec<Self::Value>, Stop>> + Send;

    /// At least one more answer to each of these words, since the earlier ones are in doubt.
    fn repeat(
        &mut self,
        words: &[Word],
    ) -> impl Future<Output = Result<Vec<(Word, Self::Value)>, Stop>> + Send {
        async { self.answer(words).await.map(|values| words.iter().cloned().zip(values).collect()) }
    }

    /// An equivalence query. `refused` is a counterexample to this same hypothesis that
    /// turned out to be none.
    fn judge(
        &mut self,
        _hypothesis: &Self::Model,
        _refused: Option<&Word>,
    ) -> impl Future<Output = Result<Verdict, Stop>> + Send {
        async { Err(Stop::TeacherFailed("This teacher gives no verdicts.".into())) }
    }

    /// Facts that cost no waiting, such as those of an earlier run. Each need come only once.
    fn recall(&mut self) -> Vec<(Word, Self::Value)> {
        Vec::new()
    }

    /// The same for second and later answers. Each must come once, from here or from
    /// [`repeat`](Self::repeat).
    fn recall_repeats(&mut self) -> Vec<(Word, Self::Value)> {
        Vec::new()
    }

    /// The next word that somebody has suggested as a counterexample.
    fn offered(&mut self) -> Option<Word> {
        None
    }

    /// For showing progress.
    fn notify(&mut self, _event: Event<'_, Self::Model>) {}

    /// Called between stretches of computing. An error ends the run. After
    /// [`Stop::Cancelled`] it must allow the best model so far to be computed.
    fn proceed(&self) -> Result<(), Stop> {
        Ok(())
    }
}

/// A function as a teacher that answers membership queries only.
pub struct BlackBox<F, M> {
    function: F,
    model: PhantomData<fn(&M)>,
}

impl<F, M> BlackBox<F, M> {
    /// The function is called once for each word, and again only if its answer is in doubt.
    pub fn new(function: F) -> Self {
        Self { function, model: PhantomData }
    }
}

impl<V: Clone + PartialEq + Send + Sync, M: Sync, F: FnMut(&Word) -> V + Send> Teacher
    for BlackBox<F, M>
{
    type Value = V;
    type Model = M;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<V>, Stop> {
        Ok(words.iter().map(&mut self.function).collect())
    }
}

/// Runs a learner whose teacher never makes it wait.
///
/// # Panics
/// If the teacher does.
pub fn block_on<T>(learner: impl Future<Output = T>) -> T {
    match std::pin::pin!(learner).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => panic!("a teacher that waits needs an executor"),
    }
}
