//! Learning of DFAs, Moore and Mealy machines and transducers, for the fewest resets and inputs.
//!
//! Answers go into one observation tree, which hides how the four kinds differ. A learner
//! picks nodes of that tree as states, and says where their transitions lead.

mod basis;
mod borders;
mod candidates;
mod challenge;
mod codes;
mod counterexample;
mod draft;
mod hunch;
mod l_sharp;
mod l_star;
mod merging;
mod observer;
mod passive;
mod run;
mod separator;
mod suspects;
mod testing;
mod tree;
mod validators;

pub(super) use passive::QUESTIONS;
pub use passive::{UNKNOWN_OUTPUT, infer_machine};
pub use run::learn_machine;
