//! Models and data as text. Nothing here knows about HTTP or SQL.
//!
//! ```
//! use swfa::automata::Model;
//! use swfa::formats::{Format, dot, json};
//!
//! let text = r#"digraph { off -> on [label="press/click"]; on -> off [label="press/clack"] }"#;
//! let switch = Model::from(dot::read(text, None)?);
//!
//! assert_eq!(json::read_model(Format::Json.write(&switch)?.as_bytes())?, switch);
//! assert!(Format::Svg.write(&switch)?.contains("clack"));
//! # Ok::<(), swfa::formats::Invalid>(())
//! ```

pub mod att;
mod comparison;
pub mod data;
pub mod dot;
mod drawing;
mod export;
pub mod expression;
mod invalid;
pub mod json;
mod notation;
pub mod plot;
mod readable;
pub mod regex;

pub(crate) use comparison::{Comparison, Over};
pub use drawing::{Hide, Look};
pub use export::Format;
pub use invalid::Invalid;
pub(crate) use invalid::{Located, excerpt};
pub(crate) use notation::{Notation, rounded};
pub(crate) use readable::readable;

use crate::automata::{Alphabet, Guard, Weights};

/// Refuses weights that have no place for the alphabet's floats.
fn check_weights(alphabet: &Alphabet, weights: Weights) -> Result<(), Invalid> {
    match weights {
        Weights::Real => Ok(()),
        _ if alphabet.has_reals() => Err(Invalid::new(format!(
            "an alphabet of {alphabet} needs real weights, not {weights} ones"
        ))),
        _ => Ok(()),
    }
}

/// Refuses a guard that computes with a symbol for which the semiring has no weight.
fn check_symbols<S: Notation>(
    semiring: &S,
    alphabet: &Alphabet,
    guard: &Guard<S>,
) -> Result<(), Invalid> {
    guard.foreign_symbol(semiring, alphabet).map_or(Ok(()), |x| {
        let weights = semiring.weights();
        Err(Invalid::new(format!(
            "the symbol {x} is no {weights} weight, so the guard must be constant there"
        )))
    })
}
