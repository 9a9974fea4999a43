//! Alphabets, guards and models, and the operations on them.
//! Nothing here knows about learning or JSON.

mod alphabet;
mod budget;
mod distribution;
mod evaluate;
mod guard;
mod guard_algebra;
mod linear;
mod machine;
mod minimize;
mod model;
mod operations;
mod regex;
mod search;
mod simulate;
mod span;
mod swfa;
mod tidy;
mod value;
mod word;

pub use alphabet::{Alphabet, Interval};
pub use budget::{Budget, MAX_COMPARED_STATES, OperationError};
pub use distribution::{Distribution, Prediction};
pub use evaluate::{Evaluator, ValueTooLarge};
pub use guard::{Guard, GuardClass, GuardFunction, MAX_POLYNOMIAL_DEGREE, Pieces};
pub use guard_algebra::GuardAlgebra;
pub use machine::{Input, MAX_GAP_BYTES, MAX_OUTPUTS, MAX_TRANSITIONS, Machine, MachineKind};
pub use model::{BuiltInSemiring, Combination, Model, ModelType, Weights};
pub use regex::{CharSet, Counts, MAX_REGEX_DEPTH, MAX_REGEX_LENGTH, Regex};
pub use simulate::Simulator;
pub use span::Span;
pub use swfa::{Swfa, Transition};
pub use tidy::LinearForm;
pub use value::{Output, Value};
pub use word::{MAX_TRACE_LENGTH, MAX_WORD_LENGTH, Symbol, Word};

pub(crate) use guard_algebra::{polynomial_product, polynomial_sum};

pub(crate) use model::{with_semiring, with_swfa};
