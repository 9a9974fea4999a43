//! Test words for a weighted hypothesis about a black box.

mod covers;
mod draw;
mod guided;
mod rejecting;
mod suite;

pub use draw::{round_numbers, wild_number};
pub use suite::{Suite, probes};
