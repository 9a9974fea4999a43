//! What the targets share: the options that an input's first bytes choose, and the round trips.

mod options;
mod round_trip;

pub use options::{alphabet, machine_kind, split, weights};
pub use round_trip::{assert_equivalent, assert_word_reads_back, is_small, through_json};
