//! Measured values, in the units and the layout in which they are fitted.

use std::sync::Arc;

use rand::seq::SliceRandom;

use super::basis::Basis;
use super::system::{System, advance};
use crate::algebra::floats::{dot, mean, root_mean_square};
use crate::algebra::{Random, Reals};
use crate::automata::{Simulator, Swfa, Word};

/// A word, with the values of its last prefixes.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub word: Word,
    /// The last is the value of the whole word.
    pub values: Vec<f64>,
}

impl Run {
    pub fn single(word: Word, value: f64) -> Self {
        Self { word, values: vec![value] }
    }

    /// The length of the shortest prefix that has a value.
    pub fn first(&self) -> usize {
        self.word.len() + 1 - self.values.len()
    }

    /// Each value with the length of its prefix.
    pub fn points(&self) -> impl Iterator<Item = (usize, f64)> {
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

/// The runs' symbols in one basis.
pub struct Encoded<'a> {
    pub data: &'a Data,
    pub basis: Arc<Basis>,
    firsts: Vec<u32>,
    values: Vec<f64>,
}

/// Where a run's symbols and targets start.
#[derive(Clone, Copy)]
pub struct Place {
    pub step: usize,
    pub target: usize,
}

impl<'a> Encoded<'a> {
    pub fn new(data: &'a Data, basis: Arc<Basis>) -> Self {
        let (mut values, symbols) = (Vec::new(), data.runs.iter().flat_map(|run| run.word.iter()));
        let firsts = symbols.map(|symbol| basis.encode(symbol, &mut values) as u32).collect();
        Self { data, basis, firsts, values }
    }

    pub fn runs(&self) -> impl Iterator<Item = (&'a Run, Place)> {
        self.data.runs.iter().scan(Place { step: 0, target: 0 }, |next, run| {
            let after =
                Place { step: next.step + run.word.len(), target: next.target + run.values.len() };
            Some((run, std::mem::replace(next, after)))
        })
    }

    /// The first function of a symbol's piece, and the values of that piece's functions.
    #[inline]
    pub fn symbol(&self, step: usize) -> (usize, &[f64]) {
        let width = self.basis.width();
        (self.firsts[step] as usize, &self.values[step * width..][..width])
    }

    /// For each target, by how much the system is above it.
    pub fn residuals(&self, system: &System) -> Vec<f64> {
        let mut residuals = Vec::with_capacity(self.data.targets.len());
        self.simulate(system, |state| {
            residuals.push(dot(state, system.finals()) - self.data.targets[residuals.len()])
        });
        residuals
    }

    /// Shows the state at each target.
    pub fn simulate(&self, system: &System, mut visit: impl FnMut(&[f64])) {
        let states = system.states;
        let (mut state, mut next, mut matrix) =
            (vec![0.0; states], vec![0.0; states], vec![0.0; states * states]);
        for (run, place) in self.runs() {
            state.copy_from_slice(system.initial());
            for length in 0..=run.word.len() {
                if length > 0 {
                    let (first, values) = self.symbol(place.step + length - 1);
                    system.combine(first, values, &mut matrix);
                    advance(&state, &matrix, &mut next);
                    std::mem::swap(&mut state, &mut next);
                }
                if length >= run.first() {
                    visit(&state);
                }
            }
        }
    }
}
