//! The tests of one hypothesis about a black box, and when they are enough.

mod complete;
mod coverage;
mod map;
mod prospects;
mod walker;

pub use map::Map;
use walker::Walker;

use super::observer::Observer;
use crate::algebra::{Random, random_stream};
use crate::automata::{Input, Value};
use crate::learn::{Effort, Limit, Stop, Teacher};

/// What `standard` spends on a transition, in resets and inputs. Past the first so many
/// transitions it spends less, or a large machine could never be finished.
const COST_PER_TRANSITION: usize = 1000;
const DEARLY_TESTED: usize = 1000;
const COST_PER_FURTHER_TRANSITION: usize = 50;

/// A hypothesis with fewer transitions says too little about the size of the black box.
const FEWEST_TRANSITIONS: usize = 20;

/// What counterexamples have cost so far, `standard` spends this many times over.
const HARDSHIP: usize = 3;

/// A rough cost of one word of the complete suite.
const SUITE_WORD_COST: f64 = 10.0;

pub struct Tests<'a> {
    map: &'a Map<'a>,
    walker: Walker<'a>,
    random: Random,
    /// What the guided tests may still cost.
    budget: usize,
    made: usize,
    /// How many states the hypothesis may lack, until the complete suite starts.
    missing: Option<usize>,
    suite: Box<dyn Iterator<Item = Vec<Input>> + Send + 'a>,
}

impl<'a> Tests<'a> {
    /// `search_cost` is what the tests of the earlier hypotheses have cost.
    pub fn new<T: Teacher<Value = Value>>(
        observer: &Observer<'_, T>,
        map: &'a Map<'a>,
        effort: Effort,
        counterexamples: &'a [Vec<Input>],
        search_cost: usize,
    ) -> Self {
        let (settings, states) = (observer.settings, map.machine.states());
        let transitions = (states * map.inputs).max(FEWEST_TRANSITIONS);
        let standard = COST_PER_TRANSITION * transitions.min(DEARLY_TESTED)
            + COST_PER_FURTHER_TRANSITION * transitions.saturating_sub(DEARLY_TESTED)
            + HARDSHIP * search_cost;
        let budget = match effort {
            Effort::Quick => standard / 10,
            Effort::Standard => standard,
            Effort::Thorough => standard * 10,
        };
        // Guided tests find a counterexample sooner, but need not cost more than the proof.
        let missing = settings.state_bound.map(|bound| bound - states);
        let proof =
            missing.map_or(f64::INFINITY, |missing| SUITE_WORD_COST * complete::size(map, missing));
        Self {
            map,
            walker: Walker::new(map, &observer.tree, counterexamples),
            random: random_stream(settings.seed, &[states as u64]),
            budget: budget.min(proof as usize),
            made: 0,
            missing,
            suite: Box::new(std::iter::empty()),
        }
    }

    /// Empty once the hypothesis has passed. Some of the words may be known already.
    pub fn next_batch(
        &mut self,
        size: usize,
        queries_left: usize,
    ) -> Result<Vec<Vec<Input>>, Stop> {
        if self.budget == 0
            && let Some(missing) = self.missing.take()
        {
            if complete::size(self.map, missing) > (queries_left + self.made) as f64 {
                return Err(Stop::Limit(Limit::CompleteSuite(self.map.machine.states())));
            }
            self.suite = Box::new(complete::suite(self.map, missing));
        }
        let mut words: Vec<Vec<Input>> = self.suite.by_ref().take(size).collect();
        while self.budget > 0 && words.len() < size {
            let word = self.walker.test(self.made + words.len(), &mut self.random);
            self.budget = self.budget.saturating_sub(1 + word.len());
            words.push(word);
        }
        self.made += words.len();
        Ok(words)
    }
}
