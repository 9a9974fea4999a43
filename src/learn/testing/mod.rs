//! Test words for a weighted hypothesis about a black box.

mod covers;
mod draw;
mod guided;
mod rejecting;
mod suite;

pub use suite::{Suite, probes};

pub use draw::wild_number;
