//! A session's clients, as the learner's teacher.
//!
//! A query that the ledger cannot answer becomes the session's [`Need`], and the learner's
//! future stays pending until the runner polls it again.

use std::future::poll_fn;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;

use super::leases::Batch;
use super::ledger::Entry;
use super::live::{Need, Session, Shown, State};
use crate::automata::{Model, Value, Word};
use crate::formats::excerpt;
use crate::formats::json::WordJson;
use crate::learn::{Event, Stop, Teacher, Verdict};

pub struct Clients<V, M> {
    session: Arc<Session>,
    /// How many of the ledger's answers, repeats and offered words the learner has been given.
    recalled: usize,
    repeats: usize,
    offers: usize,
    model: PhantomData<fn(&M) -> V>,
}

impl<V, M: Clone + Into<Model>> Clients<V, M> {
    pub fn new(session: Arc<Session>) -> Self {
        Self { session, recalled: 0, repeats: 0, offers: 0, model: PhantomData }
    }

    /// A word that was just added for a later run to find needs no second look in this one.
    fn skip_own_offer(&mut self) {
        if self.session.lock().ledger.offered.len() == self.offers + 1 {
            self.offers += 1;
        }
    }

    /// A learner keeps to one hypothesis until it says that it is refuted.
    fn show(&self, hypothesis: &M) -> Arc<Shown> {
        if let Some(shown) = self.session.lock().current() {
            return Arc::clone(shown);
        }
        let shown = Arc::new(Shown::new(hypothesis.clone().into()));
        let mut state = self.session.lock();
        (state.hypothesis, state.refuted) = (Some(Arc::clone(&shown)), false);
        state.history.add(shown.model.states(), Some(shown.json.clone()));
        shown
    }

    fn refute(&self, counterexample: Option<&Word>, hypothesis: Option<&M>) {
        let (is_shown, has_room) = {
            let state = self.session.lock();
            (state.current().is_some(), state.history.has_room())
        };
        // A resumed run passes its earlier hypotheses without showing them.
        let unshown = hypothesis
            .filter(|_| !is_shown && has_room)
            .map(|hypothesis| Shown::new(hypothesis.clone().into()));
        let mut state = self.session.lock();
        if let Some(Shown { model, json, .. }) = &unshown {
            state.history.add(model.states(), Some(json.clone()));
        }
        if let Some(word) = counterexample.filter(|_| is_shown || unshown.is_some()) {
            state.history.refute(WordJson::new(&self.session.spec.alphabet, word));
        }
        state.refuted = true;
    }
}

impl Session {
    pub fn proceed(&self) -> Result<(), Stop> {
        if self.abandoned.load(Relaxed) {
            Err(Stop::Abandoned)
        } else if self.cancelled.load(Relaxed) && self.cancelled.swap(false, Relaxed) {
            Err(Stop::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Waits until `supply` gives a value instead of a need.
    async fn supplied<T>(
        &self,
        mut supply: impl FnMut(&State) -> Result<T, Need>,
    ) -> Result<T, Stop> {
        poll_fn(|_| {
            let mut state = self.lock();
            if let Err(stop) = self.proceed().and_then(|()| state.stop.take().map_or(Ok(()), Err)) {
                state.need = Need::Computing;
                return Poll::Ready(Err(stop));
            }
            // A need stands, with its leases, until an exchange has met it.
            if matches!(state.need, Need::Computing) {
                match supply(&state) {
                    Ok(value) => return Poll::Ready(Ok(value)),
                    Err(need) => state.need = need,
                }
                self.changed.notify_waiters();
            }
            Poll::Pending
        })
        .await
    }
}

fn typed<V: TryFrom<Value>>(value: Value) -> V {
    value.try_into().ok().expect("the ledger holds values of the session's kind")
}

impl<V, M> Teacher for Clients<V, M>
where
    V: Clone + PartialEq + Send + Sync + TryFrom<Value>,
    M: Clone + Into<Model> + Sync,
{
    type Value = V;
    type Model = M;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<V>, Stop> {
        if let Some(tutor) = self.session.tutor.get() {
            tutor.answer(&self.session, words)?;
        }
        let values = |state: &State| {
            let answers = &state.ledger.answers;
            let values: Option<Vec<V>> = words
                .iter()
                .map(|word| answers.get(word).map(|first| typed(first.value.clone())))
                .collect();
            let missing = words.iter().filter(|&word| !answers.contains_key(word));
            values
                .ok_or_else(|| Need::Answers(Batch::new(missing.cloned().collect(), false).into()))
        };
        self.session.supplied(values).await
    }

    async fn repeat(&mut self, words: &[Word]) -> Result<Vec<(Word, V)>, Stop> {
        let recalled = self.repeats;
        let arrived = |State { ledger, .. }: &State| {
            let is_missing = |&word: &&Word| {
                ledger
                    .doubted
                    .get(word)
                    .and_then(|places| places.last())
                    .is_none_or(|&place| place < recalled)
            };
            let missing: Vec<Word> = words.iter().filter(is_missing).cloned().collect();
            if missing.is_empty() {
                Ok(())
            } else {
                Err(Need::Answers(Batch::new(missing, true).into()))
            }
        };
        self.session.supplied(arrived).await?;
        Ok(self.recall_repeats())
    }

    async fn judge(&mut self, hypothesis: &M, refused: Option<&Word>) -> Result<Verdict, Stop> {
        let shown = self.show(hypothesis);
        if let Some(tutor) = self.session.tutor.get() {
            let verdict = tutor.judge(&self.session, &shown);
            self.skip_own_offer();
            return verdict;
        }
        let detail = refused.map(|word| {
            let word = excerpt(WordJson::new(&self.session.spec.alphabet, word));
            format!("{word} is no counterexample: the hypothesis agrees with the answer to it")
        });
        let verdict = |State { ledger, .. }: &State| {
            // Two workers may have sent the same false counterexample.
            self.offers += ledger.offered[self.offers..]
                .iter()
                .take_while(|&word| Some(word) == refused)
                .count();
            if let Some(word) = ledger.offered.get(self.offers) {
                self.offers += 1;
                Ok(Verdict::Counterexample(word.clone()))
            } else if ledger.accepted.contains(&shown.id) {
                Ok(Verdict::Equivalent)
            } else if ledger.answers.len() > self.recalled
                || (self.session.spec.repeats && ledger.repeats.len() > self.repeats)
            {
                Ok(Verdict::Reconsider)
            } else {
                Err(Need::Verdict { detail: detail.clone() })
            }
        };
        self.session.supplied(verdict).await
    }

    fn recall(&mut self) -> Vec<(Word, V)> {
        let ledger = &self.session.lock().ledger;
        let new = &ledger.answers[std::mem::replace(&mut self.recalled, ledger.answers.len())..];
        new.iter().map(|(word, first)| (word.clone(), typed(first.value.clone()))).collect()
    }

    fn recall_repeats(&mut self) -> Vec<(Word, V)> {
        let ledger = &self.session.lock().ledger;
        let new = &ledger.repeats[std::mem::replace(&mut self.repeats, ledger.repeats.len())..];
        new.iter().map(|(word, answer)| (word.clone(), typed(answer.value.clone()))).collect()
    }

    fn offered(&mut self) -> Option<Word> {
        let word = self.session.lock().ledger.offered.get(self.offers)?.clone();
        self.offers += 1;
        Some(word)
    }

    fn notify(&mut self, event: Event<'_, M>) {
        match event {
            Event::Table(table) => self.session.lock().table = table,
            Event::Fitted { states, error } => {
                self.session.lock().fitted = error.is_finite().then_some((states, error))
            }
            Event::Testing(hypothesis) => drop(self.show(hypothesis)),
            Event::Refuted { on, hypothesis } => self.refute(on, hypothesis),
            Event::Adopted(word) => {
                self.session
                    .lock()
                    .ledger
                    .add(Entry { offered: vec![word.clone()], ..Entry::default() });
                self.skip_own_offer();
            }
            Event::StartedOver => {
                let mut state = self.session.lock();
                (self.offers, state.refuted, state.history) = (0, true, Default::default());
            }
        }
    }

    fn proceed(&self) -> Result<(), Stop> {
        self.session.proceed()
    }
}
