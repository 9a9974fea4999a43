//! Learns the distribution that a sample was drawn from, as a probabilistic automaton.
//!
//! Automata of growing size are trained by expectation maximization, and merged down to the
//! states that the sample supports. Held-out words choose among them.

mod classes;
mod counts;
mod frequencies;
mod merging;
mod training;
mod tree;

use classes::Classes;
use counts::{Counts, Scratch};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use rand::RngExt;
use training::Trainer;
use tree::{Drawn, Tree};

use super::report::{Fit, Watcher, conclude, unless_stopped};
use super::{MIN_RECORDED_VALUES, Tuning};
use crate::algebra::{Random, Reals, random_stream};
use crate::automata::{Budget, Swfa, Word};
use crate::learn::{Algorithm, Limit, Outcome, Settings, Stop};

/// One draw in so many is held out.
const HELD_OUT_EVERY: usize = 8;

/// The most probabilities in an automaton.
const MAX_PROBABILITIES: usize = 1 << 20;

/// Sizes are chosen on about this many symbols. The chosen automata are then trained on all.
const SEARCHED_SYMBOLS: usize = 400_000;

/// The most automata in a mean.
const TEAM_SIZE: usize = 3;

const PSEUDO_COUNTS: [f64; 4] = [1e-3, 1e-2, 0.1, 1.0];

/// Distinct words, each with how often it was drawn.
type Tallied = Vec<(Word, f64)>;

/// Every word gets a positive probability, and all sum to 1. The thesis's spectral algorithm
/// promises neither.
///
/// # Panics
/// If there are fewer than [`MIN_RECORDED_VALUES`] draws, their symbols are not finite, integers or
/// text, or [`Tuning::check`] fails.
pub fn fit_sample(
    settings: &Settings,
    tuning: &Tuning,
    sample: &[Word],
    watcher: &mut dyn Watcher,
) -> Outcome<Swfa<Reals>> {
    tuning.check().expect("the tuning is within its ranges");
    assert!(sample.len() >= MIN_RECORDED_VALUES, "a fit needs {MIN_RECORDED_VALUES} draws");
    let mut random = random_stream(settings.seed, &[]);
    let mut tallies = IndexMap::<&Word, [f64; 2], RandomState>::default();
    for draws in sample.chunks(HELD_OUT_EVERY) {
        let held_out = random.random_range(0..HELD_OUT_EVERY);
        draws.iter().enumerate().for_each(|(place, word)| {
            tallies.entry(word).or_default()[usize::from(place == held_out)] += 1.0
        });
    }
    let part = |count: fn(&[f64; 2]) -> f64| {
        tallies
            .iter()
            .map(|(&word, counts)| (word.clone(), count(counts)))
            .filter(|&(_, count)| count > 0.0)
            .collect()
    };
    let parts = Parts {
        whole: part(|counts| counts[0] + counts[1]),
        fitted: part(|counts| counts[0]),
        held_out: part(|counts| counts[1]),
    };
    drop(tallies);
    let (classes, mut best) =
        (Classes::new(&settings.alphabet, parts.whole.iter().map(|(word, _)| word)), None);
    let result = match settings.algorithm {
        Algorithm::Thesis => {
            frequencies::fit(settings, tuning, &parts, &classes, watcher, &mut best)
        }
        _ => {
            Learner { settings, tuning, classes: &classes, parts: &parts, random, pool: Vec::new() }
                .fit(watcher, &mut best)
        }
    };
    conclude(best, result.err(), settings, sample.len())
}

struct Parts {
    whole: Tallied,
    fitted: Tallied,
    held_out: Tallied,
}

impl Parts {
    /// From the log-likelihood of the held-out words.
    fn fit(&self, likelihood: f64, classes: &Classes) -> Fit {
        let tally = |words: &Tallied| {
            let mut counts = vec![0.0; classes.count() + 1];
            for (word, count) in words {
                classes
                    .encode(word)
                    .into_iter()
                    .chain([classes.count() as u32])
                    .for_each(|class| counts[class as usize] += count);
            }
            counts
        };
        let held_out = tally(&self.held_out);
        let events: f64 = held_out.iter().sum();
        let entropy: f64 = held_out
            .iter()
            .filter(|&&count| count > 0.0)
            .map(|count| -count / events * (count / events).ln())
            .sum();
        Fit::of_losses(-likelihood / events, entropy, held_out[classes.count()] as usize)
    }
}

struct Learner<'a> {
    settings: &'a Settings,
    tuning: &'a Tuning,
    classes: &'a Classes,
    parts: &'a Parts,
    random: Random,
    /// The best first.
    pool: Vec<Member>,
}

struct Member {
    counts: Counts,
    pseudo_count: f64,
    /// Of each distinct held-out word, with its count.
    log_probabilities: Vec<(f64, f64)>,
}

/// The held-out log-likelihood of the mean of some automata.
fn likelihood(members: &[Member]) -> f64 {
    let of_word = |(index, &(count, first)): (usize, &(f64, f64))| {
        let logs = || members.iter().map(|member| member.log_probabilities[index].1);
        let largest = logs().fold(first, f64::max);
        count
            * (largest
                + (logs().map(|log| (log - largest).exp()).sum::<f64>() / members.len() as f64)
                    .ln())
    };
    members[0].log_probabilities.iter().enumerate().map(of_word).sum()
}

impl Learner<'_> {
    fn encoded(&self, words: &Tallied) -> Vec<Drawn> {
        let mut drawn =
            Vec::from_iter(words.iter().map(|(word, count)| (self.classes.encode(word), *count)));
        drawn.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        drawn
    }

    fn fit(
        &mut self,
        watcher: &mut dyn Watcher,
        best: &mut Option<(Swfa<Reals>, Fit)>,
    ) -> Result<(), Stop> {
        let mut result = self.search(watcher);
        if self.pool.is_empty() || result == Err(Stop::Abandoned) {
            return result;
        }
        // A mean must gain more than one more parameter would.
        let mut team = 1;
        for size in
            2..=self.pool.len().min(if self.tuning.states.is_some() { 1 } else { TEAM_SIZE })
        {
            let states: usize = self.pool[..size].iter().map(|member| member.counts.states).sum();
            if likelihood(&self.pool[..size]) > likelihood(&self.pool[..team]) + 1.0
                && states <= self.settings.limits.max_states
            {
                team = size;
            }
        }
        let mut trainer = Trainer::new(
            &self.encoded(&self.parts.whole),
            self.classes.count(),
            &mut self.random,
            watcher,
        );
        let mut mean = Swfa::constant(Reals, self.settings.alphabet.clone(), 0.0);
        for Member { counts, pseudo_count, .. } in &self.pool[..team] {
            let settled = unless_stopped(&mut result, || trainer.settle(counts.clone(), 30));
            let counts = settled.map_or_else(|| counts.clone(), |settled| settled.counts);
            let own = self
                .classes
                .automaton(&pruned(&counts, *pseudo_count))
                .scaled(&(1.0 / team as f64));
            mean = mean
                .sum(&own, &mut Budget::MODEL.clone())
                .map_err(|_| Stop::Limit(Limit::ModelSize))?;
        }
        let fit = Fit {
            singular_values: frequencies::singular_values(&self.parts.whole)?,
            regularization: Some(self.pool[0].pseudo_count),
            members: team,
            is_probabilistic: true,
            ..self.parts.fit(likelihood(&self.pool[..team]), self.classes)
        };
        *best = Some((mean, fit));
        result
    }

    fn search(&mut self, watcher: &mut dyn Watcher) -> Result<(), Stop> {
        let symbols = self.classes.count();
        let most = (MAX_PROBABILITIES / symbols).isqrt().min(self.settings.limits.max_states);
        if self.tuning.states.unwrap_or(1) > most {
            return Err(Stop::Limit(Limit::ModelSize));
        }
        let (mut fitted, held_out) = (
            self.encoded(&self.parts.fitted),
            Tree::forest(&self.encoded(&self.parts.held_out), None),
        );
        let share = SEARCHED_SYMBOLS as f64
            / fitted.iter().map(|(word, _)| word.len() + 1).sum::<usize>() as f64;
        if share < 1.0 {
            // What is rounded off one word is carried to the next, so some are always kept.
            let mut carried = self.random.random::<f64>();
            for (_, count) in &mut fitted {
                carried += *count * share;
                (*count, carried) = (carried.floor(), carried.fract());
            }

            fitted.retain(|&(_, count)| count > 0.0);
        }
        let mut trainer = Trainer::new(&fitted, symbols, &mut self.random, watcher);
        let mut attempt = |learner: &mut Self, size: usize| {
            let mut trained = trainer.train(size, &mut learner.random)?;
            trained = if learner.tuning.states.is_some() {
                trainer.settle(trained.counts, 50)?
            } else {
                trainer.simplify(trained)?
            };
            let member = learner.member(trained.counts, &held_out, &mut trainer.scratch);
            let states = member.counts.states;
            learner.pool.push(member);
            learner.pool.sort_by(|a, b| {
                likelihood(std::slice::from_ref(b)).total_cmp(&likelihood(std::slice::from_ref(a)))
            });
            let events: f64 = held_out.iter().map(|tree| tree.events).sum();
            trainer.watcher.fitted(
                learner.pool[0].counts.states,
                (-likelihood(&learner.pool[..1]) / events).exp(),
            );
            Ok(states)
        };
        let mut size = self.tuning.states.unwrap_or(1);
        attempt(self, size)?;
        // EM finds all states only if it has spare ones.
        while self.tuning.states.is_none() && size < most {
            size = (2 * size).max(8).min(most);
            let before = likelihood(&self.pool[..1]);
            let states = attempt(self, size)?;
            if 5 * states <= 3 * size || likelihood(&self.pool[..1]) <= before {
                break;
            }
        }
        let size = self.tuning.states.unwrap_or((2 * self.pool[0].counts.states + 2).min(size));
        (1..TEAM_SIZE).try_for_each(|_| attempt(self, size).map(drop))
    }

    fn member(&self, counts: Counts, held_out: &[Tree], scratch: &mut Scratch) -> Member {
        let choices =
            self.tuning.regularization.map_or(PSEUDO_COUNTS.to_vec(), |given| vec![given]);
        let members = choices.into_iter().map(|pseudo_count| {
            let (model, mut log_probabilities) = (pruned(&counts, pseudo_count), Vec::new());
            held_out
                .iter()
                .for_each(|tree| log_probabilities.extend(model.log_probabilities(tree, scratch)));
            [Member { counts: counts.clone(), pseudo_count, log_probabilities }]
        });
        let [best] = members
            .max_by(|a, b| likelihood(a).total_cmp(&likelihood(b)))
            .expect("there is a choice");
        best
    }
}

/// The probabilities without the moves that were never used. Each state keeps a stop and one move
/// on each symbol, to where that symbol most often leads.
fn pruned(counts: &Counts, pseudo_count: f64) -> Counts {
    const UNUSED: f64 = 0.05;
    let (states, mut model) = (counts.states, counts.clone());
    model.numbers.iter_mut().filter(|count| **count < UNUSED).for_each(|count| *count = 0.0);
    model.numbers[states..2 * states].iter_mut().for_each(|stop| *stop += pseudo_count);
    for symbol in 0..counts.symbols {
        let arrivals =
            |&to: &usize| (0..states).map(|from| counts.row(symbol, from)[to]).sum::<f64>();
        let usual = (0..states).max_by(|a, b| arrivals(a).total_cmp(&arrivals(b))).unwrap_or(0);
        (0..states)
            .for_each(|from| model.numbers[counts.place(symbol, from, usual)] += pseudo_count);
    }
    model.rescale();
    model
}
