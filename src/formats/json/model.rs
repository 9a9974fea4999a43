//! Models of any kind in JSON.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::machine::{DfaJson, MealyJson, MooreJson, TransducerJson};
use super::swfa::SwfaJson;
use super::{Written, parse};
use crate::automata::{MachineKind, Model, ModelType, with_swfa};
use crate::formats::Invalid;

/// The kind of model.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A word's value is a weight
    #[default]
    Swfa,
    /// A word is accepted or not
    Dfa,
    /// One output at the start, and one for each input
    Moore,
    /// One output for each input
    Mealy,
    /// Any number of outputs for each input, run together
    Transducer,
}

impl Kind {
    pub(crate) fn machine(self) -> Option<MachineKind> {
        match self {
            Self::Swfa => None,
            Self::Dfa => Some(MachineKind::Dfa),
            Self::Moore => Some(MachineKind::Moore),
            Self::Mealy => Some(MachineKind::Mealy),
            Self::Transducer => Some(MachineKind::Transducer),
        }
    }
}

impl From<ModelType> for Kind {
    fn from(model_type: ModelType) -> Self {
        match model_type {
            ModelType::Swfa(_) => Self::Swfa,
            ModelType::Machine(MachineKind::Dfa) => Self::Dfa,
            ModelType::Machine(MachineKind::Moore) => Self::Moore,
            ModelType::Machine(MachineKind::Mealy) => Self::Mealy,
            ModelType::Machine(MachineKind::Transducer) => Self::Transducer,
        }
    }
}

/// Declares the `kind` of one form of model, so that its schema allows no other.
macro_rules! kind_tag {
    ($name:ident, $variant:ident) => {
        #[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        enum $name {
            $variant,
        }
    };
}
pub(super) use kind_tag;

/// A model of any kind. States are numbered from 0.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = Model)]
pub enum ModelJson<'a> {
    Swfa(SwfaJson),
    Dfa(DfaJson<'a>),
    Moore(MooreJson<'a>),
    Mealy(MealyJson<'a>),
    Transducer(TransducerJson<'a>),
}

/// An error names the path to the value that is wrong.
pub fn read_model(json: &[u8]) -> Result<Model, Invalid> {
    // Reading it as a tagged enum would hold it all in memory twice, and lose the path of an error.
    #[derive(Deserialize)]
    #[serde(expecting = "a model")]
    struct Head {
        kind: Kind,
    }
    match parse::<Head>(json)?.kind {
        Kind::Swfa => parse::<SwfaJson>(json)?.read(),
        Kind::Dfa => parse::<DfaJson>(json)?.read().map(Model::from),
        Kind::Moore => parse::<MooreJson>(json)?.read().map(Model::from),
        Kind::Mealy => parse::<MealyJson>(json)?.read().map(Model::from),
        Kind::Transducer => parse::<TransducerJson>(json)?.read().map(Model::from),
    }
}

/// The same model always gives the same text.
pub fn write_model(model: &Model) -> Written {
    Written::new(
        &with_swfa!(model, swfa => ModelJson::Swfa(SwfaJson::new(swfa, &Default::default())), machine => {
            match machine.kind() {
                MachineKind::Dfa => ModelJson::Dfa(DfaJson::new(machine)),
                MachineKind::Moore => ModelJson::Moore(MooreJson::new(machine)),
                MachineKind::Mealy => ModelJson::Mealy(MealyJson::new(machine)),
                MachineKind::Transducer => ModelJson::Transducer(TransducerJson::new(machine)),
            }
        }),
    )
}
