//! Learns symbolic weighted finite automata, state machines and regexes from black boxes.
//!
//! This is the library, which works in your own process and stores nothing. To run the service,
//! use the `swfa` binary.
//!
//! | to | start at |
//! |---|---|
//! | learn a function with exact values | [`learn::learn_swfa`] |
//! | learn a state machine or a validator | [`learn::learn_machine`] |
//! | infer one from examples | [`learn::infer_machine`] |
//! | fit real weights | [`learn::learn_real`], [`learn::fit_recordings`], [`learn::fit_sample`] |
//! | evaluate, combine, minimize or compare models | [`automata::Model`] |
//! | read and write them | [`formats`] |
//! | add a semiring or a class of guards | [`algebra::Semiring`], [`learn::GuardLearner`] |
//!
//! ```
//! use swfa::automata::{Alphabet, Value, Word};
//! use swfa::automata::MachineKind::Dfa;
//! use swfa::formats::regex;
//! use swfa::learn::{BlackBox, Settings, block_on, learn_machine};
//!
//! let mut is_pin = BlackBox::new(|word: &Word| {
//!     Value::Boolean(word.len() == 4 && word.characters().all(|c| c.is_ascii_digit()))
//! });
//! let examples = vec![Word::from_text("2468")];
//! let settings = Settings { examples, ..Settings::for_machine(Alphabet::Text) };
//! let outcome = block_on(learn_machine(Dfa, &settings, &mut is_pin));
//!
//! assert_eq!(outcome.halt, None);
//! assert_eq!(regex::write(&outcome.model.unwrap().into()).unwrap(), "[0-9]{4}");
//! ```

#![warn(missing_docs)]

pub mod algebra;
pub mod automata;
#[doc(hidden)]
pub mod cli;
pub mod formats;
mod http;
pub mod learn;
mod session;
mod store;
mod web;
