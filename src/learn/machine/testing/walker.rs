//! Makes tests: draws several random walks, and keeps the one that adds the most for its cost.
//!
//! A walk takes one transition of the hypothesis, and goes on with single steps, with words that
//! identify a state, and with parts of paths that led somewhere before.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::coverage::Coverage;

use super::map::{Map, Transition};
use super::prospects::{Prospect, prospects};
use crate::algebra::Random;
use crate::automata::Input;
use crate::learn::machine::tree::Tree;

/// The most walks that are drawn for one test.
const EARLY_DRAWS: u32 = 32;
const LATE_DRAWS: u32 = 8;

/// The chances that a part of a walk is an identifier, or the rest of a path.
const IDENTIFY: f32 = 0.15;
const REPLAY: f32 = 0.2;

/// The chances that a walk ends after a part.
const END: f32 = 0.06;
const END_IN_SINK: f32 = 0.6;

pub struct Walker<'a> {
    map: &'a Map<'a>,
    prospects: Vec<Prospect>,
    coverage: Coverage,
    /// Running totals of weights: over all transitions for the first, and by state for later ones.
    first_steps: Vec<f32>,
    later_steps: Vec<f32>,
    /// The longest access words, and the earlier counterexamples.
    paths: [Vec<&'a [Input]>; 2],
    /// For each state, the rests of the paths that pass it.
    continuations: Vec<Vec<&'a [Input]>>,
}

struct Walk<'a> {
    map: &'a Map<'a>,
    trail: Vec<Transition>,
    state: usize,
}

impl Walk<'_> {
    fn follow(&mut self, word: &[Input]) {
        for &input in word {
            self.trail.push(self.map.transition(self.state, input));
            self.state = self.map.machine.target(self.state, input);
        }
    }
}

impl<'a> Walker<'a> {
    pub fn new(map: &'a Map<'a>, tree: &Tree, counterexamples: &'a [Vec<Input>]) -> Self {
        let prospects = prospects(map);
        let mut first_steps: Vec<f32> = prospects.iter().map(|prospect| prospect.hides).collect();
        let mut later_steps: Vec<f32> = prospects.iter().map(|prospect| prospect.appeal).collect();
        accumulate(&mut first_steps);
        later_steps.chunks_mut(map.inputs).for_each(accumulate);

        let mut longest: Vec<&[Input]> = map.access.iter().map(Vec::as_slice).collect();
        longest.sort_unstable_by(|a, b| b.cmp(a));
        longest.dedup_by(|word, kept| kept.starts_with(word));
        let paths = [longest, counterexamples.iter().map(Vec::as_slice).collect()];
        let mut continuations = vec![Vec::new(); map.machine.states()];
        for path in paths.iter().flatten() {
            (0..path.len()).fold(0, |state, place| {
                continuations[state].push(&path[place..]);
                map.machine.target(state, path[place])
            });
        }
        let coverage = Coverage::new(map, &prospects, tree);
        Self { map, prospects, coverage, first_steps, later_steps, paths, continuations }
    }

    /// The test after `made` others.
    pub fn test(&mut self, made: usize, random: &mut Random) -> Vec<Input> {
        // Once the likely faults are ruled out, being choosy only keeps the blind spots.
        let most = if made < 4 * self.prospects.len() { EARLY_DRAWS } else { LATE_DRAWS };
        let draws = random.random_range(1..=most);

        let rate = |trail: Vec<Transition>| {
            let gains =
                (1..=trail.len()).map(|end| self.coverage.gain(&self.prospects, &trail[..end]));
            (gains.sum::<f32>() / (1 + trail.len()) as f32, trail)
        };
        let walks = (0..draws).map(|_| rate(self.walk(random)));
        let (_, trail) = walks.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are draws");
        (1..=trail.len()).for_each(|end| self.coverage.count(&self.prospects, &trail[..end]));
        trail.into_iter().map(|transition| self.map.source_and_input(transition).1).collect()
    }

    fn walk(&self, random: &mut Random) -> Vec<Transition> {
        let map = self.map;
        let mut walk = Walk { map, trail: Vec::with_capacity(64), state: 0 };
        let (state, input) = map.source_and_input(choose(&self.first_steps, random) as Transition);
        walk.follow(&map.access[state]);
        walk.follow(&[input]);
        loop {
            let is_in_sink = map.is_sink[walk.state];
            let dice: f32 = random.random();
            let part = if dice < IDENTIFY {
                map.identifiers[walk.state].choose(random).map(|&word| &map.separators[word][..])
            } else if dice < IDENTIFY + REPLAY && !is_in_sink {
                self.part_of_a_path(&walk, random)
            } else {
                None
            };
            match part {
                Some(part) => walk.follow(part),
                None => {
                    let steps = &self.later_steps[walk.state * map.inputs..][..map.inputs];
                    walk.follow(&[choose(steps, random) as Input]);
                }
            }
            if random.random::<f32>() < if is_in_sink { END_IN_SINK } else { END } {
                return walk.trail;
            }
        }
    }

    /// The rest of a path: as if the last step had not happened, or from anywhere.
    fn part_of_a_path(&self, walk: &Walk, random: &mut Random) -> Option<&'a [Input]> {
        if random.random_bool(0.5) {
            let (before, _) = self.map.source_and_input(*walk.trail.last()?);
            return self.continuations[before].choose(random).copied();
        }
        let path = self.paths.choose(random)?.choose(random).filter(|path| !path.is_empty())?;
        Some(&path[random.random_range(0..path.len())..])
    }
}

fn accumulate(weights: &mut [f32]) {
    weights.iter_mut().fold(0f64, |total, weight| {
        let total = total + f64::from(*weight);
        *weight = total as f32;
        total
    });
}

fn choose(totals: &[f32], random: &mut Random) -> usize {
    let point = random.random::<f32>() * totals[totals.len() - 1];
    totals.partition_point(|&total| total <= point).min(totals.len() - 1)
}
