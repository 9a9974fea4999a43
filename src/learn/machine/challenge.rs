//! Searches for a word on which a hypothesis is wrong: among offered words, and then with the
//! teacher or by tests.

use super::codes::Codes;
use super::draft::Draft;
use super::observer::Observer;
use super::suspects::{retests, suspects};
use super::testing::{Map, Tests};
use super::tree::ROOT;
use super::validators::{self, Chart};
use crate::automata::{Input, Machine, Value, Word};
use crate::learn::oracle::FactId;
use crate::learn::trial::{Setback, Trial};
use crate::learn::{Event, Stop, Tally, Teacher};

/// A batch is this share of the tests before it, so that little is asked after a counterexample.
const BATCH_SHARE: usize = 16;
const LARGEST_BATCH: usize = 1000;

/// Most tests of a validator are needed for the next hypothesis too, so none is sent alone.
const SMALLEST_VALIDATOR_BATCH: usize = 8;

/// For a hypothesis that agrees with the tree.
pub struct Challenge<'a, 't, T: Teacher> {
    pub observer: &'a mut Observer<'t, T>,
    pub machine: &'a Machine,
    pub tests: &'a mut Tally,
    pub unseen_checked: FactId,
}

impl<T: Teacher<Value = Value, Model = Machine>> Challenge<'_, '_, T> {
    /// `search` counts the tests of the earlier hypotheses.
    pub async fn run(
        &mut self,
        draft: &Draft,
        earlier: &[Vec<Input>],
        search: Tally,
    ) -> Result<(), Setback> {
        if let Some(word) = self.counterexample(self.wrong(&self.observer.set_aside())).await? {
            return Err(Setback::Counterexample(word));
        }
        self.try_offers().await?;
        let (settings, tree) = (self.observer.settings, &self.observer.tree);
        match settings.effort {
            None => self.ask_for_verdict().await?,
            Some(effort) if self.machine.is_symbolic() => {
                let access: Vec<Word> =
                    draft.states.iter().map(|&node| tree.word(&tree.path(ROOT, node))).collect();
                let chart = Chart::new(self.machine, &access, &settings.examples);
                let mut tests = validators::tests(&chart, settings, effort, search.words);
                let next = |codes: &mut Codes, size, _| {
                    Ok(tests.by_ref().take(size).map(|word| codes.inputs(word)).collect())
                };
                self.test(SMALLEST_VALIDATOR_BATCH, next).await?
            }
            Some(effort) => {
                let map = Map::new(self.machine);
                let mut tests =
                    Tests::new(self.observer, &map, effort, earlier, search.words + search.symbols);
                self.test(1, |_, size, queries_left| tests.next_batch(size, queries_left)).await?
            }
        }
        self.ready().await?;
        if settings.effort.is_some() {
            self.observer.oracle.reconfirm().await?;
            let suspects = suspects(self.observer, self.machine);
            self.observer.oracle.confirm(&suspects).await?;
            let retests = retests(self.observer, self.machine);
            self.observer.oracle.rely_on(&retests).await?;
        }
        Ok(())
    }

    /// `next` takes the size of a batch and the queries that are left. An empty batch is the end.
    async fn test(
        &mut self,
        smallest: usize,
        mut next: impl FnMut(&mut Codes, usize, usize) -> Result<Vec<Vec<Input>>, Stop>,
    ) -> Result<(), Setback> {
        let mut is_shown = false;
        loop {
            let left = self.observer.oracle.queries_left();
            let size =
                (smallest + self.tests.words / BATCH_SHARE).min(LARGEST_BATCH).min(left.max(1));
            let words = next(&mut self.observer.tree.codes, size, left)?;
            if words.is_empty() {
                return Ok(());
            }

            self.try_offers().await?;
            let mut batch = self.observer.needed(words);
            batch.retain(|word| !self.observer.oracle.has_seen(word));
            // A resumed run knows the answers that refuted its earlier hypotheses.
            if !is_shown && !self.observer.oracle.knows(&batch) {
                self.ready().await?;
                let (machine, teacher) = self.present();
                teacher.notify(Event::Testing(machine));
                is_shown = true;
            }
            self.try_words(&batch).await?;
            batch.iter().for_each(|word| self.tests.count(word.len()));
        }
    }

    fn wrong(&self, facts: &[FactId]) -> Vec<FactId> {
        let is_wrong = |&id: &FactId| {
            let (word, value) = self.observer.oracle.fact(id);
            self.machine.value(word) != *value
        };
        facts.iter().copied().filter(is_wrong).collect()
    }

    async fn counterexample(&mut self, wrong: Vec<FactId>) -> Result<Option<Word>, Stop> {
        self.observer
            .oracle
            .counterexample(wrong, |word, value| self.machine.value(word) != *value)
            .await
    }
}

impl<T: Teacher<Value = Value, Model = Machine>> Trial<T> for Challenge<'_, '_, T> {
    fn teacher(&mut self) -> &mut T {
        self.observer.oracle.teacher
    }

    async fn try_words(&mut self, words: &[Word]) -> Result<(), Setback> {
        let tree = &mut self.observer.tree;
        let is_new = |word: &&Word| {
            let inputs = tree.codes.inputs(word.numbers());
            tree.known(&inputs).is_none()
        };

        let words: Vec<Word> = words.iter().filter(is_new).cloned().collect();
        let facts = self.observer.oracle.look(&words).await?;
        let wrong = self.wrong(&facts);
        // Where a teacher has named the word, a wrong value is no surprise.
        if self.observer.settings.effort.is_some() {
            self.counterexample(wrong.clone()).await?;
        }
        if self.machine.kind().answers_prefixes() {
            self.observer.oracle.rely_on(&self.wrong(&wrong)).await?;
            self.observer.plant(&facts).await?;
        } else {
            // A wrong answer may agree with a wrong hypothesis, and no other answer would clash with it.
            // So a test stays out of the tree until the learner asks for it, and thereby relies on it.
            self.observer.oracle.rely_on(&[]).await?;
            self.observer.oracle.admit(&facts);
        }
        let words = self.wrong(&wrong).into_iter().map(|id| self.observer.oracle.fact(id).0);
        words
            .min_by_key(|word| word.len())
            .map_or(Ok(()), |word| Err(Setback::Counterexample(word.clone())))
    }

    async fn doubt(&mut self, word: &Word) -> Result<(), Stop> {
        self.observer.take(std::slice::from_ref(word)).await?;
        self.observer.oracle.confirm_against_verdict(word).await
    }

    async fn ready(&mut self) -> Result<(), Setback> {
        let oracle = &mut self.observer.oracle;
        oracle.settle().await?;
        let unseen = oracle.unseen_from(std::mem::replace(&mut self.unseen_checked, oracle.len()));
        if let Some(word) = self.counterexample(self.wrong(&unseen)).await? {
            self.teacher().notify(Event::Adopted(&word));
            return Err(Setback::Counterexample(word));
        }
        Ok(())
    }

    fn present(&mut self) -> (&Machine, &mut T) {
        (self.machine, self.observer.oracle.teacher)
    }
}
