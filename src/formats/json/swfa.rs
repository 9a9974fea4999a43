//! Weighted automata in JSON.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::model::kind_tag;
use super::weight::{read_weight, write_weight};
use super::{AlphabetJson, WeightJson, WeightsJson, each, integer, object};

use crate::automata::{
    Alphabet, Guard, GuardClass, MAX_POLYNOMIAL_DEGREE, Model, Pieces, Swfa, Transition,
    with_semiring,
};
use crate::formats::{Invalid, Located, Notation, check_symbols, excerpt};

kind_tag!(SwfaKind, Swfa);

/// A symbolic weighted automaton. A word's value is the sum over all paths of the initial weight,
/// times each guard's value on its symbol, times the final weight.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SwfaModel)]
pub struct SwfaJson {
    #[schema(inline)]
    kind: SwfaKind,
    alphabet: AlphabetJson,
    weights: WeightsJson,
    /// One weight for each state. States are numbered from 0.
    #[schema(value_type = Vec<WeightJson>)]
    initial: Vec<Value>,
    /// One weight for each state.
    #[serde(rename = "final")]
    #[schema(value_type = Vec<WeightJson>)]
    finals: Vec<Value>,
    /// Two states without a transition have the zero guard; with several, the sum.
    transitions: Vec<TransitionJson>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Transition)]
struct TransitionJson {
    from: usize,
    to: usize,
    guard: GuardJson,
}

/// A function from a symbol x to a weight. Borders increase strictly, and each is the first
/// symbol of the interval after it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = Guard)]
enum GuardJson {
    /// Over a finite alphabet. A symbol left out weighs zero.
    #[schema(title = "TableGuard")]
    Table {
        #[schema(value_type = IndexMap<String, WeightJson>)]
        values: IndexMap<String, Value>,
    },
    /// Coefficients run from the lowest degree up.
    #[schema(title = "PolynomialGuard")]
    Polynomial {
        #[schema(value_type = Vec<WeightJson>)]
        coefficients: Value,
    },
    /// One value for each interval, so one more than there are borders.
    #[schema(title = "IntervalsGuard")]
    Intervals {
        #[schema(value_type = Vec<i64>)]
        borders: Value,
        #[schema(value_type = Vec<WeightJson>)]
        values: Value,
    },
    /// The coefficients of one polynomial for each interval.
    #[schema(title = "PiecewiseGuard")]
    Piecewise {
        #[schema(value_type = Vec<i64>)]
        borders: Value,
        #[schema(value_type = Vec<Vec<WeightJson>>)]
        pieces: Value,
    },
    /// Over a word alphabet: a model over its inner alphabet, with the same weights.
    #[schema(title = "SwfaGuard")]
    Swfa {
        #[schema(value_type = Object)]
        model: Value,
    },
}

impl SwfaJson {
    pub fn new<S: Notation>(swfa: &Swfa<S>) -> Self {
        let Swfa { semiring, alphabet, .. } = swfa;
        let weights = |weights: &[S::Weight]| {
            weights.iter().map(|w| write_weight(&S::value(w.clone()))).collect()
        };
        let transition = |Transition { from, to, guard }: &Transition<Guard<S>>| TransitionJson {
            from: *from,
            to: *to,
            guard: GuardJson::new(semiring, alphabet, guard),
        };
        Self {
            kind: SwfaKind::Swfa,
            alphabet: alphabet.into(),
            weights: semiring.weights().into(),
            initial: weights(&swfa.initial),
            finals: weights(&swfa.finals),
            transitions: swfa.transitions.iter().map(transition).collect(),
        }
    }

    pub fn read(&self) -> Result<Model, Invalid> {
        with_semiring!(self.weights.read().at("weights")?, semiring => self.read_over(semiring).map(Model::from))
    }

    /// As a guard, whose alphabet and weights are already fixed.
    fn read_inner<S: Notation>(
        &self,
        semiring: &S,
        alphabet: &Alphabet,
    ) -> Result<Swfa<S>, Invalid> {
        let (own, outer) = (self.weights.read().at("weights")?, semiring.weights());
        if own != outer {
            return Err(
                Invalid::new(format!("are {own}, but the outer model's are {outer}")).at("weights")
            );
        }
        self.read_over(semiring.clone())?.over(alphabet).map_err(Invalid::new).at("alphabet")
    }

    fn read_over<S: Notation>(&self, semiring: S) -> Result<Swfa<S>, Invalid> {
        let alphabet = self.alphabet.read().at("alphabet")?;
        let states = self.initial.len();
        if self.finals.len() != states {
            let cause = format!("has {} weights, but initial has {states}", self.finals.len());
            return Err(Invalid::new(cause).at("final"));
        }
        let state = |state: usize| super::table::check_state(state, states).map(|()| state);

        let transition = |TransitionJson { from, to, guard }: &TransitionJson| {
            Ok(Transition {
                from: state(*from).at("from")?,
                to: state(*to).at("to")?,
                guard: guard.read(&semiring, &alphabet).at("guard")?,
            })
        };
        Ok(Swfa {
            initial: each("initial", &self.initial, |weight| read_weight(&semiring, weight))?,
            finals: each("final", &self.finals, |weight| read_weight(&semiring, weight))?,
            transitions: each("transitions", &self.transitions, transition)?,
            semiring,
            alphabet,
        })
    }
}

impl GuardJson {
    /// Writes the guard in the narrowest class that holds it.
    fn new<S: Notation>(semiring: &S, alphabet: &Alphabet, guard: &Guard<S>) -> Self {
        let weight = |weight: &S::Weight| write_weight(&S::value(weight.clone()));
        let Pieces { borders, polynomials } = match guard {
            Guard::Table(values) => {
                let named =
                    values.iter().map(|(&x, w)| (alphabet.name_of(x).to_owned(), weight(w)));
                return Self::Table { values: named.collect() };
            }
            Guard::Swfa(swfa) => {
                return Self::Swfa { model: serde_json::json!(SwfaJson::new(swfa)) };
            }
            Guard::Pieces(pieces) => pieces,
        };
        let polynomial = |coefficients: &Vec<S::Weight>| match coefficients.is_empty() {
            true => Value::from([weight(&semiring.zero())]),
            false => coefficients.iter().map(weight).collect(),
        };
        let constant = |piece: &Vec<S::Weight>| weight(piece.first().unwrap_or(&semiring.zero()));
        let borders = borders.as_slice().into();
        match guard.class() {
            GuardClass::Polynomial => {
                Self::Polynomial { coefficients: polynomial(&polynomials[0]) }
            }
            GuardClass::Intervals => {
                Self::Intervals { borders, values: polynomials.iter().map(constant).collect() }
            }
            _ => Self::Piecewise { borders, pieces: polynomials.iter().map(polynomial).collect() },
        }
    }

    fn read<S: Notation>(&self, semiring: &S, alphabet: &Alphabet) -> Result<Guard<S>, Invalid> {
        let weight = |json: &Value| read_weight(semiring, json);
        let polynomial = |json: &Value| match array(json)? {
            many if many.len() > MAX_POLYNOMIAL_DEGREE + 1 => Err(Invalid::new(format!(
                "the degree is above the limit of {MAX_POLYNOMIAL_DEGREE}"
            ))),
            coefficients => each("", coefficients, weight),
        };
        check_class(self.class(), alphabet).at("type")?;
        let guard = match self {
            Self::Swfa { model } => {
                let Alphabet::Word(inner) = alphabet else { unreachable!("the class is checked") };
                let swfa =
                    object::<SwfaJson>(model).and_then(|model| model.read_inner(semiring, inner));
                swfa.map(|swfa| Guard::Swfa(swfa.into())).at("model")
            }
            Self::Table { values } => {
                let entry = |(name, json): (&String, &Value)| {
                    let unknown = || {
                        Invalid::new(format!(
                            "{:?} is not one of the alphabet's symbols",
                            excerpt(name)
                        ))
                    };
                    let position = alphabet.position_of(name).ok_or_else(unknown)?;
                    Ok((position, weight(json).at(format_args!("[{name:?}]"))?))
                };
                values.iter().map(entry).collect::<Result<_, _>>().at("values").map(Guard::Table)
            }
            Self::Polynomial { coefficients } => {
                let polynomials = vec![polynomial(coefficients).at("coefficients")?];
                Ok(Guard::Pieces(Pieces { borders: Vec::new(), polynomials }))
            }
            Self::Intervals { borders, values } => {
                read_pieces(borders, "values", values, |json| Ok(vec![weight(json)?]))
            }
            Self::Piecewise { borders, pieces } => {
                read_pieces(borders, "pieces", pieces, polynomial)
            }
        }?;
        check_symbols(semiring, alphabet, &guard).map(|()| guard)
    }

    fn class(&self) -> GuardClass {
        match self {
            Self::Swfa { .. } => GuardClass::Swfa,
            Self::Table { .. } => GuardClass::Table,
            Self::Polynomial { .. } => GuardClass::Polynomial,
            Self::Intervals { .. } => GuardClass::Intervals,
            Self::Piecewise { .. } => GuardClass::Piecewise,
        }
    }
}

pub(super) fn check_class(class: GuardClass, alphabet: &Alphabet) -> Result<(), Invalid> {
    if alphabet.guard_classes().contains(&class) {
        return Ok(());
    }
    let allowed: Vec<&str> = alphabet.guard_classes().iter().map(|class| class.name()).collect();
    let class = class.name();
    Err(Invalid::new(format!(
        "{class} guards do not apply to {alphabet}; use {}",
        allowed.join(" or ")
    )))
}

fn array(json: &Value) -> Result<&Vec<Value>, Invalid> {
    json.as_array().ok_or_else(|| Invalid::new(format!("{} is not an array", excerpt(json))))
}

fn read_pieces<S: Notation>(
    borders: &Value,
    field: &str,
    pieces: &Value,
    polynomial: impl Fn(&Value) -> Result<Vec<S::Weight>, Invalid>,
) -> Result<Guard<S>, Invalid> {
    let borders = each("borders", array(borders).at("borders")?, integer)?;
    if let Some([low, high]) = borders.windows(2).find(|pair| pair[0] >= pair[1]) {
        return Err(
            Invalid::new(format!("must increase strictly, but {high} follows {low}")).at("borders")
        );
    }
    let polynomials = each(field, array(pieces).at(field)?, polynomial)?;
    if polynomials.len() != borders.len() + 1 {
        let (have, borders) = (polynomials.len(), borders.len());
        return Err(Invalid::new(format!(
            "has {have} entries, but {borders} borders need {}",
            borders + 1
        ))
        .at(field));
    }
    Ok(Guard::Pieces(Pieces { borders, polynomials }))
}
