//! The two messages of an exchange, the same over REST and WebSocket.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Dispute, ModelJson, Spec, StopReason, ValueJson, ValueReader, WordJson, Written, check_name,
    each,
};
use crate::automata::{Alphabet, Value, Word};
use crate::formats::{Invalid, Located, excerpt};

const DEFAULT_LIMIT: usize = 1000;
const DEFAULT_WAIT_MS: u64 = 20_000;
const MAX_WAIT_MS: u64 = 600_000;
const DEFAULT_LEASE_MS: u64 = 60_000;
const MAX_LEASE_MS: u64 = 86_400_000;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Answer)]
pub struct AnswerJson {
    pub word: WordJson,
    pub value: ValueJson,
}

impl AnswerJson {
    pub fn new(alphabet: &Alphabet, word: &Word, value: &Value) -> Self {
        Self { word: WordJson::new(alphabet, word), value: ValueJson::new(value) }
    }

    pub fn read_all(
        field: &str,
        answers: &[Self],
        spec: &Spec,
    ) -> Result<Vec<(Word, Value)>, Invalid> {
        let mut reader = ValueReader::new(spec.model_type);
        each(field, answers, |Self { word, value }| {
            let word = word.read(&spec.alphabet).at("word")?;
            reader.read(value, word.len()).at("value").map(|value| (word, value))
        })
    }
}

/// A word that the black box gave no answer to.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Failure)]
pub struct FailureJson {
    pub word: WordJson,
    /// What happened.
    pub error: String,
}

/// The answer to an equivalence query.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Verdict)]
pub struct VerdictJson {
    pub hypothesis_id: String,
    pub equivalent: bool,
    /// A word on which the hypothesis is wrong. Required unless `equivalent` is true.
    pub counterexample: Option<WordJson>,
}

/// Hands in work and asks for more. Start with `{}`. A request is taken whole or not at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ExchangeRequest, examples(json!({})))]
pub struct ExchangeJson {
    /// Any subset of the words handed out, in any order; or words that were never asked.
    #[serde(default)]
    pub answers: Vec<AnswerJson>,
    /// An answer that differs from a stored one is then a vote, and is not refused. A real one is dropped.
    pub may_differ: Option<bool>,
    /// Each is asked again after a pause. At a word's fifth failure, the session halts.
    #[serde(default)]
    pub failures: Vec<FailureJson>,
    pub verdict: Option<VerdictJson>,
    /// The most words to take. 0 takes none. Default: 1000.
    pub limit: Option<usize>,
    /// Workers with different names get different words. An exchange frees whatever the same
    /// worker left unanswered.
    pub worker: Option<String>,
    /// How long to wait for work before replying `wait`. Default: 20000.
    #[schema(maximum = 600_000)]
    pub wait_ms: Option<u64>,
    /// How long the words stay with this worker. Default: 60000.
    #[schema(maximum = 86_400_000)]
    pub lease_ms: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub hypothesis_id: String,
    /// `None` accepts the hypothesis.
    pub counterexample: Option<Word>,
}

/// A checked request with every default filled in.
#[derive(Clone, Debug)]
pub struct Exchange {
    pub answers: Vec<(Word, Value)>,
    pub may_differ: bool,
    pub failures: Vec<(Word, String)>,
    pub verdict: Option<Judgement>,
    pub limit: usize,
    pub worker: Option<String>,
    pub wait: Duration,
    pub lease: Duration,
}

impl ExchangeJson {
    pub fn read(&self, spec: &Spec) -> Result<Exchange, Invalid> {
        let verdict = self.verdict.as_ref().map(|verdict| verdict.read(&spec.alphabet));
        Ok(Exchange {
            answers: AnswerJson::read_all("answers", &self.answers, spec)?,
            may_differ: self.may_differ == Some(true) && !spec.is_passive(),
            failures: each("failures", &self.failures, |FailureJson { word, error }| {
                Ok((word.read(&spec.alphabet).at("word")?, excerpt(error)))
            })?,
            verdict: verdict.transpose().at("verdict.counterexample")?,
            limit: self.limit.unwrap_or(DEFAULT_LIMIT),
            worker: check_name("worker", self.worker.as_deref())?,
            wait: duration(self.wait_ms.unwrap_or(DEFAULT_WAIT_MS), MAX_WAIT_MS).at("wait_ms")?,
            lease: duration(self.lease_ms.unwrap_or(DEFAULT_LEASE_MS), MAX_LEASE_MS)
                .at("lease_ms")?,
        })
    }
}

fn duration(milliseconds: u64, most: u64) -> Result<Duration, Invalid> {
    if milliseconds > most {
        return Err(Invalid::new(format!("{milliseconds} is above the limit of {most}")));
    }
    Ok(Duration::from_millis(milliseconds))
}

impl VerdictJson {
    fn read(&self, alphabet: &Alphabet) -> Result<Judgement, Invalid> {
        let counterexample = match (self.equivalent, &self.counterexample) {
            (true, None) => None,
            (false, Some(word)) => Some(word.read(alphabet)?),
            (true, Some(_)) => {
                return Err(Invalid::new("must be left out when equivalent is true"));
            }
            (false, None) => return Err(Invalid::new("is required when equivalent is false")),
        };
        Ok(Judgement { hypothesis_id: self.hypothesis_id.clone(), counterexample })
    }
}

/// What the client should do next. By the time it is sent, the request's answers are on disk.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = ExchangeReply)]
pub enum Reply {
    /// Answer these words.
    #[schema(title = "MembershipReply")]
    Membership {
        words: Vec<WordJson>,
        /// The hypothesis that these words test, if they test one.
        #[schema(required)]
        hypothesis_id: Option<String>,
        /// These words were answered before, and the answers are in doubt. Put each to the black box
        /// again, and not to a cache.
        #[serde(skip_serializing_if = "Option::is_none")]
        repeat: Option<bool>,
    },
    /// Send a verdict. Every worker is shown this until one does.
    #[schema(title = "EquivalenceReply")]
    Equivalence {
        hypothesis_id: String,
        #[schema(value_type = ModelJson)]
        hypothesis: Written,
        /// Why the same query is asked again.
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    /// Nothing to do yet. Ask again.
    #[schema(title = "WaitReply")]
    Wait {},
    /// The model is learned and stored.
    #[schema(title = "DoneReply")]
    Done {
        model_id: String,
        /// Without a teacher: the words that would best settle what is still open. Any new answer
        /// continues the session.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        questions: Vec<WordJson>,
    },
    /// Learning stopped without an accepted model.
    #[schema(title = "HaltedReply")]
    Halted {
        code: StopReason,
        /// What happened, the likely cause, and what to try.
        detail: String,
        /// The best model so far.
        #[schema(required)]
        model_id: Option<String>,
        /// After a contradiction: the answers that cannot all be true.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        conflict: Vec<Dispute>,
    },
}
