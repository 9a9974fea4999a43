use proptest::prelude::*;
use swfa::algebra::{PrimeField, Rational, Rationals, Semiring};
use swfa::automata::{
    Alphabet, Guard, GuardClass, GuardFunction, LinearForm, Model, OperationError, Span, Swfa,
    Symbol, Transition, ValueTooLarge, Weights, Word,
};
use swfa::formats::expression::compile;

use crate::cases;
use crate::common::{Recipe, fraction, random_word, seeded};

/// The definition: a sum over every path.
fn by_paths<S: Semiring>(swfa: &Swfa<S>, word: &[Symbol]) -> S::Weight {
    fn from<S: Semiring>(swfa: &Swfa<S>, state: usize, word: &[Symbol]) -> S::Weight {
        let (semiring, Some((x, rest))) = (&swfa.semiring, word.split_first()) else {
            return swfa.finals[state].clone();
        };
        let leaving = swfa.transitions.iter().filter(|transition| transition.from == state);
        let paths =
            leaving.map(|t| semiring.mul(&t.guard.value(semiring, x), &from(swfa, t.to, rest)));
        paths.fold(semiring.zero(), |sum, path| semiring.add(&sum, &path))
    }
    let values: Vec<_> = (0..swfa.states()).map(|state| from(swfa, state, word)).collect();
    swfa.semiring.dot(&swfa.initial, &values)
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn long_sums_carry_and_cancel(states in 4..8usize, digits in 0..12usize, seed: u64) {
        let (alphabet, random) = (Alphabet::Integer { min: i64::MIN, max: i64::MAX }, &mut seeded(seed));
        // Digits that are all ones make every carry run on.
        let ones = Rational::from((dashu_int::IBig::ONE << (64 * digits)) - 1);
        let recipe = Recipe { magnitude: 2, ..Recipe::dense(alphabet.clone(), GuardClass::Polynomial, states, 2) };
        let swfa = recipe.draw(Rationals, random).map(Rationals, &mut |w| if digits == 0 { w.clone() } else { Rationals.mul(w, &ones) });
        let mut words: Vec<Word> = (0..4).map(|_| random_word(&alphabet, 4, random)).collect();
        words.push(Word::from_iter([1, -1, 0, 1 << 31, i64::MIN, i64::MAX]));
        prop_assert_eq!(swfa.values(&words), Ok(words.iter().map(|word| swfa.value(word)).collect()));
    }

    #[test]
    fn batches_agree_with_the_definition(states in 0..4usize, seed: u64) {
        let (alphabet, random) = (Alphabet::Integer { min: -2, max: 2 }, &mut seeded(seed));
        let recipe = Recipe { density: 0.7, ..Recipe::dense(alphabet.clone(), GuardClass::Piecewise, states, 2) };
        let mut divisors = [1, 2, 3, 1, 10].into_iter().cycle();
        let rational = recipe.draw(Rationals, random).map(Rationals, &mut |w| fraction(&format!("{w}/{}", divisors.next().unwrap())));
        let modular = recipe.draw(PrimeField::new(101).unwrap(), random);
        let words: Vec<Word> = (0..40).map(|_| random_word(&alphabet, 5, random)).collect();

        let expected: Vec<Rational> = words.iter().map(|word| by_paths(&rational, word)).collect();
        prop_assert_eq!(&words.iter().map(|word| rational.value(word)).collect::<Vec<_>>(), &expected);
        prop_assert_eq!(rational.values(&words), Ok(expected));
        let expected = words.iter().map(|word| swfa::automata::Value::Exact(by_paths(&modular, word).into())).collect();
        prop_assert_eq!(Model::from(modular).values(&words), Ok(expected));
    }

    #[test]
    fn tidying_keeps_every_value(states in 1..4usize, seed: u64) {
        let (alphabet, random) = (Alphabet::finite(["a", "b"]), &mut seeded(seed));
        let recipe = Recipe { magnitude: 3, ..Recipe::dense(alphabet.clone(), GuardClass::Table, states, 0) };
        let before = recipe.draw(Rationals, random);
        let matrix = |x: i64| swfa::algebra::Matrix::take(states, &mut before.transitions.iter().map(|t| t.guard.value(&Rationals, &x.into())));
        let mut form = LinearForm { initial: before.initial.clone(), finals: before.finals.clone(), matrices: vec![matrix(0), matrix(1)] };
        form.tidy(&Rationals);
        let mut after = Swfa { initial: form.initial, finals: form.finals, ..before.clone() };
        for Transition { from, to, guard } in &mut after.transitions {
            *guard = Guard::Table((0..).zip(form.matrices.iter().map(|matrix| matrix[(*from, *to)].clone())).collect());
        }
        prop_assert_eq!(crate::common::difference(&before, &after), None);
    }

    #[test]
    fn borders_cut_text_into_parts_without_surrogates(borders in prop::collection::btree_set(0xD700..0xE100i64, 0..5)) {
        let parts = Span::TEXT.split(borders);
        prop_assert_eq!(parts.iter().map(Span::size).sum::<usize>(), ('\0'..=char::MAX).count());
        prop_assert!(parts.iter().all(|part| [part.first, part.last].iter().all(|&x| char::from_u32(x as u32).is_some())));
    }
}

#[test]
fn a_value_that_explodes_is_refused() {
    let alphabet = Alphabet::Integer { min: 0, max: i64::MAX };
    let guard = Guard::polynomial(&Rationals, vec![Rational::ZERO, Rational::ONE]);
    let one = vec![Rational::ONE];
    let transitions = vec![Transition { from: 0, to: 0, guard }];
    let product =
        Swfa { semiring: Rationals, alphabet, initial: one.clone(), finals: one, transitions };
    assert_eq!(
        product.values(&[std::iter::repeat_n(i64::MAX, 100_000).collect()]),
        Err(ValueTooLarge)
    );
}

#[test]
fn a_nested_value_that_explodes_is_refused() {
    let model = compile(
        "[[x^8]*]",
        &Alphabet::words_of(Alphabet::Integer { min: 0, max: i64::MAX }),
        Weights::Rational,
    )
    .unwrap();
    let inner: Word = std::iter::repeat_n(i64::MAX, 100_000).collect();
    assert_eq!(
        model.values(&[Word::from_iter([inner])]),
        Err(OperationError::ValueTooLarge(ValueTooLarge))
    );
}

#[test]
fn denominators_with_nothing_in_common_do_not_stop_evaluation() {
    let guard = Guard::table(
        &Rationals,
        (0..30_000i64).map(|x| (x, fraction(&format!("1/{}", (1 << 40) + x)))),
    );
    let (alphabet, one) =
        (Alphabet::finite((0..30_000).map(|x| x.to_string())), vec![Rational::ONE]);
    let transitions = vec![Transition { from: 0, to: 0, guard }];
    let model =
        Swfa { semiring: Rationals, alphabet, initial: one.clone(), finals: one, transitions };
    assert_eq!(model.values(&[Word::from_iter([1])]), Ok(vec![fraction("1/1099511627777")]));
}

#[test]
fn fractions_that_cancel_along_a_long_word_stay_short() {
    let model = compile(
        "[x = 0: 1000/7, else: 7/1000]*",
        &Alphabet::Integer { min: 0, max: 1 },
        Weights::Rational,
    )
    .unwrap();
    assert_eq!(
        model.values(&[[0, 1].into_iter().cycle().take(100_000).collect()]).unwrap()[0].to_string(),
        "1"
    );
}
