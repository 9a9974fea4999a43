//! Minimizing 200 states to 100, beside one exact solve by FLINT.

use std::time::Instant;

use swfa::algebra::Rationals;
use swfa::automata::{Budget, GuardClass};
use swfa::learn::Algorithm;

use super::counting::Counting;
use crate::common::{Recipe, SHORT, scrambled, seeded};
use crate::heading;
use crate::peers::flint_solve;

const STATES: usize = 100;

pub fn measure(seed: u64) {
    let (random, budget) = (&mut seeded(seed), &mut Budget(usize::MAX));
    let [a, b] = [STATES, STATES / 2].map(|states| {
        Recipe::dense(SHORT, GuardClass::Polynomial, states, 2).draw(Rationals, random)
    });
    let flint = flint_solve(&a).unwrap();
    let padded = a.sum(&b, budget).unwrap().sum(&b.scaled(&(-1).into()), budget).unwrap();
    let learned = Counting::teach(a.clone(), GuardClass::Polynomial, Algorithm::Default, seed).1;
    let inputs = [
        ("a + b − b", padded.clone()),
        ("the same in a basis that mixes all states", scrambled(&padded, random)),
        ("a as learned, with long fractions, + a", learned.sum(&a, budget).unwrap()),
    ];
    heading("200 states | seconds | FLINT's solve | ratio");
    for (name, input) in inputs {
        let started = Instant::now();
        let minimal = input.minimized().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!((input.states(), minimal.states()), (2 * STATES, STATES));
        println!("| {name} | {seconds:.2} | {flint:.2} | {:.2} |", seconds / flint);
    }
}
