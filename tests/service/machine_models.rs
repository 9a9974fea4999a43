//! Stored machines.

use serde_json::{Value, json};

use crate::server::Server;
use crate::with;

/// It gives `even` or `odd` for the number of `a` so far, and has twice the states that it needs.
fn parity() -> Value {
    let step = |from: usize, input: &str| {
        let to = (from + usize::from(input == "a")) % 4;
        json!({"from": from, "to": to, "input": input, "output": (["even", "odd"][to % 2])})
    };
    let transitions: Vec<Value> =
        (0..4).flat_map(|from| [step(from, "a"), step(from, "b")]).collect();
    json!({"kind": "mealy", "alphabet": {"type": "finite", "symbols": ["a", "b"]}, "initial": 0, "states": 4, "transitions": transitions})
}

#[test]
fn a_machine_is_evaluated_minimized_compared_and_exported() {
    let server = Server::start(&[]);
    let model = server.store(&parity());
    assert_eq!(server.get(&model).ok()["model"], parity());
    let values =
        server.post(&format!("{model}/evaluate"), json!({"words": [[], ["a", "b", "a"]]})).ok();
    assert_eq!(values["values"], json!([[], ["odd", "odd", "even"]]));

    let compare =
        |other: &Value| server.post(&format!("{model}/equivalence"), json!({"hypothesis": other}));
    let minimal = server.post(&format!("{model}/minimize"), "{}").ok();
    assert_eq!(
        (&minimal["states"], compare(&minimal["model"]).ok()),
        (&json!(2), json!({"equivalent": true}))
    );
    let mut changed = parity();
    changed["transitions"][5]["output"] = json!("odd");
    assert_eq!(compare(&changed).ok()["counterexample"], json!(["a", "a", "b"]));
    compare(&crate::running_sum()).refused(
        422,
        "invalid_input",
        &["Mealy machine", "weighted automaton"],
    );

    let export = |query: &str| server.get(&format!("{model}/export?{query}"));
    assert_eq!(
        server.post("/v1/models", json!({"dot": export("format=dot").text})).ok()["model"],
        parity()
    );
    assert!(export("format=text").text.contains("q3 -> q0   a / even"));
    assert!(export("format=svg").text.contains("b / odd"));
    assert!(!export("format=svg&hide=sink,self-loops").text.contains("b / odd"));
    export("format=svg&hide=loops").refused(422, "invalid_input", &["\"loops\"", "self-loops"]);
    export("format=json&hide=sink").refused(422, "invalid_input", &["only to dot and svg"]);
    export("format=expression").refused(422, "invalid_input", &["weighted automaton"]);
    let star = server.post(&format!("{model}/combine"), json!({"operation": "star"}));
    star.refused(422, "invalid_input", &["weighted automaton", "Mealy machine"]);
}

#[test]
fn a_dfa_rejects_where_it_has_no_transition() {
    let server = Server::start(&[]);
    let model = server.store(&json!({
        "kind": "dfa", "alphabet": {"type": "finite", "symbols": ["a", "b"]}, "initial": 1,
        "accepting": [true, false], "transitions": [{"from": 1, "to": 0, "symbols": ["a", "b"]}],
    }));
    let values =
        server.post(&format!("{model}/evaluate"), json!({"words": [[], ["b"], ["b", "a"]]})).ok();
    assert_eq!(values["values"], json!([false, true, false]));
}

#[test]
fn a_broken_machine_is_refused_with_the_place() {
    let server = Server::start(&[]);
    let first = |change: Value| {
        let mut model = parity();
        model["transitions"][0] = with(&model["transitions"][0], change);
        json!({"model": model})
    };
    let cases = [
        (first(json!({"to": 4})), "model.transitions[0].to: there is no state 4"),
        (first(json!({"input": "c"})), "model.transitions[0].input: \"c\""),
        (first(json!({"input": "b"})), "model.transitions[1].input: state 0 already has"),
        (first(json!({"output": ["x"]})), "model.transitions[0].output"),
        (first(json!({"guard": 1})), "unknown field `guard`"),
        (json!({"model": with(&parity(), json!({"states": 5}))}), "state 4 has none on \"a\""),
        (
            json!({"model": with(&parity(), json!({"states": u64::MAX}))}),
            "limit of 16777216 transitions",
        ),
        (json!({"model": with(&parity(), json!({"initial": 9}))}), "model.initial"),
        (json!({"dot": "digraph {\n a -> [label=x] }"}), "dot: line 2"),
        (json!({"model": parity(), "kind": "mealy"}), "kind: only says"),
    ];
    for (request, mention) in cases {
        server.post("/v1/models", request).refused(422, "invalid_input", &[mention]);
    }
}
