//! Models, words and messages as text. Nothing here knows about HTTP or SQL.

mod formula;
mod invalid;
pub mod json;
mod notation;
mod readable;

pub use invalid::{Invalid, Located, excerpt};
pub use notation::Notation;
pub use readable::readable;
