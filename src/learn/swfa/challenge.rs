//! Searches for a word on which a hypothesis is wrong, from the cheapest source to the dearest:
//! known facts, a few probes, offered words, and then the teacher or the test suite.

use foldhash::HashSet;

use super::exact::{Candidate, Lifted};
use super::series::Target;
use super::solution::Hypothesis;
use super::suspects::suspects;
use crate::algebra::{ExactField, LiftBudget, PrimeField, Rational};
use crate::automata::{Evaluator, Word};
use crate::learn::oracle::FactId;
use crate::learn::testing::{Suite, probes};
use crate::learn::trial::{Setback, Trial};
use crate::learn::{Effort, Event, GuardLearner, Settings, Stop, Tally, Teacher};

/// The shortest of this many wrong facts is taken as the counterexample.
const WRONG_FACTS: usize = 8;

/// Batches of tests start small, since most hypotheses fall early, and then double.
const FIRST_BATCH: usize = 8;
const LARGEST_BATCH: usize = 1024;

/// A batch also ends past this many symbols, since a socket keeps the room of its largest message.
/// It does so at a number of words that workers can share evenly.
const BATCH_SYMBOLS: usize = 4096;
const EVEN_SHARE: usize = 32;

pub struct Challenge<'a, 't, K: ExactField, L: GuardLearner, T: Teacher> {
    exact: &'a K,
    settings: &'a Settings,
    target: &'a mut Target<'t, T>,
    candidate: &'a Candidate<L>,
    evaluator: Evaluator<'a, PrimeField, L::Guard<PrimeField>>,
    lifted: Option<Lifted<K, L>>,
    /// The facts before these have been checked, modulo the working prime and another.
    unseen_checked: FactId,
    lift_checked: FactId,
    pub tests: Tally,
    /// How many nonzero values the hypothesis has predicted: how far it deserves to be kept.
    pub merit: usize,
}

impl<'a, 't, K, L, T> Challenge<'a, 't, K, L, T>
where
    K: ExactField,
    L: GuardLearner,
    T: Teacher<Value = Rational, Model = Hypothesis<K, L>>,
{
    pub fn new(
        exact: &'a K,
        settings: &'a Settings,
        target: &'a mut Target<'t, T>,
        candidate: &'a Candidate<L>,
    ) -> Self {
        Self {
            exact,
            settings,
            target,
            candidate,
            evaluator: Evaluator::new(&candidate.modular),
            lifted: None,
            unseen_checked: 0,
            lift_checked: 0,
            tests: Tally::default(),
            merit: 0,
        }
    }

    /// Returns the exact model if it is accepted. The `last` counterexample is tried first.
    pub async fn run(
        &mut self,
        last: Option<Word>,
        round: u64,
    ) -> Result<Hypothesis<K, L>, Setback> {
        let suspects = suspects(self.candidate, &self.settings.alphabet);
        self.target.oracle.confirm_words(&suspects).await?;
        if self.settings.algorithm.takes_shortcuts() {
            self.try_words(last.as_slice()).await?;
            self.check_seen().await?;
            for batch in probes(self.settings, &self.candidate.learner.report(), round) {
                self.predict(&batch).await?;
            }
        }

        // After the probes, which is where a resumed run met these words the first time.
        self.try_offers().await?;
        match self.settings.effort {
            Some(effort) => self.test(effort).await?,
            None => self.ask_for_verdict().await?,
        }
        if !self.settings.algorithm.takes_shortcuts() {
            self.check_seen().await?;
        }

        if self.settings.effort.is_some() {
            self.target.oracle.reconfirm().await?;
        }
        self.vouch().await?;
        Ok(self.lifted.take().expect("vouching lifts").model)
    }

    async fn check_seen(&mut self) -> Result<(), Setback> {
        // A hypothesis fits its own cells almost by construction, so the other facts go first.
        let own: HashSet<FactId> = self.candidate.facts.iter().copied().collect();
        let (cells, others) = self.target.oracle.seen().iter().partition(|id| own.contains(id));
        self.check(others).await?;
        self.check(cells).await
    }

    async fn check(&mut self, facts: Vec<FactId>) -> Result<(), Setback> {
        let (mut facts, Self { target, evaluator, candidate, .. }) = (facts.into_iter(), self);
        while let wrong @ [_, ..] = &target.wrong(evaluator, facts.by_ref(), WRONG_FACTS)?[..] {
            let is_wrong = |word: &Word, value: &Rational| {
                Some(evaluator.residue(word)) != value.residue(target.field)
            };
            let word = match candidate.learner.states() {
                // Any value but zero refutes it. If that was wrong, its state will be a lone one.
                0 => wrong
                    .iter()
                    .map(|&id| target.oracle.fact(id).0)
                    .min_by_key(|word| word.len())
                    .cloned(),
                _ => target.oracle.counterexample(wrong.to_vec(), is_wrong).await?,
            };
            word.map_or(Ok(()), |word| Err(Setback::Counterexample(word)))?;
        }
        Ok(())
    }

    async fn ask_and_check(&mut self, words: &[Word]) -> Result<Vec<FactId>, Setback> {
        // What it remembers can be megabytes, and a thousand sessions may be waiting.
        self.evaluator = Evaluator::new(&self.candidate.modular);
        let facts = self.target.oracle.look(words).await?;
        let result = self.check(facts.clone()).await;
        self.target.oracle.admit(&facts);
        result.map(|()| facts)
    }

    async fn predict(&mut self, words: &[Word]) -> Result<(), Setback> {
        let facts = self.ask_and_check(words).await?;
        self.merit +=
            facts.iter().filter(|&&id| *self.target.oracle.fact(id).1 != Rational::ZERO).count();
        Ok(())
    }

    /// Makes sure that the exact model exists and agrees with every fact, seen or not.
    async fn vouch(&mut self) -> Result<(), Setback> {
        self.target.oracle.settle().await?;
        let known = self.target.oracle.len();
        let unseen =
            self.target.oracle.unseen_from(std::mem::replace(&mut self.unseen_checked, known));
        if let Err(setback) = self.check(unseen).await {
            if let Setback::Counterexample(word) = &setback {
                self.target.oracle.teacher.notify(Event::Adopted(word));
            }
            return Err(setback);
        }
        let lifted = self.take_lifted()?;
        let unchecked = std::mem::replace(&mut self.lift_checked, known)..known;
        if !self.target.wrong(&mut Evaluator::new(&lifted.check), unchecked, 1)?.is_empty() {
            return Err(Stop::UnluckyPrime.into());
        }
        self.lifted = Some(lifted);
        Ok(())
    }

    fn take_lifted(&mut self) -> Result<Lifted<K, L>, Stop> {
        let lift =
            || self.candidate.lift(self.exact, self.target, LiftBudget::MODEL, self.settings.seed);
        self.lifted.take().map_or_else(lift, Ok)
    }

    async fn test(&mut self, effort: Effort) -> Result<(), Setback> {
        let (candidate, oracle) = (self.candidate, &self.target.oracle);
        let seen = oracle.seen().iter().map(|&id| oracle.fact(id));
        let nonzero = seen.filter(|(_, value)| **value != Rational::ZERO).map(|(word, _)| word);
        let suite = Suite::new(
            self.settings,
            effort,
            &candidate.modular,
            candidate.learner.report(),
            nonzero,
        );
        let (mut tried, mut size) = (HashSet::default(), FIRST_BATCH);
        let mut words = suite.words().filter(|word| tried.insert(word.clone()));
        loop {
            self.try_offers().await?;
            let affordable = size.min(self.target.oracle.queries_left().max(1));
            let batch = next_batch(words.by_ref().take(affordable));
            if batch.is_empty() {
                return Ok(());
            }
            // A hypothesis that known answers refute is never lifted or shown.
            if self.lifted.is_none() && !self.target.oracle.knows(&batch) {
                self.ready().await?;
                let (model, teacher) = self.present();
                teacher.notify(Event::Testing(model));
            }
            self.predict(&batch).await?;
            batch.iter().for_each(|word| self.tests.count(word.len()));

            size = LARGEST_BATCH.min(2 * size);
        }
    }
}

impl<K, L, T> Trial<T> for Challenge<'_, '_, K, L, T>
where
    K: ExactField,
    L: GuardLearner,
    T: Teacher<Value = Rational, Model = Hypothesis<K, L>>,
{
    fn teacher(&mut self) -> &mut T {
        self.target.oracle.teacher
    }

    async fn try_words(&mut self, words: &[Word]) -> Result<(), Setback> {
        self.ask_and_check(words).await.map(drop)
    }

    async fn doubt(&mut self, word: &Word) -> Result<(), Stop> {
        self.target.oracle.confirm_against_verdict(word).await
    }

    /// The thesis shows the exact model unchecked.
    async fn ready(&mut self) -> Result<(), Setback> {
        if self.settings.algorithm.takes_shortcuts() {
            self.vouch().await?;
        }
        self.target.oracle.settle().await?;
        self.lifted = Some(self.take_lifted()?);
        Ok(())
    }

    fn present(&mut self) -> (&T::Model, &mut T) {
        self.evaluator = Evaluator::new(&self.candidate.modular);
        (&self.lifted.as_ref().expect("it is ready").model, self.target.oracle.teacher)
    }
}

fn next_batch(words: impl Iterator<Item = Word>) -> Vec<Word> {
    let (mut batch, mut symbols) = (Vec::new(), 0);
    for word in words {
        symbols += word.len();
        batch.push(word);
        if symbols > BATCH_SYMBOLS && batch.len().is_multiple_of(EVEN_SHARE) {
            break;
        }
    }
    batch
}

/// Drops parts of a counterexample while it stays one. Short suffixes keep later queries short.
pub async fn shrink<L: GuardLearner, T: Teacher<Value = Rational>>(
    target: &mut Target<'_, T>,
    candidate: &Candidate<L>,
    mut word: Word,
) -> Result<Word, Stop> {
    let mut evaluator = Evaluator::new(&candidate.modular);
    let mut parts = 2;
    while word.len() > 2 && parts <= 4 {
        let length = word.len().div_ceil(parts);
        let without = |start| Word::join(&word[..start], &word[word.len().min(start + length)..]);
        let shorter: Vec<Word> = (0..word.len()).step_by(length).map(without).collect();
        let facts = target.oracle.ask(&shorter).await?;
        match target.wrong(&mut evaluator, facts, 1)?.first() {
            Some(&id) => word = target.oracle.fact(id).0.clone(),
            None => parts *= 2,
        }
    }
    Ok(word)
}
