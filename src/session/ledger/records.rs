//! What a ledger shows of who answered what.

use std::fmt::Write;

use foldhash::HashSet;

use super::{Answer, Ledger};
use crate::automata::{Alphabet, Value, Word};
use crate::formats::excerpt;
use crate::formats::json::{
    AnswerJson, Dispute, ExampleJson, PastAnswer, Spec, SpecJson, TraceJson, ValueJson, WordJson,
    plain, timestamp,
};

/// How many of a word's values a description names.
const MOST_DESCRIBED: usize = 3;

fn past(alphabet: &Alphabet, word: &Word, answer: &Answer) -> PastAnswer {
    PastAnswer::new(AnswerJson::new(alphabet, word, &answer.value), &answer.source)
}

impl Ledger {
    pub fn disputed(&self) -> impl Iterator<Item = &Word> {
        self.doubted.keys().filter(|word| self.losing(word) > 0)
    }

    pub fn dispute(&self, alphabet: &Alphabet, word: &Word) -> Option<Dispute> {
        Some(Dispute {
            word: WordJson::new(alphabet, word),
            value: ValueJson::new(self.value(word)?),
            answers: self.answers_to(word).map(|answer| past(alphabet, word, answer)).collect(),
        })
    }

    /// A line for each of a word's values, with who gave it first, and when.
    pub fn describe(&self, alphabet: &Alphabet, word: &Word) -> String {
        let (mut lines, mut seen) = (String::new(), HashSet::default());
        let distinct = self.answers_to(word).filter(|answer| seen.insert(&answer.value));
        for Answer { value, source } in distinct.take(MOST_DESCRIBED) {
            let origin = match (&source.worker, source.at.map(timestamp)) {
                (Some(worker), Some(at)) => format!("first from worker {worker:?} at {at}"),
                (None, Some(at)) => format!("first at {at}"),
                (_, None) => "given beforehand".into(),
            };
            let count = self.answers_to(word).filter(|answer| answer.value == *value).count();
            let (word, value) = (excerpt(WordJson::new(alphabet, word)), excerpt(plain(value)));
            let _ = write!(lines, "\n  {word} gave {value} ({count}×, {origin})");
        }
        lines
    }

    /// The spec of a session that starts with these facts.
    pub fn export(&self, spec: &Spec) -> SpecJson {
        let alphabet = &spec.alphabet;
        let example = |word: &Word, value: Option<&Value>| ExampleJson {
            word: WordJson::new(alphabet, word),
            value: value.map(ValueJson::new),
        };
        // In their old order, so that the tests that derive from them are the same.
        let old: HashSet<&Word> = self.example_words.iter().collect();
        let (given, asked) = self.answers.as_slice().split_at(self.given);
        let (mut examples, mut valued) = (Vec::new(), HashSet::default());
        for word in self.example_words.iter().chain(given.keys().filter(|word| !old.contains(word)))
        {
            let value = given.get_index(self.answers.get_index_of(word).unwrap_or(usize::MAX));
            match value {
                Some((_, answer)) if valued.insert(word) => {
                    examples.push(example(word, Some(&answer.value)))
                }
                _ if spec.is_passive() => {}
                _ => examples.push(example(word, None)),
            }
        }
        let (traces, singles): (Vec<_>, Vec<_>) =
            self.recorded.iter().partition(|run| run.values.len() > 1);
        examples.extend(
            singles.into_iter().map(|run| example(&run.word, Some(&Value::Real(run.values[0])))),
        );
        let answers = asked.iter().chain(self.repeats.iter().map(|(word, answer)| (word, answer)));
        SpecJson {
            examples,
            traces: traces.into_iter().map(|run| TraceJson::new(alphabet, run)).collect(),
            sample: WordJson::all(alphabet, &self.sample),
            answers: answers.map(|(word, answer)| past(alphabet, word, answer)).collect(),
            counterexamples: WordJson::all(alphabet, &self.offered),
            ..spec.into()
        }
    }
}
