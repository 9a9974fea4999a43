//! Exact learning of symbolic weighted automata.
//!
//! The observation table and its counterexample lemma are those of Bisht, Bshouty and Mazzawi
//! (2006), as Suzuki (2022) extends them to guards. By default one guard learner fits the whole matrix
//! H(P, x, S), so nothing is thrown away at a new state, and the table grows without
//! equivalence queries wherever it can.

mod challenge;
mod exact;
mod learner;
mod matrix_learner;
mod run;
mod series;
mod solution;
mod suspects;
mod table;
mod thesis_learner;

pub(super) use matrix_learner::MatrixLearner;
pub use run::learn_swfa;
pub(super) use solution::Layout;
