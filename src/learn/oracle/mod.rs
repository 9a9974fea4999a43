//! The cache and the query counter between a learner and its teacher.
//!
//! A resumed run knows facts that it has not reached yet. It acts only on those that it has
//! *seen*, that is, asked for, so it retraces the earlier run and wastes no query. The rest
//! are looked at just before it would wait for the teacher.

mod doubts;

use doubts::Doubts;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{Halt, Limit, Outcome, Settings, Stop, Teacher};
use crate::automata::{MAX_WORD_LENGTH, Word};

/// A position in the oracle's list of facts.
pub type FactId = usize;

pub struct Oracle<'a, T: Teacher> {
    pub teacher: &'a mut T,
    facts: IndexMap<Word, T::Value, RandomState>,
    seen: Vec<FactId>,
    is_seen: Vec<bool>,
    given: usize,
    pub max_queries: usize,
    wanted: Vec<Word>,
    doubts: Doubts<T::Value>,
    /// The words of the last contradiction.
    conflict: Vec<Word>,
}

impl<'a, T: Teacher> Oracle<'a, T> {
    pub fn new(teacher: &'a mut T, settings: &Settings) -> Self {
        Self {
            teacher,
            facts: IndexMap::default(),
            seen: Vec::new(),
            is_seen: Vec::new(),
            given: settings.given_facts,
            max_queries: settings.limits.max_queries,
            doubts: Doubts::new(settings.repeats),
            conflict: Vec::new(),
            wanted: settings.counterexamples.clone(),
        }
    }

    /// The facts about `words`, in their order, for the learner to build on.
    pub async fn ask(&mut self, words: &[Word]) -> Result<Vec<FactId>, Stop> {
        let facts = self.look(words).await?;
        self.rely_on(&facts).await?;
        self.admit(&facts);
        Ok(facts)
    }

    /// The same, but they are not yet seen, so their values may still change. Unknown ones go to
    /// the teacher as one batch.
    pub async fn look(&mut self, words: &[Word]) -> Result<Vec<FactId>, Stop> {
        self.teacher.proceed()?;
        self.settle().await?;
        let wanted = std::mem::take(&mut self.wanted);
        self.fetch(&wanted).await?;
        self.fetch(words).await
    }

    async fn fetch(&mut self, words: &[Word]) -> Result<Vec<FactId>, Stop> {
        let mut unknown = IndexSet::<_, RandomState>::default();
        let id = |word| match self.facts.get_index_of(word) {
            Some(id) => id,
            None => self.facts.len() + unknown.insert_full(word).0,
        };
        let ids: Vec<FactId> = words.iter().map(id).collect();
        let unknown: Vec<Word> = unknown.into_iter().cloned().collect();
        if unknown.len() > self.queries_left() {
            return Err(Stop::Limit(Limit::Queries));
        }
        if unknown.iter().any(|word| word.len() > MAX_WORD_LENGTH) {
            return Err(Stop::Limit(Limit::WordLength));
        }
        if !unknown.is_empty() {
            let values = self.teacher.answer(&unknown).await?;
            assert_eq!(values.len(), unknown.len(), "a teacher gives one value for each word");
            self.facts.extend(unknown.into_iter().zip(values));
        }
        Ok(ids)
    }

    /// Marks facts as seen.
    pub fn admit(&mut self, facts: &[FactId]) {
        self.is_seen.resize(self.facts.len(), false);
        self.seen
            .extend(facts.iter().filter(|&&id| !std::mem::replace(&mut self.is_seen[id], true)));
    }

    /// Whether asking would cost no query.
    pub fn knows(&mut self, words: &[Word]) -> bool {
        self.recall();
        words.iter().all(|word| self.facts.contains_key(word))
    }

    pub fn has_seen(&self, word: &Word) -> bool {
        self.facts.get_index_of(word).is_some_and(|id| self.is_seen.get(id) == Some(&true))
    }

    /// Whether asking these distinct words would keep within the limit.
    pub fn affords(&self, words: &[Word]) -> bool {
        words.iter().filter(|&word| !self.facts.contains_key(word)).count() <= self.queries_left()
    }

    pub fn recall(&mut self) {
        let facts = self.teacher.recall();
        self.facts.reserve(facts.len().saturating_sub(self.facts.len()));
        for (word, value) in facts {
            self.facts.entry(word).or_insert(value);
        }
    }

    pub fn fact(&self, id: FactId) -> (&Word, &T::Value) {
        self.facts.get_index(id).expect("facts are never removed")
    }

    pub fn len(&self) -> usize {
        self.facts.len()
    }

    pub fn values(&self) -> impl Iterator<Item = &T::Value> + Clone {
        self.facts.values()
    }

    /// In the order in which they were first asked for.
    pub fn seen(&self) -> &[FactId] {
        &self.seen
    }

    pub fn unseen_from(&self, first: FactId) -> Vec<FactId> {
        (first..self.len()).filter(|&id| self.is_seen.get(id) != Some(&true)).collect()
    }

    pub fn queries_left(&self) -> usize {
        self.max_queries.saturating_sub(self.queries())
    }

    pub fn queries(&self) -> usize {
        self.facts.len().saturating_sub(self.given) + self.doubts.repeats
    }

    pub fn stop_repeating(&mut self) {
        self.doubts.may_repeat = false;
    }

    /// The answers to these facts cannot all be true.
    pub fn conflict(&mut self, facts: &[FactId], detail: String) -> Stop {
        self.conflict = facts.iter().map(|&id| self.fact(id).0.clone()).collect();
        Stop::Contradiction(detail)
    }

    /// Of a run that has checked its model against all facts.
    pub fn outcome<M>(&self, model: Option<M>, halt: Option<Halt>) -> Outcome<M> {
        let halt = halt.map(|halt| Halt { words: self.conflict.clone(), ..halt });
        Outcome { outvoted: self.doubts.outvoted, ..Outcome::new(model, halt, self.len()) }
    }
}
