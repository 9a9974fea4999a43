//! A session's facts in memory.

mod entry;
mod records;

use std::sync::Arc;

pub use entry::Entry;
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::error::stored;
use super::{Result, ServiceError};
use crate::automata::{Value, Word};
use crate::formats::json::{Given, Progress, Source, Spec, WordJson, plain};
use crate::formats::{Invalid, excerpt};
use crate::learn::{Ballot, Run};
use crate::store::FactsRow;

#[derive(Clone, Debug)]
pub struct Answer {
    pub value: Value,
    source: Arc<Source>,
}

/// Everything that clients have told a session. Once it is loaded, it only grows.
#[derive(Debug, Default)]
pub struct Ledger {
    /// The examples and corrections, then each other word's first answer in order of arrival.
    pub answers: IndexMap<Word, Answer, RandomState>,
    /// How many of the answers are examples and corrections.
    pub given: usize,
    /// All further answers.
    pub repeats: Vec<(Word, Answer)>,
    /// The words that were asked again or answered again, each with its places in `repeats`.
    pub doubted: IndexMap<Word, Vec<usize>, RandomState>,
    /// The words that were handed out as repeats, and are not answered yet.
    pub awaited: HashSet<Word>,
    outvoted: usize,
    pub example_words: Vec<Word>,
    /// With real weights: the traces, and each further value that the examples give for a word.
    pub recorded: Arc<[Run]>,
    pub sample: Arc<[Word]>,
    /// Counterexamples to a finished model.
    pub wanted: Vec<Word>,
    /// Words offered as counterexamples.
    pub offered: Vec<Word>,
    /// The ids of hypotheses that the teacher has accepted.
    pub accepted: IndexSet<String>,
    pub verdicts: usize,
    pub round_trips: usize,
    /// How many entries were added since it was loaded, and those that the saver has not taken yet.
    pub added: usize,
    pub unsaved: Vec<Entry>,
}

impl Ledger {
    /// Checks a new session's data.
    pub fn new(spec: &Spec, entries: &[Entry]) -> Result<Self> {
        let mut ledger = Self::default();
        for entry in entries {
            ledger.add_given(spec, &entry.given)?;
            ledger.check_takes(&entry.answers)?;
            ledger.apply(entry);
        }
        Ok(ledger)
    }

    pub fn load(spec: &Spec, rows: &[FactsRow]) -> Result<Self> {
        let mut ledger = Self::default();
        Entry::read_log(rows, spec, |entry| {
            ledger.add_given(spec, &entry.given).map_err(ServiceError::unreadable)?;
            ledger.revise(&entry);
            ledger.apply(&entry);
            Ok(())
        })?;
        if let Some(last) = rows.last() {
            let progress: Progress = stored(&last.progress)?;
            (ledger.verdicts, ledger.round_trips) =
                (progress.equivalence_queries, progress.round_trips);
        }
        Ok(ledger)
    }

    /// Drops the answers that say nothing new, or refuses them all. An answer to a word that has
    /// one is kept if it is awaited and not `is_resent`, or if it has a new value that `may_differ`.
    pub fn sift(
        &self,
        spec: &Spec,
        answers: Vec<(Word, Value)>,
        is_resent: bool,
        may_differ: bool,
    ) -> Result<Vec<(Word, Value)>> {
        self.check_takes(&answers)?;
        let mut kept: Vec<(Word, Value)> = Vec::with_capacity(answers.len());
        let mut places = HashMap::<Word, usize>::default();
        places.reserve(answers.len());
        for (word, value) in answers {
            let in_request = places.get(&word).map(|&place| &kept[place].1);
            let is_vote = in_request.is_none() && !is_resent && self.awaited.contains(&word);
            if let Some(known) = self.value(&word).or(in_request).filter(|_| !is_vote) {
                let mut earlier =
                    self.answers_to(&word).map(|answer| &answer.value).chain(in_request);
                if earlier.any(|earlier| is_same(spec, earlier, &value))
                    || (may_differ && spec.is_real())
                {
                    continue;
                }
                if !may_differ && !self.doubted.contains_key(&word) {
                    return Err(contradiction(spec, &word, known, &value));
                }
            }
            places.insert(word.clone(), kept.len());
            kept.push((word, value));
        }
        Ok(kept)
    }

    pub fn check_takes(&self, answers: &[(Word, Value)]) -> Result<()> {
        if !self.sample.is_empty() && !answers.is_empty() {
            return Err(Invalid::new("a session that learns from a sample takes none")
                .at("answers")
                .into());
        }
        Ok(())
    }

    /// For an entry whose answers are sifted, and that has no data and revises nothing.
    pub fn add(&mut self, entry: Entry) {
        self.apply(&entry);
        self.unsaved.push(entry);
        self.added += 1;
    }

    fn apply(&mut self, entry: &Entry) {
        for (word, value) in &entry.answers {
            let answer = Answer { value: value.clone(), source: Arc::clone(&entry.source) };
            match self.answers.entry(word.clone()) {
                indexmap::map::Entry::Vacant(vacant) => drop(vacant.insert(answer)),
                indexmap::map::Entry::Occupied(_) => self.add_repeat(word.clone(), answer),
            }
        }
        entry.doubted.iter().for_each(|word| _ = self.doubted.entry(word.clone()).or_default());
        self.awaited.extend(entry.doubted.iter().cloned());
        self.wanted.extend_from_slice(&entry.wanted);
        self.offered.extend_from_slice(&entry.offered);
        self.accepted.extend(entry.accepted.iter().cloned());
    }

    fn add_repeat(&mut self, word: Word, answer: Answer) {
        self.awaited.remove(&word);
        self.outvoted -= self.losing(&word);
        self.doubted.entry(word.clone()).or_default().push(self.repeats.len());
        self.repeats.push((word.clone(), answer));
        self.outvoted += self.losing(&word);
    }

    fn add_given(
        &mut self,
        spec: &Spec,
        Given { examples, traces, sample, .. }: &Given,
    ) -> Result<()> {
        let mut traces = traces.clone();
        for (word, value) in examples {
            match (value, self.value(word)) {
                (None, _) | (Some(Value::Unknown), Some(_)) => {}
                // A measurement that is repeated comes out a little different.
                (Some(Value::Real(value)), Some(_)) => {
                    traces.push(Run::single(word.clone(), *value))
                }
                (Some(value), Some(known)) if value == known => {}
                (Some(value), Some(known)) => return Err(contradiction(spec, word, known, value)),
                (Some(value), None) => {
                    self.answers.insert(
                        word.clone(),
                        Answer { value: value.clone(), source: Arc::default() },
                    );
                    self.given += 1;
                }
            }
        }
        self.example_words.extend(examples.iter().map(|(word, _)| word.clone()));
        if !traces.is_empty() || !sample.is_empty() {
            (self.recorded, self.sample) = (traces.into(), sample[..].into());
        }
        Ok(())
    }

    /// A corrected word joins the examples, and keeps its other answers as repeats.
    fn revise(&mut self, Entry { retracted, corrected, source, .. }: &Entry) {
        if retracted.is_empty() && corrected.is_empty() {
            return;
        }
        let retracted: HashSet<&Word> = retracted.iter().collect();
        let asked = self.answers.split_off(self.given);
        self.answers.retain(|word, _| !retracted.contains(word));
        let mut further = Vec::new();
        for (word, value) in corrected {
            let answer = Answer { value: value.clone(), source: Arc::clone(source) };
            further
                .extend(self.answers.insert(word.clone(), answer).map(|old| (word.clone(), old)));
        }
        (self.given, self.outvoted) = (self.answers.len(), 0);
        self.doubted.retain(|word, _| !retracted.contains(word));
        self.doubted.values_mut().for_each(Vec::clear);
        let awaited = std::mem::take(&mut self.awaited);
        for (word, answer) in
            asked.into_iter().chain(further).chain(std::mem::take(&mut self.repeats))
        {
            match (retracted.contains(&word), self.answers.contains_key(&word)) {
                (true, _) => {}
                (_, true) => self.add_repeat(word, answer),
                (_, false) => drop(self.answers.insert(word, answer)),
            }
        }
        self.awaited = awaited.into_iter().filter(|word| !retracted.contains(word)).collect();
    }

    fn answers_to(&self, word: &Word) -> impl Iterator<Item = &Answer> {
        let places = self.doubted.get(word).into_iter().flatten();
        self.answers.get(word).into_iter().chain(places.map(|&place| &self.repeats[place].1))
    }

    pub fn is_given(&self, word: &Word) -> bool {
        self.answers.get_index_of(word).is_some_and(|place| place < self.given)
    }

    /// The value in force: a correction, an example, or else the most frequent answer.
    pub fn value(&self, word: &Word) -> Option<&Value> {
        let (place, _, first) = self.answers.get_full(word)?;
        if place < self.given || !self.doubted.contains_key(word) {
            return Some(&first.value);
        }
        let mut ballot = Ballot::new(&first.value);
        self.answers_to(word).skip(1).for_each(|answer| ballot.add(&answer.value));
        Some(*ballot.leader())
    }

    fn losing(&self, word: &Word) -> usize {
        let value = self.value(word);
        self.answers_to(word).filter(|answer| Some(&answer.value) != value).count()
    }

    /// The words from this place on, with the values in force.
    pub fn values_from(&self, first: usize) -> impl Iterator<Item = (Word, Value)> {
        self.answers.get_range(first..).unwrap_or_default().iter().map(|(word, answer)| {
            let voted = self.doubted.contains_key(word).then(|| self.value(word)).flatten();
            (word.clone(), voted.unwrap_or(&answer.value).clone())
        })
    }

    /// All real values: the recorded ones, and then the answers.
    pub fn runs(&self) -> Vec<Run> {
        let known = self.values_from(0).filter_map(|(word, value)| match value {
            Value::Real(value) => Some(Run::single(word, value)),
            _ => None,
        });
        self.recorded.iter().cloned().chain(known).collect()
    }

    pub fn progress(&self, states: usize) -> Progress {
        Progress {
            states,
            membership_queries: self.answers.len() - self.given,
            repeats: self.repeats.len(),
            outvoted: self.outvoted,
            equivalence_queries: self.verdicts,
            round_trips: self.round_trips,
            held_out_error: None,
        }
    }
}

/// Two workers may measure one word, and each be off by the tolerance.
fn is_same(spec: &Spec, stored: &Value, new: &Value) -> bool {
    match (stored, new, spec.tuning.tolerance) {
        (Value::Real(stored), Value::Real(new), Some(tolerance)) => {
            (stored - new).abs() <= 2.0 * tolerance
        }
        _ => stored == new,
    }
}

fn contradiction(spec: &Spec, word: &Word, stored: &Value, refused: &Value) -> ServiceError {
    ServiceError::Contradiction {
        word: excerpt(WordJson::new(&spec.alphabet, word)),
        stored: excerpt(plain(stored)),
        refused: excerpt(plain(refused)),
    }
}
