//! The choices in a session's spec.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::automata::GuardClass;
use crate::learn::Algorithm;

/// `membership`: a black box; the service tests its own hypotheses.
/// `full`: the client also answers equivalence queries.
/// `none`: nothing is asked; a `dfa`, `mealy` or `moore` is inferred from the examples, or an
/// `swfa` with real weights is fitted to examples, traces or a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Teacher)]
pub enum TeacherJson {
    Membership,
    Full,
    None,
}

/// How long a black box is tested before its model is accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Effort)]
pub enum EffortJson {
    Quick,
    #[default]
    Standard,
    Thorough,
}

/// The references need far more queries: `thesis` for `swfa` (Algorithms 2 to 5 of Suzuki's
/// thesis, or its Algorithm 6 for real weights), and `lstar` for the other kinds (Angluin's L*).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = Algorithm)]
pub enum AlgorithmJson {
    #[default]
    Default,
    Thesis,
    Lstar,
}

impl From<AlgorithmJson> for Algorithm {
    fn from(algorithm: AlgorithmJson) -> Self {
        match algorithm {
            AlgorithmJson::Default => Self::Default,
            AlgorithmJson::Thesis => Self::Thesis,
            AlgorithmJson::Lstar => Self::LStar,
        }
    }
}

/// The class of the guards. No degree or border is needed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Guards)]
pub struct GuardsJson {
    #[serde(rename = "type")]
    class: ClassJson,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = GuardClass)]
enum ClassJson {
    Table,
    Polynomial,
    Intervals,
    Piecewise,
    Swfa,
}

/// Learning halts with `limit_reached` before it would pass either.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Limits)]
pub struct LimitsJson {
    /// Default: 128 for `swfa`, and otherwise 4096.
    pub max_states: Option<usize>,
    /// Counts every answer but the examples, and repeats too. Default: 100000 for `swfa` (10000 while the answers
    /// look like rounded floating-point numbers), 5000 with real weights, and otherwise 2000000.
    pub max_queries: Option<usize>,
}

impl From<GuardsJson> for GuardClass {
    fn from(guards: GuardsJson) -> Self {
        match guards.class {
            ClassJson::Table => Self::Table,
            ClassJson::Polynomial => Self::Polynomial,
            ClassJson::Intervals => Self::Intervals,
            ClassJson::Piecewise => Self::Piecewise,
            ClassJson::Swfa => Self::Swfa,
        }
    }
}

impl From<GuardClass> for GuardsJson {
    fn from(class: GuardClass) -> Self {
        let class = match class {
            GuardClass::Table => ClassJson::Table,
            GuardClass::Polynomial => ClassJson::Polynomial,
            GuardClass::Intervals => ClassJson::Intervals,
            GuardClass::Piecewise => ClassJson::Piecewise,
            GuardClass::Swfa => ClassJson::Swfa,
        };
        Self { class }
    }
}
