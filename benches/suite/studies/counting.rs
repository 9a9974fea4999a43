//! The teacher of the thesis's experiments, which counts what it is asked.

use swfa::algebra::{PrimeField, Random, Rational, Rationals};
use swfa::automata::{GuardClass, Swfa, Word};
use swfa::learn::{Algorithm, BuiltIn, Settings, Stop, Teacher, Verdict, block_on, learn_swfa};

use crate::common::{random_word, reduced, seeded};

pub struct Counting {
    target: Swfa<Rationals>,
    modular: Swfa<PrimeField>,
    random: Random,
    pub queries: usize,
    pub verdicts: usize,
}

impl Counting {
    /// Returns the counts and the model.
    pub fn teach(
        target: Swfa<Rationals>,
        class: GuardClass,
        algorithm: Algorithm,
        seed: u64,
    ) -> (Self, Swfa<Rationals>) {
        let settings = Settings {
            effort: None,
            repeats: false,
            algorithm,
            seed,
            ..Settings::new(target.alphabet.clone())
        };

        let mut teacher = Self {
            modular: reduced(&target),
            target,
            random: seeded(!seed),
            queries: 0,
            verdicts: 0,
        };
        let outcome = block_on(learn_swfa(
            Rationals,
            BuiltIn::new(class, &settings),
            &settings,
            &mut teacher,
        ));

        assert_eq!(outcome.halt, None);
        (teacher, outcome.model.unwrap())
    }
}

impl Teacher for Counting {
    type Value = Rational;
    type Model = Swfa<Rationals>;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Rational>, Stop> {
        self.queries += words.len();
        Ok(self.target.values(words).unwrap())
    }

    /// As in the thesis, the counterexample is a random word of up to 20 symbols. Where 100 of
    /// those find none, it is a shortest one.
    async fn judge(&mut self, hypothesis: &Self::Model, _: Option<&Word>) -> Result<Verdict, Stop> {
        let hypothesis = reduced(hypothesis);
        let word = self.modular.difference(&hypothesis).unwrap().map(|shortest| {
            let mut words =
                (0..100).map(|_| random_word(&hypothesis.alphabet, 20, &mut self.random));
            words
                .find(|word| self.modular.value(word) != hypothesis.value(word))
                .unwrap_or(shortest)
        });
        self.verdicts += 1;
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }
}
