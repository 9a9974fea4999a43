//! What a front end follows: the event stream, earlier hypotheses, neighbourhoods and dropped files.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};
use swfa::automata::MachineKind;

use crate::common::machines::random_machine;
use crate::common::seeded;
use crate::server::{Server, send, to_json};
use crate::tutor;

/// The id and the data of each event.
fn events(
    server: &Server,
    session: &str,
    last: &str,
) -> impl Iterator<Item = (String, Value)> + use<> {
    let stream = server
        .request("GET", &format!("{session}/events"))
        .header("last-event-id", last)
        .send()
        .unwrap();
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    std::iter::from_fn(move || {
        let id = lines.find_map(|line| line.strip_prefix("id: ").map(String::from))?;
        Some((id, lines.next()?.strip_prefix("data: ")?.parse().unwrap()))
    })
}

#[test]
fn the_stream_follows_a_session_to_its_end_and_resumes() {
    let (server, mut tutor) = (Server::start(&[]), tutor(3));
    let session = server.open(&tutor.spec("full"));
    let words = server.exchange(&session, &json!({"worker": "ann"}))["words"].clone();
    let (id, state) = events(&server, &session, "").next().unwrap();
    assert_eq!(
        (&state["workers"][0]["name"], &state["workers"][0]["holds"]),
        (&json!("ann"), &json!(words.as_array().unwrap().len()))
    );

    let resumed = events(&server, &session, &id);
    server.exchange(
        &session,
        &json!({"worker": "ann", "limit": 0, "answers": tutor.answers(words.as_array().unwrap())}),
    );
    tutor.finish(&server, &session);
    let later = Vec::from_iter(resumed);
    let (last, state) = later.last().unwrap();
    assert!(
        later.iter().all(|event| event.0 != id) && state["session"]["status"] == "done",
        "{state}"
    );
    assert_eq!(state["curve"].as_array().unwrap().last().unwrap()["states"], 3);
    assert_eq!(
        send(server.request("GET", &format!("{session}/events")).header("last-event-id", last))
            .status,
        204
    );
    server.get("/v1/sessions/none/events").refused(404, "not_found", &["none"]);
}

#[test]
fn each_hypothesis_keeps_its_counterexample_across_a_restart() {
    let mut server = Server::start(&[]);
    let target = server.post("/v1/models", json!({"regex": "ab+c|ba"})).ok();
    let session = server.open(&json!({"kind": "dfa", "teacher_model": target["id"]}));
    events(&server, &session, "").for_each(drop);
    server.crash();
    let (_, state) = events(&server, &session, "").next().unwrap();
    let count = state["hypotheses"].as_u64().unwrap();
    let step = |number: u64| server.get(&format!("{session}/hypotheses/{number}"));
    for step in (1..count).map(|number| step(number).ok()) {
        let words = json!({"words": [step["counterexample"]]});
        let value = |model: &Value| {
            server.post(&format!("{}/evaluate", server.store(model)), &words).ok()["values"][0]
                .clone()
        };
        assert_eq!(
            [value(&target["model"]), value(&step["hypothesis"])],
            [step["answer"].clone(), step["predicted"].clone()]
        );
        assert_ne!(step["answer"], step["predicted"]);
    }
    assert!(
        count > 2 && step(count).ok()["hypothesis"] == server.model_of(&state["session"])["model"]
    );
    assert!(
        server.get(&format!("{session}/hypotheses/1/export?format=svg")).text.starts_with("<svg")
    );
    [0, count + 1]
        .into_iter()
        .for_each(|number| step(number).refused(404, "not_found", &["hypothesis"]));
}

#[test]
fn a_drawing_can_be_of_one_neighbourhood_and_rounded() {
    let (server, machine) =
        (Server::start(&[]), random_machine(MachineKind::Mealy, [200, 3, 2], &mut seeded(1)));
    let targets = Vec::from_iter(machine.inputs().map(|input| machine.target(7, input)));
    let path = server.store(&to_json(machine));
    server.get(&format!("{path}/export?format=svg")).refused(
        422,
        "invalid_input",
        &["around one state"],
    );
    let dot = server.get(&format!("{path}/export?format=dot&around=7")).text;
    assert!(
        targets.iter().all(|target| dot.contains(&format!("q7 -> q{target} ")))
            && dot.matches("->").count() <= 10,
        "{dot}"
    );
    server.get(&format!("{path}/export?format=svg&around=200")).refused(
        422,
        "invalid_input",
        &["around"],
    );

    let long = format!("[{}/{}]", "2".repeat(400), "7".repeat(400).replacen('7', "6", 1));
    let id = &server
        .post("/v1/models", json!({"expression": long, "alphabet": {"type": "integer"}}))
        .ok()["id"];
    assert!(
        server
            .get(&format!("/v1/models/{}/export?format=dot&rounded=true", id.as_str().unwrap()))
            .text
            .contains("\"0.3279\"")
    );
}

#[test]
fn a_long_name_is_not_broken_in_a_drawing() {
    let (server, name) = (Server::start(&[]), "FIXED_ECDH_CERTIFICATE_REQUEST_AGAIN");
    let id = &server
        .post("/v1/models", json!({"dot": format!("digraph {{ a -> a [label=\"{name}/ok\"] }}")}))
        .ok()["id"];
    assert!(
        server
            .get(&format!("/v1/models/{}/export?format=svg", id.as_str().unwrap()))
            .text
            .contains(&format!(">{name}<"))
    );
}

#[test]
fn a_file_becomes_a_spec_and_its_fit_a_comparison() {
    let server = Server::start(&[]);
    let labelled = server.post("/v1/data", json!({"text": "word,label\nab,yes\nb,no\n"})).ok();
    assert_eq!(
        (&labelled["kind"], &labelled["examples"][1]),
        (&json!("dfa"), &json!({"word": "b", "value": false}))
    );
    let rows = String::from_iter(
        (0..50).map(|step| format!("{0},{1}\n", step * step % 7, 2 * (step * step % 7) + 1)),
    );
    let file = json!({"name": "log.csv", "text": format!("a,b\n{rows}"), "input_columns": ["a"], "output_column": "b"});
    let session = server.open(&server.post("/v1/data", &file).ok());
    events(&server, &session, "").for_each(drop);
    let comparison = server.get(&format!("{session}/comparison")).ok();
    assert!(
        comparison["over"] == "steps"
            && comparison["measured"][2] == 9.0
            && (comparison["modelled"][2].as_f64().unwrap() - 9.0).abs() < 1e-9
    );
    server.post("/v1/data", crate::with(&file, json!({"output_column": "c"}))).refused(
        422,
        "invalid_input",
        &["log.csv: line 1", "\"c\""],
    );
}
