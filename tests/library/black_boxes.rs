//! Learning functions that give no verdicts, with default settings.

use rand::RngExt;
use swfa::algebra::{Rational, Rationals};
use swfa::automata::{Alphabet, Model, Swfa, Word};
use swfa::formats::Format;
use swfa::learn::{BlackBox, BuiltIn, Effort, Outcome, Settings, block_on, learn_swfa};

use crate::common::{SHORT, seeded};

pub fn learn(
    settings: &Settings,
    mut function: impl FnMut(&[i64]) -> Rational + Send,
) -> Outcome<Swfa<Rationals>> {
    let mut teacher = BlackBox::new(|word: &Word| function(&word.numbers().collect::<Vec<_>>()));
    block_on(learn_swfa(Rationals, BuiltIn::default_for(settings), settings, &mut teacher))
}

/// Learns under several seeds, and compares on words over the `telling` symbols.
fn check(
    alphabet: Alphabet,
    states: usize,
    telling: &[i64],
    function: fn(&[i64]) -> i128,
) -> Swfa<Rationals> {
    let models = (0..3).map(|seed| {
        let outcome = learn(&Settings { seed, ..Settings::new(alphabet.clone()) }, |word| {
            function(word).into()
        });
        assert_eq!(outcome.halt, None);
        assert!(outcome.tests.symbols >= 20_000 && outcome.tests.longest >= 2 * states + 16);
        let (model, random) = (outcome.model.unwrap(), &mut seeded(seed));
        for length in (0..12).cycle().take(600) {
            let word: Vec<i64> =
                (0..length).map(|_| telling[random.random_range(0..telling.len())]).collect();
            assert_eq!(
                model.value(&word.iter().copied().collect::<Word>()),
                function(&word).into(),
                "{word:?}, seed {seed}"
            );
        }
        assert_eq!(model.states(), states, "seed {seed}");
        model
    });
    models.collect::<Vec<_>>().remove(0)
}

fn codes(text: &str) -> Vec<i64> {
    text.chars().map(|character| character as i64).collect()
}

fn text(word: &[i64]) -> String {
    word.iter().map(|&code| char::from_u32(code as u32).unwrap()).collect()
}

fn transitions(model: Swfa<Rationals>) -> Vec<String> {
    Format::Text
        .write(&Model::from(model))
        .unwrap()
        .lines()
        .skip(1)
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn a_running_sum_comes_out_as_one_would_draw_it() {
    let far = 1_000_000_000_000;
    for (min, max) in [(-1000, 1000), (far, far + 999)] {
        let model = check(Alphabet::Integer { min, max }, 2, &[min, max, max - 7], |w| {
            w.iter().map(|&x| i128::from(x)).sum()
        });
        assert_eq!(
            transitions(model),
            ["initial q0 = 1", "final q1 = 1", "q0 -> q0 1", "q0 -> q1 x", "q1 -> q1 1"]
        );
    }
}

#[test]
fn a_sum_of_steps_comes_out_with_one_stepped_guard() {
    let telling = codes("a\u{7F}\u{80}\u{7FF}\u{800}\u{FFFF}\u{10000}");
    let model = check(Alphabet::Text, 2, &telling, |word| text(word).len() as i128);
    let guards =
        ["q0 -> q0 1", "q0 -> q1 x < 128: 1, x < 2048: 2, x < 65536: 3, else: 4", "q1 -> q1 1"];
    assert_eq!(transitions(model)[2..], guards);
}

#[test]
fn a_point_on_two_pieces_starts_the_second() {
    let model =
        check(SHORT, 2, &[-1, 0, 1, 900], |word| word.iter().map(|&x| i128::from(x.max(0))).sum());
    assert_eq!(transitions(model)[3], "q0 -> q1 x >= 0: x");
}

#[test]
fn a_lone_symbol_is_found() {
    check(Alphabet::Text, 2, &codes("a;<:"), |word| text(word).matches(';').count() as i128);
    check(SHORT, 2, &[1776, 1777, 1778], |word| {
        word.iter().filter(|&&x| x == 1777).count() as i128
    });
}

#[test]
fn a_symbol_that_matters_only_first_or_last_is_found() {
    check(Alphabet::Text, 3, &codes("a#"), |word| {
        (word.len() + usize::from(text(word).starts_with('#'))) as i128
    });
    check(Alphabet::Text, 3, &codes("a\n"), |word| {
        (word.len() - usize::from(text(word).ends_with('\n'))) as i128
    });
}

#[test]
fn two_symbols_that_matter_only_side_by_side_are_found() {
    check(Alphabet::Text, 3, &codes("a*/"), |word| text(word).matches("*/").count() as i128);
}

#[test]
fn a_symbol_that_matters_only_inside_quotes_is_found() {
    check(Alphabet::Text, 3, &codes("a\","), |word| {
        let text = text(word);
        let quoted = text.split('"').skip(1).step_by(2);
        (word.len() + quoted.map(|part| part.matches(',').count()).sum::<usize>()) as i128
    });
}

#[test]
fn a_series_that_is_zero_on_all_lengths_but_one_is_found() {
    check(Alphabet::Integer { min: 0, max: 9 }, 14, &[0, 1], |word| i128::from(word.len() == 13));
}

#[test]
fn a_validator_s_rare_symbols_and_sequences_are_found() {
    let ports = Alphabet::Integer { min: 0, max: 65_535 };
    check(ports, 1, &[0, 22, 80, 443, 444], |word| {
        word.iter().all(|port| [0, 22, 80, 443].contains(port)).into()
    });
    check(Alphabet::Text, 3, &codes("\"a"), |word| (text(word) == "\"\"").into());
    let bytes = [0x41, 0x80, 0x8F, 0x90, 0xA0, 0xBF, 0xC2, 0xE0, 0xE1, 0xED, 0xF0, 0xF1, 0xF4];
    let is_utf8 = |word: &[i64]| {
        str::from_utf8(&Vec::from_iter(word.iter().map(|&byte| byte as u8))).is_ok().into()
    };
    let model = check(Alphabet::Integer { min: 0, max: 255 }, 6, &bytes, is_utf8);
    let all_lengths =
        "a\u{80}\u{800}€\u{D7FF}\u{E000}\u{10000}\u{40000}\u{10FFFF}".bytes().map(i64::from);
    assert_eq!(model.value(&all_lengths.collect::<Word>()), Rational::ONE);
}

#[test]
fn three_lowercase_letters_in_a_row_are_found() {
    check(Alphabet::Text, 4, &codes("the"), |word| text(word).matches("the").count() as i128);
}

#[test]
fn a_rare_pattern_is_found() {
    let pattern = |word: &[i64]| {
        word.windows(7).filter(|part| *part == [0, 1, 0, 2, 0, 1, 0]).count() as i128
    };
    check(Alphabet::finite(["a", "b", "c"]), 8, &[0, 1, 0, 2], pattern);
}

#[test]
fn an_example_leads_to_what_no_test_would_find() {
    let secret = codes("x7#q");
    let function = |word: &[i64]| Rational::from(i64::from(word == secret));
    let blind = Settings::new(Alphabet::Text);
    assert_eq!(learn(&blind, function).model.unwrap().states(), 0);
    let told = Settings { examples: vec![secret.iter().copied().collect()], ..blind };
    assert_eq!(learn(&told, function).model.unwrap().states(), 5);
}

#[test]
fn more_effort_means_more_tests() {
    let symbols = [Effort::Quick, Effort::Standard, Effort::Thorough].map(|effort| {
        learn(&Settings { effort: Some(effort), ..Settings::new(SHORT) }, |word| word.len().into())
            .tests
            .symbols
    });
    assert!(4 * symbols[0] < symbols[1] && 4 * symbols[1] < symbols[2], "{symbols:?}");
}

#[test]
fn a_short_nested_word_is_found() {
    let secret = Word::from_iter([Word::from_iter([0, 1]), Word::from_iter([1])]);
    for seed in 0..4 {
        let settings =
            Settings { seed, ..Settings::new(Alphabet::words_of(Alphabet::finite(["a", "b"]))) };
        let mut teacher = BlackBox::new(|word: &Word| Rational::from(u8::from(*word == secret)));
        let outcome = block_on(learn_swfa(
            Rationals,
            BuiltIn::default_for(&settings),
            &settings,
            &mut teacher,
        ));
        assert_eq!(outcome.model.unwrap().value(&secret), Rational::ONE);
    }
}
