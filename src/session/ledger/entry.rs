//! One addition to a session's facts, and its form in the log.

use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use crate::automata::{Value, Word};
use crate::formats::Invalid;
use crate::formats::json::{
    AnswerJson, Example, ExampleJson, Given, Source, Spec, TraceJson, ValueJson, WordJson, to_text,
};
use crate::session::error::stored;
use crate::session::{Result, ServiceError};
use crate::store::FactsRow;

/// One log at a time is read on all cores, or many would crowd out everything else.
static ALL_CORES: Mutex<()> = Mutex::new(());

/// About how much of a log one thread reads at a time. A row is never cut.
const PART_BYTES: usize = 1 << 19;

#[derive(Debug, Default)]
pub struct Entry {
    pub source: Arc<Source>,
    /// Only a session's first entry has any.
    pub given: Given,
    pub retracted: Vec<Word>,
    pub corrected: Vec<(Word, Value)>,
    /// One to a word that has an answer already is a repeat.
    pub answers: Vec<(Word, Value)>,
    /// Words that are handed out as repeats.
    pub doubted: Vec<Word>,
    pub wanted: Vec<Word>,
    pub offered: Vec<Word>,
    pub accepted: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct EntryJson {
    source: Source,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    examples: Vec<ExampleJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    traces: Vec<TraceJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sample: Vec<WordJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    retracted: Vec<WordJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    corrected: Vec<AnswerJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<AnswerJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    doubted: Vec<WordJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    wanted: Vec<WordJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    offered: Vec<WordJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<String>,
}

impl Entry {
    /// A new session's entries: its data, and the answers that it takes over, by source.
    pub fn all_of(mut given: Given) -> Vec<Self> {
        let (answers, offered) =
            (std::mem::take(&mut given.answers), std::mem::take(&mut given.counterexamples));
        let mut entries = vec![Self { given, offered, ..Self::default() }];
        for run in answers.chunk_by(|a, b| a.2 == b.2) {
            let answers =
                run.iter().map(|(word, value, _)| (word.clone(), value.clone())).collect();
            entries.push(Self { source: run[0].2.clone().into(), answers, ..Self::default() });
        }
        entries
    }

    /// Roughly how long the text of an exchange's entry is.
    pub fn bytes(&self) -> usize {
        let size = |value: &Value| match value {
            Value::Exact(number) => {
                let limbs = |part: &dashu_int::IBig| part.as_sign_words().1.len();
                20 * (limbs(number.numerator()) + limbs(number.denominator()))
            }
            _ => value.outputs().iter().map(|output| 3 + output.len()).sum(),
        };
        let answers = self.answers.iter().map(|(word, value)| 4 * word.len() + size(value));
        answers.chain(self.offered.iter().chain(&self.doubted).map(|word| 4 * word.len())).sum()
    }

    /// The text of one row of the log.
    pub fn write_all(entries: &[Self], spec: &Spec) -> String {
        to_text(&Vec::from_iter(entries.iter().map(|entry| entry.json(spec))))
    }

    /// Hands the log's entries to `take` in their order. A long log is read on all cores meanwhile.
    pub fn read_log(
        rows: &[FactsRow],
        spec: &Spec,
        mut take: impl FnMut(Self) -> Result<()>,
    ) -> Result<()> {
        let read = |rows: &[FactsRow]| {
            Vec::from_iter(rows.iter().map(|row| Self::read_all(&row.entry, spec)))
        };
        let take_all = |rows: Vec<Result<Vec<Self>>>| {
            rows.into_iter().try_for_each(|entries| entries?.into_iter().try_for_each(&mut take))
        };
        let bytes: usize = rows.iter().map(|row| row.entry.len()).sum();
        let parts = rows.chunks(rows.len().div_ceil(1 + bytes / PART_BYTES).max(1));

        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(parts.len());
        let Some(Ok(_turn)) = (cores > 1).then(|| ALL_CORES.try_lock()) else {
            return rows.chunks(1).map(read).try_for_each(take_all);
        };
        std::thread::scope(|scope| {
            let reader = |first| {
                let ((sender, receiver), own) = (sync_channel(2), parts.clone().skip(first));
                scope.spawn(move || own.step_by(cores).all(|part| sender.send(read(part)).is_ok()));
                receiver
            };
            let readers = Vec::from_iter((0..cores).map(reader));
            readers.iter().cycle().map_while(|reader| reader.recv().ok()).try_for_each(take_all)
        })
    }

    fn read_all(json: &str, spec: &Spec) -> Result<Vec<Self>> {
        let entries = stored::<Vec<EntryJson>>(json)?.into_iter();
        entries.map(|entry| Self::read(entry, spec).map_err(ServiceError::unreadable)).collect()
    }

    fn json(&self, Spec { alphabet, .. }: &Spec) -> EntryJson {
        let words = |words| WordJson::all(alphabet, words);
        let answers = |answers: &[(Word, Value)]| {
            answers.iter().map(|(word, value)| AnswerJson::new(alphabet, word, value)).collect()
        };
        let example = |(word, value): &Example| ExampleJson {
            word: WordJson::new(alphabet, word),
            value: value.as_ref().map(ValueJson::new),
        };
        EntryJson {
            source: Source::clone(&self.source),
            examples: self.given.examples.iter().map(example).collect(),
            traces: self.given.traces.iter().map(|trace| TraceJson::new(alphabet, trace)).collect(),
            sample: words(&self.given.sample),
            retracted: words(&self.retracted),
            corrected: answers(&self.corrected),
            answers: answers(&self.answers),
            doubted: words(&self.doubted),
            wanted: words(&self.wanted),
            offered: words(&self.offered),
            accepted: self.accepted.clone(),
        }
    }

    fn read(json: EntryJson, spec: &Spec) -> std::result::Result<Self, Invalid> {
        let words = |words| WordJson::read_all("words", words, &spec.alphabet);
        Ok(Self {
            given: Given {
                examples: spec.read_examples(&json.examples)?,
                traces: spec.read_runs(&json.traces)?,
                sample: words(&json.sample)?,
                ..Given::default()
            },
            retracted: words(&json.retracted)?,
            corrected: AnswerJson::read_all("corrected", &json.corrected, spec)?,
            answers: AnswerJson::read_all("answers", &json.answers, spec)?,
            doubted: words(&json.doubted)?,
            wanted: words(&json.wanted)?,
            offered: words(&json.offered)?,
            source: json.source.into(),
            accepted: json.accepted,
        })
    }
}
