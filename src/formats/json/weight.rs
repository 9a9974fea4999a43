//! Weights in JSON. An exact weight never passes through a float.

use std::borrow::Cow;
use std::cell::RefCell;

use dashu_int::IBig;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{AnyOfBuilder, ObjectBuilder, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::{leaf, string};
use crate::algebra::PrimeField;
use crate::automata::{Value, Weights};
use crate::formats::{Invalid, Located, Notation, excerpt};

/// What the values of words are.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = Weights)]
pub enum WeightsJson {
    /// Exact fractions.
    #[schema(title = "RationalWeights")]
    Rational {},
    /// The integers modulo a prime below 2^64. Any number given stands for its residue.
    #[schema(title = "ModularWeights")]
    Modular {
        #[schema(value_type = u64)]
        modulus: serde_json::Value,
    },
    /// Or and and: a symbolic automaton. Not for sessions.
    #[schema(title = "BooleanWeights")]
    Boolean {},
    /// 0, 1, 2, … Not for sessions.
    #[schema(title = "NaturalWeights")]
    Natural {},
    /// Minimum and plus on exact fractions, with "inf" as the zero. Not for sessions.
    #[schema(title = "TropicalWeights")]
    Tropical {},
    /// Double-precision floats.
    #[schema(title = "RealWeights")]
    Real {
        /// For a session: the absolute error that an answer may have. Without it, the model's
        /// error on held-out answers stands in.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<f64>, minimum = 0)]
        tolerance: Option<serde_json::Value>,
    },
}

impl WeightsJson {
    pub fn tolerance(&self) -> Result<Option<f64>, Invalid> {
        let Self::Real { tolerance: Some(json) } = self else { return Ok(None) };
        match leaf(json, "a number").at("tolerance")? {
            tolerance @ 0.0.. => Ok(Some(tolerance).filter(|&tolerance| tolerance > 0.0)),
            _ => Err(Invalid::new(format!("{json} is negative")).at("tolerance")),
        }
    }
    pub fn read(&self) -> Result<Weights, Invalid> {
        match self {
            Self::Rational {} => Ok(Weights::Rational),
            Self::Boolean {} => Ok(Weights::Boolean),
            Self::Natural {} => Ok(Weights::Natural),
            Self::Tropical {} => Ok(Weights::Tropical),
            Self::Real { .. } => self.tolerance().map(|_| Weights::Real),
            Self::Modular { modulus } => {
                let modulus = leaf(modulus, "a prime below 2^64").at("modulus")?;
                let composite = || Invalid::new(format!("{modulus} is not a prime")).at("modulus");
                PrimeField::new(modulus).map(Weights::Modular).ok_or_else(composite)
            }
        }
    }
}

impl From<Weights> for WeightsJson {
    fn from(weights: Weights) -> Self {
        match weights {
            Weights::Rational => Self::Rational {},
            Weights::Boolean => Self::Boolean {},
            Weights::Natural => Self::Natural {},
            Weights::Tropical => Self::Tropical {},
            Weights::Real => Self::Real { tolerance: None },
            Weights::Modular(field) => Self::Modular { modulus: field.modulus().into() },
        }
    }
}

/// A weight as it was written, with every digit of a bare number kept.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WeightJson(Box<RawValue>);

impl WeightJson {
    pub fn text(&self) -> Cow<'_, str> {
        unquoted(&self.0)
    }
}

/// What is written, without the quotes of a string.
pub(super) fn unquoted(json: &RawValue) -> Cow<'_, str> {
    string(json.get()).unwrap_or(json.get().into())
}

/// The weights of one model. They share few denominators, and each is put into digits once.
#[derive(Default)]
pub(super) struct WeightWriter(RefCell<HashMap<IBig, String>>);

impl WeightWriter {
    pub fn write<S: Notation>(&self, weight: &S::Weight) -> serde_json::Value {
        let value = S::value(weight.clone());
        let Value::Exact(fraction) = &value else { return write_weight(&value) };
        if fraction.is_integer() {
            return write_weight(&value);
        }
        let mut denominators = self.0.borrow_mut();
        let below = denominators.entry(fraction.denominator().clone());
        format!("{}/{}", fraction.numerator(), below.or_insert_with_key(IBig::to_string)).into()
    }
}

pub(super) fn write_weight(value: &Value) -> serde_json::Value {
    match *value {
        Value::Boolean(truth) => truth.into(),
        Value::Real(number) => number.into(),
        _ => value.to_string().into(),
    }
}

impl PartialSchema for WeightJson {
    fn schema() -> RefOr<Schema> {
        let description = "An exact weight is written as a string such as \"-3/4\", and read from \
            that, \"0.75\" or \"1e-3\". In a model, a JSON \
            number must be an integer of at most 64 bits. \
            A real weight is a number, and a boolean one true or false.";
        let forms = [Type::String, Type::Number, Type::Boolean]
            .map(|form| ObjectBuilder::new().schema_type(form));
        let either = forms.into_iter().fold(AnyOfBuilder::new(), AnyOfBuilder::item);
        Schema::AnyOf(either.description(Some(description)).build()).into()
    }
}

impl ToSchema for WeightJson {
    fn name() -> Cow<'static, str> {
        "Weight".into()
    }
}

/// A weight inside a model, where serde has already turned any long number into a float.
pub(super) fn read_weight<S: Notation>(
    semiring: &S,
    json: &serde_json::Value,
) -> Result<S::Weight, Invalid> {
    match json {
        serde_json::Value::String(text) => semiring.parse(text),
        serde_json::Value::Bool(_) => semiring.parse(&json.to_string()),
        serde_json::Value::Number(number)
            if !number.is_f64() || semiring.weights() == Weights::Real =>
        {
            semiring.parse(&number.to_string())
        }
        _ => Err(Invalid::new(format!(
            "{} cannot be read as an exact weight; write it as a string, such as \"3/4\"",
            excerpt(json)
        ))),
    }
}
