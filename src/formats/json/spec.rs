//! What a session is asked to learn.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::examples::check_against;
use super::guard::check_class;
use super::table::check_alphabet;
use super::{
    AlgorithmJson, AlphabetJson, EffortJson, ExampleJson, Given, GuardsJson, Kind, LimitsJson,
    PastAnswer, TeacherJson, TraceJson, TuningJson, WeightsJson, WordJson, check_name,
};
use crate::automata::{Alphabet, GuardClass, Model, ModelType, Value, Weights};
use crate::formats::{Invalid, Located, check_weights};
use crate::learn::{Effort, Limits, Tuning};

/// What to learn. Only `kind` and `alphabet` are required.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SessionSpec, examples(json!({"kind": "swfa", "alphabet": {"type": "integer", "min": 0, "max": 255}})))]
pub struct SpecJson {
    pub kind: Kind,
    /// Required, unless it comes from `teacher_model`.
    pub alphabet: Option<AlphabetJson>,
    /// A label to find the session by. Its model inherits it.
    pub name: Option<String>,
    /// Default: `membership`, `full` with a `teacher_model` whose weights are not real, and `none`
    /// with a `sample`.
    pub teacher: Option<TeacherJson>,
    /// The id of a stored model that answers every query, so that the session runs by itself.
    pub teacher_model: Option<String>,
    pub algorithm: Option<AlgorithmJson>,
    /// For `swfa`: rational, modular or real. Default: the teacher model's; real over reals and
    /// vectors and for a `sample`; otherwise rational.
    pub weights: Option<WeightsJson>,
    /// For `swfa`. Default: `table` on a finite alphabet, `swfa` on words, `polynomial` on
    /// reals and vectors, otherwise `piecewise`.
    pub guards: Option<GuardsJson>,
    /// Not repeated when a session is read: those with a value are its first answers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<ExampleJson>,
    /// They become examples. With real weights they are fitted whole, by the error of a free run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<TraceJson>,
    /// Draws from a distribution, which is learned as a probabilistic automaton.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sample: Vec<WordJson>,
    /// From an export of another session. They count as queries, and several to one word are a vote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<PastAnswer>,
    /// From an export too: the words that refuted its hypotheses, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counterexamples: Vec<WordJson>,
    /// For real weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fit: Option<TuningJson>,
    /// Default: `standard`.
    pub effort: Option<EffortJson>,
    /// For a machine's black box: the most states that it can have. The model must then pass a
    /// test suite that is complete for that many.
    pub state_bound: Option<usize>,
    pub limits: Option<LimitsJson>,
    /// Whether an answer that is in doubt is asked for again. Default: true where clients give exact
    /// answers.
    pub repeats: Option<bool>,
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
    pub repeats: bool,
    /// Empty unless the weights are real.
    pub tuning: Tuning,
    pub seed: u64,
}

impl SpecJson {
    /// `teacher` is the model that `teacher_model` names. A spec that was stored needs none.
    pub fn read(
        &self,
        default_seed: u64,
        teacher: Option<&Model>,
    ) -> Result<(Spec, Given), Invalid> {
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
                let weights = self.read_weights(&alphabet, teacher).at("weights")?;
                check_class(guards, &alphabet).at("guards.type")?;
                (
                    ModelType::Swfa(weights),
                    Some(guards),
                    if weights == Weights::Real { Limits::REAL } else { Limits::SWFA },
                )
            }
        };
        if let Some(model) = teacher {
            model.check_fits(&alphabet, model_type).map_err(Invalid::new).at("teacher_model")?;
        }
        let is_real = model_type == ModelType::Swfa(Weights::Real);
        let role = self.teacher.unwrap_or(match &self.teacher_model {
            _ if !self.sample.is_empty() => TeacherJson::None,
            Some(_) if !is_real => TeacherJson::Full,
            _ => TeacherJson::Membership,
        });
        self.check_options(model_type, &alphabet, role)?;
        let tuning = match is_real {
            true => Tuning {
                guards,
                tolerance: self.weights.as_ref().map_or(Ok(None), WeightsJson::tolerance)?,
                ..self.fit.clone().unwrap_or_default().read(&alphabet).at("fit")?
            },
            false => Tuning::default(),
        };

        let may_repeat = !is_real && role != TeacherJson::None && self.teacher_model.is_none();
        if self.repeats == Some(true) && !may_repeat {
            return Err(
                Invalid::new("this applies only where clients give exact answers").at("repeats")
            );
        }
        let given = self.limits.unwrap_or_default();

        let spec = Spec {
            name: check_name("name", self.name.as_deref())?,
            alphabet,
            model_type,
            guards,
            state_bound: self.state_bound,
            teacher: role,
            tuning,
            teacher_model: self.teacher_model.clone(),
            algorithm: self.algorithm.unwrap_or_default(),
            effort: self.effort.unwrap_or_default(),
            limits: Limits {
                max_states: given.max_states.unwrap_or(default.max_states),
                max_queries: given.max_queries.unwrap_or(default.max_queries),
            },
            repeats: self.repeats.unwrap_or(may_repeat),
            seed: self.seed.unwrap_or(default_seed),
        };
        let mut given = Given { examples: spec.read_examples(&self.examples)?, ..Given::default() };
        match is_real {
            true => given.traces = spec.read_runs(&self.traces)?,
            false => given.examples.extend(spec.read_traces(&self.traces)?),
        }
        given.sample = WordJson::read_all("sample", &self.sample, &spec.alphabet)?;
        given.answers = PastAnswer::read_all(&self.answers, &spec)?;
        given.counterexamples =
            WordJson::read_all("counterexamples", &self.counterexamples, &spec.alphabet)?;
        let unlabelled = given.examples.iter().position(|(_, value)| value.is_none());
        if let Some(place) = unlabelled.filter(|_| spec.is_passive()) {
            return Err(Invalid::new("is required, since there is no teacher to ask")
                .at(format_args!("examples[{place}].value")));
        }
        if let Some(model) = teacher {
            check_against(
                &spec,
                &given.examples,
                &model.over(&spec.alphabet).map_err(Invalid::new)?,
            )?;
        }
        Ok((spec, given))
    }

    fn read_weights(
        &self,
        alphabet: &Alphabet,
        teacher: Option<&Model>,
    ) -> Result<Weights, Invalid> {
        let weights = match (
            self.weights.as_ref().map(WeightsJson::read).transpose()?,
            teacher.map(Model::model_type),
        ) {
            (Some(weights), _) | (None, Some(ModelType::Swfa(weights))) => weights,
            _ if self.sample.is_empty() => Weights::default_for(alphabet),
            _ => Weights::Real,
        };
        match weights {
            Weights::Rational | Weights::Modular(_) | Weights::Real => {
                check_weights(alphabet, weights).map(|()| weights)
            }
            _ => Err(Invalid::new(format!(
                "learning needs a field (rational, modular or real weights), but the weights are {weights}"
            ))),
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
        let is_real = model_type == ModelType::Swfa(Weights::Real);
        let (exact, taught) =
            ("unless the weights are real".to_owned(), "with a teacher".to_owned());
        let (is_drawn, stored) =
            (!self.sample.is_empty(), "to a teacher_model with real weights".to_owned());
        let misfits = [
            ("fit", "this", &exact, !is_real && self.fit.is_some()),
            ("sample", "this", &exact, !is_real && is_drawn),
            ("sample", "this", &taught, !is_passive && is_drawn),
            (
                "teacher",
                "full",
                &stored,
                is_real && teacher == TeacherJson::Full && self.teacher_model.is_some(),
            ),
            ("teacher", "none", &exact, is_passive && !is_machine && !is_real),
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
            ("teacher", "none", &kind, is_passive && self.kind == Kind::Transducer),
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
    pub fn is_real(&self) -> bool {
        self.model_type == ModelType::Swfa(Weights::Real)
    }

    pub fn is_passive(&self) -> bool {
        self.teacher == TeacherJson::None
    }

    /// Whether two values are the same, within the tolerance and rounding if they are real.
    pub fn agree(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Real(a), Value::Real(b)) => {
                (a - b).abs() <= self.tuning.tolerance.unwrap_or(0.0) + 1e-12 * a.abs()
            }
            _ => a == b || *a == Value::Unknown || *b == Value::Unknown,
        }
    }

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
                ModelType::Swfa(Weights::Real) => {
                    Some(WeightsJson::Real { tolerance: spec.tuning.tolerance.map(Into::into) })
                }
                ModelType::Swfa(weights) => Some(weights.into()),
                ModelType::Machine(_) => None,
            },
            guards: spec.guards.map(Into::into),
            state_bound: spec.state_bound,
            examples: Vec::new(),
            traces: Vec::new(),
            sample: Vec::new(),
            answers: Vec::new(),
            counterexamples: Vec::new(),
            repeats: Some(spec.repeats),
            fit: spec.is_real().then(|| TuningJson::new(&spec.alphabet, &spec.tuning)),
            effort: Some(spec.effort),
            limits: Some(LimitsJson {
                max_states: Some(max_states),
                max_queries: Some(max_queries),
            }),
            seed: Some(spec.seed),
        }
    }
}
