//! Regular expressions as text.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::spell;

use super::Invalid;
use crate::automata::{Machine, Model, OperationError};

/// The minimal DFA of the strings that match in full.
pub fn compile(pattern: &str) -> Result<Machine, Invalid> {
    read(pattern)?.to_dfa().map_err(Invalid::new)
}

/// A regex for a full match, which means the same in Python, JavaScript (`u` flag) and Rust.
pub fn write(model: &Model) -> Result<String, Invalid> {
    let Model::Machine(dfa) = model else {
        let cause =
            OperationError::NotText(model.model_type().to_string(), model.alphabet().to_string());
        return Err(Invalid::new(cause));
    };
    dfa.to_regex().map(|regex| spell(&regex)).map_err(Invalid::new)
}
