//! Runs the scripts of `benches/peers`.

use std::path::Path;
use std::process::Command;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use swfa::algebra::Rationals;
use swfa::automata::{Machine, MachineKind, Swfa, Word};
use swfa::formats::dot;

use crate::meter::{output_of, short};

const PATIENCE_SECONDS: u32 = 30;

/// `script` is a path in the checkout.
pub fn python(script: &str) -> Command {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut python = Command::new(std::env::var_os("PYTHON").expect("benches/run starts this"));
    // Idle threads would count as CPU.
    python.env("OPENBLAS_NUM_THREADS", "1").env("PYTHONPATH", checkout.join("clients/python/src"));
    python.arg(checkout.join(script));
    python
}

/// What a peer prints, or `None` if it gave up.
pub fn ask<T: DeserializeOwned>(peer: &str, request: &Value) -> Option<T> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, request.to_string()).unwrap();
    let mut python = python(&format!("benches/peers/{peer}.py"));
    output_of(python.arg(file.path()).arg(PATIENCE_SECONDS.to_string()))
}

/// Our seconds as a share of a peer's.
pub fn share(ours: f64, theirs: Option<f64>) -> String {
    match theirs {
        Some(theirs) => short(ours / theirs),
        None => format!("about {} or less", short(ours / f64::from(PATIENCE_SECONDS))),
    }
}

/// Its CPU seconds with a teacher, and otherwise its cost.
pub fn aalpy(target: &Machine, algorithm: &str, has_teacher: bool) -> Option<f64> {
    let kind = match target.kind() {
        MachineKind::Dfa => "dfa",
        MachineKind::Moore => "moore",
        _ => "mealy",
    };
    let dot = dot::write(target);
    let request =
        json!({"dot": dot, "kind": kind, "algorithm": algorithm, "has_teacher": has_teacher});
    ask("aalpy_learning", &request)
}

/// The seconds in which FLINT solves the system behind a model with quadratic guards: the Hankel
/// block of the shortest words over 0, 1 and −1, against its three shifted blocks.
pub fn flint_solve(target: &Swfa<Rationals>) -> Option<f64> {
    let mut words = vec![Word::default()];
    for parent in 0..target.states().div_ceil(3) {
        words.extend([0, 1, -1].map(|x| Word::around(&words[parent], &x.into(), &[])));
    }
    let mask = &words[..target.states()];
    let hankel = |middles: &[Word]| {
        let mut cells = Vec::new();
        for suffix in mask.iter().map(|word| Word::from_iter(word.iter().rev().cloned())) {
            for middle in middles {
                cells.extend(
                    mask.iter().map(|prefix| Word::join(&Word::join(prefix, middle), &suffix)),
                );
            }
        }
        let values = Vec::from_iter(target.values(&cells).unwrap().iter().map(ToString::to_string));
        json!(Vec::from_iter(values.chunks(middles.len() * mask.len())))
    };
    ask("flint_solve", &json!([hankel(&words[..1]), hankel(&words[1..4])]))
}
