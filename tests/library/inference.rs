//! Models from examples alone.

use proptest::prelude::*;
use rand::RngExt;
use swfa::automata::{Alphabet, Machine, MachineKind, Value, Word};
use swfa::formats::regex::{compile, write};
use swfa::learn::{Limit, Limits, Outcome, Settings, Stop, infer_machine};

use crate::cases;
use crate::common::machines::{KINDS, inputs, random_machine};
use crate::common::text::accepted_string;
use crate::common::{random_word, seeded};

fn infer(kind: MachineKind, alphabet: &Alphabet, examples: &[(Word, Value)]) -> Outcome<Machine> {
    infer_machine(kind, &Settings::for_machine(alphabet.clone()), examples.to_vec(), || Ok(()))
}

fn labelled(valid: &str, invalid: &str) -> Vec<(Word, Value)> {
    let each = |list: &str, is_valid| {
        Vec::from_iter(
            list.split_whitespace().map(|text| (Word::from_text(text), Value::Boolean(is_valid))),
        )
    };
    [each(valid, true), each(invalid, false)].concat()
}

#[test]
fn examples_are_generalized_as_a_person_would() {
    let cases = [
        ("01/01/2000 18/10/1985", "ab/01/2000 1/01/2000 18/10/200x", "[0-9]{2}/[0-9]{2}/[0-9]{4}"),
        ("ORD-2019-48213 ORD-2024-00917 ORD-2021-77310", "", "ORD-[0-9]{4}-[0-9]{5}"),
        ("12 -7 3.25 -1400.5 0 88.125 -3.0 615", "1. --1", r"-?[0-9]+(\.[0-9]+)?"),
        ("1.2 10.0.3 4.11.2.7 0.9 3.1.14", "1. v1.2", r"[0-9]+(\.[0-9]+)+"),
        ("1.5 -2.25 3 1e10 2.5e-3", "1..2", r"-?[0-9]+(\.[0-9]+)?([Ee][+-]?[0-9]+)?"),
        ("GET POST PUT DELETE", "FOO GOT", "DELETE|GET|POST|PUT"),
        ("Smith García Müller Lee Brown", "smith", "[A-Z][a-zß-öø-ž]+"),
        ("0x1f 0xdeadbeef 0x7 0xa0b1 0x3c9", "0x", "0x[0-9a-f]+"),
        ("09:30 23:59 00:05 17:42", "24:00 12:60", "([01][0-9]|2[0-3]):[0-5][0-9]"),
        ("#e27875 #680 #41a #b0d3af #fb7", "#12345 #1234", "#([0-9a-f]{3}|[0-9a-f]{6})"),
    ];
    for (valid, invalid, expected) in cases {
        let model =
            infer(MachineKind::Dfa, &Alphabet::Text, &labelled(valid, invalid)).model.unwrap();
        assert_eq!(write(&model.into()).unwrap(), expected);
    }
}

#[test]
fn answering_the_questions_leads_to_the_truth() {
    let truth = compile("(0[1-9]|1[0-2])/[0-9]{2}").unwrap();
    let mut examples = labelled("03/27 11/99 07/04", "");
    let model = loop {
        let Outcome { model, questions, .. } = infer(MachineKind::Dfa, &Alphabet::Text, &examples);
        assert!(
            examples.len() < 30
                && questions.iter().all(|word| examples.iter().all(|known| known.0 != *word))
        );
        match questions.first() {
            Some(word) => examples.push((word.clone(), truth.value(word))),
            None => break model.unwrap(),
        }
    };
    assert_eq!(model, truth);
}

#[test]
fn many_examples_give_the_format_with_its_rare_parts() {
    let (truth, random) = (compile("[A-Z]{2}-[0-9]{4}").unwrap(), &mut seeded(1));
    let valid = (0..2000)
        .map(|count| accepted_string(&truth, random) + if count % 500 == 7 { "/b" } else { "" });
    let examples = labelled(&Vec::from_iter(valid).join(" "), "");
    let model = infer(MachineKind::Dfa, &Alphabet::Text, &examples).model.unwrap();
    assert_eq!(write(&model.into()).unwrap(), "[A-Z]{2}-[0-9]{4}(/b)?");
}

#[test]
fn a_rule_that_is_no_format_is_found_by_merging() {
    let example = |number: u32| {
        (
            Word::from_text(&format!("{number:b}")),
            Value::Boolean(number.count_ones().is_multiple_of(2)),
        )
    };
    let model = infer(MachineKind::Dfa, &Alphabet::Text, &Vec::from_iter((0..300).map(example)))
        .model
        .unwrap();
    assert_eq!(model, compile("(0|10*1)*").unwrap());
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_regex_never_contradicts_an_example(labels in prop::collection::btree_map("[ab01./é -]{0,6}", any::<bool>(), 1..14)) {
        let examples: Vec<_> = labels.iter().map(|(text, &is_valid)| (Word::from_text(text), Value::Boolean(is_valid))).collect();
        let outcome = infer(MachineKind::Dfa, &Alphabet::Text, &examples);
        match outcome.model {
            Some(model) => prop_assert!(examples.iter().all(|(word, value)| model.value(word) == *value) && write(&model.into()).is_ok()),
            None => prop_assert!(outcome.halt.unwrap().stop == Stop::NeedsExample && !labels.values().any(|&is_valid| is_valid)),
        }
    }

    #[test]
    fn merging_agrees_with_few_examples_and_finds_the_machine_from_many(seed: u64, kind in 0..3usize, states in 2..16usize) {
        let random = &mut seeded(seed);
        let target = random_machine(KINDS[kind], [states, 2, 2], random).minimized();
        prop_assume!(target.states() > 1);
        for count in [30, 3000] {
            let words = (0..count).map(|_| random_word(target.alphabet(), 16, random)).chain(target.covering_words(1));
            let examples: Vec<_> = words.map(|word| (word.clone(), target.value(&word))).collect();
            let model = infer(KINDS[kind], target.alphabet(), &examples).model.unwrap();
            prop_assert!(examples.iter().all(|(word, value)| model.value(word) == *value));
            prop_assert!(count == 30 || model == target);
        }
    }
}

#[test]
fn numbers_between_alike_ones_are_alike() {
    let example = |(numbers, is_valid): (&[i64], bool)| {
        (Word::from_iter(numbers.iter().copied()), Value::Boolean(is_valid))
    };
    let examples = [(&[][..], false), (&[10], true), (&[90], true), (&[500], false)].map(example);
    let model =
        infer(MachineKind::Dfa, &Alphabet::Integer { min: 0, max: 999 }, &examples).model.unwrap();
    assert_eq!(
        [50, 300].map(|number| model.value(&Word::from_iter([number]))),
        [true, false].map(Value::Boolean)
    );
}

#[test]
fn noise_and_contradictions_halt() {
    let (random, alphabet) = (&mut seeded(1), inputs(2));
    let noise: Vec<_> = (0..500)
        .map(|number| {
            ((0..9).map(|bit| number >> bit & 1).collect(), Value::Boolean(random.random()))
        })
        .collect();
    let settings = Settings {
        limits: Limits { max_states: 10, ..Limits::MACHINE },
        ..Settings::for_machine(alphabet.clone())
    };
    assert_eq!(
        infer_machine(MachineKind::Dfa, &settings, noise, || Ok(())).halt.unwrap().stop,
        Stop::Limit(Limit::States)
    );
    let traces = [(vec![0], vec!["x"]), (vec![0, 1], vec!["y", "y"])]
        .map(|(word, outputs)| (Word::from_iter(word), Value::from_outputs(outputs)));
    assert!(matches!(
        infer(MachineKind::Mealy, &alphabet, &traces).halt.unwrap().stop,
        Stop::Contradiction(_)
    ));
    assert!(matches!(
        infer(MachineKind::Dfa, &Alphabet::Text, &labelled("a", "a")).halt.unwrap().stop,
        Stop::Contradiction(_)
    ));
}
