//! The `swfa` binary through its real interfaces: HTTP, WebSocket, the command line, a browser.

mod access;
mod browser;
#[cfg(unix)]
mod command_line;
#[path = "../common/mod.rs"]
mod common;
mod durability;
mod exchange;
mod fixtures;
mod flaky;
mod inspection;
mod machine_commands;
mod machine_models;
mod machine_sessions;
mod model_commands;
mod models;
#[cfg(unix)]
mod operation;
mod real_commands;
mod real_sessions;
mod refusals;
mod regexes;
#[path = "../common/remote.rs"]
mod remote;
#[cfg(unix)]
mod replicas;
mod revisions;
#[path = "../common/server.rs"]
mod server;
mod shell;
#[cfg(unix)]
mod steps;
mod theory;
mod watching;
mod workers;

use common::{Recipe, SHORT, seeded};
use serde_json::{Value, json};
use server::Tutor;
use swfa::algebra::Rationals;
use swfa::automata::GuardClass;

/// Knows a dense target with quadratic guards.
fn tutor(states: usize) -> Tutor {
    Tutor::new(
        Recipe::dense(SHORT, GuardClass::Polynomial, states, 2).draw(Rationals, &mut seeded(4)),
    )
}

/// `object` with the fields of `changes`.
fn with(object: &Value, changes: Value) -> Value {
    let mut object = object.clone();
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

/// The sum of `guard` over a word's symbols.
fn accumulator(guard: Value) -> Value {
    let one = json!({"type": "polynomial", "coefficients": ["1"]});
    json!({
        "kind": "swfa",
        "alphabet": {"type": "integer", "min": -32768, "max": 32767},
        "weights": {"type": "rational"},
        "initial": ["1", "0"],
        "final": ["0", "1"],
        "transitions": [{"from": 0, "to": 0, "guard": one}, {"from": 0, "to": 1, "guard": guard}, {"from": 1, "to": 1, "guard": one}],
    })
}

fn running_sum() -> Value {
    accumulator(json!({"type": "polynomial", "coefficients": ["0", "1"]}))
}

/// Only a counterexample or an example leads to its one odd symbol.
fn needle() -> Tutor {
    Tutor::new(server::from_json(&accumulator(
        json!({"type": "intervals", "borders": [12345, 12346], "values": ["1", "9", "1"]}),
    )))
}
