//! Models, alphabets, words and values in the JSON of the service.

// The OpenAPI schemas are derived from the types here, and their doc comments are its descriptions.

mod alphabet;
mod evidence;
mod examples;
mod exchange;
mod guard;
mod machine;
mod model;
mod options;
mod ranges;
mod record;
mod requests;
mod spec;
mod swfa;
mod table;
mod tuning;
mod value;
mod views;
mod weight;
mod word;

use std::sync::Arc;

pub use alphabet::AlphabetJson;
pub(crate) use alphabet::{finite_alphabet, vector_alphabet};
pub(crate) use evidence::{Evidence, StopReason, Verification};
pub(crate) use examples::{Example, ExampleJson, Given, TraceJson};
pub(crate) use exchange::{AnswerJson, Exchange, ExchangeJson, FailureJson, Judgement, Reply};
pub(crate) use guard::write_borders;
pub(crate) use model::ModelJson;
pub use model::{Kind, read_model, write_model};
pub(crate) use options::{AlgorithmJson, EffortJson, GuardsJson, LimitsJson, TeacherJson};
pub(crate) use record::{
    ContinueJson, Dispute, DisputePage, ForkJson, PastAnswer, Source, timestamp,
};
pub(crate) use requests::*;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
pub(crate) use spec::{Spec, SpecJson};
pub(crate) use tuning::{NormJson, TuningJson};
pub(crate) use value::plain;
pub use value::{ValueJson, ValueReader};
pub(crate) use views::*;
pub(crate) use weight::{WeightJson, WeightsJson};
pub use word::WordJson;

use super::{Invalid, Located, excerpt};

/// Reads JSON. An error names the path to the value that is wrong.
pub fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Invalid> {
    serde_json::from_slice(json).map_err(|error| {
        // Tracking the path is slow, so only a second reading does it.
        let mut reader = serde_json::Deserializer::from_slice(json);
        let path = serde_path_to_error::deserialize::<_, T>(&mut reader)
            .err()
            .map(|e| e.path().to_string());
        let malformed = serde_json::from_slice::<serde::de::IgnoredAny>(json).is_err();
        let mut cause =
            excerpt(&error).replace("recursion limit exceeded", "nested more than 127 levels deep");
        if !malformed {
            // What serde_json says where it wants one of an enum's names.
            cause = cause.replace("expected value at", "expected a string at");
        }

        let field = path.filter(|path| path != "." && path != "?").map(excerpt).unwrap_or_default();
        Invalid { field, cause, malformed }
    })
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);

/// The text of a valid JSON value, if that is a string.
fn string(json: &str) -> Option<std::borrow::Cow<'_, str>> {
    let inside = json.strip_prefix('"')?.strip_suffix('"')?;
    match inside.contains('\\') {
        true => serde_json::from_str(json).ok().map(|Name(text)| text),
        false => Some(inside.into()),
    }
}

/// JSON that is already written, and cheap to hand on.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Box<RawValue>")]
pub struct Written(Arc<Box<RawValue>>);

impl Written {
    pub(crate) fn new(value: &impl Serialize) -> Self {
        Self(Arc::new(raw(value)))
    }

    pub(crate) fn from_text(json: String) -> Result<Self, Invalid> {
        RawValue::from_string(json).map(|raw| Self(Arc::new(raw))).map_err(Invalid::new)
    }

    /// On one line.
    pub fn text(&self) -> &str {
        self.0.get()
    }
}

impl From<Box<RawValue>> for Written {
    fn from(json: Box<RawValue>) -> Self {
        Self(Arc::new(json))
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// Writes one of this crate's own types, none of which can fail to serialize.
pub(crate) fn to_text(value: &impl Serialize) -> String {
    Box::<str>::from(raw(value)).into()
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("maps have string keys")
}

/// Converts each item of the array `field`.
pub(crate) fn each<T, U>(
    field: &str,
    items: impl IntoIterator<Item = T>,
    mut convert: impl FnMut(T) -> Result<U, Invalid>,
) -> Result<Vec<U>, Invalid> {
    let indexed = items.into_iter().enumerate();
    indexed.map(|(index, item)| convert(item).at(format_args!("{field}[{index}]"))).collect()
}

/// Leaves of tagged objects are read in two steps, because serde loses their path.
fn leaf<T: for<'a> Deserialize<'a>>(
    value: &serde_json::Value,
    expected: &str,
) -> Result<T, Invalid> {
    T::deserialize(value).map_err(|_| Invalid::new(format!("{} is not {expected}", excerpt(value))))
}

/// An alphabet or a model within another. It is a plain object here, because generators of clients
/// drop recursive schemas.
#[derive(utoipa::ToSchema)]
#[schema(value_type = Object)]
#[expect(dead_code, reason = "it only names a schema")]
struct Nested(serde_json::Value);

/// Reads what the schemas call [`Nested`].
fn object<T: for<'a> Deserialize<'a>>(value: &serde_json::Value) -> Result<T, Invalid> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        match error.path().to_string().as_str() {
            "." => Invalid::new(excerpt(error.inner())),
            path => Invalid::new(excerpt(error.inner())).at(excerpt(path)),
        }
    })
}

fn integer(value: &serde_json::Value) -> Result<i64, Invalid> {
    leaf(value, "an integer of at most 64 bits")
}

/// Checks the optional `name` of a session, a model or a worker.
pub(crate) fn check_name(field: &str, name: Option<&str>) -> Result<Option<String>, Invalid> {
    const MAX_BYTES: usize = 256;
    match name {
        Some(name) if name.len() > MAX_BYTES || name.contains(char::is_control) => {
            Err(Invalid::new(format!("must be one line of at most {MAX_BYTES} bytes")).at(field))
        }
        _ => Ok(name.map(str::to_owned)),
    }
}
