//! Minimizing 200 states to 100, beside one exact solve by FLINT.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use swfa::algebra::Rationals;
use swfa::automata::{Budget, GuardClass, Swfa, Word};
use swfa::learn::Algorithm;

use crate::common::{Recipe, SHORT, scrambled, seeded};
use crate::counting::Counting;

const STATES: usize = 100;

pub fn table(seed: u64) -> String {
    let (random, budget) = (&mut seeded(seed), &mut Budget(usize::MAX));
    let [a, b] = [STATES, STATES / 2].map(|states| {
        Recipe::dense(SHORT, GuardClass::Polynomial, states, 2).draw(Rationals, random)
    });
    let flint = flint_seconds(&a);
    let padded = a.sum(&b, budget).unwrap().sum(&b.scaled(&(-1).into()), budget).unwrap();
    let learned = Counting::teach(a.clone(), GuardClass::Polynomial, Algorithm::Default, seed).1;
    let inputs = [
        ("a + b − b", padded.clone()),
        ("the same in a basis that mixes all states", scrambled(&padded, random)),
        ("a as learned, with long fractions, + a", learned.sum(&a, budget).unwrap()),
    ];
    let mut text =
        "| 200 states | seconds | FLINT's solve | ratio |\n|---|---|---|---|\n".to_owned();
    for (name, input) in inputs {
        let started = Instant::now();
        let minimal = input.minimized().unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!((input.states(), minimal.states()), (2 * STATES, STATES));
        writeln!(text, "| {name} | {seconds:.2} | {flint:.2} | {:.2} |", seconds / flint).unwrap();
    }
    text
}

/// The Hankel block of the shortest words over 0, 1 and −1, against its three shifted blocks.
fn flint_seconds(target: &Swfa<Rationals>) -> f64 {
    let mut words = vec![Word::default()];
    for parent in 0..STATES / 3 {
        words.extend([0, 1, -1].map(|x| Word::around(&words[parent], &x.into(), &[])));
    }
    let hankel = |middles: &[Word]| -> Vec<Vec<String>> {
        let row = |suffix: &Word| {
            let suffix: Word = suffix.iter().rev().cloned().collect();
            let cells = middles.iter().flat_map(|middle| {
                words
                    .iter()
                    .map(|prefix| Word::join(&Word::join(prefix, middle), &suffix))
                    .collect::<Vec<_>>()
            });
            cells.collect::<Vec<_>>()
        };
        let values = target.values(&words.iter().flat_map(row).collect::<Vec<_>>()).unwrap();
        values
            .chunks(middles.len() * STATES)
            .map(|row| row.iter().map(ToString::to_string).collect())
            .collect()
    };
    let matrices = [hankel(&words[..1]), hankel(&words[1..4])];
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    python
        .args(["-c", include_str!("flint_solve.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut python = python.spawn().unwrap();
    serde_json::to_writer(std::io::BufWriter::new(python.stdin.take().unwrap()), &matrices)
        .expect("python-flint is installed");
    String::from_utf8(python.wait_with_output().unwrap().stdout)
        .unwrap()
        .trim()
        .parse()
        .expect("python-flint is installed")
}
