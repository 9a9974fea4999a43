//! The other side of a learning run.

use std::marker::PhantomData;
use std::task::{Context, Poll, Waker};

use std::sync::Arc;

use super::{GuardReport, Stop};
use crate::automata::{Value, Word};

/// The answer to an equivalence query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Equivalent,
    Counterexample(Word),
    /// No verdict yet, but there are new facts to recall.
    Reconsider,
}

/// What inspection shows of a learner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableReport {
    /// One for each state.
    pub prefixes: Vec<Word>,
    pub suffixes: Vec<Word>,
    /// The cells of L*. In a weighted automaton's table each cell is an answer.
    pub rows: Vec<Arc<[Value]>>,
    pub guards: GuardReport,
}

/// What a learner tells its teacher in passing.
pub enum Event<'a, M> {
    /// The observation table or a guard learner has changed.
    Table(TableReport),
    /// The best fit so far has this many states, and this error on held-out data.
    Fitted { states: usize, error: f64 },
    /// The coming queries test this hypothesis.
    Testing(&'a M),
    /// The hypothesis is given up, usually because it is wrong `on` a word. It comes along where
    /// that costs nothing, since it may never have been shown.
    Refuted { on: Option<&'a Word>, hypothesis: Option<&'a M> },
    /// A fact that this run never asked for is now its counterexample. A teacher that
    /// [offers](Teacher::offered) the word in a later run makes that run take the same path.
    Adopted(&'a Word),
    /// The run starts again from its facts, and wants the offered words from the first.
    StartedOver,
}

/// Answers a learner's queries. Only [`answer`](Self::answer) is required.
pub trait Teacher: Send {
    type Value: Clone + PartialEq + Send + Sync;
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
