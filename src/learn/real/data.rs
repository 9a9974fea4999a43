//! Measured values, in the units and the layout in which they are fitted.

use rand::seq::SliceRandom;

use crate::algebra::floats::{mean, root_mean_square};
use crate::algebra::{Random, Reals};
use crate::automata::{Simulator, Swfa, Word};

/// A word, with the values of its last prefixes.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The inputs.
    pub word: Word,
    /// The last is the value of the whole word.
    pub values: Vec<f64>,
}

impl Run {
    /// A word with its own value alone.
    pub fn single(word: Word, value: f64) -> Self {
        Self { word, values: vec![value] }
    }

    /// The length of the shortest prefix that has a value.
    pub fn first(&self) -> usize {
        self.word.len() + 1 - self.values.len()
    }

    /// Each value with the length of its prefix.
    pub(crate) fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        (self.first()..).zip(self.values.iter().copied())
    }
}

/// What a model gives for each value of the runs.
pub fn predictions(model: &Swfa<Reals>, runs: &[Run]) -> Vec<f64> {
    let (mut simulator, mut predicted) = (Simulator::new(model), Vec::new());
    for run in runs {
        predicted.extend((run.first() == 0).then(|| simulator.value(&[])));
        predicted.extend(simulator.trace(&run.word).skip(run.first().saturating_sub(1)));
    }
    predicted
}

/// A value is fitted as a multiple of size · growthⁿ, for a word of n symbols.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    pub size: f64,
    pub growth: f64,
}

impl Scaling {
    /// `growth` is 1 unless that would leave only the longest words to count.
    pub fn of(runs: &[Run], may_grow: bool) -> Self {
        const STEEP: f64 = 1000.0;
        let mut points = Vec::from_iter(runs.iter().flat_map(Run::points));
        points.sort_by_key(|&(length, _)| length);
        let third = points.len() / 3;
        let [(short, small), (long, large)] = [&points[..third], &points[points.len() - third..]]
            .map(|part| {
                let typical = |&(length, value): &(usize, f64)| {
                    (value != 0.0).then(|| (length as f64, value.abs().ln()))
                };
                let logs = Vec::from_iter(part.iter().filter_map(typical));
                (mean(logs.iter().map(|log| log.0)), mean(logs.iter().map(|log| log.1)))
            });
        let is_steep =
            may_grow && long > short + 2.0 && (large - small) / (long - short) * long > STEEP.ln();
        let growth = if is_steep { ((large - small) / (long - short)).exp() } else { 1.0 };
        let discounted = Self { size: 1.0, growth };
        let size =
            root_mean_square(points.iter().map(|&(length, value)| value / discounted.unit(length)));
        Self { size: if size > 0.0 { size } else { 1.0 }, growth }
    }

    pub fn unit(self, length: usize) -> f64 {
        self.size * self.growth.powi(length as i32)
    }
}

/// Runs, with each value scaled and put in a part. Parts are held out in turn.
pub struct Data {
    pub runs: Vec<Run>,
    pub scaling: Scaling,
    pub targets: Vec<f64>,
    pub parts: Vec<u8>,
}

/// The part of values that are never held out.
pub const ALWAYS_FITTED: u8 = u8::MAX;

impl Data {
    pub fn new(runs: Vec<Run>, scaling: Scaling, parts: Vec<u8>) -> Self {
        let points = runs.iter().flat_map(Run::points);
        let targets = points.map(|(length, value)| value / scaling.unit(length)).collect();
        Self { runs, scaling, targets, parts }
    }

    /// A part that is quick to search on, if the whole is not: words at random, or stretches of
    /// the traces. The start of a stretch only brings the model into step, and has no values.
    pub fn thinned(&self, parts: &[u8], random: &mut Random) -> Option<Self> {
        const MOST_WORDS: usize = 6000;
        const STRETCH: usize = 3000;
        const STRETCHES: usize = 6;
        const LEAD_IN: usize = 1500;
        let room = if Self::is_traced(&self.runs) { STRETCHES * STRETCH } else { MOST_WORDS };
        if self.targets.len() <= room * 3 / 2 {
            return None;
        }
        let stretches = self
            .runs
            .iter()
            .flat_map(|run| (0..run.values.len()).step_by(STRETCH).map(move |start| (run, start)));
        let mut stretches = Vec::from_iter(stretches);
        stretches.shuffle(random);
        let (mut runs, mut taken) = (Vec::new(), 0);
        for (run, start) in stretches {
            let values = run.values[start..run.values.len().min(start + STRETCH)].to_vec();
            let end = run.first() + start + values.len() - 1;
            let begin = if start == 0 { 0 } else { end - values.len() - LEAD_IN };
            taken += values.len();
            runs.push(Run { word: run.word[begin..end].into(), values });
            if taken >= room {
                break;
            }
        }
        let parts = Self::deal(&runs, parts, random);
        Some(Self::new(runs, self.scaling, parts))
    }

    /// Other inputs like those seen, in longer traces: each backward, then from its middle on, and
    /// then at half its pace. The values are zero.
    pub fn reordered(&self) -> Self {
        let turned = |Run { word, .. }: &Run| {
            let (front, back) = word.split_at(word.len() / 2);
            let slowed = word.iter().flat_map(|symbol| [symbol; 2]);
            let word: Word =
                word.iter().rev().chain(back).chain(front).chain(slowed).cloned().collect();
            Run { values: vec![0.0; word.len().max(1)], word }
        };
        Self::new(self.runs.iter().map(turned).collect(), self.scaling, Vec::new())
    }

    /// Whether most values come from traces.
    pub fn is_traced(runs: &[Run]) -> bool {
        runs.iter().map(|run| run.values.len()).sum::<usize>() > 2 * runs.len()
    }

    /// Deals stretches of neighbouring values to `parts` in turn, so that a value is not simply
    /// interpolated from its neighbours. Single values are dealt at random, a word's repeats together.
    pub fn deal(runs: &[Run], parts: &[u8], random: &mut Random) -> Vec<u8> {
        const TURNS: usize = 3;
        let total: usize = runs.iter().map(|run| run.values.len()).sum();
        if Self::is_traced(runs) {
            let part = |index: usize| match index * (TURNS * parts.len() + 1) / total {
                // Nothing else may show the initial state.
                0 => ALWAYS_FITTED,
                stretch => parts[stretch % parts.len()],
            };
            return (0..total).map(part).collect();
        }
        let mut words = Vec::from_iter(indexmap::IndexSet::<&Word>::from_iter(
            runs.iter().map(|run| &run.word),
        ));
        words.shuffle(random);
        let part_of: foldhash::HashMap<&Word, u8> =
            words.into_iter().zip(parts.iter().copied().cycle()).collect();
        runs.iter().flat_map(|run| vec![part_of[&run.word]; run.values.len()]).collect()
    }
}
