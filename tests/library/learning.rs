//! Learning with a teacher who gives verdicts.

use std::collections::HashSet;

use proptest::prelude::*;
use swfa::algebra::{ExactField, PrimeField, Rational, Rationals};
use swfa::automata::{Alphabet, GuardClass, Swfa, Word};
use swfa::learn::{
    Algorithm, BuiltIn, Outcome, Settings, Stop, Teacher, Verdict, block_on, learn_swfa,
};

use crate::cases;
use crate::common::{Recipe, SHORT, difference, hankel_rank, random_word, reduced, seeded};

fn is_word(alphabet: &Alphabet, word: &Word) -> bool {
    word.iter().all(|x| match alphabet {
        Alphabet::Word(inner) => is_word(inner, x.word()),
        _ => alphabet.span().contains(x.number()),
    })
}

/// Knows the target, and counts what it is asked.
struct Expert<K: ExactField> {
    target: Swfa<K>,
    differ: fn(&Swfa<K>, &Swfa<K>) -> Option<Word>,
    asked: HashSet<Word>,
    verdicts: usize,
    round_trips: usize,
    earlier_facts: Vec<(Word, Rational)>,
    algorithm: Algorithm,
}

impl<K: ExactField<Weight: Into<Rational>>> Teacher for Expert<K> {
    type Value = Rational;
    type Model = Swfa<K>;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<Rational>, Stop> {
        self.round_trips += 1;
        for word in words {
            assert!(is_word(&self.target.alphabet, word), "{word:?} is no word");
            assert!(self.asked.insert(word.clone()), "{word:?} is asked twice");
        }
        Ok(words.iter().map(|word| self.target.value(word).into()).collect())
    }

    async fn repeat(&mut self, words: &[Word]) -> Result<Vec<(Word, Rational)>, Stop> {
        self.round_trips += 1;
        Ok(words.iter().map(|word| (word.clone(), self.target.value(word).into())).collect())
    }

    async fn judge(&mut self, hypothesis: &Swfa<K>, _: Option<&Word>) -> Result<Verdict, Stop> {
        self.verdicts += 1;
        assert!(self.verdicts < 400, "no end in sight: {hypothesis:?}");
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
            algorithm: Algorithm::Default,
        }
    }

    fn run(&mut self, class: GuardClass, seed: u64) -> Outcome<Swfa<K>> {
        let settings = Settings {
            effort: None,
            seed,
            algorithm: self.algorithm,
            ..Settings::new(self.target.alphabet.clone())
        };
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
        let fewest = hankel_rank(&target);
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

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn the_thesis_learns_any_target((alphabet, drawn, told) in shapes(), states in 0..4usize, density in 0.3..1.0, seed: u64) {
        let recipe = Recipe { density, magnitude: 3, ..Recipe::dense(alphabet, drawn, states, 2) };
        Expert { algorithm: Algorithm::Thesis, ..rational_expert(&recipe, seed) }.teach(told, seed);
        let modular = recipe.draw(PrimeField::new(3).unwrap(), &mut seeded(seed));
        Expert { algorithm: Algorithm::Thesis, ..Expert::new(modular, difference) }.teach(told, seed);
    }

    #[test]
    fn nested_guards_are_learned_at_any_depth(depth in 1..4usize, is_finite: bool, is_thesis: bool, density in 0.3..1.0, seed: u64) {
        let flat = if is_finite { Alphabet::finite(["a", "b"]) } else { Alphabet::Integer { min: -9, max: 9 } };
        let alphabet = (0..depth).fold(flat, |inner, _| Alphabet::words_of(inner));
        let recipe = Recipe { density: density / depth as f64, ..Recipe::dense(alphabet.clone(), GuardClass::Swfa, 2, 1) };
        let target = recipe.draw(PrimeField::new(65_521).unwrap(), &mut seeded(seed));
        let algorithm = if is_thesis { Algorithm::Thesis } else { Algorithm::Default };
        let mut expert = Expert { algorithm, ..Expert::new(target, |a, b| a.difference(b).unwrap()) };
        let model = expert.teach(GuardClass::Swfa, seed);
        for word in (0..20).map(|index| random_word(&alphabet, 4, &mut seeded(index))) {
            prop_assert_eq!(model.value(&word), expert.target.value(&word));
        }
    }
}

#[test]
fn the_default_needs_a_fraction_of_the_thesis_s_queries() {
    let [default, thesis] = [Algorithm::Default, Algorithm::Thesis].map(|algorithm| {
        let mut expert = Expert {
            algorithm,
            ..rational_expert(&Recipe::dense(SHORT, GuardClass::Intervals, 5, 0), 1)
        };
        expert.teach(GuardClass::Intervals, 1);
        (expert.asked.len(), expert.verdicts)
    });
    assert!(2 * default.0 < thesis.0 && 5 * default.1 < thesis.1, "{default:?} against {thesis:?}");
}

#[test]
fn a_border_is_found_between_polynomials_that_often_agree() {
    let (alphabet, field) =
        (Alphabet::Integer { min: i64::MIN, max: i64::MAX }, PrimeField::new(3).unwrap());
    for seed in 0..40 {
        let target = Recipe::dense(alphabet.clone(), GuardClass::Piecewise, 2, 2)
            .draw(field, &mut seeded(seed));
        let mut expert = Expert::new(target, difference);
        expert.teach(GuardClass::Piecewise, seed);
        assert!(expert.verdicts <= 12, "{} verdicts with seed {seed}", expert.verdicts);
    }
}
