//! Recorded values and samples.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use proptest::prelude::*;
use rand::RngExt;
use swfa::algebra::Reals;
use swfa::automata::{Alphabet, Distribution, Simulator, Swfa, Symbol, Word};
use swfa::learn::{
    Algorithm, Fit, Limits, Run, Settings, Stop, Teacher, Tuning, Unwatched, Watcher, block_on,
    fit_recordings, fit_sample, learn_real,
};

use crate::cases;
use crate::common::real::{
    UNIT, error_of, excess_perplexity, random_source, random_system, rms, signal, spring,
    spring_trace, spring_value,
};
use crate::common::seeded;

fn fit(alphabet: Alphabet, algorithm: Algorithm, runs: Vec<Run>) -> (Swfa<Reals>, Fit) {
    let outcome = fit_recordings(
        &Settings { algorithm, ..Settings::for_reals(alphabet) },
        &Tuning::default(),
        runs,
        &mut Unwatched,
    );
    assert_eq!(outcome.halt, None);
    outcome.model.zip(outcome.fit).unwrap()
}

fn fit_draws(alphabet: &Alphabet, algorithm: Algorithm, sample: &[Word]) -> (Swfa<Reals>, Fit) {
    let outcome = fit_sample(
        &Settings { algorithm, ..Settings::for_reals(alphabet.clone()) },
        &Tuning::default(),
        sample,
        &mut Unwatched,
    );
    outcome.model.zip(outcome.fit).unwrap()
}

fn free_run_error(model: &Swfa<Reals>, trace: &Run) -> f64 {
    rms(Simulator::new(model).trace(&trace.word).zip(&trace.values).map(|(own, value)| own - value))
}

#[test]
fn pairs_give_the_true_states() {
    for (noise, bar) in [(0.0, 1e-10), (0.02, 0.007)] {
        let mut random = seeded(1);
        let pair = |index: usize| {
            let word = signal(&UNIT, index % 13, &mut random);
            Run::single(word.clone(), spring_value(&word) + noise * random.random_range(-1.0..1.0))
        };
        let (model, fit) = fit(UNIT, Algorithm::Default, (0..400).map(pair).collect());
        assert!(model.states() == 3 && error_of(&model, spring_value) < bar, "{fit:?}");
        assert!(
            fit.is_within_tolerance == (noise == 0.0)
                && fit.singular_values.len() == 3
                && fit.constant_error > 0.2
        );
    }
}

#[test]
fn the_spectral_algorithm_fits_a_plain_wfa_to_a_table_with_gaps() {
    let (alphabet, mut random) = (Alphabet::finite(["a", "b"]), seeded(2));
    let target = random_system(&alphabet, 3, 0, &mut random);
    let words = (1..512u32)
        .map(|code| Word::from_iter((0..code.ilog2()).map(|bit| i64::from(code >> bit & 1))));
    let runs = words
        .filter(|word| word.len() < 2 || random.random_bool(0.9))
        .map(|word| Run::single(word.clone(), target.value(&word)));
    let (model, fit) = fit(alphabet, Algorithm::Thesis, runs.collect());
    assert!(error_of(&model, |word| target.value(word)) < 0.01 * fit.constant_error, "{fit:?}");
}

#[test]
fn a_trace_is_fitted_by_its_free_run() {
    let fresh = spring_trace(500, 0.0, &mut seeded(9));
    for (noise, bar) in [(0.0, 1e-10), (0.05, 0.01)] {
        let (model, fit) =
            fit(UNIT, Algorithm::Default, vec![spring_trace(500, noise, &mut seeded(3))]);
        assert!(model.states() == 3 && free_run_error(&model, &fresh) < bar, "{fit:?}");
    }
}

#[test]
fn an_integrator_is_not_made_to_leak() {
    let word = signal(&UNIT, 300, &mut seeded(4));
    let values = (1..=300).map(|length| word.reals().take(length).sum()).collect();
    let (model, _) = fit(UNIT, Algorithm::Default, vec![Run { word, values }]);
    assert!(
        model.states() == 2
            && (model.value(&Word::from_reals([0.5; 10_000])) - 5000.0).abs() < 1e-4
    );
}

#[test]
fn a_fit_to_a_system_that_saturates_stays_bounded() {
    let mut random = seeded(5);
    let word: Word =
        signal(&UNIT, 60, &mut random).iter().flat_map(|x| vec![x.clone(); 5]).collect();
    let values = spring(word.reals())
        .map(|place| (0.5 * place).tanh() + random.random_range(-0.02..0.02))
        .collect();
    let (model, fit) = fit(UNIT, Algorithm::Default, vec![Run { word, values }]);
    assert!(fit.error < 0.2 * fit.constant_error);
    let held = (-10..=10).map(|tenths| Word::from_reals(vec![f64::from(tenths) / 10.0; 5000]));
    for inputs in held.chain([signal(&UNIT, 20_000, &mut random)]) {
        assert!(Simulator::new(&model).trace(&inputs).all(|value| value.abs() < 3.0));
    }
}

#[test]
fn a_fit_that_overflows_gives_no_model() {
    let runs = (0..40).map(|index| {
        Run::single(
            signal(&UNIT, 2, &mut seeded(index)),
            if index % 2 == 0 { f64::MAX } else { f64::MIN },
        )
    });
    let outcome = fit_recordings(
        &Settings::for_reals(UNIT),
        &Tuning::default(),
        runs.collect(),
        &mut Unwatched,
    );
    assert!(outcome.model.is_none() && outcome.halt.unwrap().stop == Stop::Diverged);
}

#[test]
fn a_cancelled_fit_gives_its_best_so_far() {
    struct Impatient(usize);
    impl Watcher for Impatient {
        fn check(&self) -> Result<(), Stop> {
            if self.0 < 2 { Ok(()) } else { Err(Stop::Cancelled) }
        }
        fn fitted(&mut self, states: usize, _: f64) {
            self.0 = states;
        }
    }
    let runs = vec![spring_trace(300, 0.01, &mut seeded(1))];
    let outcome =
        fit_recordings(&Settings::for_reals(UNIT), &Tuning::default(), runs, &mut Impatient(0));
    assert!(
        outcome.halt.unwrap().stop == Stop::Cancelled
            && outcome.model.is_some()
            && outcome.fit.is_some()
    );
}

#[test]
fn a_cancel_at_the_last_moment_keeps_the_model() {
    /// Cancels at one look, counted from 1, and counts them.
    struct Late(usize, AtomicUsize);

    impl Teacher for Late {
        type Value = Option<f64>;
        type Model = Swfa<Reals>;
        async fn answer(&mut self, words: &[Word]) -> Result<Vec<Option<f64>>, Stop> {
            Ok(words.iter().map(|word| Some(word.reals().sum::<f64>().tanh())).collect())
        }
        fn proceed(&self) -> Result<(), Stop> {
            if self.1.fetch_add(1, Relaxed) + 1 == self.0 { Err(Stop::Cancelled) } else { Ok(()) }
        }
    }
    let (tuning, source) =
        (Tuning { states: Some(2), ..Tuning::default() }, random_source(2, 2, &mut seeded(1)));
    let sample = Distribution::new(&source).unwrap().draw(200, &mut seeded(1)).unwrap();
    let settings = Settings {
        limits: Limits { max_queries: 300, ..Limits::REAL },
        ..Settings::for_reals(UNIT)
    };
    let fits: [&dyn Fn(&mut Late) -> _; 3] = [
        &|late| {
            fit_recordings(&settings, &tuning, vec![spring_trace(200, 0.01, &mut seeded(1))], late)
        },
        &|late| fit_sample(&Settings::for_reals(source.alphabet.clone()), &tuning, &sample, late),
        &|late| block_on(learn_real(&settings, &tuning, &[], late)),
    ];
    for (kind, fit) in fits.into_iter().enumerate() {
        let mut patient = Late(0, 0.into());
        assert_eq!(fit(&mut patient).halt, None);
        let looks = patient.1.into_inner();
        for look in looks - 2..=looks {
            let outcome = fit(&mut Late(look, 0.into()));
            assert!(
                outcome.halt.unwrap().stop == Stop::Cancelled && outcome.model.is_some(),
                "fit {kind}, look {look} of {looks}"
            );
        }
    }
}

#[test]
fn a_sample_gives_nearly_its_source() {
    let (source, mut random) = (random_source(4, 4, &mut seeded(6)), seeded(7));
    let [sample, tests] = [5000, 1000]
        .map(|count| Distribution::new(&source).unwrap().draw(count, &mut random).unwrap());
    let (model, fit) = fit_draws(&source.alphabet, Algorithm::Default, &sample);
    assert!(
        excess_perplexity(&model, &source, &tests) < 0.005 && model.states() <= 4 * fit.members,
        "{fit:?}"
    );
    let (spectral, fit) = fit_draws(&source.alphabet, Algorithm::Thesis, &sample);
    assert!(
        !fit.is_probabilistic
            && rms(tests.iter().map(|word| spectral.value(word) - source.value(word))) < 0.01
    );
}

#[test]
fn independent_symbols_are_called_that() {
    let (alphabet, mut random) = (Alphabet::finite(["a", "b"]), seeded(8));
    let word = |_| {
        Word::from_iter(std::iter::from_fn(|| {
            random.random_bool(0.8).then(|| random.random_range(0..2i64))
        }))
    };
    let (model, fit) =
        fit_draws(&alphabet, Algorithm::Default, &Vec::from_iter((0..2000).map(word)));
    assert!(model.states() == 1 && fit.barely_beats_constant());
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn every_word_has_a_probability_and_all_sum_to_one(seed: u64, count in 10..60usize, longest in 0..6usize, kind in 0..3usize) {
        let alphabet = [Alphabet::finite(["a", "b", "c", "d"]), Alphabet::Integer { min: -3, max: 1 << 40 }, Alphabet::Text][kind].clone();
        let mut random = seeded(seed);
        let sample = Vec::from_iter((0..count).map(|_| signal(&Alphabet::finite(["a", "b"]), random.random_range(0..=longest), &mut random)));
        let (model, _) = fit_draws(&alphabet, Algorithm::Default, &sample);
        let (source, word) = (Distribution::new(&model).unwrap(), signal(&alphabet, 5, &mut random));
        let mut chained = source.after(&word).unwrap().end;
        for (length, symbol) in word.iter().map(Symbol::number).enumerate() {
            let next = source.after(&word[..length]).unwrap();
            prop_assert!((next.end + next.symbols.iter().map(|(span, each)| each * span.size() as f64).sum::<f64>() - 1.0).abs() < 1e-9);
            chained *= next.symbols.iter().find(|(span, _)| span.contains(symbol)).unwrap().1;
        }
        prop_assert!(chained > 0.0 && (chained / model.value(&word) - 1.0).abs() < 1e-9);
    }

    #[test]
    fn draws_come_as_often_as_their_values_say(seed: u64) {
        let source = random_source(3, 2, &mut seeded(seed));
        let draws = Distribution::new(&source).unwrap().draw(20_000, &mut seeded(seed)).unwrap();
        for word in &draws[..5] {
            prop_assert!((draws.iter().filter(|draw| *draw == word).count() as f64 / 20_000.0 - source.value(word)).abs() < 0.015);
        }
    }
}
