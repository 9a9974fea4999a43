//! Black boxes that answer in floats.

use proptest::prelude::*;
use rand::RngExt;
use swfa::algebra::Reals;
use swfa::automata::{Alphabet, GuardClass, Interval, Swfa, Symbol, Word};
use swfa::learn::{
    Algorithm, BlackBox, Limit, Limits, Norm, Outcome, Settings, Stop, Tuning, block_on, learn_real,
};

use crate::cases;
use crate::common::real::{UNIT, error_of, random_system, signal, spring_trace, spring_value};
use crate::common::seeded;

fn learn(
    settings: &Settings,
    tuning: &Tuning,
    answer: impl FnMut(&Word) -> Option<f64> + Send,
) -> Outcome<Swfa<Reals>> {
    block_on(learn_real(settings, tuning, &[], &mut BlackBox::new(answer)))
}

#[track_caller]
fn check_exact(
    alphabet: Alphabet,
    guards: Option<GuardClass>,
    states: usize,
    truth: impl Fn(&Word) -> f64 + Sync,
) {
    let outcome =
        learn(&Settings::for_reals(alphabet), &Tuning { guards, ..Tuning::default() }, |word| {
            Some(truth(word))
        });
    let (model, fit) = (outcome.model.unwrap(), outcome.fit.unwrap());
    assert_eq!(
        (model.states(), outcome.halt, outcome.disagreements, fit.is_within_tolerance),
        (states, None, 0, true)
    );
    let size = error_of(&model, |word| 2.0 * model.value(word));
    assert!(
        error_of(&model, &truth) <= 1e-9 * size && outcome.facts < 1000,
        "{} queries",
        outcome.facts
    );
}

fn noisy(size: f64) -> impl FnMut(&Word) -> Option<f64> + Send {
    let mut random = seeded(3);
    move |word| Some(spring_value(word) + random.random_range(-size..size))
}

fn thesis() -> Settings {
    Settings { algorithm: Algorithm::Thesis, ..Settings::for_reals(UNIT) }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn a_random_system_is_recovered(seed: u64, states in 1..6usize, degree in 1..4usize, is_finite: bool) {
        let alphabet = if is_finite { Alphabet::finite(["a", "b", "c"]) } else { UNIT };
        let target = random_system(&alphabet, states, degree, &mut seeded(seed));
        check_exact(alphabet, None, states, |word| target.value(word));
    }

    #[test]
    fn no_budget_is_exceeded(seed: u64, max_queries in 0..300usize, max_states in 1..5usize, is_thesis: bool) {
        let algorithm = if is_thesis { Algorithm::Thesis } else { Algorithm::Default };
        let (settings, mut asked) = (Settings { seed, algorithm, limits: Limits { max_states, max_queries }, ..Settings::for_reals(UNIT) }, 0);
        let outcome = learn(&settings, &Tuning::default(), |word| {
            asked += 1;
            Some(spring_value(word).tanh())
        });
        prop_assert!(asked <= max_queries && outcome.model.iter().all(|model| model.states() <= max_states));
        prop_assert!(outcome.model.is_some() || (max_queries < 60 && outcome.halt.unwrap().stop == Stop::Limit(Limit::Queries)));
    }
}

#[test]
fn simulators_of_any_scale_keep_their_state_count() {
    let wide = Alphabet::Real(Interval { min: 1000.0, max: 1010.0 });
    check_exact(UNIT, None, 0, |_| 0.0);
    check_exact(UNIT, None, 3, |word| 1e-100 * spring_value(word));
    check_exact(UNIT, None, 3, |word| 1000.0 + spring_value(word));
    check_exact(UNIT, None, 2, |word| word.reals().fold(0.0, |number, x| 10.0 * number + x));
    check_exact(UNIT, None, 2, |word| {
        word.reals().fold(0.0, |level, x| 0.8 * level * x.cos() + x.sin())
    });
    check_exact(UNIT, None, 9, |word| word.iter().rev().nth(7).map_or(0.0, Symbol::real));
    check_exact(wide, None, 2, |word| {
        word.reals().fold(0.0, |level, x| 0.8 * level + (x - 1003.0).powi(2))
    });
}

#[test]
fn every_alphabet_is_learned() {
    let channels = Alphabet::Vector(
        [
            Interval { min: 0.0, max: 1.0 },
            Interval { min: 2.0, max: 2.0 },
            Interval { min: -5.0, max: 0.0 },
        ]
        .into(),
    );
    let mixed =
        |level: f64, x: &Symbol| level * x.word()[0].real() + x.word().reals().product::<f64>();
    check_exact(channels, None, 2, |word| word.iter().fold(0.0, mixed));
    let piecewise = Some(GuardClass::Piecewise);
    let gated = |level: f64, x: f64| level * if x > 0.55 { 0.3 } else { 0.9 } + x.max(-0.3);
    check_exact(UNIT, piecewise, 2, |word| word.reals().fold(0.0, gated));
    check_exact(Alphabet::Integer { min: -500, max: 1000 }, piecewise, 2, |word| {
        word.numbers().map(|x| x as f64 / 1000.0).fold(0.0, gated)
    });
    check_exact(Alphabet::Integer { min: 0, max: 9 }, piecewise, 2, |word| {
        word.numbers().fold(0.0, |level, x| 0.9 * level + (x % 3) as f64)
    });
    check_exact(Alphabet::finite(["a"]), None, 2, |word| (0.7 * word.len() as f64).sin());
    let pattern = Word::from_iter([0, 1, 2, 0]);
    check_exact(Alphabet::finite(["a", "b", "c"]), None, 5, |word| {
        0.1 * word.windows(4).filter(|part| *part == &pattern[..]).count() as f64
    });
}

#[test]
fn noise_is_not_fitted() {
    for tolerance in [None, Some(0.03)] {
        let outcome = learn(
            &Settings::for_reals(UNIT),
            &Tuning { tolerance, ..Tuning::default() },
            noisy(0.02),
        );
        let (model, fit) = (outcome.model.unwrap(), outcome.fit.unwrap());
        assert_eq!(
            (model.states(), fit.degree, fit.is_within_tolerance),
            (3, Some(2), tolerance.is_some())
        );
        assert!(
            error_of(&model, spring_value) < 0.004 && (0.009..0.015).contains(&fit.error),
            "{fit:?}"
        );
    }
}

#[test]
fn a_wide_tolerance_needs_fewer_states() {
    let states = |tolerance| {
        let outcome =
            learn(&Settings::for_reals(UNIT), &Tuning { tolerance, ..Tuning::default() }, |word| {
                Some(2.0 + 0.01 * spring_value(word))
            });
        outcome.model.unwrap().states()
    };
    assert_eq!([None, Some(0.1), Some(3.0)].map(states), [3, 1, 0]);
}

#[test]
fn recorded_traces_are_fitted_beside_the_answers() {
    let recorded = [spring_trace(200, 0.0, &mut seeded(1))];
    let mut black_box = BlackBox::new(|word: &Word| Some(spring_value(word)));
    let outcome = block_on(learn_real(
        &Settings::for_reals(UNIT),
        &Tuning::default(),
        &recorded,
        &mut black_box,
    ));
    assert!(outcome.fit.unwrap().is_within_tolerance && outcome.model.unwrap().states() == 3);
}

#[test]
fn pure_noise_is_called_no_better_than_a_constant() {
    let mut random = seeded(1);
    let outcome = learn(&Settings::for_reals(UNIT), &Tuning::default(), |_| Some(random.random()));
    assert!(
        outcome.model.unwrap().states() == 1
            && outcome.fit.unwrap().barely_beats_constant()
            && outcome.facts < 4000
    );
}

#[test]
fn each_choice_can_be_overridden() {
    let tuning = Tuning {
        states: Some(4),
        degree: Some(1),
        regularization: Some(0.5),
        mask_size: Some(5),
        ..Tuning::default()
    };
    for algorithm in [Algorithm::Default, Algorithm::Thesis] {
        let settings = Settings {
            algorithm,
            limits: Limits { max_queries: 1000, ..Limits::REAL },
            ..thesis()
        };
        let outcome = learn(&settings, &tuning, noisy(0.01));
        let fit = outcome.fit.unwrap();
        assert_eq!(
            (outcome.model.unwrap().states(), fit.degree, fit.singular_values.len()),
            (4, Some(1), 5)
        );
        assert!(algorithm == Algorithm::Thesis || fit.regularization == Some(0.5));
    }
}

#[test]
fn algorithm_6_asks_its_block_and_is_exact_on_a_basis() {
    let mut random = seeded(2);
    let [prefixes, suffixes] =
        [(); 2].map(|()| Vec::from_iter((1..4).map(|length| signal(&UNIT, length, &mut random))));
    let symbols = signal(&UNIT, 3, &mut random).to_vec();
    let corner = Word::around(&prefixes[2], &symbols[1], &suffixes[0]);
    let tuning = Tuning {
        prefixes: Some(prefixes),
        suffixes: Some(suffixes),
        symbols: Some(symbols),
        ..Tuning::default()
    };
    let mut asked = Vec::new();
    let outcome = learn(&thesis(), &tuning, |word| {
        asked.push(word.clone());
        Some(spring_value(word))
    });
    let (model, fit) = (outcome.model.unwrap(), outcome.fit.unwrap());
    assert!(asked[..4 * 4 * 4].contains(&corner) && error_of(&model, spring_value) < 1e-9);
    assert_eq!((model.states(), fit.degree), (3, Some(2)));
    assert!(fit.singular_values[3] < 1e-12 * fit.singular_values[2]);
}

#[test]
fn unknown_answers_are_completed() {
    let error = |settings: &Settings, norm| {
        let mut random = seeded(5);
        let outcome = learn(settings, &Tuning { norm, ..Tuning::default() }, |word| {
            random.random_bool(0.9).then(|| spring_value(word))
        });
        error_of(&outcome.model.unwrap(), spring_value)
    };
    let [nuclear, frobenius] =
        [Norm::Nuclear, Norm::Frobenius].map(|norm| error(&thesis(), Some(norm)));
    assert!(2.0 * nuclear < frobenius && frobenius < 1.0, "{nuclear} {frobenius}");
    assert!(error(&Settings::for_reals(UNIT), None) < 1e-9);
    let silent = learn(&Settings::for_reals(UNIT), &Tuning::default(), |_| None);
    assert!(silent.model.is_none() && matches!(silent.halt.unwrap().stop, Stop::TeacherFailed(_)));
}

#[test]
fn refinement_beats_algorithm_6_on_a_system_that_is_no_automaton() {
    let truth = |word: &Word| word.reals().fold(0.0, |level: f64, x| (0.8 * level + x).tanh());
    let [own, reference] = [Algorithm::Default, Algorithm::Thesis].map(|algorithm| {
        let settings =
            Settings { algorithm, limits: Limits { max_states: 5, max_queries: 900 }, ..thesis() };
        error_of(
            &learn(&settings, &Tuning::default(), |word| Some(truth(word))).model.unwrap(),
            truth,
        )
    });
    assert!(own < 0.5 * reference, "{own} {reference}");
}
