//! Alphabets, guards and models. Nothing here knows about learning or JSON.

mod alphabet;
mod evaluate;
mod guard;
mod model;
mod span;
mod swfa;
mod tidy;
mod word;

pub use alphabet::Alphabet;
pub use evaluate::{Evaluator, ValueTooLarge};
pub use guard::{Guard, GuardClass, GuardFunction, Pieces};
pub use model::{Model, Value, Weights};
pub use span::Span;
pub use swfa::{Swfa, Transition};
pub use tidy::LinearForm;
pub use word::{Symbol, Word};

pub(crate) use model::with_swfa;
