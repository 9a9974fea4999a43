//! What a session with real weights may be told, and what it cannot be asked to fit.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{AlgorithmJson, Given, Spec, TeacherJson, WordJson};
use crate::automata::{Alphabet, GuardClass, Value, Word};
use crate::formats::{Invalid, Located};
use crate::learn::{MIN_RECORDED_VALUES, Norm, Tuning, check_size};

/// A black box is asked about uniform symbols, which say nothing of the small ones in a wider range.
const MAX_ASKED_INTEGERS: usize = 1 << 32;

/// What fills the gaps of a Hankel block: `frobenius` draws them to zero, and `nuclear` draws the
/// block to a low rank.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[schema(as = Norm)]
pub enum NormJson {
    Frobenius,
    Nuclear,
}

/// Overrides for a fit with real weights. What is left out is chosen on held-out data.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FitOptions)]
pub struct TuningJson {
    pub states: Option<usize>,
    /// Of the guards' polynomials.
    #[schema(maximum = 24)]
    pub degree: Option<usize>,
    /// The strength of the ridge penalty; with `thesis`, the weight τ of the norm; for a sample,
    /// the pseudo-count.
    pub regularization: Option<f64>,
    /// The mask's rows. The empty word is added.
    pub prefixes: Option<Vec<WordJson>>,
    /// The mask's columns. The empty word is added.
    pub suffixes: Option<Vec<WordJson>>,
    /// How many prefixes and suffixes are picked, where they are not given.
    pub mask_size: Option<usize>,
    /// The symbols σ at which guards are sampled, written as one word.
    pub symbols: Option<WordJson>,
    /// Default: `nuclear`.
    pub norm: Option<NormJson>,
}

impl TuningJson {
    pub fn new(alphabet: &Alphabet, tuning: &Tuning) -> Self {
        let side =
            |words: &Option<Vec<Word>>| words.as_ref().map(|words| WordJson::all(alphabet, words));
        Self {
            states: tuning.states,
            degree: tuning.degree,
            regularization: tuning.regularization,
            prefixes: side(&tuning.prefixes),
            suffixes: side(&tuning.suffixes),
            mask_size: tuning.mask_size,
            symbols: tuning.symbols.as_ref().map(|symbols| WordJson::new(alphabet, symbols)),
            norm: tuning.norm.map(|norm| {
                if norm == Norm::Nuclear { NormJson::Nuclear } else { NormJson::Frobenius }
            }),
        }
    }

    pub(super) fn read(&self, alphabet: &Alphabet) -> Result<Tuning, Invalid> {
        let side = |field, words: &Option<Vec<WordJson>>| {
            words.as_ref().map(|words| WordJson::read_all(field, words, alphabet)).transpose()
        };
        let tuning = Tuning {
            states: self.states,
            degree: self.degree,
            regularization: self.regularization,
            prefixes: side("prefixes", &self.prefixes)?,
            suffixes: side("suffixes", &self.suffixes)?,
            mask_size: self.mask_size,
            symbols: self
                .symbols
                .as_ref()
                .map(|word| word.read(alphabet))
                .transpose()
                .at("symbols")?
                .map(|word| word.to_vec()),
            norm: self.norm.map(|norm| match norm {
                NormJson::Frobenius => Norm::Frobenius,
                NormJson::Nuclear => Norm::Nuclear,
            }),
            ..Tuning::default()
        };
        tuning.check().map_err(|(field, cause)| Invalid::new(cause).at(field))?;
        Ok(tuning)
    }
}

impl Spec {
    /// Refuses a new session with real weights that could not be fitted, or whose options would
    /// have no effect.
    pub fn check_fit(&self, given: &Given) -> Result<(), Invalid> {
        if !self.is_real() {
            return Ok(());
        }
        let Self { alphabet, tuning, .. } = self;
        let (is_drawn, is_passive) = (!given.sample.is_empty(), self.teacher == TeacherJson::None);
        let (is_thesis, is_traced) =
            (self.algorithm == AlgorithmJson::Thesis, !given.traces.is_empty());
        let has_mask = tuning.prefixes.is_some()
            || tuning.suffixes.is_some()
            || tuning.mask_size.is_some()
            || tuning.symbols.is_some();
        let is_wide = matches!(alphabet, Alphabet::Integer { .. })
            && alphabet.span().size() > MAX_ASKED_INTEGERS;
        let known =
            given.examples.iter().filter(|(_, value)| matches!(value, Some(Value::Real(_))));
        let words = foldhash::HashSet::from_iter(known.map(|(word, _)| word)).len();
        let values = words
            + given.sample.len()
            + given.traces.iter().map(|trace| trace.values.len()).sum::<usize>();
        let too_few = format!(
            "a fit needs at least {MIN_RECORDED_VALUES} values or draws, so that some can be held out, but there are {values}"
        );
        let states = format!("must be from 1 to max_states, which is {}", self.limits.max_states);
        let faults = [
            (
                "alphabet",
                "real weights are not learned over words",
                matches!(alphabet, Alphabet::Word(_)),
            ),
            (
                "alphabet",
                "over text, real weights are learned only from a sample",
                *alphabet == Alphabet::Text && !is_drawn,
            ),
            (
                "alphabet",
                "a sample needs a finite alphabet, integers or text",
                is_drawn && alphabet.has_reals(),
            ),
            (
                "alphabet",
                "with real weights, give the range that the inputs really take, of at most 2^32 integers",
                is_wide && !is_passive,
            ),
            (
                "sample",
                "cannot go with examples or traces",
                is_drawn && (is_traced || !given.examples.is_empty()),
            ),
            (
                if is_drawn { "sample" } else { "examples" },
                &too_few,
                is_passive && values < MIN_RECORDED_VALUES,
            ),
            (
                "algorithm",
                "thesis needs the values of many short words, and does not apply to traces",
                is_thesis && is_traced,
            ),
            (
                "guards",
                "borders are found only by asking, and not by the thesis's algorithm",
                tuning.guards == Some(GuardClass::Intervals)
                    && !is_drawn
                    && (is_passive || is_thesis),
            ),
            (
                "weights.tolerance",
                "does not apply to a sample",
                is_drawn && tuning.tolerance.is_some(),
            ),
            (
                "limits.max_states",
                "must be at least 1 with real weights",
                self.limits.max_states == 0,
            ),
            (
                "fit.states",
                &states,
                tuning.states.is_some_and(|states| !(1..=self.limits.max_states).contains(&states)),
            ),
            (
                "fit.degree",
                "does not apply to tables or intervals",
                tuning.degree.is_some()
                    && (is_drawn
                        || matches!(
                            tuning.guards,
                            Some(GuardClass::Table | GuardClass::Intervals)
                        )),
            ),
            (
                "fit",
                "a mask does not apply to traces, and to a sample only with the algorithm thesis",
                has_mask && is_passive && (is_traced || (is_drawn && !is_thesis)),
            ),
            (
                "fit.norm",
                "does not apply to traces or a sample",
                tuning.norm.is_some() && is_passive && (is_traced || is_drawn),
            ),
            (
                "fit.regularization",
                "does not apply to the thesis's algorithm on a sample",
                is_drawn && is_thesis && tuning.regularization.is_some(),
            ),
            (
                "fit.regularization",
                "must be above 0, or some words would be impossible",
                is_drawn && tuning.regularization.is_some_and(|count| count < 1e-100),
            ),
        ];
        if let Some((field, cause, _)) = faults.into_iter().find(|&(.., is_fault)| is_fault) {
            return Err(Invalid::new(cause).at(field));
        }
        if is_drawn {
            Ok(())
        } else {
            check_size(alphabet, tuning, is_passive && !is_thesis).map_err(Invalid::new).at("fit")
        }
    }
}
