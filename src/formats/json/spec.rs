//! What a session is asked to learn.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::examples::check_against;
use super::swfa::check_class;
use super::table::check_alphabet;
use super::{AlphabetJson, Example, ExampleJson, Kind, TraceJson, WeightsJson, check_name};
use crate::automata::{Alphabet, GuardClass, Model, ModelType, OperationError, Weights};
use crate::formats::{Invalid, Located};

use crate::learn::{Algorithm, Effort, Limits};

/// `membership`: a black box; the service tests its own hypotheses.
/// `full`: the client also answers equivalence queries.
/// `none`: nothing is asked; a `dfa`, `mealy` or `moore` is inferred from the examples.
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
/// thesis), and `lstar` for the other kinds (Angluin's L*).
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
    /// Counts every answer but the examples. Default: 100000 for `swfa` (10000 while the answers
    /// look like rounded floating-point numbers), and otherwise 2000000.
    pub max_queries: Option<usize>,
}

/// What to learn. Only `kind` and `alphabet` are required.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SessionSpec, examples(json!({"kind": "swfa", "alphabet": {"type": "integer", "min": 0, "max": 255}})))]
pub struct SpecJson {
    pub kind: Kind,
    /// Required, unless it comes from `teacher_model`.
    pub alphabet: Option<AlphabetJson>,
    /// A label to find the session by. Its model inherits it.
    pub name: Option<String>,
    /// Default: `membership`, or `full` with a `teacher_model`.
    pub teacher: Option<TeacherJson>,
    /// The id of a stored model that answers every query, so that the session runs by itself.
    pub teacher_model: Option<String>,
    pub algorithm: Option<AlgorithmJson>,
    /// For `swfa`: rational or modular. Default: the teacher model's, or else rational.
    pub weights: Option<WeightsJson>,
    /// For `swfa`. Default: `table` on a finite alphabet, `swfa` on words, otherwise `piecewise`.
    pub guards: Option<GuardsJson>,
    /// Not repeated when a session is read: those with a value are its first answers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<ExampleJson>,
    /// They become examples.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<TraceJson>,
    /// Default: `standard`.
    pub effort: Option<EffortJson>,
    /// For a machine's black box: the most states that it can have. The model must then pass a
    /// test suite that is complete for that many.
    pub state_bound: Option<usize>,
    pub limits: Option<LimitsJson>,
    /// Makes the service's random choices repeatable. One is drawn if it is left out.
    pub seed: Option<u64>,
}

/// A checked spec with every default filled in.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: Option<String>,
    pub alphabet: Alphabet,
    pub model_type: ModelType,
    /// `None` for a machine.
    pub guards: Option<GuardClass>,
    pub teacher: TeacherJson,
    pub teacher_model: Option<String>,
    pub algorithm: AlgorithmJson,
    pub effort: EffortJson,
    pub state_bound: Option<usize>,
    pub limits: Limits,
    pub seed: u64,
}

impl SpecJson {
    /// `teacher` is the model that `teacher_model` names. A spec that was stored needs none.
    pub fn read(
        &self,
        default_seed: u64,
        teacher: Option<&Model>,
    ) -> Result<(Spec, Vec<Example>), Invalid> {
        let alphabet = self.alphabet.as_ref().map(AlphabetJson::read).transpose().at("alphabet")?;
        let alphabet = alphabet.or_else(|| teacher.map(|model| model.alphabet().clone()));
        let alphabet = alphabet.ok_or_else(|| Invalid::new("is required").at("alphabet"))?;
        let (model_type, guards, default) = match self.kind.machine() {
            Some(kind) => {
                check_alphabet(kind, &alphabet)?;
                (ModelType::Machine(kind), None, Limits::MACHINE)
            }
            None => {
                let guards = self.guards.map_or(alphabet.guard_classes()[0], GuardClass::from);
                let weights = self.read_weights(teacher)?;
                check_class(guards, &alphabet).at("guards.type")?;
                (ModelType::Swfa(weights), Some(guards), Limits::SWFA)
            }
        };
        if let Some(model) = teacher {
            model.check_fits(&alphabet, model_type).map_err(Invalid::new).at("teacher_model")?;
        }
        let default_teacher =
            if self.teacher_model.is_some() { TeacherJson::Full } else { TeacherJson::Membership };
        self.check_options(model_type, &alphabet, self.teacher.unwrap_or(default_teacher))?;

        let given = self.limits.unwrap_or_default();

        let spec = Spec {
            name: check_name("name", self.name.as_deref())?,
            alphabet,
            model_type,
            guards,
            state_bound: self.state_bound,
            teacher: self.teacher.unwrap_or(default_teacher),
            teacher_model: self.teacher_model.clone(),
            algorithm: self.algorithm.unwrap_or_default(),
            effort: self.effort.unwrap_or_default(),
            limits: Limits {
                max_states: given.max_states.unwrap_or(default.max_states),
                max_queries: given.max_queries.unwrap_or(default.max_queries),
            },
            seed: self.seed.unwrap_or(default_seed),
        };
        let examples =
            [spec.read_examples(&self.examples)?, spec.read_traces(&self.traces)?].concat();
        let unlabelled = examples.iter().position(|(_, value)| value.is_none());
        if let Some(place) = unlabelled.filter(|_| spec.teacher == TeacherJson::None) {
            return Err(Invalid::new("is required, since there is no teacher to ask")
                .at(format_args!("examples[{place}].value")));
        }
        if let Some(model) = teacher {
            check_against(&examples, &model.over(&spec.alphabet).map_err(Invalid::new)?)?;
        }
        Ok((spec, examples))
    }

    fn read_weights(&self, teacher: Option<&Model>) -> Result<Weights, Invalid> {
        let given = self.weights.as_ref().map(WeightsJson::read).transpose().at("weights")?;
        let weights = match (given, teacher.map(Model::model_type)) {
            (Some(weights), _) | (None, Some(ModelType::Swfa(weights))) => weights,
            _ => Weights::Rational,
        };
        match weights {
            Weights::Rational | Weights::Modular(_) => Ok(weights),
            _ => Err(Invalid::new(OperationError::NotAField("learning", weights.to_string()))
                .at("weights")),
        }
    }

    /// Refuses what would have no effect.
    fn check_options(
        &self,
        model_type: ModelType,
        alphabet: &Alphabet,
        teacher: TeacherJson,
    ) -> Result<(), Invalid> {
        let (is_machine, is_passive) = (self.kind != Kind::Swfa, teacher == TeacherJson::None);
        let (is_l_star, is_bounded) =
            (self.algorithm == Some(AlgorithmJson::Lstar), self.state_bound.is_some());
        let (kind, wide) = (format!("to a {model_type}"), format!("over {alphabet}"));
        let (unasked, is_wide) = ("without a teacher".to_owned(), alphabet.names() == 0);
        let misfits = [
            ("weights", "this", &kind, is_machine && self.weights.is_some()),
            ("guards", "this", &kind, is_machine && self.guards.is_some()),
            (
                "algorithm",
                "thesis",
                &kind,
                is_machine && self.algorithm == Some(AlgorithmJson::Thesis),
            ),
            ("algorithm", "lstar", &kind, !is_machine && is_l_star),
            ("algorithm", "lstar", &wide, is_wide && is_l_star),
            ("algorithm", "lstar", &unasked, is_passive && is_l_star),
            ("state_bound", "this", &kind, !is_machine && is_bounded),
            ("state_bound", "this", &wide, is_wide && is_bounded),
            ("state_bound", "this", &unasked, is_passive && is_bounded),
            (
                "teacher",
                "none",
                &kind,
                is_passive && matches!(self.kind, Kind::Swfa | Kind::Transducer),
            ),
            ("teacher_model", "this", &unasked, is_passive && self.teacher_model.is_some()),
        ];
        if let Some((field, what, place, _)) =
            misfits.into_iter().find(|&(.., is_misfit)| is_misfit)
        {
            return Err(Invalid::new(format!("{what} does not apply {place}")).at(field));
        }
        let cause = match self.state_bound {
            Some(0) => "must be at least 1",
            Some(_) if teacher == TeacherJson::Full => {
                "is for testing a black box, but this teacher gives verdicts"
            }
            _ => return Ok(()),
        };
        Err(Invalid::new(cause).at("state_bound"))
    }
}

impl Spec {
    /// How hard the service tests. `None` where the teacher gives verdicts.
    pub fn testing(&self) -> Option<Effort> {
        (self.teacher == TeacherJson::Membership).then_some(match self.effort {
            EffortJson::Quick => Effort::Quick,
            EffortJson::Standard => Effort::Standard,
            EffortJson::Thorough => Effort::Thorough,
        })
    }
}

impl From<&Spec> for SpecJson {
    fn from(spec: &Spec) -> Self {
        let Limits { max_states, max_queries } = spec.limits;
        Self {
            kind: spec.model_type.into(),
            alphabet: Some((&spec.alphabet).into()),
            teacher_model: spec.teacher_model.clone(),
            algorithm: Some(spec.algorithm),
            name: spec.name.clone(),
            teacher: Some(spec.teacher),
            weights: match spec.model_type {
                ModelType::Swfa(weights) => Some(weights.into()),
                ModelType::Machine(_) => None,
            },
            guards: spec.guards.map(Into::into),
            state_bound: spec.state_bound,
            examples: Vec::new(),
            traces: Vec::new(),
            effort: Some(spec.effort),
            limits: Some(LimitsJson {
                max_states: Some(max_states),
                max_queries: Some(max_queries),
            }),
            seed: Some(spec.seed),
        }
    }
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
