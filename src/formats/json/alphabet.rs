//! Alphabets in JSON.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{Nested, each, integer, leaf, object};
use crate::automata::{Alphabet, Interval};
use crate::formats::{Invalid, Located, excerpt};

const MAX_SYMBOLS: usize = 65_536;
const MAX_CHANNELS: usize = 64;
const MAX_NESTING: usize = 8;
const MAX_NAME_BYTES: usize = 1024;

/// The largest integer that every JSON reader keeps exact.
const WIDEST: i64 = (1 << 53) - 1;

/// The symbols that words are made of.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = Alphabet)]
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum AlphabetJson {
    /// A word is an array of these names.
    #[schema(title = "FiniteAlphabet")]
    Finite {
        #[schema(value_type = Vec<String>, min_items = 1)]
        symbols: Value,
    },
    /// A word is an array of integers. Both ends are inclusive, and default to ±(2^53 − 1).
    #[schema(title = "IntegerAlphabet")]
    Integer {
        #[schema(value_type = Option<i64>)]
        min: Option<Value>,
        #[schema(value_type = Option<i64>)]
        max: Option<Value>,
    },
    /// A word is a string of Unicode scalar values. A guard's x is the code point.
    #[schema(title = "TextAlphabet")]
    Text {},
    /// A word is an array of numbers. Both ends are inclusive.
    #[schema(title = "RealAlphabet")]
    Real {
        #[schema(value_type = f64)]
        min: Value,
        #[schema(value_type = f64)]
        max: Value,
    },
    /// A word is an array of arrays, each with one number for each input channel.
    #[schema(title = "VectorAlphabet")]
    Vector {
        #[schema(value_type = Vec<f64>, min_items = 1)]
        min: Value,
        #[schema(value_type = Vec<f64>, min_items = 1)]
        max: Value,
    },
    /// A word is an array of words over the alphabet `of`, and the guards are automata.
    #[schema(title = "WordAlphabet")]
    Word {
        #[schema(value_type = Nested)]
        of: Value,
    },
}

impl AlphabetJson {
    /// Checks it.
    pub fn read(&self) -> Result<Alphabet, Invalid> {
        self.read_nested(0)
    }

    fn read_nested(&self, depth: usize) -> Result<Alphabet, Invalid> {
        match self {
            Self::Word { .. } if depth == MAX_NESTING => {
                Err(Invalid::new(format!("word alphabets are nested more than {MAX_NESTING} deep")))
            }
            Self::Word { of } => object::<Self>(of)
                .and_then(|of| of.read_nested(depth + 1))
                .map(Alphabet::words_of)
                .at("of"),
            Self::Finite { symbols } => {
                finite_alphabet(leaf(symbols, "an array of strings").at("symbols")?)
            }
            Self::Integer { min, max } => {
                let min = min.as_ref().map_or(Ok(-WIDEST), integer).at("min")?;
                let max = max.as_ref().map_or(Ok(WIDEST), integer).at("max")?;
                if min > max {
                    return Err(
                        Invalid::new(format!("{min} is above max, which is {max}")).at("min")
                    );
                }
                Ok(Alphabet::Integer { min, max })
            }
            Self::Text {} => Ok(Alphabet::Text),
            Self::Real { min, max } => {
                let [min, max] = [(min, "min"), (max, "max")]
                    .map(|(end, field)| leaf(end, "a number").at(field));
                interval(min?, max?).map(Alphabet::Real).at("min")
            }
            Self::Vector { min, max } => {
                let [min, max] = [(min, "min"), (max, "max")]
                    .map(|(ends, field)| leaf::<Vec<f64>>(ends, "an array of numbers").at(field));
                let (min, max) = (min?, max?);
                if min.len() != max.len() {
                    return Err(Invalid::new(format!(
                        "has {} channels, but min has {}",
                        max.len(),
                        min.len()
                    ))
                    .at("max"));
                }
                vector_alphabet(each("min", min.into_iter().zip(max), |(min, max)| {
                    interval(min, max)
                })?)
                .at("min")
            }
        }
    }
}

fn interval(min: f64, max: f64) -> Result<Interval, Invalid> {
    let above = || Invalid::new(format!("{min:?} is above max, which is {max:?}"));
    (min <= max).then_some(Interval { min, max }).ok_or_else(above)
}

pub fn vector_alphabet(channels: Vec<Interval>) -> Result<Alphabet, Invalid> {
    match channels.len() {
        1..=MAX_CHANNELS => Ok(Alphabet::Vector(channels.into())),
        count => {
            Err(Invalid::new(format!("there must be 1 to {MAX_CHANNELS} channels, not {count}")))
        }
    }
}

/// Refuses repeats, and names past the limits.
pub fn finite_alphabet(names: Vec<String>) -> Result<Alphabet, Invalid> {
    if !(1..=MAX_SYMBOLS).contains(&names.len()) {
        let cause = format!("there must be 1 to {MAX_SYMBOLS} symbols, not {}", names.len());
        return Err(Invalid::new(cause).at("symbols"));
    }
    let mut set = IndexSet::default();
    each("symbols", names, |name| match set.insert_full(name) {
        (index, false) => Err(Invalid::new(format!("{:?} is listed twice", excerpt(&set[index])))),
        (index, true) if set[index].len() > MAX_NAME_BYTES => {
            Err(Invalid::new(format!("the name is longer than {MAX_NAME_BYTES} bytes")))
        }
        _ => Ok(()),
    })?;
    Ok(Alphabet::Finite(Arc::new(set)))
}

impl From<&Alphabet> for AlphabetJson {
    fn from(alphabet: &Alphabet) -> Self {
        match alphabet {
            Alphabet::Finite(names) => Self::Finite { symbols: names.iter().cloned().collect() },
            &Alphabet::Integer { min, max } => {
                Self::Integer { min: Some(min.into()), max: Some(max.into()) }
            }
            Alphabet::Text => Self::Text {},
            &Alphabet::Real(Interval { min, max }) => {
                Self::Real { min: min.into(), max: max.into() }
            }
            Alphabet::Vector(channels) => Self::Vector {
                min: channels.iter().map(|channel| channel.min).collect(),
                max: channels.iter().map(|channel| channel.max).collect(),
            },
            Alphabet::Word(inner) => Self::Word { of: serde_json::json!(Self::from(&**inner)) },
        }
    }
}
