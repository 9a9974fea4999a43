//! Tests of a DFA over text or integers.
//!
//! Nearly every word is rejected, and a rejection says little. So a test goes to a state, tries
//! one thing there, and ends in a way that would be accepted if that thing were.

mod chart;
mod mutations;
mod sweeps;

pub use chart::Chart;

use crate::algebra::random_stream;
use crate::learn::{Effort, Settings};

/// Random tests for each state: before the sweeps, and at the end of `standard`.
const EARLY_RANDOM: usize = 8;
const LATE_RANDOM: usize = 300;

const DRAWS_PER_TEST: usize = 10;

/// A hypothesis with fewer states says too little about the size of the black box.
const FEWEST_STATES: usize = 8;

/// The likeliest counterexamples come first. A later hypothesis gets many of the same words, and
/// they are not asked again. `searched` counts the tests of the earlier ones.
pub fn tests<'a>(
    chart: &'a Chart,
    settings: &'a Settings,
    effort: Effort,
    searched: usize,
) -> impl Iterator<Item = Vec<i64>> + Send + 'a {
    let states = chart.live.len().max(FEWEST_STATES);
    let standard = LATE_RANDOM * states + searched / 4;
    let (late, most_laps) = match effort {
        Effort::Quick => (standard / 10, 12),
        Effort::Standard => (standard, 70),
        Effort::Thorough => (standard * 10, 300),
    };
    let random = |stream, count| {
        let (mut random, mut drawn) =
            (random_stream(settings.seed, &[stream]), foldhash::HashSet::default());
        // A small language runs out of new tests.
        let tests = std::iter::repeat_with(move || mutations::test(chart, &mut random))
            .take(DRAWS_PER_TEST * count);
        tests.filter(move |word| drawn.insert(word.clone())).take(count)
    };
    (sweeps::classes(chart))
        .chain(sweeps::substitutions(chart))
        .chain(sweeps::laps(chart, most_laps))
        .chain(random(0, EARLY_RANDOM * states))
        .chain(sweeps::symbols(chart, effort))
        .chain(sweeps::pairs(chart))
        .chain(random(1, late))
}
