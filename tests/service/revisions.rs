//! Continuing, forking, exporting and importing sessions.

use serde_json::{Value, json};

use crate::common::flaky::Flaky;
use crate::common::machines::lock;
use crate::server::{Server, eventually};
use crate::shell::Shell;
use crate::{needle, tutor, with};

fn path(session: &Value) -> String {
    format!("/v1/sessions/{}", session["id"].as_str().unwrap())
}

#[test]
fn a_raised_limit_or_effort_costs_only_the_further_queries() {
    let server = Server::start(&[]);
    let mut straight = Flaky::protocol(0.0, 3);
    straight.finish(&server, &server.open(&straight.spec(1)));

    let mut black_box = Flaky::protocol(0.0, 3);
    let session = server
        .open(&with(&black_box.spec(1), json!({"limits": {"max_queries": 60}, "effort": "quick"})));
    let go_on = |changes: Value| server.post(&format!("{session}/continue"), changes).ok();
    assert_eq!(
        black_box.teach(|message| server.exchange(&session, message))["code"],
        "limit_reached"
    );
    assert_eq!(
        go_on(json!({"limits": {"max_queries": 1_000_000}}))["spec"]["limits"]["max_states"],
        4096
    );
    let quick = black_box.teach(|message| server.exchange(&session, message));
    assert_eq!(go_on(json!({}))["model_id"], quick["model_id"]);
    assert_eq!(go_on(json!({"effort": "standard"}))["status"], "running");
    assert_eq!(black_box.finish(&server, &session)["effort"], "standard");
    assert!(black_box.queries < straight.queries + straight.queries / 20);
    assert_eq!(server.model_of(&quick)["evidence"]["effort"], "quick");
}

#[test]
fn a_counterexample_reopens_a_finished_model() {
    let (mut server, mut tutor) = (Server::start(&[]), needle());
    let session = server.open(&with(&tutor.spec("membership"), json!({"effort": "quick"})));
    let first = tutor.until("done", |message| server.exchange(&session, message));
    assert!(tutor.counterexample(&server.model_of(&first)["model"]).is_some());
    let go_on = format!("{session}/continue");
    server.post(&go_on, json!({"counterexamples": [[]]})).refused(
        422,
        "invalid_input",
        &["counterexamples[0]", "retract"],
    );
    server.post(&go_on, json!({"retract": [[5, 5, 77]]})).refused(
        422,
        "invalid_input",
        &["[5,5,77] has no answer"],
    );
    server.post(&go_on, json!({"counterexamples": [[12345]]})).ok();
    server.crash();
    assert_eq!(server.exchange(&session, &json!({}))["words"], json!([[12345]]));
    tutor.finish(&server, &session);
}

#[test]
fn a_worker_that_waits_carries_on_through_a_correction() {
    let (server, mut tutor) = (Server::start(&[]), tutor(2));
    let session = server.open(&tutor.spec("full"));
    server.exchange(&session, &json!({"answers": [{"word": [4, 4], "value": 1}]}));
    let mut waiting = server.socket(&session);
    waiting.0.send(tungstenite::Message::text(r#"{"worker":"w"}"#)).unwrap();
    eventually("it waits", || {
        server.get(&format!("{session}/state")).text.contains("\"w\"").then_some(())
    });
    server
        .post(&format!("{session}/continue"), json!({"correct": [tutor.answer(&json!([4, 4]))]}))
        .ok();
    assert_eq!(waiting.receive()["type"], "membership");
    drop(waiting);
    assert_eq!(tutor.finish(&server, &session)["evidence"]["outvoted"], 1);
}

#[test]
fn a_wrong_example_is_corrected_without_a_teacher() {
    let server = Server::start(&[]);
    let examples = [("12", true), ("345", true), ("x", true), ("a", false)]
        .map(|(word, value)| json!({"word": word, "value": value}));
    let session = server.open(&json!({"kind": "dfa", "alphabet": {"type": "text"}, "teacher": "none", "examples": examples}));
    let accepts_x = || {
        let model = server.exchange(&session, &json!({}))["model_id"].take();
        server
            .post(
                &format!("/v1/models/{}/evaluate", model.as_str().unwrap()),
                json!({"words": ["x"]}),
            )
            .ok()["values"][0]
            == true
    };
    assert!(accepts_x());
    server
        .post(&format!("{session}/continue"), json!({"correct": [{"word": "x", "value": false}]}))
        .ok();
    assert!(!accepts_x());
    let copy = server.open(&server.get(&format!("{session}/facts")).ok());
    assert_eq!(
        server.get(&format!("{copy}/answers")).ok(),
        server.get(&format!("{session}/answers")).ok()
    );
}

#[test]
fn a_fork_keeps_the_answers_under_another_algorithm_or_alphabet() {
    let (server, shell) = (Server::start(&[]), Shell::new());
    let mut narrow = Flaky::new(lock(&[1, 0, 1], 2), 0.0, 1);
    let session = server.open(&with(&narrow.spec(1), json!({"teacher": "full", "name": "lock"})));
    narrow.finish(&server, &session);
    let known = server.get(&format!("{session}/answers?limit=1000")).ok()["answers"].take();
    let reference = server.post(&format!("{session}/fork"), json!({"algorithm": "lstar"})).ok();
    assert_eq!(
        (&reference["spec"]["algorithm"], &reference["spec"]["name"]),
        (&json!("lstar"), &Value::Null)
    );
    narrow.finish(&server, &path(&reference));

    let id = session.rsplit('/').next().unwrap();
    let wide =
        shell.ok(&["session", "fork", id, "--symbols", "i0,i1,i2", "--server", &server.url("")]);
    let (wide, mut black_box) =
        (format!("/v1/sessions/{}", wide.trim()), Flaky::new(lock(&[1, 0, 1], 3), 0.0, 1));
    black_box.teach(|message| {
        let reply = server.exchange(&wide, message);
        let mut words = reply["words"].as_array().into_iter().flatten();
        assert!(
            reply["repeat"] == true
                || words.all(|word| known
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|answer| answer["word"] != *word))
        );
        reply
    });
    black_box.finish(&server, &wide);
    let smaller = json!({"alphabet": {"type": "finite", "symbols": ["i0"]}});
    server.post(&format!("{session}/fork"), smaller).refused(422, "invalid_input", &["i1"]);
}

#[test]
fn exported_facts_finish_elsewhere_without_a_query() {
    let (server, other, shell) = (Server::start(&[]), Server::start(&[]), Shell::new());
    let mut black_box = Flaky::swfa(3, 0.01, 2);
    let session = server.open(&black_box.spec(1));
    black_box.finish(&server, &session);
    let exported = shell.ok(&[
        "session",
        "export",
        session.rsplit('/').next().unwrap(),
        "--server",
        &server.url(""),
    ]);
    shell.write("facts.json", &exported);
    let copy = format!(
        "/v1/sessions/{}",
        shell.ok(&["session", "import", "facts.json", "--server", &other.url("")]).trim()
    );
    assert_eq!(other.get(&format!("{copy}/facts")).text, exported.trim());
    let disputes = other.get(&format!("{copy}/disputes")).ok();
    assert!(disputes["total"] != 0 && disputes == server.get(&format!("{session}/disputes")).ok());
    // Only repeats may be left, since the copy knows from the start that the black box is flaky.
    black_box.teach(|message| {
        let reply = other.exchange(&copy, message);
        assert!(reply["type"] != "membership" || reply["repeat"] == true);
        reply
    });
    black_box.finish(&other, &copy);
}

#[test]
fn recorded_data_comes_along_in_a_fork() {
    let server = Server::start(&[]);
    let inputs = Vec::from_iter((0..60).map(|step| f64::from(step * 7 % 11) / 10.0));
    let examples = [0.5, 0.51].map(|value| json!({"word": [0.1, 0.5], "value": value}));
    let spec = json!({"kind": "swfa", "alphabet": {"type": "real", "min": 0, "max": 1}, "teacher": "none",
        "traces": [{"word": inputs, "values": inputs}], "examples": examples});
    let session = server.open(&spec);
    let copy = path(&server.post(&format!("{session}/fork"), "{}").ok());
    let facts = server.get(&format!("{copy}/facts")).ok();
    assert_eq!(
        (&facts["examples"], &facts["traces"][0]["values"]),
        (&spec["examples"], &json!(inputs))
    );
}
