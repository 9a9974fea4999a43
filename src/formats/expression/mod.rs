//! Rational expressions, in both directions of the Kleene–Schützenberger theorem.
//!
//! ```
//! use swfa::automata::{Alphabet, Weights, Word};
//! use swfa::formats::expression::{compile, write};
//!
//! let digits = Alphabet::Integer { min: 0, max: 9 };
//! let squares = compile(".* [x^2] .*", &digits, Weights::Rational).unwrap();
//! assert_eq!(squares.values(&[Word::from_iter([3, 4])]).unwrap()[0].to_string(), "25");
//! assert_eq!(write(&squares).unwrap(), ".* [x^2] .*");
//! ```

mod cases;
mod eliminate;
mod formula;
mod scanner;
mod series;

pub(super) use formula::label;

use super::{Invalid, Notation};
use crate::automata::{Alphabet, Budget, Model, OperationError, Weights, with_semiring, with_swfa};

/// The most bytes in an expression, read or written.
pub(crate) const MAX_BYTES: usize = 1 << 20;

/// The most brackets around any part of an expression.
const MAX_DEPTH: usize = 100;

/// An error gives the column, and the line if there are several.
pub fn compile(text: &str, alphabet: &Alphabet, weights: Weights) -> Result<Model, Invalid> {
    fn over<S: Notation>(semiring: S, text: &str, alphabet: &Alphabet) -> Result<Model, Invalid> {
        // Each part is copied once for each operation above it.
        let mut parser = scanner::Parser::new(semiring, text, Budget(2 * Budget::MODEL.0));
        let swfa = parser.whole(alphabet)?;
        Budget::MODEL
            .clone()
            .spend(swfa.size())
            .and_then(|()| swfa.into_model())
            .map_err(Invalid::new)
    }
    check_channels(alphabet)?;
    super::check_weights(alphabet, weights)?;
    if text.len() > MAX_BYTES {
        return Err(Invalid::new(format!("it is longer than the limit of {MAX_BYTES} bytes")));
    }
    with_semiring!(weights, semiring => over(semiring, text, alphabet)).map(Model::simplified)
}

/// The length of an expression can grow fourfold with each state, so dense models of more than
/// about six states are refused.
pub fn write(model: &Model) -> Result<String, Invalid> {
    check_channels(model.alphabet())?;
    let written = with_swfa!(&model.clone().simplified(),
        swfa => eliminate::expression(swfa, MAX_BYTES),
        machine => return Err(Invalid::new(OperationError::NotWeighted("an expression", machine.kind()))));
    written.map(|part| part.text).ok_or_else(|| {
        let limits = format!("{MAX_BYTES} bytes and {MAX_DEPTH} levels of brackets");
        Invalid::new(format!(
            "the expression is past the size budget of {limits}, or a weight overflows; export JSON instead"
        ))
    })
}

fn check_channels(alphabet: &Alphabet) -> Result<(), Invalid> {
    match alphabet {
        Alphabet::Vector(_) => Err(Invalid::new(
            "an expression has one variable, so it cannot be over vectors; use JSON",
        )),
        Alphabet::Word(inner) => check_channels(inner),
        _ => Ok(()),
    }
}
