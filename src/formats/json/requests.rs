//! Requests about stored models.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    AlphabetJson, Kind, ModelJson, ValueJson, WeightJson, WeightsJson, WordJson, Written,
    read_model,
};
use crate::algebra::random_stream;
use crate::automata::{Combination, Model, OperationError, Prediction, Span, Weights, with_swfa};
use crate::formats::{Invalid, Located, Notation, att, dot, expression, regex};

/// A model to store, given as exactly one of `model`, `expression`, `att`, `dot` and `regex`.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewModel {
    #[schema(value_type = Option<ModelJson>)]
    model: Option<Written>,
    /// A rational expression, such as `.* [x^2] .*`. It needs `alphabet`.
    expression: Option<String>,
    /// AT&T text, as OpenFst prints it. It needs `weights`.
    att: Option<String>,
    /// A DFA, a Moore or Mealy machine or a transducer, as a Graphviz file.
    dot: Option<String>,
    /// It becomes the DFA over text of the strings that match in full.
    regex: Option<String>,
    /// For `dot`. Default: what the graph looks like.
    kind: Option<Kind>,
    alphabet: Option<AlphabetJson>,
    /// Default for an expression: rational, or real over reals.
    weights: Option<WeightsJson>,
    /// A label for lists.
    pub name: Option<String>,
}

impl NewModel {
    pub fn read(&self) -> Result<Model, Invalid> {
        let alphabet = self.alphabet.as_ref().map(AlphabetJson::read).transpose().at("alphabet")?;
        let weights = self.weights.as_ref().map(WeightsJson::read).transpose().at("weights")?;
        let needed =
            |field: &str, by: &str| Invalid::new(format!("is required with {by}")).at(field);
        let kind = match self.kind.map(Kind::machine) {
            Some(kind) if kind.is_none() || self.dot.is_none() => {
                return Err(Invalid::new("only says which kind of machine `dot` holds").at("kind"));
            }
            kind => kind.flatten(),
        };
        let is_whole = self.model.is_some() || self.dot.is_some() || self.regex.is_some();
        if is_whole && (alphabet.is_some() || weights.is_some()) {
            return Err(Invalid::new(
                "a model has its own alphabet and weights, so give none beside it",
            ));
        }
        match (&self.model, &self.dot, &self.regex, &self.expression, &self.att) {
            (Some(model), None, None, None, None) => {
                read_model(model.text().as_bytes()).at("model")
            }
            (None, Some(text), None, None, None) => {
                dot::read(text, kind).map(Model::from).at("dot")
            }
            (None, None, Some(text), None, None) => {
                regex::compile(text).map(Model::from).at("regex")
            }
            (None, None, None, Some(text), None) => {
                let alphabet = alphabet.ok_or_else(|| needed("alphabet", "an expression"))?;
                expression::compile(
                    text,
                    &alphabet,
                    weights.unwrap_or(Weights::default_for(&alphabet)),
                )
                .at("expression")
            }
            (None, None, None, None, Some(text)) => {
                let weights = weights
                    .ok_or_else(|| needed("weights", "AT&T text, which does not name its own"))?;
                att::read(text, alphabet.as_ref(), weights).at("att")
            }
            _ => Err(Invalid::new("give exactly one of model, expression, att, dot and regex")),
        }
    }
}

/// `product` is the Cauchy product, and `hadamard` the product word by word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Sum,
    Product,
    Hadamard,
    Scale,
    Star,
}

impl Operation {
    /// `None` for an operation on one model.
    pub fn combination(self) -> Option<Combination> {
        match self {
            Self::Sum => Some(Combination::Sum),
            Self::Product => Some(Combination::Product),
            Self::Hadamard => Some(Combination::Hadamard),
            Self::Scale | Self::Star => None,
        }
    }

    /// Takes `other` or `scalar` where the operation has such an operand, and refuses it elsewhere.
    pub fn apply(
        self,
        model: &Model,
        other: Option<&Model>,
        scalar: Option<&str>,
    ) -> Result<Model, Invalid> {
        let operands = [
            ("other", self.combination().is_some(), other.is_some()),
            ("scalar", self == Self::Scale, scalar.is_some()),
        ];
        if let Some((field, is_needed, _)) =
            operands.into_iter().find(|(_, is_needed, is_given)| is_needed != is_given)
        {
            return Err(Invalid::new(if is_needed {
                "is required by this operation"
            } else {
                "is not used by this operation"
            })
            .at(field));
        }
        match (self.combination().zip(other), scalar) {
            (Some((combination, other)), _) => model.combine(combination, other),
            (_, Some(text)) => with_swfa!(model, swfa => swfa.scaled(&swfa.semiring.parse(text).at("scalar")?).into_model(),
                machine => Err(OperationError::NotWeighted("scaling", machine.kind()))),
            _ => model.star(),
        }
        .map_err(Invalid::new)
    }
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Combine {
    pub operation: Operation,
    /// The id of the second model, for `sum`, `product` and `hadamard`.
    pub other: Option<String>,
    /// For `scale`.
    pub scalar: Option<WeightJson>,
    /// A label for the result.
    pub name: Option<String>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Minimize {
    /// A label for the result.
    pub name: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub words: Vec<WordJson>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Values {
    /// In the order of the words.
    pub values: Vec<ValueJson>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EquivalenceQuery {
    #[schema(value_type = ModelJson)]
    pub hypothesis: Written,
}

/// With a `hypothesis_id` added, this is a session's verdict.
#[derive(Debug, Serialize, ToSchema)]
pub struct Equivalence {
    pub equivalent: bool,
    /// A shortest word on which the two differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<WordJson>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    /// The inputs, from the initial state on.
    pub word: WordJson,
}

/// The most words that one request draws.
const MAX_DRAWS: usize = 1_000_000;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Draw {
    /// Default: 1.
    #[schema(maximum = 1_000_000)]
    pub count: Option<usize>,
    /// Makes the draws repeatable.
    pub seed: Option<u64>,
}

impl Draw {
    pub fn from(&self, model: &Model) -> Result<Vec<WordJson>, Invalid> {
        let count = self.count.unwrap_or(1);
        if count > MAX_DRAWS {
            return Err(
                Invalid::new(format!("{count} is above the limit of {MAX_DRAWS}")).at("count")
            );
        }
        let mut random = random_stream(self.seed.unwrap_or_else(rand::random), &[]);
        let words = model.distribution().and_then(|source| source.draw(count, &mut random));
        Ok(WordJson::all(model.alphabet(), &words.map_err(Invalid::new)?))
    }
}

/// What follows a prefix. The probabilities of the end and of all symbols sum to 1.
#[derive(Debug, Serialize, ToSchema)]
pub struct NextSymbol {
    /// The probability that the word ends here.
    pub end: f64,
    /// In the alphabet's order, without the impossible ones.
    pub symbols: Vec<Chance>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Chance {
    /// As a word of one symbol.
    pub symbol: WordJson,
    /// Over integers and text: every symbol up to this one has the same probability.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<WordJson>,
    pub probability: f64,
}

impl NextSymbol {
    pub fn after(model: &Model, prefix: &WordJson) -> Result<Self, Invalid> {
        let (source, alphabet) = (model.distribution().map_err(Invalid::new)?, model.alphabet());
        let prefix = prefix.read(alphabet).at("word")?;
        model.check_work(std::slice::from_ref(&prefix)).map_err(Invalid::new).at("word")?;
        let Prediction { end, symbols } = source.after(&prefix).map_err(Invalid::new)?;
        let word = |x: i64| WordJson::new(alphabet, &[x.into()]);
        let chance = |(span, probability): (Span, f64)| Chance {
            symbol: word(span.first),
            through: (span.last > span.first).then(|| word(span.last)),
            probability,
        };
        Ok(Self { end, symbols: symbols.into_iter().map(chance).collect() })
    }
}
