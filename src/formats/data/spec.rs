//! The spec of a session that learns from the data of a file alone.

use serde::Deserialize;
use utoipa::ToSchema;

use super::real::{self, Columns, Measurements};
use super::{Dataset, Rows};
use crate::automata::{Alphabet, ModelType, Value, Weights, Word};
use crate::formats::json::{ExampleJson, SpecJson, TeacherJson, TraceJson, ValueJson, WordJson};
use crate::formats::{Invalid, excerpt};

/// Measurements, draws or labelled words: CSV, JSON Lines, PAutomaC or Abbadingo.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DataFile {
    text: String,
    /// For errors, and the session's label.
    name: Option<String>,
    /// For measurements in CSV. Default: `input`, `u`, `x` or `word`.
    #[serde(default)]
    input_columns: Vec<String>,
    /// Default: `output`, `y` or `value`.
    output_column: Option<String>,
    /// Tells several traces apart. Default: `trace`, `run`, `session`, `case`, `trace_id` or
    /// `session_id`, if there is one.
    trace_column: Option<String>,
}

impl DataFile {
    pub fn spec(self) -> Result<SpecJson, Invalid> {
        let name = self.name.map(|name| excerpt(name.replace(char::is_control, " ")));
        let columns = Columns {
            inputs: self.input_columns,
            output: self.output_column,
            trace: self.trace_column,
            is_output_optional: false,
        };
        let source = name.as_deref().unwrap_or("text");
        let spec = if columns.are_named() || real::is_real(&self.text) {
            let mut rows = real::Rows::default();
            rows.add(source, &self.text, &columns)?;
            SpecJson::from(&rows.finish(None)?)
        } else {
            let mut rows = Rows::default();
            rows.add_labelled(source, &self.text)?;
            SpecJson::from(&rows.finish(None, None)?)
        };
        Ok(SpecJson { name, ..spec })
    }
}

fn untaught<'a>(
    model_type: ModelType,
    alphabet: &Alphabet,
    examples: impl Iterator<Item = (&'a Word, Value)>,
) -> SpecJson {
    let example = |(word, value): (&Word, Value)| ExampleJson {
        word: WordJson::new(alphabet, word),
        value: Some(ValueJson::new(&value)),
    };
    SpecJson {
        kind: model_type.into(),
        alphabet: Some(alphabet.into()),
        teacher: Some(TeacherJson::None),
        examples: examples.map(example).collect(),
        ..SpecJson::default()
    }
}

impl From<&Dataset> for SpecJson {
    fn from(Dataset { kind, alphabet, examples }: &Dataset) -> Self {
        untaught(
            ModelType::Machine(*kind),
            alphabet,
            examples.iter().map(|(word, value)| (word, value.clone())),
        )
    }
}

impl From<&Measurements> for SpecJson {
    fn from(Measurements { alphabet, pairs, traces, sample, .. }: &Measurements) -> Self {
        Self {
            weights: Some(Weights::Real.into()),
            traces: traces.iter().map(|trace| TraceJson::new(alphabet, trace)).collect(),
            sample: WordJson::all(alphabet, sample),
            ..untaught(
                ModelType::Swfa(Weights::Real),
                alphabet,
                pairs.iter().map(|pair| (&pair.word, Value::Real(pair.values[0]))),
            )
        }
    }
}
