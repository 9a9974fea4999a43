//! Black boxes that no machine fits, and limits.

use std::hash::{DefaultHasher, Hash, Hasher};

use swfa::automata::{Machine, MachineKind, Value, Word};
use swfa::learn::{
    Algorithm, BlackBox, Effort, Halt, Limit, Limits, Outcome, Settings, Stop, block_on,
    learn_machine,
};

use crate::common::machines::{KINDS, Keeper, inputs, lock, random_machine};
use crate::common::seeded;

fn halt(kind: MachineKind, limits: Limits, function: impl FnMut(&Word) -> Value + Send) -> Halt {
    let settings = Settings { limits, ..Settings::for_machine(inputs(2)) };
    block_on(learn_machine(kind, &settings, &mut BlackBox::new(function))).halt.unwrap()
}

#[track_caller]
fn mentions(halt: &Halt, parts: &[&str]) {
    assert!(parts.iter().all(|part| halt.detail.contains(part)), "{}", halt.detail);
}

#[test]
fn an_answer_that_disagrees_with_a_prefix_shows_both_traces() {
    let lengths =
        |word: &Word| Value::from_outputs(word.iter().map(|_| format!("n{}", word.len().min(2))));
    let halt = halt(MachineKind::Mealy, Limits::MACHINE, lengths);
    assert!(matches!(halt.stop, Stop::Contradiction(_)));
    mentions(&halt, &[r#""] gave ["n1"], but ["#, r#"gave ["n2","n2""#, "output 1"]);
}

#[test]
fn a_transducer_cannot_take_output_back() {
    let reversed =
        |word: &Word| Value::from_outputs(word.iter().rev().map(|x| x.number().to_string()));
    let halt = halt(MachineKind::Transducer, Limits::MACHINE, reversed);
    assert!(matches!(halt.stop, Stop::Contradiction(_)));
    mentions(&halt, &["gave", "must extend the output of its prefix"]);
}

#[test]
fn an_answer_of_the_wrong_shape_is_named() {
    let halt = halt(MachineKind::Moore, Limits::MACHINE, |word| {
        Value::from_outputs(word.iter().map(|_| "x"))
    });
    mentions(&halt, &["The answer to []", "has length 0", "one output at the start"]);
}

#[test]
fn a_counter_and_a_hash_halt() {
    let counter = |word: &Word| Value::from_outputs((0..word.len()).map(|count| count.to_string()));
    let halted = halt(MachineKind::Mealy, Limits::MACHINE, counter);
    assert_eq!(halted.stop, Stop::Limit(Limit::Cost));
    mentions(&halted, &["a counter", "set max_queries"]);
    let balanced =
        |word: &Word| Value::Boolean(2 * word.numbers().sum::<i64>() == word.len() as i64);
    assert_eq!(halt(MachineKind::Dfa, Limits::MACHINE, balanced).stop, Stop::Limit(Limit::Cost));
    let hash = |word: &Word| {
        let mut hasher = DefaultHasher::new();
        word.hash(&mut hasher);
        Value::Boolean(hasher.finish().is_multiple_of(2))
    };
    let limits = Limits { max_states: 200, ..Limits::MACHINE };
    assert_eq!(halt(MachineKind::Dfa, limits, hash).stop, Stop::Limit(Limit::States));
}

#[test]
fn limits_are_never_passed_and_leave_the_best_model() {
    for (kind, algorithm) in
        KINDS.into_iter().flat_map(|kind| [(kind, Algorithm::Default), (kind, Algorithm::LStar)])
    {
        let target = random_machine(kind, [60, 3, 3], &mut seeded(2));
        for (max_states, max_queries) in [(0, 9999), (1, 9999), (20, 9999), (99, 0), (99, 150)] {
            let mut keeper = Keeper::new(&target);
            let limits = Limits { max_states, max_queries };
            let outcome = keeper.teach(&Settings {
                limits,
                algorithm,
                ..keeper.settings(Some(Effort::Quick), 1)
            });
            assert!(
                matches!(outcome.halt.unwrap().stop, Stop::Limit(_))
                    && keeper.queries <= max_queries
            );
            let states = outcome.model.as_ref().map_or(0, Machine::states);
            assert!(states <= max_states);
            assert_eq!(
                states > 0,
                max_states > 0 && max_queries > 0,
                "{kind} {algorithm:?} {limits:?}"
            );
        }
    }
}

#[test]
fn a_bound_that_is_wrong_or_out_of_reach_is_explained() {
    let target = lock(&[1, 0, 1], 4);
    let with_bound = |bound| -> Outcome<Machine> {
        let mut keeper = Keeper::new(&target);
        let examples = vec![Word::from_iter([1, 0, 1])];
        let outcome = keeper.teach(&Settings {
            state_bound: Some(bound),
            examples,
            ..keeper.settings(Some(Effort::Quick), 1)
        });
        assert!(keeper.queries < 1000);
        outcome
    };
    mentions(&with_bound(2).halt.unwrap(), &["more states than state_bound"]);
    let too_far = with_bound(usize::MAX);
    mentions(&too_far.halt.unwrap(), &["3 states", "complete suite", "lower state_bound"]);
    assert_eq!(too_far.model.unwrap().minimized(), target);

    let unary = lock(&[0], 1);
    let settings = Settings { state_bound: Some(200_000), ..Settings::for_machine(inputs(1)) };
    mentions(&Keeper::new(&unary).teach(&settings).halt.unwrap(), &["more than 100000 symbols"]);
}
