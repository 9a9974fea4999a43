//! The values of words in JSON. What one looks like depends on the kind of model.

use std::borrow::Cow;
use std::fmt::{self, Display};

use foldhash::HashSet;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{AnyOfBuilder, ArrayBuilder, ObjectBuilder, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::weight::{unquoted, write_weight};
use super::{Name, parse, raw};
use crate::algebra::Reals;
use crate::automata::{MachineKind, ModelType, Output, Value, Weights};
use crate::formats::{Invalid, Notation, excerpt};

/// The value of a word as it was written, with every digit of a bare number kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ValueJson(Box<RawValue>);

impl ValueJson {
    /// An exact weight becomes a string.
    pub fn new(value: &Value) -> Self {
        Self(raw(&Spelled(value)))
    }

    /// Refuses anything but a finite number.
    pub fn real(&self) -> Result<f64, Invalid> {
        Reals.parse(&unquoted(&self.0))
    }
}

impl Display for ValueJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.get())
    }
}

struct Spelled<'a>(&'a Value);

impl Serialize for Spelled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Outputs(outputs) => serializer.collect_seq(outputs.iter().map(|name| &**name)),
            weight => write_weight(weight).serialize(serializer),
        }
    }
}

/// A value for a person or a shell: a weight without quotes, and outputs as JSON.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Outputs(_) => ValueJson::new(value).to_string(),
        _ => value.to_string(),
    }
}

/// Reads answers. Equal outputs share their memory.
pub struct ValueReader {
    model_type: ModelType,
    outputs: HashSet<Output>,
}

impl ValueReader {
    /// For the values of such a model.
    pub fn new(model_type: ModelType) -> Self {
        Self { model_type, outputs: HashSet::default() }
    }

    /// For a word of `length` symbols.
    pub fn read(&mut self, json: &ValueJson, length: usize) -> Result<Value, Invalid> {
        let has_outputs =
            matches!(self.model_type, ModelType::Machine(kind) if kind != MachineKind::Dfa);
        self.read_text(&if has_outputs { json.0.get().into() } else { unquoted(&json.0) }, length)
    }

    /// From a weight without quotes, or a JSON array.
    pub(crate) fn read_text(&mut self, text: &str, length: usize) -> Result<Value, Invalid> {
        let kind = match self.model_type {
            ModelType::Swfa(Weights::Real) if text.eq_ignore_ascii_case("unknown") => {
                return Ok(Value::Unknown);
            }
            ModelType::Swfa(weights) => return weights.parse_value(text),
            ModelType::Machine(MachineKind::Dfa) => return Weights::Boolean.parse_value(text),
            ModelType::Machine(kind) => kind,
        };
        let names: Vec<Name> = parse(text.as_bytes()).map_err(|_| not_outputs(text))?;
        let value = Value::from_outputs(names.iter().map(|Name(name)| self.output(name)));
        kind.check_value(length, &value).map_err(Invalid::new).map(|()| value)
    }

    fn output(&mut self, name: &str) -> Output {
        self.outputs.get(name).cloned().unwrap_or_else(|| {
            let output = Output::from(name);
            self.outputs.insert(output.clone());
            output
        })
    }
}

fn not_outputs(json: &str) -> Invalid {
    Invalid::new(format!("{} is not a JSON array of strings", excerpt(json)))
}

impl PartialSchema for ValueJson {
    fn schema() -> RefOr<Schema> {
        let description = "For `swfa` a weight: a string such as \"-3/4\", or a JSON number, which \
            is read exactly as written. With real weights an answer may be \"unknown\". For `dfa` true or false. For the other kinds an array of \
            outputs.";
        let of = |form| ObjectBuilder::new().schema_type(form);
        let scalars = [Type::String, Type::Number, Type::Boolean].map(of);
        let either = scalars.into_iter().fold(AnyOfBuilder::new(), AnyOfBuilder::item);
        let either = either.item(ArrayBuilder::new().items(of(Type::String)));
        Schema::AnyOf(either.description(Some(description)).build()).into()
    }
}

impl ToSchema for ValueJson {
    fn name() -> Cow<'static, str> {
        "WordValue".into()
    }
}
