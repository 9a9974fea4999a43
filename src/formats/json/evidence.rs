//! How far a stored model can be trusted.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::EffortJson;
use crate::learn::{Fit, Measure};

/// `confirmed`: the teacher said that it is right. `complete`: it is right if the black box has at
/// most `state_bound` states. `tested`: it passed every test of its effort, which is no proof.
/// `inferred`: it agrees with the examples, and is a guess beyond them. `fitted`: it has real
/// weights, and the error that `fit` gives. `unverified`: none of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verification {
    Confirmed,
    Complete,
    Tested,
    Inferred,
    Fitted,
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
    BestFit,
    Diverged,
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
    /// The queries that were repeats, besides those.
    #[serde(default)]
    #[schema(required)]
    pub repeats: usize,
    /// The answers that lost the vote on their word, or were corrected.
    #[serde(default)]
    #[schema(required)]
    pub outvoted: usize,
    pub equivalence_queries: usize,
    pub round_trips: usize,
    /// The answers and examples that the model was checked against.
    pub answers: usize,
    /// How many of those it gets wrong.
    pub disagreements: usize,
    /// Only a model with real weights that was learned has one.
    pub fit: Option<FitView>,
}

/// `rmse`: the root of the mean squared error. `perplexity`: for each symbol of a word, and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Measure)]
pub enum MeasureJson {
    Rmse,
    Perplexity,
}

/// How a model does on values that it was not fitted to.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Fit)]
pub struct FitView {
    pub measure: MeasureJson,
    pub held_out_error: f64,
    /// The error of the best constant or, for a distribution, of independent symbols.
    pub constant_error: f64,
    /// The largest single error, which estimates the tolerance. Null for a distribution.
    pub largest_error: Option<f64>,
    /// How many values or words were held out.
    pub held_out: usize,
    /// The model has found next to nothing that the constant lacks.
    pub barely_beats_constant: bool,
    /// Every known value is met within the tolerance, or to rounding error.
    pub within_tolerance: bool,
    /// Of the measured Hankel block if there is one, and otherwise of the model's own.
    pub singular_values: Vec<f64>,
    /// Null where guards are tables.
    pub degree: Option<usize>,
    pub regularization: Option<f64>,
    /// How many fits the model is the mean of.
    pub members: usize,
}

impl From<&Fit> for FitView {
    fn from(fit: &Fit) -> Self {
        Self {
            measure: if fit.measure == Measure::Rmse {
                MeasureJson::Rmse
            } else {
                MeasureJson::Perplexity
            },
            held_out_error: fit.error,
            constant_error: fit.constant_error,
            largest_error: fit.largest_error,
            held_out: fit.held_out,
            barely_beats_constant: fit.barely_beats_constant(),
            within_tolerance: fit.is_within_tolerance,
            singular_values: fit.singular_values.clone(),
            degree: fit.degree,
            regularization: fit.regularization,
            members: fit.members,
        }
    }
}

impl Evidence {
    pub fn not_learned(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }
}
