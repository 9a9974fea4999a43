//! Learning from black boxes that sometimes give a wrong answer.

use proptest::prelude::*;
use swfa::algebra::{Rational, Rationals};
use swfa::automata::{Alphabet, GuardClass, Model, Weights, Word};
use swfa::formats::expression;
use swfa::formats::regex::compile;
use swfa::learn::{BlackBox, BuiltIn, Effort, Limits, Settings, Stop, block_on, learn_swfa};

use crate::cases;
use crate::common::flaky::Flaky;
use crate::common::machines::{KINDS, random_machine};
use crate::common::{Recipe, seeded};

const DIGITS: Alphabet = Alphabet::Integer { min: 0, max: 9 };

fn check(mut black_box: Flaky, effort: Option<Effort>, seed: u64) -> usize {
    let outcome = black_box.learn(effort, seed);
    let Flaky { target, wrong_at, queries, .. } = &black_box;
    assert!(
        black_box.is_learned(&outcome),
        "{effort:?}, wrong at {wrong_at:?}: {:?} for {target:?}",
        outcome.halt
    );
    *queries
}

fn series(expression: &str) -> Model {
    expression::compile(expression, &DIGITS, Weights::Rational).unwrap()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn machines_are_learned_through_noise(kind in 0..4usize, states in 2..12usize, percent in 1..4u8, has_teacher: bool, seed: u64) {
        let target = random_machine(KINDS[kind], [states, 3, 3], &mut seeded(seed)).minimized();
        prop_assume!(target.states() > 1);
        check(Flaky::new(target, f64::from(percent) / 100.0, seed), (!has_teacher).then_some(Effort::Standard), seed);
    }

    #[test]
    fn weighted_automata_are_learned_through_noise(class in 0..4usize, states in 1..5usize, is_sparse: bool, has_teacher: bool, seed: u64) {
        let class = [GuardClass::Table, GuardClass::Polynomial, GuardClass::Intervals, GuardClass::Piecewise][class];
        let alphabet = if class == GuardClass::Table { Alphabet::finite(["a", "b", "c"]) } else { Alphabet::Integer { min: -50, max: 50 } };
        let recipe = Recipe { density: if is_sparse { 0.4 } else { 1.0 }, ..Recipe::dense(alphabet, class, states, 1) };
        check(Flaky::new(recipe.draw(Rationals, &mut seeded(seed)), 0.02, seed), (!has_teacher).then_some(Effort::Standard), seed);
    }
}

/// No other wrong answer warns the learner here.
#[test]
fn one_wrong_answer_is_found_wherever_it_falls() {
    let machines =
        KINDS.map(|kind| random_machine(kind, [5, 2, 2], &mut seeded(5)).minimized().into());
    let others = [
        Flaky::swfa(3, 0.0, 1).target,
        series(".* [x] .*"),
        series("[x < 4: 2, else: x] [x]"),
        compile("[0-9]{2}").unwrap().into(),
    ];
    for target in others.into_iter().chain(machines) {
        for effort in [None, Some(Effort::Quick)] {
            let black_box = || {
                let mut black_box = Flaky::new(target.clone(), 0.0, 1);
                black_box
                    .examples
                    .extend((*target.alphabet() == Alphabet::Text).then(|| Word::from_text("42")));
                black_box
            };
            for wrong_at in 1..=check(black_box(), effort, 1).min(120) {
                let mut black_box = black_box();
                black_box.wrong_at = wrong_at..wrong_at + 1;
                check(black_box, effort, 1);
            }
        }
    }
}

#[test]
fn the_outcome_counts_the_answers_that_lost() {
    for wrong in 0..2 {
        let mut black_box = Flaky::swfa(3, 0.0, 1);
        black_box.wrong_at = 100..100 + wrong;
        assert_eq!(black_box.learn(Some(Effort::Quick), 1).outvoted, wrong);
    }
}

#[test]
fn rare_wrong_answers_cost_less_than_a_second_run() {
    for black_box in [|rate, seed| Flaky::swfa(10, rate, seed), Flaky::protocol, Flaky::validator] {
        for seed in 0..4 {
            let [clean, flaky] =
                [0.0, 0.001].map(|rate| check(black_box(rate, seed), Some(Effort::Standard), seed));
            assert!(flaky < 2 * clean, "{flaky} against {clean}");
        }
    }
}

#[test]
fn a_true_black_box_is_hardly_ever_asked_twice() {
    let target = Flaky::swfa(10, 0.0, 1).target;
    let queries = |repeats| {
        let (settings, mut count) =
            (Settings { repeats, ..Settings::new(target.alphabet().clone()) }, 0);
        let mut black_box = BlackBox::new(|word: &Word| {
            count += 1;
            Rational::try_from(target.values(std::slice::from_ref(word)).unwrap().remove(0))
                .unwrap()
        });
        block_on(learn_swfa(Rationals, BuiltIn::default_for(&settings), &settings, &mut black_box));
        count
    };
    assert!(queries(true) <= queries(false) + 5);
}

#[test]
fn a_word_without_a_value_is_named_and_repeats_keep_within_the_limit() {
    let run = |max_queries| {
        let (settings, mut count) = (
            Settings { limits: Limits { max_queries, ..Limits::SWFA }, ..Settings::new(DIGITS) },
            0,
        );
        let mut black_box = BlackBox::new(|word: &Word| {
            count += 1;
            Rational::from(if *word == Word::from_iter([7]) {
                100 + count
            } else {
                word.numbers().sum()
            })
        });
        let outcome = block_on(learn_swfa(
            Rationals,
            BuiltIn::default_for(&settings),
            &settings,
            &mut black_box,
        ));
        (outcome.halt.unwrap(), count as usize)
    };
    let (halt, queries) = run(50_000);
    assert!(
        matches!(halt.stop, Stop::Contradiction(_)) && halt.words == [Word::from_iter([7])],
        "{halt:?}"
    );
    assert_eq!(run(queries - 3).1, queries - 3);
}

#[test]
fn a_fault_that_outlasts_the_first_repeat_is_found() {
    let target = Flaky::swfa(3, 0.0, 1).target;
    let settings = Settings::new(target.alphabet().clone());
    for place in (1..700).step_by(70) {
        let (mut asked, mut spoiled) = (0, Vec::new());
        let mut black_box = BlackBox::new(|word: &Word| {
            asked += 1;
            let is_wrong = asked == place || spoiled == [word.clone()];
            spoiled.extend(is_wrong.then(|| word.clone()));
            let truth = target.values(std::slice::from_ref(word)).unwrap().remove(0);
            if is_wrong { Rational::from(-1) } else { truth.try_into().unwrap() }
        });
        let outcome = block_on(learn_swfa(
            Rationals,
            BuiltIn::default_for(&settings),
            &settings,
            &mut black_box,
        ));
        assert!(outcome.halt.is_none() && asked < 10_000, "{place}: {asked} queries");
        assert_eq!(target.difference(&outcome.model.unwrap().into()), Ok(None), "{place}");
    }
}
