//! A teacher in the same process, which counts what it is asked.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod usage;

use std::time::{Duration, Instant};

use swfa::algebra::{PrimeField, Random, Rational, Rationals};
use swfa::automata::{GuardClass, Swfa, Word};
use swfa::learn::{Algorithm, BuiltIn, Settings, Stop, Teacher, Verdict, block_on, learn_swfa};

use crate::common::{random_word, reduced, seeded};

/// The first number among the arguments, or a fresh one.
pub fn seed() -> u64 {
    std::env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or_else(|| rand::random::<u32>().into())
}

pub struct Counting {
    target: Swfa<Rationals>,
    modular: Swfa<PrimeField>,
    random: Random,
    pub queries: usize,
    pub verdicts: usize,
    pub batches: usize,
    /// The time of the whole run, less the teacher's own.
    pub learning: Duration,
    teaching: Duration,
}

impl Counting {
    /// Returns the counts and the model.
    pub fn teach(
        target: Swfa<Rationals>,
        class: GuardClass,
        algorithm: Algorithm,
        seed: u64,
    ) -> (Self, Swfa<Rationals>) {
        let settings =
            Settings { effort: None, algorithm, seed, ..Settings::new(target.alphabet.clone()) };
        let (queries, verdicts, batches, learning, teaching) = Default::default();
        let mut teacher = Self {
            modular: reduced(&target),
            target,
            random: seeded(!seed),
            queries,
            verdicts,
            batches,
            learning,
            teaching,
        };
        let started = Instant::now();
        let outcome = block_on(learn_swfa(
            Rationals,
            BuiltIn::new(class, &settings),
            &settings,
            &mut teacher,
        ));
        teacher.learning = started.elapsed() - teacher.teaching;
        assert_eq!(outcome.halt, None);
        (teacher, outcome.model.unwrap())
    }
}

impl Teacher for Counting {
    type Value = Rational;
    type Model = Swfa<Rationals>;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Rational>, Stop> {
        let started = Instant::now();
        let values = self.target.values(words).unwrap();
        (self.queries, self.batches) = (self.queries + words.len(), self.batches + 1);
        self.teaching += started.elapsed();
        Ok(values)
    }

    /// As in the thesis, the counterexample is a random word of up to 20 symbols. Where 100 of
    /// those find none, it is a shortest one.
    async fn judge(&mut self, hypothesis: &Self::Model, _: Option<&Word>) -> Result<Verdict, Stop> {
        let (started, hypothesis) = (Instant::now(), reduced(hypothesis));
        let word = self.modular.difference(&hypothesis).unwrap().map(|shortest| {
            let mut words =
                (0..100).map(|_| random_word(&hypothesis.alphabet, 20, &mut self.random));
            words
                .find(|word| self.modular.value(word) != hypothesis.value(word))
                .unwrap_or(shortest)
        });
        self.verdicts += 1;
        self.teaching += started.elapsed();
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }
}
