//! Alphabets, guards and models, and the operations on them.
//! Nothing here knows about learning or JSON.
//!
//! ```
//! use swfa::automata::{Alphabet, Combination, Weights, Word};
//! use swfa::formats::expression::compile;
//!
//! let digits = Alphabet::Integer { min: 0, max: 9 };
//! let sum = compile(".* [x] .*", &digits, Weights::Rational)?;
//! let square = sum.combine(Combination::Hadamard, &sum)?.minimized()?;
//!
//! assert_eq!(square.states(), 3);
//! assert_eq!(square.values(&[Word::from_iter([3, 4])])?[0].to_string(), "49");
//! assert!(square.difference(&sum)?.is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub(crate) use budget::MAX_COMPARED_STATES;
pub use budget::{Budget, OperationError};
pub use distribution::{Distribution, Prediction};
pub(crate) use evaluate::Evaluator;
pub use evaluate::ValueTooLarge;
pub(crate) use guard::MAX_POLYNOMIAL_DEGREE;
pub use guard::{Guard, GuardClass, GuardFunction, Pieces};
pub use guard_algebra::GuardAlgebra;
pub use machine::{Input, Machine, MachineKind};
pub(crate) use machine::{MAX_GAP_BYTES, MAX_OUTPUTS, MAX_TRANSITIONS};
pub use model::{BuiltInSemiring, Combination, Model, ModelType, Weights};
pub(crate) use regex::{CharSet, Counts, MAX_REGEX_DEPTH, MAX_REGEX_LENGTH, Regex};
pub use simulate::Simulator;
pub use span::Span;
pub use swfa::{Swfa, Transition};
pub use tidy::LinearForm;
pub use value::{Output, Value};
pub(crate) use word::{MAX_TRACE_LENGTH, MAX_WORD_LENGTH};
pub use word::{Symbol, Word};

pub(crate) use guard_algebra::{polynomial_product, polynomial_sum};

pub(crate) use model::{with_semiring, with_swfa};
