//! Trains a probabilistic automaton of a given size, and merges the states that it does not need.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::counts::{Counts, Scratch};
use super::merging::Merge;
use super::tree::{Drawn, Tree};
use crate::algebra::Random;
use crate::algebra::floats::{add_multiple, mean};
use crate::learn::Stop;
use crate::learn::real::Watcher;

/// The pseudo-count while training.
pub const FLOOR: f64 = 1e-3;

const BATCH_SYMBOLS: usize = 4000;
const BATCH_STEPS: usize = 400;

/// What is taken from each count, so that moves which only fit the noise fade.
const DISCOUNT: f64 = 1.0;

/// In log-likelihood: the price of a parameter; the expected loss below which merges are tried
/// together, and above which not at all; and the shortfall that more rounds may still make up.
const PRICE: f64 = 2.0;
const CHEAP: f64 = 30.0;
const DEAR: f64 = 1000.0;
const NEAR: f64 = 200.0;

pub struct Trainer<'a> {
    /// The sample in small random parts, and whole.
    batches: Vec<Tree>,
    trees: Vec<Tree>,
    symbols: usize,
    pub scratch: Scratch,
    pub watcher: &'a mut dyn Watcher,
}

/// Expected counts, with the log-likelihood less a price for each parameter.
#[derive(Clone)]
pub struct Trained {
    pub counts: Counts,
    pub score: f64,
}

impl<'a> Trainer<'a> {
    pub fn new(
        sample: &[Drawn],
        symbols: usize,
        random: &mut Random,
        watcher: &'a mut dyn Watcher,
    ) -> Self {
        // A common word must be spread over the batches, as its draws were.
        let mut draws = Vec::from_iter(sample.iter().flat_map(|(word, count)| {
            let parts = count.min(64.0).ceil();
            vec![(word.clone(), count / parts); parts as usize]
        }));
        draws.shuffle(random);
        let length: usize = draws.iter().map(|(word, _)| word.len() + 1).sum();
        let batches = Tree::forest(&draws, Some(BATCH_SYMBOLS.min(length.div_ceil(8))));
        Self {
            batches,
            trees: Tree::forest(sample, None),
            symbols,
            scratch: Scratch::default(),
            watcher,
        }
    }

    /// Stepwise EM from a random start (Liang and Klein, 2009). Its noise shakes off poor optima.
    pub fn train(&mut self, states: usize, random: &mut Random) -> Result<Trained, Stop> {
        let words: f64 = self.trees.iter().map(|tree| tree.words).sum();
        let mut counts = Counts::zeros(states, self.symbols);
        counts
            .numbers
            .iter_mut()
            .for_each(|count| *count = (-(1.0 - random.random::<f64>()).ln()).powi(2));
        // Very long words make large batches, of which fewer are needed.
        let typical = mean(self.batches.iter().map(|batch| batch.events)) as usize;
        let steps = if states == 1 {
            0
        } else {
            (2 * BATCH_STEPS * BATCH_SYMBOLS / typical.max(1)).clamp(BATCH_STEPS / 10, BATCH_STEPS)
        };
        for (step, batch) in (0..steps).zip(self.batches.iter().cycle()) {
            self.watcher.check()?;
            let (fresh, _) =
                counts.normalized(0.0, 1.0).expect(std::slice::from_ref(batch), &mut self.scratch);
            let share = if step == 0 {
                1.0
            } else {
                0.7 * (3.0 * (1.0 - step as f64 / steps as f64)).clamp(0.1, 1.0)
            };
            counts.numbers.iter_mut().for_each(|count| *count *= 1.0 - share);
            add_multiple(&mut counts.numbers, share * words / batch.words, &fresh.numbers);
        }
        self.settle(counts, 10)
    }

    /// Rounds of EM on the whole sample, which let rare moves fade. Each step is stretched while
    /// that pays (Salakhutdinov and Roweis, 2003).
    pub fn settle(&mut self, counts: Counts, most_rounds: usize) -> Result<Trained, Stop> {
        let mut model = counts.normalized(DISCOUNT, FLOOR);
        let (mut best, mut stretch) = (self.assess(&model)?, 1.0);
        for _ in 1..most_rounds {
            let mut next = best.counts.normalized(DISCOUNT, FLOOR);
            if stretch > 1.0 {
                next.numbers.iter_mut().zip(&model.numbers).for_each(|(new, old)| {
                    *new *= (*new / old).clamp(0.7, 1.4).powf(stretch - 1.0)
                });
                next.rescale();
            }
            let trained = self.assess(&next)?;
            if stretch > 1.0 && trained.score < best.score {
                stretch = 1.0;
                continue;
            }
            let is_done = stretch > 1.0 && trained.score - best.score < 0.1;
            (best, model, stretch) = (trained, next, (stretch * 1.6).min(8.0));
            if is_done {
                break;
            }
        }
        Ok(best)
    }

    fn assess(&mut self, model: &Counts) -> Result<Trained, Stop> {
        self.watcher.check()?;
        let (counts, likelihood) = model.expect(&self.trees, &mut self.scratch);
        let parameters: f64 = counts.numbers.iter().map(|count| count / (count + 0.5)).sum::<f64>()
            - counts.states as f64;
        Ok(Trained { score: likelihood - PRICE * parameters, counts })
    }

    /// Merges or drops states while the score rises.
    pub fn simplify(&mut self, mut best: Trained) -> Result<Trained, Stop> {
        let mut is_settled = false;
        while best.counts.states > 1 {
            match self.simpler(&best)? {
                Some(better) => (best, is_settled) = (better, false),
                None if is_settled => break,
                None => (best, is_settled) = (self.settle(best.counts, 20)?, true),
            }
        }
        Ok(best)
    }

    fn simpler(&mut self, best: &Trained) -> Result<Option<Trained>, Stop> {
        let words = self.trees.iter().map(|tree| tree.words).sum();
        let merges = Merge::ranked(
            &best.counts,
            &self.batches[..self.batches.len().min(4)],
            words,
            &mut self.scratch,
        );
        let together = Merge::disjoint(merges.iter().take_while(|merge| merge.loss < CHEAP));
        let singly =
            merges.iter().take(3).take_while(|merge| merge.loss < DEAR).map(|&merge| vec![merge]);
        for merges in [together].into_iter().filter(|merges| merges.len() > 1).chain(singly) {
            let mut tried = self.settle(Merge::apply(&best.counts, &merges), 2)?;
            if (best.score - NEAR..best.score).contains(&tried.score) {
                tried = self.settle(tried.counts, 8)?;
            }
            if tried.score > best.score {
                return Ok(Some(tried));
            }
        }
        Ok(None)
    }
}
