//! Who answered what, and the requests that change or copy a session's facts.

use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    AlgorithmJson, AlphabetJson, AnswerJson, EffortJson, GuardsJson, LimitsJson, Spec, SpecJson,
    TeacherJson, ValueJson, ValueReader, WordJson, check_name, each,
};
use crate::automata::{Value, Word};
use crate::formats::{Invalid, Located, excerpt};

/// Where and when an answer came from. Times are milliseconds since 1970.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<i64>,
}

pub fn timestamp(milliseconds: i64) -> String {
    let time = UNIX_EPOCH + Duration::from_millis(milliseconds.unsigned_abs());
    humantime::format_rfc3339_millis(time).to_string()
}

fn read_timestamp(text: &str) -> Result<i64, Invalid> {
    let time =
        humantime::parse_rfc3339(text).ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let time = time.ok_or_else(|| {
        Invalid::new(format!("{:?} is no time in UTC, such as 2027-01-31T12:00:00Z", excerpt(text)))
    });
    Ok(time?.as_millis() as i64)
}

/// One answer as it was given.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PastAnswer {
    pub word: WordJson,
    pub value: ValueJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    /// An example has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(format = DateTime)]
    pub at: Option<String>,
}

impl PastAnswer {
    pub fn new(AnswerJson { word, value }: AnswerJson, source: &Source) -> Self {
        Self { word, value, worker: source.worker.clone(), at: source.at.map(timestamp) }
    }

    pub(super) fn read_all(
        answers: &[Self],
        spec: &Spec,
    ) -> Result<Vec<(Word, Value, Source)>, Invalid> {
        let mut reader = ValueReader::new(spec.model_type);
        each("answers", answers, |Self { word, value, worker, at }| {
            let word = word.read(&spec.alphabet).at("word")?;
            let value = reader.read(value, word.len()).at("value")?;
            let at = at.as_deref().map(read_timestamp).transpose().at("at")?;
            Ok((word, value, Source { worker: check_name("worker", worker.as_deref())?, at }))
        })
    }
}

/// A word whose value is or was in doubt.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Dispute {
    pub word: WordJson,
    /// The one in force: a correction, an example, or else the most frequent.
    pub value: ValueJson,
    pub answers: Vec<PastAnswer>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct DisputePage {
    /// The words whose answers differ, oldest first.
    pub disputes: Vec<Dispute>,
    pub total: usize,
    /// Pass it as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

/// What to change before a session goes on. `{}` just resumes a halted one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Continuation, examples(json!({})))]
pub struct ContinueJson {
    /// A limit that is left out stays as it is.
    pub limits: Option<LimitsJson>,
    pub effort: Option<EffortJson>,
    pub state_bound: Option<usize>,
    /// Words whose answers are withdrawn. They are asked again if they are needed.
    #[serde(default)]
    pub retract: Vec<WordJson>,
    /// True values. Like examples, they stand whatever was or will be answered.
    #[serde(default)]
    pub correct: Vec<AnswerJson>,
    /// Words on which the model is wrong. Their values are asked for.
    #[serde(default)]
    pub counterexamples: Vec<WordJson>,
}

impl ContinueJson {
    pub fn spec(&self, spec: &Spec) -> Result<Spec, Invalid> {
        let Self { limits, effort, state_bound, .. } = *self;
        let changes = ForkJson { limits, effort, state_bound, ..ForkJson::default() };
        Ok(changes.applied_to(spec.into()).read(0, None)?.0)
    }
}

/// How a copy of a session differs from it. A field that is left out stays as it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Fork, examples(json!({})))]
pub struct ForkJson {
    /// The copy does not inherit the name.
    pub name: Option<String>,
    /// It must hold every word that has an answer.
    pub alphabet: Option<AlphabetJson>,
    pub teacher: Option<TeacherJson>,
    pub algorithm: Option<AlgorithmJson>,
    pub guards: Option<GuardsJson>,
    pub effort: Option<EffortJson>,
    pub state_bound: Option<usize>,
    pub limits: Option<LimitsJson>,
    pub repeats: Option<bool>,
    pub seed: Option<u64>,
}

impl ForkJson {
    pub fn applied_to(self, spec: SpecJson) -> SpecJson {
        let (new, old) = (self.limits.unwrap_or_default(), spec.limits.unwrap_or_default());
        SpecJson {
            name: self.name.or(spec.name),
            alphabet: self.alphabet.or(spec.alphabet),
            teacher: self.teacher.or(spec.teacher),
            algorithm: self.algorithm.or(spec.algorithm),
            guards: self.guards.or(spec.guards),
            effort: self.effort.or(spec.effort),
            state_bound: self.state_bound.or(spec.state_bound),
            limits: Some(LimitsJson {
                max_states: new.max_states.or(old.max_states),
                max_queries: new.max_queries.or(old.max_queries),
            }),
            repeats: self.repeats.or(spec.repeats.filter(|_| self.teacher.is_none())),
            seed: self.seed.or(spec.seed),
            ..spec
        }
    }
}
