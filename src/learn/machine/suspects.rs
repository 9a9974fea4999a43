//! Finds the answers that may alone hold up a part of a hypothesis that has passed its tests.

use super::observer::Observer;
use crate::automata::{Machine, Value};
use crate::learn::Teacher;
use crate::learn::oracle::FactId;

/// From this share of wrong answers, every test of a validator is repeated.
const RETEST_ALL_FROM: f64 = 0.005;

pub fn suspects<T: Teacher<Value = Value>>(
    observer: &Observer<'_, T>,
    machine: &Machine,
) -> Vec<FactId> {
    let oracle = &observer.oracle;
    // No other answer shows the value of such a word, so any that has shaped the machine may be wrong.
    if !machine.kind().answers_prefixes() {
        return oracle.relied();
    }
    // Otherwise the tests have repeated each prefix that matters, unless nothing else takes a transition.
    let inputs = machine.inputs().len();
    let mut witnesses = vec![Witness::None; machine.states() * inputs];
    for &id in oracle.seen() {
        let mut state = machine.initial();
        for input in oracle.fact(id).0.numbers().map(|symbol| machine.input_of(symbol)) {
            let witness = &mut witnesses[state * inputs + input as usize];
            *witness = if [Witness::None, Witness::One(id)].contains(witness) {
                Witness::One(id)
            } else {
                Witness::Many
            };
            state = machine.target(state, input);
        }
    }
    let only = |witness| if let Witness::One(id) = witness { Some(id) } else { None };
    witnesses.into_iter().filter_map(only).collect()
}

/// A validator's tests try each thing once, so one wrong answer can hide a part of its language. The
/// earliest tests are the likeliest to.
pub fn retests<T: Teacher<Value = Value>>(
    observer: &Observer<'_, T>,
    machine: &Machine,
) -> Vec<FactId> {
    let mut tests = if machine.is_symbolic() { observer.set_aside() } else { Vec::new() };
    tests.truncate((tests.len() as f64 * observer.oracle.error_rate() / RETEST_ALL_FROM) as usize);
    tests
}

/// The facts that take a transition.
#[derive(Clone, Copy, PartialEq)]
enum Witness {
    None,
    One(FactId),
    Many,
}
