//! Targets that no automaton within the limits fits.

use std::hash::{DefaultHasher, Hash, Hasher};

use swfa::algebra::Rational;
use swfa::automata::{Alphabet, Word};
use swfa::learn::{Limit, Limits, Settings, Stop};

use crate::black_boxes::learn;
use crate::common::{SHORT, fraction};

fn checksum(word: &[i64]) -> Rational {
    let mut hasher = DefaultHasher::new();
    word.hash(&mut hasher);
    (hasher.finish() % 1009).into()
}

/// Checks the limits and the count of disagreements. Returns the limit, the detail, the states
/// of the best model, and the number of queries.
fn halt(
    alphabet: Alphabet,
    limits: Limits,
    function: fn(&[i64]) -> Rational,
) -> (Limit, String, usize, usize) {
    let mut asked: Vec<Vec<i64>> = Vec::new();
    let outcome = learn(&Settings { limits, ..Settings::new(alphabet) }, |word| {
        asked.push(word.to_vec());
        function(word)
    });
    let (halt, model) =
        (outcome.halt.unwrap(), outcome.model.expect("there is always a best model"));
    let Stop::Limit(limit) = halt.stop else { panic!("{halt:?}") };
    assert!(asked.len() <= limits.max_queries && model.states() <= limits.max_states);
    let queries = asked.len();
    asked.sort();
    asked.dedup();
    let words: Vec<Word> = asked.iter().map(|word| word.iter().copied().collect()).collect();
    let wrong = model
        .values(&words)
        .unwrap()
        .into_iter()
        .zip(&asked)
        .filter(|(value, word)| *value != function(word));
    assert_eq!((outcome.facts, outcome.disagreements), (asked.len(), wrong.count()));
    (limit, halt.detail, model.states(), queries)
}

#[test]
fn a_checksum_halts_early_and_is_named() {
    let (limit, detail, _, queries) = halt(SHORT, Limits::SWFA, checksum);
    assert_eq!(limit, Limit::Pieces);
    assert!(queries < 5000, "{queries} queries");
    assert!(detail.contains("checksum") && detail.contains("1009"), "{detail}");
}

#[test]
fn floats_halt_early_and_are_named() {
    let average = |word: &[i64]| {
        fraction(&word.iter().fold(0.0, |mean, &x| 0.9 * mean + 0.1 * x as f64).to_string())
    };
    let (_, detail, _, queries) =
        halt(Alphabet::Integer { min: -500, max: 500 }, Limits::SWFA, average);
    assert!(queries <= 10_000, "{queries} queries");

    assert!(detail.contains("floating-point"), "{detail}");
    let tenths =
        |word: &[i64]| fraction(&word.iter().map(|&x| x as f64 * 0.1).sum::<f64>().to_string());
    assert!(halt(Alphabet::Integer { min: -1000, max: 1000 }, Limits::SWFA, tenths).3 <= 10_000);
}

#[test]
fn a_periodic_guard_halts_at_the_limit_of_intervals() {
    let (limit, _, _, queries) =
        halt(SHORT, Limits::SWFA, |word| word.iter().map(|x| x & 1).sum::<i64>().into());
    assert_eq!(limit, Limit::Pieces);
    assert!(queries < 20_000, "{queries} queries");
}

#[test]
fn the_state_limit_leaves_a_model_of_that_size() {
    let limits = Limits { max_states: 10, ..Limits::SWFA };
    let (limit, detail, states, _) = halt(Alphabet::finite(["a", "b"]), limits, checksum);
    assert_eq!((limit, states), (Limit::States, 10));
    assert!(detail.contains("max_states"), "{detail}");
}

#[test]
fn the_query_limit_is_never_passed() {
    for max_queries in [0, 1, 7, 50, 300] {
        let limits = Limits { max_queries, ..Limits::SWFA };
        let (limit, detail, states, _) =
            halt(SHORT, limits, |word| word.iter().sum::<i64>().into());
        assert_eq!(limit, Limit::Queries);
        assert!(detail.contains("limit is too low"), "{detail}");
        assert!(max_queries < 50 || states == 2, "an untested hypothesis is still the best so far");
    }
}

#[test]
fn a_hypothesis_too_large_to_hold_is_never_built() {
    let names = Alphabet::finite((0..20_000).map(|x| x.to_string()));
    // One of 128 states would have over 300 million weights.
    let (limit, _, states, _) = halt(names, Limits::SWFA, checksum);
    assert_eq!((limit, states), (Limit::States, 1));
}
