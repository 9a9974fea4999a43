//! A session's facts in memory, and the log entries that they are stored as.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use super::error::stored;
use super::{Result, ServiceError};
use crate::automata::{Value, Word};
use crate::formats::json::{
    AnswerJson, Example, ExampleJson, Given, Progress, Spec, TraceJson, ValueJson, WordJson, plain,
    to_text,
};
use crate::formats::{Invalid, excerpt};
use crate::learn::Run;
use crate::store::FactsRow;

/// Everything that clients have told a session. It only grows.
#[derive(Debug, Default)]
pub struct Ledger {
    /// The examples that have a value, then the answers in order of arrival.
    pub answers: IndexMap<Word, Value, RandomState>,
    /// How many of the answers are examples.
    pub given: usize,
    pub example_words: Vec<Word>,
    /// With real weights: the traces, and each further value that the examples give for a word.
    pub recorded: Arc<[Run]>,
    pub sample: Arc<[Word]>,
    /// Words offered as counterexamples.
    pub offered: Vec<Word>,
    /// The ids of hypotheses that the teacher has accepted.
    pub accepted: IndexSet<String>,
    pub verdicts: usize,
    pub round_trips: usize,
}

/// How far a ledger had grown at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    answers: usize,
    offered: usize,
    accepted: usize,
}

impl Mark {
    pub fn covers(self, other: Self) -> bool {
        self.answers >= other.answers
            && self.offered >= other.offered
            && self.accepted >= other.accepted
    }
}

/// What a ledger gained between two marks.
#[derive(Debug, Default)]
pub struct Entry {
    pub given: Given,
    pub answers: Vec<(Word, Value)>,
    pub offered: Vec<Word>,
    pub accepted: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EntryJson {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    examples: Vec<ExampleJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    traces: Vec<TraceJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sample: Vec<WordJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    answers: Vec<AnswerJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offered: Vec<WordJson>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<String>,
}

impl Ledger {
    pub fn load(spec: &Spec, rows: &[FactsRow]) -> Result<Self> {
        let mut ledger = Self::default();
        for row in rows {
            let entry = Entry::read(spec, &row.entry)?;
            ledger.add(spec, entry).map_err(ServiceError::unreadable)?;
        }
        if let Some(last) = rows.last() {
            let progress: Progress = stored(&last.progress)?;
            (ledger.verdicts, ledger.round_trips) =
                (progress.equivalence_queries, progress.round_trips);
        }
        Ok(ledger)
    }

    /// Takes the entry whole, or not at all. Only the first may have given data.
    pub fn add(&mut self, spec: &Spec, entry: Entry) -> Result<()> {
        if self.answers.is_empty() {
            self.add_given(spec, entry.given)?;
        }
        if !self.sample.is_empty() && !entry.answers.is_empty() {
            return Err(Invalid::new("a session that learns from a sample takes none")
                .at("answers")
                .into());
        }
        self.add_answers(spec, entry.answers)?;
        self.offered.extend(entry.offered);
        self.accepted.extend(entry.accepted);
        Ok(())
    }

    fn add_given(
        &mut self,
        spec: &Spec,
        Given { examples, mut traces, sample }: Given,
    ) -> Result<()> {
        for (word, value) in &examples {
            match (value, self.answers.contains_key(word)) {
                // A measurement that is repeated comes out a little different.
                (Some(Value::Real(value)), true) => traces.push(Run::single(word.clone(), *value)),
                (Some(Value::Unknown), true) | (None, _) => {}
                (Some(value), _) => self.add_answers(spec, [(word.clone(), value.clone())])?,
            }
        }
        self.given = self.answers.len();
        self.example_words.extend(examples.into_iter().map(|(word, _)| word));
        if !traces.is_empty() || !sample.is_empty() {
            (self.recorded, self.sample) = (traces.into(), sample.into());
        }
        Ok(())
    }

    fn add_answers(
        &mut self,
        spec: &Spec,
        answers: impl IntoIterator<Item = (Word, Value)>,
    ) -> Result<()> {
        // Two workers may measure one word, and each be off by the tolerance.
        let is_same = |stored: &Value, new: &Value| match (stored, new, spec.tuning.tolerance) {
            (Value::Real(stored), Value::Real(new), Some(tolerance)) => {
                (stored - new).abs() <= 2.0 * tolerance
            }
            _ => stored == new,
        };
        let before = self.answers.len();
        for (word, value) in answers {
            match self.answers.entry(word) {
                indexmap::map::Entry::Vacant(vacant) => drop(vacant.insert(value)),
                indexmap::map::Entry::Occupied(known) if is_same(known.get(), &value) => {}
                indexmap::map::Entry::Occupied(known) => {
                    let word = excerpt(WordJson::new(&spec.alphabet, known.key()));
                    let (stored, refused) = (excerpt(plain(known.get())), excerpt(plain(&value)));
                    self.answers.truncate(before);
                    return Err(ServiceError::Contradiction { word, stored, refused });
                }
            }
        }
        Ok(())
    }

    pub fn mark(&self) -> Mark {
        Mark {
            answers: self.answers.len(),
            offered: self.offered.len(),
            accepted: self.accepted.len(),
        }
    }

    pub fn answers_from(&self, first: usize) -> impl Iterator<Item = (Word, Value)> {
        let answers = self.answers.get_range(first..).unwrap_or_default();
        answers.iter().map(|(word, value)| (word.clone(), value.clone()))
    }

    /// All real values: the recorded ones, and then the answers.
    pub fn runs(&self) -> Vec<Run> {
        let known = self.answers.iter().filter_map(|(word, value)| match value {
            Value::Real(value) => Some(Run::single(word.clone(), *value)),
            _ => None,
        });
        self.recorded.iter().cloned().chain(known).collect()
    }

    pub fn since(&self, mark: Mark) -> Entry {
        Entry {
            given: Given::default(),
            answers: self.answers_from(mark.answers).collect(),
            offered: self.offered[mark.offered..].to_vec(),
            accepted: self.accepted[mark.accepted..].iter().cloned().collect(),
        }
    }

    pub fn progress(&self, states: usize) -> Progress {
        Progress {
            states,
            membership_queries: self.answers.len() - self.given,
            equivalence_queries: self.verdicts,
            round_trips: self.round_trips,
            held_out_error: None,
        }
    }
}

impl Entry {
    /// Roughly how long its text is.
    pub fn bytes(&self) -> usize {
        let size = |value: &Value| match value {
            Value::Exact(number) => {
                let limbs = |part: &dashu_int::IBig| part.as_sign_words().1.len();
                20 * (limbs(number.numerator()) + limbs(number.denominator()))
            }
            _ => value.outputs().iter().map(|output| 3 + output.len()).sum(),
        };
        let answers = self.answers.iter().map(|(word, value)| 4 * word.len() + size(value));

        answers.chain(self.offered.iter().map(|word| 4 * word.len())).sum()
    }

    pub fn write(&self, spec: &Spec) -> String {
        let word = |word: &Word| WordJson::new(&spec.alphabet, word);
        let example = |(w, value): &Example| ExampleJson {
            word: word(w),
            value: value.as_ref().map(ValueJson::new),
        };
        to_text(&EntryJson {
            examples: self.given.examples.iter().map(example).collect(),
            traces: self
                .given
                .traces
                .iter()
                .map(|trace| TraceJson::new(&spec.alphabet, trace))
                .collect(),
            sample: self.given.sample.iter().map(word).collect(),
            answers: self
                .answers
                .iter()
                .map(|(w, value)| AnswerJson::new(&spec.alphabet, w, value))
                .collect(),
            offered: self.offered.iter().map(word).collect(),
            accepted: self.accepted.clone(),
        })
    }

    fn read(spec: &Spec, json: &str) -> Result<Self> {
        let EntryJson { examples, traces, sample, answers, offered, accepted } = stored(json)?;
        let entry = || {
            Ok::<_, Invalid>(Self {
                given: Given {
                    examples: spec.read_examples(&examples)?,
                    traces: spec.read_runs(&traces)?,
                    sample: WordJson::read_all("sample", &sample, &spec.alphabet)?,
                },
                answers: AnswerJson::read_all(&answers, spec)?,
                offered: WordJson::read_all("offered", &offered, &spec.alphabet)?,
                accepted,
            })
        };
        entry().map_err(ServiceError::unreadable)
    }
}
