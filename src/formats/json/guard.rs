//! Guards in JSON.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::swfa::SwfaJson;
use super::weight::{WeightWriter, read_weight};
use super::{Nested, WeightJson, each, integer, leaf, object};
use crate::automata::{Alphabet, Guard, GuardClass, MAX_POLYNOMIAL_DEGREE, Pieces, Symbol};
use crate::formats::{Invalid, Located, Notation, check_symbols, excerpt};

/// A function from a symbol x to a weight. Borders increase strictly, and each is the first
/// symbol of the interval after it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = Guard)]
pub(super) enum GuardJson {
    /// Over a finite alphabet. A symbol left out weighs zero.
    #[schema(title = "TableGuard")]
    Table { values: TableValues },
    /// Coefficients run from the lowest degree up.
    #[schema(title = "PolynomialGuard")]
    Polynomial {
        #[schema(value_type = Vec<WeightJson>)]
        coefficients: Value,
    },
    /// One value for each interval, so one more than there are borders.
    #[schema(title = "IntervalsGuard")]
    Intervals {
        #[schema(value_type = Vec<f64>)]
        borders: Value,
        #[schema(value_type = Vec<WeightJson>)]
        values: Value,
    },
    /// The coefficients of one polynomial for each interval.
    #[schema(title = "PiecewiseGuard")]
    Piecewise {
        #[schema(value_type = Vec<f64>)]
        borders: Value,
        #[schema(value_type = Vec<Vec<WeightJson>>)]
        pieces: Value,
    },
    /// A polynomial over a vector alphabet: the sum of its terms.
    #[schema(title = "MultivariateGuard")]
    Multivariate {
        #[schema(value_type = Vec<TermJson>)]
        terms: Value,
    },
    /// Over a word alphabet: a model over its inner alphabet, with the same weights.
    #[schema(title = "SwfaGuard")]
    Swfa {
        #[schema(value_type = Nested)]
        model: Value,
    },
}

/// The weight of each name. It is a schema of its own, since generators of clients stumble on one that is inline.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[schema(value_type = IndexMap<String, WeightJson>, description = "The weight of each name.")]
pub(super) struct TableValues(IndexMap<String, Value>);

/// A coefficient times each channel to its power.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Term)]
struct TermJson {
    powers: Vec<u16>,
    #[schema(value_type = WeightJson)]
    coefficient: Value,
}

impl GuardJson {
    /// Writes the guard in the narrowest class that holds it.
    pub fn new<S: Notation>(
        semiring: &S,
        alphabet: &Alphabet,
        guard: &Guard<S>,
        writer: &WeightWriter,
    ) -> Self {
        let weight = |weight: &S::Weight| writer.write::<S>(weight);
        let Pieces { borders, polynomials } = match guard {
            Guard::Table(values) => {
                let named =
                    values.iter().map(|(&x, w)| (alphabet.name_of(x).to_owned(), weight(w)));
                return Self::Table { values: TableValues(named.collect()) };
            }
            Guard::Swfa(swfa) => {
                return Self::Swfa { model: serde_json::json!(SwfaJson::new(swfa, writer)) };
            }
            Guard::Terms(terms) => {
                let term = |(powers, w): (&[u16], _)| TermJson {
                    powers: powers.to_vec(),
                    coefficient: weight(w),
                };
                return Self::Multivariate {
                    terms: terms
                        .iter()
                        .map(|(powers, w)| serde_json::json!(term((powers, w))))
                        .collect(),
                };
            }
            Guard::Pieces(pieces) | Guard::RealPieces(pieces) => pieces,
        };
        let polynomial = |coefficients: &Vec<S::Weight>| match coefficients.is_empty() {
            true => Value::from([weight(&semiring.zero())]),
            false => coefficients.iter().map(weight).collect(),
        };
        let constant = |piece: &Vec<S::Weight>| weight(piece.first().unwrap_or(&semiring.zero()));
        let borders = write_borders(alphabet, borders).into();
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

    pub fn read<S: Notation>(
        &self,
        semiring: &S,
        alphabet: &Alphabet,
    ) -> Result<Guard<S>, Invalid> {
        let weight = |json: &Value| read_weight(semiring, json);
        let polynomial = |json: &Value| match array(json)? {
            many if many.len() > MAX_POLYNOMIAL_DEGREE + 1 => Err(Invalid::new(format!(
                "the degree is above the limit of {MAX_POLYNOMIAL_DEGREE}"
            ))),
            coefficients => each("", coefficients, weight),
        };
        check_class(self.class(), alphabet).at("type")?;
        let guard = match self {
            Self::Multivariate { terms } => {
                let Alphabet::Vector(channels) = alphabet else {
                    return Err(Invalid::new(format!(
                        "multivariate guards do not apply to {alphabet}"
                    ))
                    .at("type"));
                };
                let term = |json: &Value| {
                    let TermJson { powers, coefficient } = object(json)?;
                    if powers.len() != channels.len()
                        || powers.iter().any(|&power| usize::from(power) > MAX_POLYNOMIAL_DEGREE)
                    {
                        let cause = format!(
                            "must be {} numbers from 0 to {MAX_POLYNOMIAL_DEGREE}, one for each channel",
                            channels.len()
                        );
                        return Err(Invalid::new(cause).at("powers"));
                    }
                    Ok((powers.into(), weight(&coefficient).at("coefficient")?))
                };
                Ok(Guard::terms(semiring, each("terms", array(terms).at("terms")?, term)?))
            }
            Self::Polynomial { .. } if let Alphabet::Vector(_) = alphabet => {
                Err(Invalid::new("a polynomial over vectors is written as a multivariate guard")
                    .at("type"))
            }
            Self::Swfa { model } => {
                let Alphabet::Word(inner) = alphabet else { unreachable!("the class is checked") };
                let swfa =
                    object::<SwfaJson>(model).and_then(|model| model.read_inner(semiring, inner));
                swfa.map(|swfa| Guard::Swfa(swfa.into())).at("model")
            }
            Self::Table { values: TableValues(values) } => {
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
                Ok(Guard::pieces(alphabet, Pieces { borders: Vec::new(), polynomials }))
            }
            Self::Intervals { borders, values } => {
                read_pieces(alphabet, borders, "values", values, |json| Ok(vec![weight(json)?]))
            }
            Self::Piecewise { borders, pieces } => {
                read_pieces(alphabet, borders, "pieces", pieces, polynomial)
            }
        }?;
        check_symbols(semiring, alphabet, &guard).map(|()| guard)
    }

    fn class(&self) -> GuardClass {
        match self {
            Self::Swfa { .. } => GuardClass::Swfa,
            Self::Table { .. } => GuardClass::Table,
            Self::Polynomial { .. } | Self::Multivariate { .. } => GuardClass::Polynomial,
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

/// Integers, or floats over a real alphabet.
pub fn write_borders(alphabet: &Alphabet, borders: &[i64]) -> Vec<Value> {
    let border = |&border: &i64| {
        if let Alphabet::Real(_) = alphabet {
            Symbol::from(border).real().into()
        } else {
            border.into()
        }
    };
    borders.iter().map(border).collect()
}

fn read_pieces<S: Notation>(
    alphabet: &Alphabet,
    borders: &Value,
    field: &str,
    pieces: &Value,
    polynomial: impl Fn(&Value) -> Result<Vec<S::Weight>, Invalid>,
) -> Result<Guard<S>, Invalid> {
    let written = array(borders).at("borders")?;
    let borders = each("borders", written, |json| match alphabet {
        Alphabet::Real(_) => leaf(json, "a number").map(|x| Symbol::from_real(x).number()),
        _ => integer(json),
    })?;
    if let Some(place) = borders.windows(2).position(|pair| pair[0] >= pair[1]) {
        let (low, high) = (&written[place], &written[place + 1]);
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
    Ok(Guard::pieces(alphabet, Pieces { borders, polynomials }))
}
