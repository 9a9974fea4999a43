//! What a session is told beforehand.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Source, Spec, ValueJson, ValueReader, WordJson, each, plain};
use crate::automata::{Alphabet, MachineKind, Model, ModelType, Value, Word};
use crate::formats::{Invalid, Located, excerpt};
use crate::learn::Run;

/// The most symbols in all prefixes of all traces, each of which becomes an example.
const MAX_TRACE_SYMBOLS: usize = 1 << 24;

/// A fact known beforehand or, without a value, a word worth asking about.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Example)]
pub struct ExampleJson {
    pub word: WordJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<ValueJson>,
}

/// A run from the initial state, as a logger records it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Trace)]
pub struct TraceJson {
    word: WordJson,
    /// The value of each prefix but the empty one. For `mealy`, each may be just the last output.
    values: Vec<ValueJson>,
}

pub type Example = (Word, Option<Value>);

/// The data that comes with a spec.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub examples: Vec<Example>,
    /// Only with real weights. Other traces become examples.
    pub traces: Vec<Run>,
    pub sample: Vec<Word>,
    /// From another session.
    pub answers: Vec<(Word, Value, Source)>,
    pub counterexamples: Vec<Word>,
}

impl TraceJson {
    pub fn new(alphabet: &Alphabet, trace: &Run) -> Self {
        let values = trace.values.iter().map(|&value| ValueJson::new(&Value::Real(value)));
        Self { word: WordJson::new(alphabet, &trace.word), values: values.collect() }
    }

    fn check_length(&self, word: &Word) -> Result<(), Invalid> {
        let (values, symbols) = (self.values.len(), word.len());
        let differs = || {
            Invalid::new(format!("has length {values}, but the word has length {symbols}"))
                .at("values")
        };
        (values == symbols).then_some(()).ok_or_else(differs)
    }
}

impl Spec {
    pub fn read_examples(&self, examples: &[ExampleJson]) -> Result<Vec<Example>, Invalid> {
        let mut reader = ValueReader::new(self.model_type);
        each("examples", examples, |ExampleJson { word, value }| {
            let word = word.read(&self.alphabet).at("word")?;
            let value = value.as_ref().map(|value| reader.read(value, word.len())).transpose();
            Ok((word, value.at("value")?))
        })
    }

    /// Traces with real values. An empty one says nothing, and is left out.
    pub fn read_runs(&self, traces: &[TraceJson]) -> Result<Vec<Run>, Invalid> {
        let mut runs = each("traces", traces, |trace| {
            let word = trace.word.read_signal(&self.alphabet).at("word")?;
            trace.check_length(&word)?;
            Ok(Run { word, values: each("values", &trace.values, ValueJson::real)? })
        })?;
        runs.retain(|run| !run.values.is_empty());
        Ok(runs)
    }

    pub(super) fn read_traces(&self, traces: &[TraceJson]) -> Result<Vec<Example>, Invalid> {
        let (mut reader, mut symbols) = (ValueReader::new(self.model_type), 0);
        let is_mealy = self.model_type == ModelType::Machine(MachineKind::Mealy);
        let examples = each("traces", traces, |trace @ TraceJson { word, values }| {
            let word = word.read(&self.alphabet).at("word")?;
            trace.check_length(&word)?;

            if is_mealy && let Ok(outputs) = reader.read_text(&super::to_text(values), word.len()) {
                return Ok(vec![(word, Some(outputs))]);
            }
            symbols += word.len() * word.len() / 2;
            if symbols > MAX_TRACE_SYMBOLS {
                return Err(Invalid::new(format!(
                    "the prefixes of the traces have more than {MAX_TRACE_SYMBOLS} symbols"
                )));
            }
            each("values", values.iter().zip(1..), |(value, length)| {
                Ok((word[..length].into(), Some(reader.read(value, length)?)))
            })
        });
        Ok(examples?.concat())
    }
}

pub(super) fn check_against(
    spec: &Spec,
    examples: &[Example],
    teacher: &Model,
) -> Result<(), Invalid> {
    let words: Vec<Word> = examples.iter().map(|(word, _)| word.clone()).collect();
    let values = teacher.values(&words).map_err(Invalid::new).at("examples")?;
    let compare = |((_, given), own): (&Example, Value)| match given {
        Some(given) if !spec.agree(given, &own) => {
            let [given, own] = [given, &own].map(|value| excerpt(plain(value)));
            Err(Invalid::new(format!("is {given}, but the teacher model gives {own}")).at("value"))
        }
        _ => Ok(()),
    };
    each("examples", examples.iter().zip(values), compare).map(drop)
}
