//! The operations against their definitions, over every semiring and every kind of guard.

use proptest::prelude::*;
use swfa::algebra::{Booleans, Naturals, PrimeField, Rationals, Reals, Semiring, Tropical};
use swfa::automata::{
    Alphabet, Budget, BuiltInSemiring, Combination, Guard, GuardClass, GuardFunction, Model,
    OperationError, Swfa, Symbol, Transition, Value, Weights, Word,
};
use swfa::formats::att;
use swfa::formats::expression::{compile, write};
use swfa::formats::json::{read_model, write_model};

use crate::cases;
use crate::common::{Recipe, SHORT, random_word, seeded};

/// An alphabet, and the guard classes of two operands.
pub fn shapes() -> impl Strategy<Value = (Alphabet, GuardClass, GuardClass)> {
    use GuardClass::{Intervals, Piecewise, Polynomial, Swfa, Table};
    let (digits, names) =
        (Alphabet::Integer { min: 0, max: 3 }, Alphabet::finite(["a", "b\"\\]", "é"]));
    proptest::sample::select(vec![
        (names.clone(), Table, Table),
        (digits.clone(), Polynomial, Polynomial),
        (digits.clone(), Polynomial, Intervals),
        (digits.clone(), Intervals, Piecewise),
        (Alphabet::words_of(digits), Swfa, Swfa),
        (Alphabet::words_of(names), Swfa, Swfa),
    ])
}

fn star<S: Semiring>(a: &Swfa<S>, word: &[Symbol]) -> S::Weight {
    let semiring = &a.semiring;
    let cuts =
        (1..=word.len()).map(|cut| semiring.mul(&a.value(&word[..cut]), &star(a, &word[cut..])));
    cuts.reduce(|sum, term| semiring.add(&sum, &term)).unwrap_or(semiring.one())
}

/// The weights are small integers, so even floats compute exactly.
fn check<S: BuiltInSemiring>(
    semiring: S,
    (alphabet, left, right): &(Alphabet, GuardClass, GuardClass),
    states: [usize; 2],
    seed: u64,
) {
    let (random, budget) = (&mut seeded(seed), &mut Budget::MODEL.clone());
    let recipe = |class, states| Recipe {
        density: 0.6,
        magnitude: 2,
        ..Recipe::dense(alphabet.clone(), class, states, 1)
    };
    let (a, b) = (
        recipe(*left, states[0]).draw(semiring.clone(), random),
        recipe(*right, states[1]).draw(semiring.clone(), random),
    );
    let mut proper = a.clone();
    (0..a.states())
        .for_each(|q| [&mut proper.initial, &mut proper.finals][q % 2][q] = semiring.zero());
    let (s, factor) = (&semiring, semiring.integer(2));
    let [sum, product, hadamard] = [Swfa::sum, Swfa::product, Swfa::hadamard]
        .map(|operation| operation(&a, &b, budget).unwrap());
    let (scaled, starred) = (a.scaled(&factor), proper.star(budget).unwrap());
    let monomial = a
        .transitions
        .first()
        .map(|t| (&t.guard, Swfa::monomial(semiring.clone(), alphabet.clone(), t.guard.clone())));
    let words: Vec<Word> = (0..12).map(|_| random_word(alphabet, 3, random)).collect();
    for word in &words {
        assert_eq!(sum.value(word), s.add(&a.value(word), &b.value(word)));
        assert_eq!(hadamard.value(word), s.mul(&a.value(word), &b.value(word)));
        assert_eq!(scaled.value(word), s.mul(&factor, &a.value(word)));
        let cuts =
            (0..=word.len()).map(|cut| s.mul(&a.value(&word[..cut]), &b.value(&word[cut..])));
        assert_eq!(product.value(word), cuts.fold(s.zero(), |sum, term| s.add(&sum, &term)));
        assert_eq!(starred.value(word), star(&proper, word));
        if let Some((guard, monomial)) = &monomial {
            assert_eq!(
                monomial.value(word),
                if let [x] = &word[..] { guard.value(s, x) } else { s.zero() }
            );
        }
    }
    assert_eq!(
        a.star(budget).err(),
        (!s.is_zero(&a.value(&[]))).then_some(OperationError::Improper)
    );

    // Every format that can be read gives the same series back.
    let expected: Vec<_> = words.iter().map(|word| S::value(a.value(word))).collect();
    let (weights, model) = (a.semiring.weights(), Model::from(a));
    let text = write(&model).unwrap();
    let compiled =
        compile(&text, alphabet, weights).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(compiled.values(&words).unwrap(), expected, "{text}");
    assert_eq!(
        read_model(write_model(&model).text().as_bytes()).unwrap().values(&words).unwrap(),
        expected
    );
    if let Alphabet::Finite(_) = alphabet {
        let text = att::write(&model, false).unwrap();
        assert_eq!(
            att::read(&text, Some(alphabet), weights).unwrap().values(&words).unwrap(),
            expected,
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(cases(120))]

    #[test]
    fn over_the_rationals(shape in shapes(), a in 0..4usize, b in 0..3usize, seed: u64) {
        check(Rationals, &shape, [a, b], seed);
    }

    #[test]
    fn modulo_a_prime(shape in shapes(), a in 0..4usize, b in 0..3usize, seed: u64) {
        check(PrimeField::new([2, 5][seed as usize % 2]).unwrap(), &shape, [a, b], seed);
    }

    #[test]
    fn over_the_booleans(shape in shapes(), a in 0..4usize, b in 0..3usize, seed: u64) {
        check(Booleans, &shape, [a, b], seed);
    }

    #[test]
    fn over_the_naturals(shape in shapes(), a in 0..4usize, b in 0..3usize, seed: u64) {
        check(Naturals, &shape, [a, b], seed);
    }

    #[test]
    fn over_the_tropical_semiring(shape in shapes(), a in 0..4usize, b in 0..3usize, seed: u64) {
        check(Tropical, &shape, [a, b], seed);
    }

    #[test]
    fn over_the_reals(shape in shapes(), a in 0..4usize, b in 0..3usize, seed: u64) {
        check(Reals, &shape, [a, b], seed);
    }
}

#[test]
fn operands_may_list_their_symbols_in_another_order() {
    let count = |names: [&str; 2]| {
        compile(r#".* "a" .*"#, &Alphabet::finite(names), Weights::Rational).unwrap()
    };
    let (a, b) = (count(["a", "b"]), count(["b", "a"]));
    assert_eq!(a.difference(&b), Ok(None));
    let twice = a.combine(Combination::Sum, &b).unwrap();
    assert_eq!(twice.values(&[Word::from_iter([0, 0, 1])]).unwrap()[0].to_string(), "4");
}

#[test]
fn a_result_past_a_limit_is_refused() {
    let dense = Model::from(
        Recipe::dense(SHORT, GuardClass::Polynomial, 70, 1).draw(Rationals, &mut seeded(1)),
    );
    assert_eq!(dense.combine(Combination::Hadamard, &dense), Err(OperationError::TooLarge));
    let many_names = Alphabet::words_of(Alphabet::finite((0..10_000).map(|x| x.to_string())));
    assert!(
        compile(r#"["1"]{1000}"#, &many_names, Weights::Rational)
            .unwrap_err()
            .cause
            .contains("size budget")
    );
    let square = |text: &str| {
        let model = compile(text, &SHORT, Weights::Rational).unwrap();
        model.combine(Combination::Hadamard, &model)
    };
    assert_eq!(square("[x^600]"), Err(OperationError::DegreeTooHigh));
    assert_eq!(square(&"9".repeat(60_000)), Err(OperationError::NumberTooLarge));
}

#[test]
fn a_product_of_dense_models_takes_no_more_than_its_size() {
    let dense = |seed| {
        Recipe::dense(SHORT, GuardClass::Polynomial, 40, 1).draw(Rationals, &mut seeded(seed))
    };
    let (a, b) = (dense(1), dense(2));
    let product = a.product(&b, &mut Budget(8 * (a.size() + b.size()))).unwrap();
    let [none, one] = [Word::default(), Word::from_iter([7])];
    assert_eq!(
        product.value(&one),
        Rationals.dot(&[a.value(&none), a.value(&one)], &[b.value(&one), b.value(&none)])
    );
}

#[test]
fn many_parallel_transitions_add_up() {
    let alphabet = crate::common::machines::inputs(5001);
    let transition = |x: i64| Transition {
        from: 0,
        to: 0,
        guard: Guard::table(&Rationals, [(x, (x + 1).into())]),
    };
    let (ends, transitions) = (vec![1.into()], (0..5001).map(transition).collect());
    let model = Model::from(Swfa {
        semiring: Rationals,
        alphabet,
        initial: ends.clone(),
        finals: ends,
        transitions,
    });
    let words = Vec::from_iter((0..5001).map(|x| Word::from_iter([x])));
    let doubled = (1..=5001).map(|value| Value::Exact((2 * value).into())).collect();
    assert_eq!(model.combine(Combination::Sum, &model).unwrap().values(&words), Ok(doubled));
}
