//! One whole run: hypotheses and counterexamples in turn, and what is left after a halt.

use std::sync::Arc;

use super::challenge::{Challenge, shrink};
use super::exact::Candidate;
use super::learner::Learner;
use super::series::Target;
use super::solution::Hypothesis;
use crate::algebra::{ExactField, LiftBudget, Rational, random_stream};
use crate::automata::{Evaluator, Word};
use crate::learn::diagnosis::explain;
use crate::learn::oracle::Oracle;
use crate::learn::symptoms::look_rounded;
use crate::learn::trial::Setback;
use crate::learn::{Event, GuardLearner, Limit, Limits, Outcome, Settings, Stop, Tally, Teacher};

/// A random prime of 64 bits is unlucky about once in 2⁵⁰ tries.
const PRIMES_TO_TRY: usize = 3;

/// The default limit while the answers look like floats, which no exact automaton will fit.
const QUERIES_ON_FLOATS: usize = 10_000;

/// The most queries spent after the state limit on a model of exactly that many states.
const SALVAGE_QUERIES: usize = 1000;

/// A model that is known to be wrong is not worth a long lift.
const SALVAGE_BUDGET: LiftBudget = LiftBudget(2 << 20);

/// Learns the minimal automaton over `exact` whose guards are of the class that `guards` learns.
///
/// The run depends on the settings and the teacher's replies alone.
pub async fn learn_swfa<K, L, T>(
    exact: K,
    guards: L,
    settings: &Settings,
    teacher: &mut T,
) -> Outcome<Hypothesis<K, L>>
where
    K: ExactField,
    L: GuardLearner,
    T: Teacher<Value = Rational, Model = Hypothesis<K, L>>,
{
    let mut primes = random_stream(settings.seed, &[]);
    let fresh = Learner::new(guards, settings);
    let field = exact.working_field(&mut primes);
    let target = Target { oracle: Oracle::new(teacher, settings), field };
    let mut run = Run { exact, settings, target, learner: fresh.clone(), kept: Default::default() };
    let mut primes_left = PRIMES_TO_TRY;
    loop {
        let stop = match run.attempt().await {
            Ok((model, tests)) => {
                return Outcome { tests, ..run.target.oracle.outcome(Some(model), None) };
            }
            Err(stop) => run.target.oracle.review(stop).await,
        };
        match stop {
            Stop::Revised => run.target.oracle.start_over(),
            Stop::UnluckyPrime if primes_left > 1 => {
                primes_left -= 1;
                run.target.oracle.teacher.notify(Event::Refuted { on: None, hypothesis: None });
                run.target.field = run.exact.working_field(&mut primes);
            }
            _ => {
                let is_modular = run.exact.working_field(&mut primes) == field;
                return run.salvage(stop, is_modular).await;
            }
        }
        (run.learner, run.kept) = (fresh.clone(), Default::default());
    }
}

struct Kept<L: GuardLearner> {
    candidate: Candidate<L>,
    tests: Tally,
    merit: usize,
}

struct Run<'a, K, L: GuardLearner, T: Teacher> {
    exact: K,
    settings: &'a Settings,
    target: Target<'a, T>,
    learner: Learner<L>,
    /// The hypotheses that may turn out to be the best so far: the last with at most one state,
    /// which is always short enough to write down; the one with the most merit; and the latest.
    kept: [Option<Arc<Kept<L>>>; 3],
}

impl<K, L, T> Run<'_, K, L, T>
where
    K: ExactField,
    L: GuardLearner,
    T: Teacher<Value = Rational, Model = Hypothesis<K, L>>,
{
    async fn attempt(&mut self) -> Result<(Hypothesis<K, L>, Tally), Stop> {
        self.take_stock();
        self.keep_untested().await?;
        let empty_word = self.settings.algorithm.takes_shortcuts().then(Word::default);
        let first_words = [empty_word.as_slice(), &self.settings.examples].concat();
        self.target.oracle.ask(&first_words).await?;
        let (mut last, mut round) = (None, 0);
        loop {
            let candidate = Candidate::build(&mut self.learner, &mut self.target).await?;
            let mut challenge =
                Challenge::new(&self.exact, self.settings, &mut self.target, &candidate);
            let result = challenge.run(last.take(), round).await;
            let (tests, merit) = (challenge.tests, challenge.merit);
            drop(challenge);
            let step = match result {
                Ok(model) => return Ok((model, tests)),
                Err(Setback::Counterexample(word)) => {
                    self.correct(&candidate, last.insert(word)).await
                }
                Err(Setback::Stop(stop)) => Err(stop),
            };
            self.keep(Kept { candidate, tests, merit });
            step?;
            self.grow().await?;
            round += 1;
        }
    }

    async fn correct(&mut self, candidate: &Candidate<L>, word: &Word) -> Result<(), Stop> {
        self.target.oracle.teacher.notify(Event::Refuted { on: Some(word), hypothesis: None });

        self.target.oracle.ask(std::slice::from_ref(word)).await?;
        let mut word = word.clone();
        if self.settings.algorithm.takes_shortcuts() {
            word = shrink(&mut self.target, candidate, word).await?;
        }
        self.learner.correct(&mut self.target, &candidate.modular, &word).await?;
        self.take_stock();
        Ok(())
    }

    /// Looks for states and for flaws in the guards, unprompted.
    async fn grow(&mut self) -> Result<(), Stop> {
        // The shape is cheapest to find on one state, and gives the symbols to grow with.
        if self.learner.states() == 1 {
            self.learner.survey_guards(&mut self.target).await?;
            self.take_stock();
            self.keep_untested().await?;
        }
        while self.learner.grow(&mut self.target).await? {
            self.take_stock();
        }
        self.learner.survey_guards(&mut self.target).await?;
        self.take_stock();
        Ok(())
    }

    /// Follows each change of the table.
    fn take_stock(&mut self) {
        let (oracle, limit) = (&mut self.target.oracle, self.settings.limits.max_queries);
        if limit == Limits::SWFA.max_queries {
            oracle.max_queries =
                if look_rounded(oracle.values()) { QUERIES_ON_FLOATS } else { limit };
        }
        self.target.oracle.teacher.notify(Event::Table(self.learner.report()));
    }

    async fn keep_untested(&mut self) -> Result<(), Stop> {
        let candidate = Candidate::build(&mut self.learner, &mut self.target).await?;
        self.keep(Kept { candidate, tests: Tally::default(), merit: 0 });
        Ok(())
    }

    fn keep(&mut self, new: Kept<L>) {
        let (new, [small, proven, latest]) = (Arc::new(new), &mut self.kept);
        if new.candidate.learner.states() <= 1 {
            *small = Some(Arc::clone(&new));
        }
        if new.merit > proven.as_ref().map_or(0, |kept| kept.merit) {
            *proven = Some(Arc::clone(&new));
        }
        *latest = Some(new);
    }

    /// Of the kept hypotheses, the one that agrees with the most facts.
    async fn salvage(mut self, stop: Stop, is_modular: bool) -> Outcome<Hypothesis<K, L>> {
        self.target.oracle.stop_repeating();
        if stop == Stop::Abandoned {
            self.kept = Default::default();
        }
        if stop == Stop::Limit(Limit::States) {
            let oracle = &mut self.target.oracle;
            oracle.max_queries = oracle.max_queries.min(oracle.queries() + SALVAGE_QUERIES);
            // Too dear a model leaves the earlier ones.
            let _ = self.keep_untested().await;
        }
        self.target.oracle.recall();
        let (target, facts) = (&self.target, self.target.oracle.len());
        let scored = self.kept.iter().rev().flatten().filter_map(|kept| {
            let Kept { candidate, tests, .. } = &**kept;
            let lifted =
                candidate.lift(&self.exact, target, SALVAGE_BUDGET, self.settings.seed).ok()?;
            let wrong = target.wrong(&mut Evaluator::new(&lifted.check), 0..facts, facts).ok()?;
            Some((Some(lifted.model), *tests, wrong.len()))
        });
        let best = scored.min_by_key(|&(_, _, disagreements)| disagreements);
        let (model, tests, disagreements) = best.unwrap_or_default();
        let limits = Limits { max_queries: target.oracle.max_queries, ..self.settings.limits };
        let halt = explain(stop, limits, is_modular, target.oracle.values());
        Outcome { tests, disagreements, ..target.oracle.outcome(model, Some(halt)) }
    }
}
