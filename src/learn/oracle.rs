//! The cache and the query counter between a learner and its teacher.
//!
//! A resumed run knows facts that it has not reached yet. It acts only on those that it has
//! *seen*, that is, asked for, so it retraces the earlier run and wastes no query. The rest
//! are looked at just before it would wait for the teacher.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{Limit, Settings, Stop, Teacher};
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
        }
    }

    /// The facts about `words`, in their order. Unknown ones go to the teacher as one batch.
    pub async fn ask(&mut self, words: &[Word]) -> Result<Vec<FactId>, Stop> {
        self.teacher.proceed()?;
        self.recall();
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
        self.is_seen.resize(self.facts.len(), false);

        for &id in &ids {
            if !std::mem::replace(&mut self.is_seen[id], true) {
                self.seen.push(id);
            }
        }
        Ok(ids)
    }

    /// Whether asking would cost no query.
    pub fn knows(&mut self, words: &[Word]) -> bool {
        self.recall();
        words.iter().all(|word| self.facts.contains_key(word))
    }

    /// Whether asking these distinct words would keep within the limit.
    pub fn affords(&self, words: &[Word]) -> bool {
        words.iter().filter(|&word| !self.facts.contains_key(word)).count() <= self.queries_left()
    }

    pub fn recall(&mut self) {
        self.facts.extend(self.teacher.recall());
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
        self.facts.len().saturating_sub(self.given)
    }
}
