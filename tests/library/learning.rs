//! Learning with a teacher who gives verdicts.

use std::collections::HashSet;

use proptest::prelude::*;
use swfa::algebra::{ExactField, PrimeField, Rational, Rationals};
use swfa::automata::{Alphabet, GuardClass, Swfa, Word};
use swfa::learn::{BuiltIn, Outcome, Settings, Stop, Teacher, Verdict, block_on, learn_swfa};

use crate::cases;
use crate::common::{Recipe, SHORT, difference, reduced, seeded};

/// Knows the target, and counts what it is asked.
struct Expert<K: ExactField> {
    target: Swfa<K>,
    differ: fn(&Swfa<K>, &Swfa<K>) -> Option<Word>,
    asked: HashSet<Word>,
    verdicts: usize,
    round_trips: usize,
    earlier_facts: Vec<(Word, Rational)>,
}

impl<K: ExactField<Weight: Into<Rational>>> Teacher for Expert<K> {
    type Value = Rational;
    type Model = Swfa<K>;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Rational>, Stop> {
        self.round_trips += 1;
        for word in words {
            assert!(
                word.numbers().all(|x| self.target.alphabet.span().contains(x)),
                "{word:?} is no word"
            );
            assert!(self.asked.insert(word.clone()), "{word:?} is asked twice");
        }
        Ok(words.iter().map(|word| self.target.value(word).into()).collect())
    }

    async fn judge(&mut self, hypothesis: &Swfa<K>, _: Option<&Word>) -> Result<Verdict, Stop> {
        self.verdicts += 1;
        Ok((self.differ)(&self.target, hypothesis)
            .map_or(Verdict::Equivalent, Verdict::Counterexample))
    }

    fn recall(&mut self) -> Vec<(Word, Rational)> {
        std::mem::take(&mut self.earlier_facts)
    }
}

impl<K: ExactField<Weight: Into<Rational>>> Expert<K> {
    fn new(target: Swfa<K>, differ: fn(&Swfa<K>, &Swfa<K>) -> Option<Word>) -> Self {
        Self {
            target,
            differ,
            asked: HashSet::new(),
            verdicts: 0,
            round_trips: 0,
            earlier_facts: Vec::new(),
        }
    }

    fn run(&mut self, class: GuardClass, seed: u64) -> Outcome<Swfa<K>> {
        let settings =
            Settings { effort: None, seed, ..Settings::new(self.target.alphabet.clone()) };
        block_on(learn_swfa(
            self.target.semiring.clone(),
            BuiltIn::new(class, &settings),
            &settings,
            self,
        ))
    }

    /// Checks that the result is right, and no larger than the target.
    fn teach(&mut self, class: GuardClass, seed: u64) -> Swfa<K> {
        let outcome = self.run(class, seed);
        assert_eq!(outcome.halt, None);
        let model = outcome.model.unwrap();
        assert_eq!((self.differ)(&self.target, &model), None);
        assert!(model.states() <= self.target.states());
        model
    }
}

fn rational_expert(recipe: &Recipe, seed: u64) -> Expert<Rationals> {
    Expert::new(recipe.draw(Rationals, &mut seeded(seed)), |a, b| {
        difference(&reduced(a), &reduced(b))
    })
}

/// The rank of the Hankel matrix, from all words over the alphabet that are short enough to reach it.
fn rank(target: &Swfa<PrimeField>) -> usize {
    let (mut words, span) = (vec![Word::default()], target.alphabet.span());
    let mut next = 0;
    while let Some(word) = words.get(next).filter(|word| word.len() + 1 < target.states()).cloned()
    {
        words.extend(span.simplest().map(|x| Word::around(&word, &x.into(), &[])));
        next += 1;
    }
    let mut rows = crate::common::Echelon::<PrimeField>(Vec::new());
    let row = |prefix: &Word| {
        words.iter().map(|suffix| target.value(&Word::join(prefix, suffix))).collect()
    };
    words.iter().filter(|prefix| rows.insert(&target.semiring, row(prefix))).count()
}

fn shapes() -> impl Strategy<Value = (Alphabet, GuardClass, GuardClass)> {
    use GuardClass::{Intervals, Piecewise, Polynomial, Table};
    let ranges =
        [(-3, 3), (5, 5), (0, 1), (-32768, 32767), (1 << 40, (1 << 40) + 99), (i64::MIN, i64::MAX)];
    let alphabets =
        ranges.map(|(min, max)| Alphabet::Integer { min, max }).into_iter().chain([Alphabet::Text]);
    let classes = [
        (Polynomial, Polynomial),
        (Intervals, Intervals),
        (Piecewise, Piecewise),
        (Polynomial, Piecewise),
        (Intervals, Piecewise),
    ];
    let numeric =
        alphabets.flat_map(|alphabet| classes.map(|(drawn, told)| (alphabet.clone(), drawn, told)));
    let finite = [1, 2, 3, 12]
        .map(|size| (Alphabet::finite((0..size).map(|x| format!("s{x}"))), Table, Table));
    proptest::sample::select(numeric.chain(finite).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn any_rational_target_is_learned((alphabet, drawn, told) in shapes(), states in 0..6usize, degree in 0..4usize, density in 0.2..1.0, magnitude in 1..5i64, seed: u64) {
        let recipe = Recipe { density, magnitude, ..Recipe::dense(alphabet, drawn, states, degree) };
        rational_expert(&recipe, seed).teach(told, seed);
    }

    #[test]
    fn any_modular_target_is_learned((alphabet, drawn, told) in shapes(), modulus in proptest::sample::select(vec![2, 3, 7, 65_521]), states in 0..5usize, degree in 0..4usize, density in 0.2..1.0, seed: u64) {
        let recipe = Recipe { density, ..Recipe::dense(alphabet, drawn, states, degree) };
        Expert::new(recipe.draw(PrimeField::new(modulus).unwrap(), &mut seeded(seed)), difference).teach(told, seed);
    }

    #[test]
    fn the_result_has_the_fewest_states(states in 0..5usize, density in 0.2..0.8, seed: u64) {
        let recipe = Recipe { density, ..Recipe::dense(Alphabet::Integer { min: -1, max: 1 }, GuardClass::Polynomial, states, 3) };
        let target = recipe.draw(PrimeField::new(3).unwrap(), &mut seeded(seed));
        let fewest = rank(&target);
        prop_assert_eq!(Expert::new(target, difference).teach(GuardClass::Piecewise, seed).states(), fewest);
    }
}

#[test]
fn polynomial_guards_cost_little_more_than_their_parameters() {
    for (states, degree) in [(2, 1), (6, 0), (8, 2), (5, 6), (20, 2)] {
        let mut expert =
            rational_expert(&Recipe::dense(SHORT, GuardClass::Polynomial, states, degree), 7);
        assert_eq!(expert.teach(GuardClass::Polynomial, 7).states(), states);
        let floor = degree * states * states + 2 * states;
        assert!(
            expert.asked.len() <= floor + 25,
            "{} queries, with a floor of {floor}",
            expert.asked.len()
        );
        assert!(expert.round_trips <= states + degree + 10, "{} round trips", expert.round_trips);
        assert_eq!(expert.verdicts, 1);
    }
}

#[test]
fn a_border_costs_a_few_rows_and_columns_not_a_whole_slice() {
    let alphabet = Alphabet::Integer { min: 0, max: 255 };
    let mut expert = rational_expert(&Recipe::dense(alphabet, GuardClass::Intervals, 8, 0), 3);
    expert.teach(GuardClass::Intervals, 3);
    let whole_slices = 64 * 8 * 8;
    assert!(expert.asked.len() < whole_slices / 2, "{} queries", expert.asked.len());
}

#[test]
fn a_run_that_knows_its_earlier_answers_asks_nothing_and_ends_the_same() {
    let recipe = Recipe::dense(SHORT, GuardClass::Piecewise, 4, 1);
    let mut first = rational_expert(&recipe, 2);
    let model = first.teach(GuardClass::Piecewise, 2);
    let earlier_facts =
        first.asked.iter().map(|word| (word.clone(), first.target.value(word))).collect();
    let mut second = Expert { earlier_facts, ..rational_expert(&recipe, 2) };
    assert_eq!(second.teach(GuardClass::Piecewise, 2), model);
    assert_eq!(second.asked.len(), 0);
}

#[test]
fn a_teacher_who_insists_on_a_false_counterexample_is_a_contradiction() {
    let target = Recipe::dense(SHORT, GuardClass::Polynomial, 2, 1).draw(Rationals, &mut seeded(1));
    let outcome =
        Expert::new(target, |_, _| Some(Word::from_iter([7, 7]))).run(GuardClass::Polynomial, 1);
    assert!(matches!(outcome.halt.unwrap().stop, Stop::Contradiction(_)));
    assert_eq!((outcome.model.unwrap().states(), outcome.disagreements), (2, 0));
}

#[test]
fn a_weight_that_the_working_prime_divides_is_still_learned() {
    let prime = Rationals.working_field(&mut seeded(5)).modulus();
    for factor in [Rational::from(prime), Rational::new(1.into(), prime.into()).unwrap()] {
        let mut target =
            Recipe::dense(SHORT, GuardClass::Polynomial, 2, 1).draw(Rationals, &mut seeded(1));
        target.finals = vec![factor, Rational::ZERO];
        assert_eq!(Expert::new(target, difference).teach(GuardClass::Polynomial, 5).states(), 2);
    }
}
