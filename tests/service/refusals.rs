use serde_json::{Value, json};

use crate::server::{Server, send};
use crate::{accumulator, running_sum, tutor, with};

#[test]
fn a_bad_spec_names_its_field_and_creates_nothing() {
    let server = Server::start(&[]);
    let cases: [(Value, &[&str]); 16] = [
        (json!({"techer": "full"}), &["techer"]),
        (json!({"kind": "turing"}), &["kind", "turing"]),
        (json!({"effort": 3}), &["effort", "a string"]),
        (json!({"seed": -1}), &["seed", "-1"]),
        (json!({"name": "two\nlines"}), &["name"]),
        (json!({"limits": {"max_states": "many"}}), &["limits.max_states", "many"]),
        (json!({"alphabet": {"type": "integer", "min": 3, "max": 2}}), &["alphabet.min", "3"]),
        (json!({"alphabet": {"type": "integer", "max": 1.5}}), &["alphabet.max", "1.5"]),
        (json!({"alphabet": {"type": "text", "min": 0}}), &["alphabet", "min"]),
        (json!({"alphabet": {"type": "finite", "symbols": []}}), &["alphabet.symbols"]),
        (
            json!({"alphabet": {"type": "finite", "symbols": ["n", "n"]}}),
            &["alphabet.symbols[1]", "\"n\""],
        ),
        (json!({"weights": {"type": "modular", "modulus": 15}}), &["weights.modulus", "15"]),
        (json!({"weights": {"type": "rational", "modulus": 7}}), &["weights", "modulus"]),
        (json!({"guards": {"type": "table"}}), &["guards.type", "integer", "piecewise"]),
        (json!({"examples": [{"word": "abc"}]}), &["examples[0].word", "abc"]),
        (json!({"examples": [{"word": [], "value": true}]}), &["examples[0].value", "true"]),
    ];
    for (change, mentions) in cases {
        server.post("/v1/sessions", with(&tutor(1).spec("full"), change)).refused(
            422,
            "invalid_input",
            mentions,
        );
    }
    let both = json!({"examples": [{"word": [1], "value": 2}, {"word": [1], "value": 3}]});
    server.post("/v1/sessions", with(&tutor(1).spec("full"), both)).refused(
        409,
        "contradiction",
        &["[1]"],
    );
    server.post("/v1/sessions", r#"{"kind": "sw"#).refused(400, "malformed_json", &["column 12"]);
    assert_eq!(server.get("/v1/sessions").ok()["sessions"], json!([]));
}

#[test]
fn a_bad_exchange_names_its_field_and_stores_nothing() {
    let server = Server::start(&[]);
    let session = server.open(&tutor(1).spec("full"));
    let second = |word: Value, value: Value| json!({"answers": [{"word": [0], "value": 1}, {"word": word, "value": value}]});
    let cases: [(Value, &[&str]); 11] = [
        (second(json!([1, 40000]), json!(1)), &["answers[1].word[1]", "40000", "32767"]),
        (second(json!([1.5]), json!(1)), &["answers[1].word[0]", "1.5"]),
        (second(json!(vec![0; 100_001]), json!(1)), &["answers[1].word", "100000"]),
        (second(json!([1]), json!("1/0")), &["answers[1].value", "1/0"]),
        (second(json!([1]), json!("NaN")), &["NaN"]),
        (second(json!([1]), json!(null)), &["answers[1].value", "null"]),
        (second(json!([1]), json!("1e999999999")), &["exponent"]),
        (second(json!([1]), json!("9".repeat(100_001))), &["100000 digits"]),
        (
            json!({"verdict": {"hypothesis_id": "0", "equivalent": false}}),
            &["verdict.counterexample"],
        ),
        (json!({"wait_ms": 600_001}), &["wait_ms", "600000"]),
        (json!({"limit": -1}), &["limit"]),
    ];
    for (message, mentions) in cases {
        server.post(&format!("{session}/exchange"), message).refused(
            422,
            "invalid_input",
            mentions,
        );
    }
    assert_eq!(server.get(&format!("{session}/answers")).ok()["total"], 0);
    let text = server.open(&json!({"kind": "swfa", "alphabet": {"type": "text"}}));
    let surrogate = r#"{"answers": [{"word": "\ud800", "value": 1}]}"#;
    server.post(&format!("{text}/exchange"), surrogate).refused(
        422,
        "invalid_input",
        &["answers[0].word", "ud800"],
    );
}

#[test]
fn a_bad_model_names_its_field_and_stores_nothing() {
    let server = Server::start(&[]);
    let edge = |to: i64| json!({"transitions": [{"from": 0, "to": to, "guard": {"type": "polynomial", "coefficients": []}}]});
    let intervals = |borders: Value, values: Value| {
        accumulator(json!({"type": "intervals", "borders": borders, "values": values}))
    };
    let cases: [(Value, &[&str]); 8] = [
        (with(&running_sum(), edge(99)), &["model.transitions[0].to", "99"]),
        (with(&running_sum(), json!({"final": ["1"]})), &["model.final"]),
        (
            with(&running_sum(), json!({"initial": [0.1, 0]})),
            &["model.initial[0]", "0.1", "string"],
        ),
        (
            intervals(json!([5, 1]), json!([1, 2, 3])),
            &["transitions[1].guard.borders", "1 follows 5"],
        ),
        (intervals(json!([5]), json!([1])), &["guard.values", "need 2"]),
        (intervals(json!([5]), json!([1, "x"])), &["guard.values[1]"]),
        (accumulator(json!({"type": "table", "values": {}})), &["guard.type", "table"]),
        (
            accumulator(json!({"type": "polynomial", "coefficients": vec![1; 1026]})),
            &["degree", "1024"],
        ),
    ];
    for (model, mentions) in cases {
        server.post("/v1/models", json!({"model": model})).refused(422, "invalid_input", mentions);
    }
    assert_eq!(server.get("/v1/models").ok()["models"], json!([]));
}

#[test]
fn the_routers_own_errors_are_problems_too() {
    let server = Server::start(&["--max-body-mib", "1"]);
    let session = server.open(&tutor(1).spec("full"));
    server.get("/v2").refused(404, "not_found", &["/v2"]);
    server.post("/v1/sessions/nothing/exchange", "{}").refused(404, "not_found", &["nothing"]);
    send(server.request("PUT", "/v1/models")).refused(405, "method_not_allowed", &["PUT"]);
    server.get("/v1/models?limt=3").refused(400, "bad_request", &["limt"]);
    server.get("/v1/sessions?limit=0").refused(422, "invalid_input", &["limit"]);
    server.get(&format!("{session}/answers?after=x")).refused(422, "invalid_input", &["after"]);
    server.get(&format!("{session}/ws")).refused(400, "bad_request", &["upgrade"]);
    server.post("/v1/models", " ".repeat((1 << 20) + 1)).refused(413, "too_large", &["1 MiB"]);
    let nested = format!(
        r#"{{"kind": "swfa", "alphabet": {{"type": "integer", "min": {}"#,
        "[".repeat(50_000)
    );
    server.post("/v1/sessions", nested).refused(400, "malformed_json", &["127 levels"]);
}
