//! The formats that a model can be written in.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::json::write_model;
use super::{Invalid, Look, att, dot, drawing, expression, readable, regex};
use crate::automata::Model;

/// What a model can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// The model itself, without its evidence
    Json,
    /// A page for a person to read
    Text,
    /// A rational expression
    Expression,
    /// A regex for a full match, of a DFA over text
    Regex,
    /// For Graphviz
    Dot,
    /// A drawing
    Svg,
    /// AT&T text for OpenFst, with exact weights
    Att,
    /// The same, with a weight such as 1/3 rounded to 17 digits or more
    AttRounded,
    /// The symbol table that goes with AT&T text
    AttSymbols,
}

impl Format {
    /// Refuses a model that the format cannot hold.
    pub fn write(self, model: &Model) -> Result<String, Invalid> {
        self.write_as(model, &Look::default())
    }

    /// The same, for a drawing that is thinned out.
    pub fn write_as(self, model: &Model, look: &Look) -> Result<String, Invalid> {
        match self {
            Self::Dot => match model {
                Model::Machine(machine) if *look == Look::default() && !machine.is_symbolic() => {
                    Ok(dot::write(machine))
                }
                _ => drawing::dot(model, look),
            },
            Self::Svg => drawing::svg(model, look),
            _ if !look.hidden.is_empty() => {
                Err(Invalid::new("applies only to dot and svg").at("hide"))
            }
            _ if *look != Look::default() => {
                Err(Invalid::new("`around` and `rounded` apply only to dot and svg"))
            }

            Self::Json => Ok(format!("{}\n", write_model(model).text())),
            Self::Text => Ok(readable(model)),
            Self::Expression => expression::write(model).map(|text| text + "\n"),
            Self::Regex => regex::write(model).map(|text| text + "\n"),
            Self::Att | Self::AttRounded => att::write(model, self == Self::AttRounded),
            Self::AttSymbols => att::write_symbols(model.alphabet()),
        }
    }
}
