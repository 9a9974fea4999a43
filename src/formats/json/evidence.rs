//! How far a stored model can be trusted.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::EffortJson;

/// `confirmed`: the teacher said that it is right. `complete`: it is right if the black box has at
/// most `state_bound` states. `tested`: it passed every test of its effort, which is no proof.
/// `inferred`: it agrees with the examples, and is a guess beyond them. `unverified`: none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verification {
    Confirmed,
    Complete,
    Tested,
    Inferred,
    #[default]
    Unverified,
}

/// Why learning stopped. `not_learned` marks a model that no session made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    TeacherConfirmed,
    TestsPassed,
    ExamplesFitted,
    NeedsExample,
    LimitReached,
    Contradiction,
    TeacherFailed,
    Cancelled,
    #[default]
    NotLearned,
}

/// How far a model can be trusted, as of the moment when it was stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Evidence {
    pub verification: Verification,
    pub stop_reason: StopReason,
    /// The other fields, in plain words.
    pub summary: String,
    pub session_id: Option<String>,
    pub effort: Option<EffortJson>,
    /// The number of states for which the test suite was complete.
    pub state_bound: Option<usize>,
    /// The distinct test words that the model got right.
    pub tests: usize,
    pub test_symbols: usize,
    pub longest_test: usize,
    pub membership_queries: usize,
    pub equivalence_queries: usize,
    pub round_trips: usize,
    /// The answers and examples that the model was checked against.
    pub answers: usize,
    /// How many of those it gets wrong.
    pub disagreements: usize,
}

impl Evidence {
    pub fn not_learned(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }
}
