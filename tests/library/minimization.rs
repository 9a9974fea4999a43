use proptest::prelude::*;
use swfa::algebra::{ExactField, PrimeField, Rationals};
use swfa::automata::{Alphabet, Budget, GuardClass, OperationError, Swfa, Weights};
use swfa::formats::expression::compile;

use crate::cases;
use crate::common::{Recipe, SHORT, difference, hankel_rank, random_word, scrambled, seeded};
use crate::operations::shapes;

/// Small alphabets, on which polynomials coincide and intervals hold few symbols.
fn tight_shapes() -> impl Strategy<Value = (Alphabet, GuardClass)> {
    use GuardClass::{Intervals, Piecewise, Polynomial, Table};
    let [three, five] = [1, 2].map(|max| Alphabet::Integer { min: -max, max });
    proptest::sample::select(vec![
        (Alphabet::finite(["a", "b"]), Table),
        (three, Polynomial),
        (five.clone(), Intervals),
        (five, Piecewise),
    ])
}

fn check<K: ExactField>(field: K, recipe: &Recipe, seed: u64) {
    let random = &mut seeded(seed);
    let (a, b) = (recipe.draw(field.clone(), random), recipe.draw(field, random));
    let minimal = a.minimized().unwrap();
    assert_eq!((minimal.states(), difference(&a, &minimal)), (hankel_rank(&a), None));

    // They agree on the shortest words, so that the search has to go deeper.
    let b = Swfa {
        initial: a.initial.clone(),
        finals: a.finals.clone(),
        transitions: [a.transitions.clone(), b.transitions.into_iter().take(1).collect()].concat(),
        ..b
    };
    let (found, shortest) = (a.difference(&b).unwrap(), difference(&a, &b));
    assert_eq!(found.as_ref().map(|word| word.len()), shortest.map(|word| word.len()));
    assert!(found.is_none_or(|word| a.value(&word) != b.value(&word)));
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn the_fewest_states_and_a_shortest_word((alphabet, class) in tight_shapes(), states in 0..5usize, density in 0.1..0.7, seed: u64) {
        let recipe = Recipe { density, magnitude: 1, ..Recipe::dense(alphabet, class, states, 3) };
        check(PrimeField::new([2, 3][seed as usize % 2]).unwrap(), &recipe, seed);
        check(Rationals, &Recipe { states: states.min(3), ..recipe }, seed);
    }

    #[test]
    fn what_cancels_is_removed_in_any_basis((alphabet, left, right) in shapes(), seed: u64) {
        let (random, budget) = (&mut seeded(seed), &mut Budget::MODEL.clone());
        let [a, b] = [(left, 3), (right, 2)].map(|(class, states)| Recipe::dense(alphabet.clone(), class, states, 2).draw(Rationals, random));
        let padded = b.sum(&a, budget).unwrap().sum(&b.scaled(&(-1).into()), budget).unwrap();
        let padded = if left == GuardClass::Swfa { padded } else { scrambled(&padded, random) };
        let minimal = padded.minimized().unwrap();
        prop_assert_eq!(minimal.states(), a.minimized().unwrap().states());
        prop_assert_eq!(minimal.difference(&a), Ok(None));
        let word = minimal.difference(&b).unwrap().unwrap();
        prop_assert_ne!(a.value(&word), b.value(&word));
        for word in (0..5).map(|_| random_word(&alphabet, 4, random)) {
            prop_assert_eq!(minimal.value(&word), a.value(&word));
        }
    }
}

#[test]
fn states_that_stay_keep_their_guards() {
    let a = Recipe::dense(SHORT, GuardClass::Piecewise, 4, 2).draw(Rationals, &mut seeded(1));
    let twice = a.sum(&a, &mut Budget::MODEL.clone()).unwrap();
    assert_eq!(twice.minimized().unwrap().transitions, a.transitions);
}

#[test]
fn a_guard_counts_only_on_the_alphabet() {
    let states = |text, alphabet: Alphabet, weights| {
        compile(text, &alphabet, weights).unwrap().minimized().unwrap().states()
    };
    assert_eq!(states("[x^3 - x]", Alphabet::Integer { min: -1, max: 1 }, Weights::Rational), 0);
    assert_eq!(states("[x^3 - x]", Alphabet::Integer { min: -1, max: 2 }, Weights::Rational), 2);
    assert_eq!(states("[x^7 - x]", SHORT, Weights::Modular(PrimeField::new(7).unwrap())), 0);
    assert_eq!(states("[x > 32767]", SHORT, Weights::Rational), 0);
    assert_eq!(states("[55296 <= x <= 57343]", Alphabet::Text, Weights::Rational), 0);
}

#[test]
fn one_symbol_among_all_integers_tells_two_models_apart() {
    let all = Alphabet::Integer { min: i64::MIN, max: i64::MAX };
    let [a, b] = ["[1 + x]{3} .", "[1 + x]{3} [x = 123456789012: 2, else: 1]"]
        .map(|text| compile(text, &all, Weights::Rational).unwrap());
    let word = a.difference(&b).unwrap().unwrap();
    assert_eq!((word.len(), word[3].number()), (4, 123_456_789_012));
}

#[test]
fn what_needs_a_field_says_so() {
    for weights in [Weights::Boolean, Weights::Natural, Weights::Tropical, Weights::Real] {
        let model = compile(".*", &SHORT, weights).unwrap();
        assert!(
            matches!(model.minimized(), Err(OperationError::NotAField(_, name)) if name == weights.to_string())
        );
        assert!(matches!(model.difference(&model), Err(OperationError::NotAField(..))));
    }
}
