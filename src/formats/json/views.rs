//! What inspection shows of sessions and stored models.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    AnswerJson, Dispute, Evidence, GuardsJson, Kind, ModelJson, SpecJson, StopReason, ValueJson,
    WordJson, Written,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Done,
    Halted,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Halted => "halted",
        }
    }
}

/// `computing`: the learner is at work. `asking`: it waits for answers. `testing`: it waits for
/// answers that test a hypothesis. `judging`: it waits for a verdict. `idle`: it is not in
/// memory, and resumes on the next request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Computing,
    Asking,
    Testing,
    Judging,
    Idle,
    Ended,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Progress {
    /// The states found so far.
    pub states: usize,
    /// The distinct words answered, apart from the examples.
    pub membership_queries: usize,
    /// The further answers to those words, each of which is a query too.
    #[serde(default)]
    #[schema(required)]
    pub repeats: usize,
    /// The answers that differ from their word's value in force.
    #[serde(default)]
    #[schema(required)]
    pub outvoted: usize,
    /// The verdicts that told the session something new.
    pub equivalence_queries: usize,
    /// The exchanges that told the session something new.
    pub round_trips: usize,
    /// With real weights: the error of the best fit so far.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_out_error: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Session)]
pub struct SessionView {
    pub id: String,
    #[schema(format = DateTime)]
    pub created_at: String,
    pub status: Status,
    pub phase: Phase,
    pub progress: Progress,
    /// The words of the current batch that still need an answer.
    pub pending: usize,
    /// With every default filled in.
    pub spec: SpecJson,
    pub stop_reason: Option<StopReason>,
    /// Why the session halted, the likely cause, and what to try.
    pub detail: Option<String>,
    pub model_id: Option<String>,
    /// After a contradiction: the answers that cannot all be true.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflict: Vec<Dispute>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SessionPage {
    /// Newest first.
    pub sessions: Vec<SessionView>,
    /// Pass it as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct AnswerPage {
    /// Each word with its value in force, in order of arrival, examples first.
    pub answers: Vec<AnswerJson>,
    pub total: usize,
    /// Pass it as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Hypothesis)]
pub struct HypothesisView {
    /// A hash of the hypothesis, so it holds across a restart.
    pub hypothesis_id: String,
    #[schema(value_type = ModelJson)]
    pub hypothesis: Written,
    /// A counterexample has been found since it was shown.
    pub refuted: bool,
}

/// The observation table. The target needs a state for each prefix. The default learner of
/// machines keeps a tree of its answers instead, and so has no suffixes.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ObservationTable)]
pub struct TableView {
    pub prefixes: Vec<WordJson>,
    pub suffixes: Vec<WordJson>,
    /// A row for each prefix, with its value before each suffix. With outputs, a cell leaves out
    /// those that come before the prefix's state.
    pub hankel: Vec<Vec<ValueJson>>,
}

/// The shape that all guards share, as far as it is known.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = GuardLearner)]
pub struct GuardsView {
    pub guards: GuardsJson,
    /// The symbols whose values determine the rest, written as one word, simplest first.
    pub samples: WordJson,
    /// The highest degree of any piece. Null for tables.
    pub degree: Option<usize>,
    #[schema(value_type = Vec<f64>)]
    pub borders: Vec<serde_json::Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ModelSummary {
    pub id: String,
    pub name: Option<String>,
    #[schema(format = DateTime)]
    pub created_at: String,
    pub kind: Kind,
    pub states: usize,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StoredModel {
    #[serde(flatten)]
    #[schema(inline)]
    pub summary: ModelSummary,
    #[schema(value_type = ModelJson)]
    pub model: Written,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ModelPage {
    /// Newest first.
    pub models: Vec<ModelSummary>,
    /// Pass it as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

/// One event of a session's stream. Each is complete, so a client that has missed some loses nothing.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = SessionState)]
pub struct Snapshot {
    pub session: SessionView,
    /// Those seen last, since the session came into memory.
    pub workers: Vec<WorkerView>,
    /// Where the number of states changed, at up to 200 points.
    pub curve: Vec<CurvePoint>,
    /// How many there are to step through.
    pub hypotheses: usize,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Worker)]
pub struct WorkerView {
    pub name: Option<String>,
    /// The new answers that it has handed in.
    pub answers: usize,
    /// The open words that are leased to it.
    pub holds: usize,
    #[schema(format = DateTime)]
    pub last_seen: String,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct CurvePoint {
    pub queries: usize,
    pub states: usize,
}

/// One of a session's hypotheses, and what became of it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = PastHypothesis)]
pub struct StepView {
    pub number: usize,
    pub states: usize,
    /// Null once the session's earlier hypotheses fill 8 MiB, unless it is the last.
    #[schema(value_type = Option<ModelJson>)]
    pub hypothesis: Option<Written>,
    /// The word that refuted it.
    pub counterexample: Option<WordJson>,
    /// The counterexample's true value.
    pub answer: Option<ValueJson>,
    /// Its value under the hypothesis.
    pub predicted: Option<ValueJson>,
}
