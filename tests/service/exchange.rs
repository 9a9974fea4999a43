use serde_json::{Value, json};

use crate::server::{Server, Tutor, from_json};
use crate::{needle, running_sum, tutor, with};

#[test]
fn a_full_teacher_confirms_the_model_over_rest() {
    let (server, mut tutor) = (Server::start(&[]), tutor(5));
    let session = server.open(&with(&tutor.spec("full"), json!({"name": "five"})));
    let stored = tutor.finish(&server, &session);
    let evidence = &stored["evidence"];
    assert_eq!((&stored["states"], &stored["name"]), (&json!(5), &json!("five")));
    assert_eq!(
        (&evidence["verification"], &evidence["stop_reason"]),
        (&json!("confirmed"), &json!("teacher_confirmed"))
    );
    assert_eq!(evidence["membership_queries"], tutor.acknowledged.len());
    assert_eq!((&evidence["equivalence_queries"], &evidence["tests"]), (&json!(1), &json!(0)));
    assert_eq!(
        server.exchange(&session, &json!({})),
        json!({"type": "done", "model_id": stored["id"]})
    );
}

#[test]
fn a_black_box_is_tested_over_a_websocket() {
    let (server, mut tutor) = (Server::start(&[]), tutor(3));
    let session = server.open(&with(&tutor.spec("membership"), json!({"effort": "quick"})));
    let (mut socket, mut under_test) = (server.socket(&session), Value::Null);
    let done = tutor.until("done", |message| {
        let reply = socket.exchange(message);
        if reply["hypothesis_id"].is_string() {
            under_test = server.get(&format!("{session}/hypothesis")).ok();
            assert_eq!(under_test["hypothesis_id"], reply["hypothesis_id"]);
        }
        reply
    });
    let stored = server.model_of(&done);
    assert!(tutor.counterexample(&stored["model"]).is_none());
    assert_eq!(stored["model"], under_test["hypothesis"]);
    let evidence = &stored["evidence"];
    assert_eq!(
        (&evidence["verification"], &evidence["effort"]),
        (&json!("tested"), &json!("quick"))
    );
    assert!(
        evidence["tests"].as_u64().unwrap() > 100 && evidence["disagreements"] == 0,
        "{evidence}"
    );
}

#[test]
fn a_refusal_leaves_the_socket_open() {
    let server = Server::start(&[]);
    let mut socket = server.socket(&server.open(&tutor(2).spec("full")));
    let refusal = socket.exchange(json!({"answers": [{"word": [40000], "value": 1}]}));
    assert_eq!((&refusal["type"], &refusal["status"]), (&json!("error"), &json!(422)));
    assert_eq!(refusal["field"], "answers[0].word[0]");
    assert_eq!(socket.exchange("{")["code"], "malformed_json");
    socket.0.send(tungstenite::Message::binary(&b"{}"[..])).unwrap();
    assert_eq!(socket.receive()["status"], 400);
    assert_eq!(socket.exchange("{}")["type"], "membership");
}

#[test]
fn modular_answers_stand_for_their_residues() {
    let (server, mut tutor) = (Server::start(&[]), Tutor::new(from_json(&running_sum())));
    let session = server.open(&with(
        &tutor.spec("membership"),
        json!({"weights": {"type": "modular", "modulus": 7}}),
    ));
    let done = tutor.until("done", |message| server.exchange(&session, message));
    let path = format!("/v1/models/{}/evaluate", done["model_id"].as_str().unwrap());
    assert_eq!(
        server.post(&path, json!({"words": [[5, 6], [-1]]})).ok()["values"],
        json!(["4", "6"])
    );
    server.exchange(
        &session,
        &json!({"answers": [{"word": [1], "value": "-6"}, {"word": [1], "value": "1/8"}]}),
    );
    let seventh = json!({"answers": [{"word": [1], "value": "1/7"}]});
    server.post(&format!("{session}/exchange"), seventh).refused(
        422,
        "invalid_input",
        &["1/7", "modulo 7"],
    );
}

#[test]
fn bare_numbers_are_read_exactly() {
    let server = Server::start(&[]);
    let session = server.open(&tutor(2).spec("full"));
    let body = r#"{"answers": [{"word": [1], "value": 123456789012345678901234567890}, {"word": [2], "value": 0.1}]}"#;
    server.post(&format!("{session}/exchange"), body).ok();
    let answers = server.get(&format!("{session}/answers")).ok()["answers"].clone();
    assert_eq!(
        answers,
        json!([{"word": [1], "value": "123456789012345678901234567890"}, {"word": [2], "value": "1/10"}])
    );
}

#[test]
fn a_contradiction_refuses_the_whole_request() {
    let (server, mut tutor) = (Server::start(&[]), tutor(2));
    let session = server.open(&tutor.spec("full"));
    let truth = tutor.answer(&json!([3]));
    server.exchange(&session, &json!({"answers": [truth]}));
    let lies = json!({"answers": [{"word": [9, 9], "value": "1"}, {"word": [3], "value": "5/7"}]});
    let mentions = ["[3]", "5/7", truth["value"].as_str().unwrap()];
    server.post(&format!("{session}/exchange"), lies).refused(409, "contradiction", &mentions);
    let twice = json!({"answers": [{"word": [8], "value": "1"}, {"word": [8], "value": "2"}]});
    server.post(&format!("{session}/exchange"), twice).refused(409, "contradiction", &["[8]"]);
    assert_eq!(server.get(&format!("{session}/answers")).ok()["total"], 1);
    tutor.finish(&server, &session);
}

#[test]
fn stale_and_false_verdicts_do_no_harm() {
    let (server, mut tutor) = (Server::start(&[]), tutor(2));
    let session = server.open(&with(&tutor.spec("full"), json!({"repeats": false})));
    let id =
        tutor.until("equivalence", |message| server.exchange(&session, message))["hypothesis_id"]
            .clone();
    let stale = json!({"verdict": {"hypothesis_id": "0", "equivalent": true}});
    assert_eq!(server.exchange(&session, &stale)["hypothesis_id"], id);

    let against = |word: Value| json!({"verdict": {"hypothesis_id": id, "equivalent": false, "counterexample": word}});
    server.post(&format!("{session}/exchange"), against(json!([]))).refused(
        422,
        "false_counterexample",
        &["[]"],
    );
    let word = json!([77, 78]);
    assert_eq!(server.exchange(&session, &against(word.clone()))["words"], json!([word]));
    let again = server.exchange(&session, &json!({"answers": [tutor.answer(&word)]}));
    assert_eq!(again["hypothesis_id"], id);
    assert!(again["detail"].as_str().unwrap().contains("[77,78]"), "{again}");
    tutor.finish(&server, &session);
}

#[test]
fn an_accepted_hypothesis_must_still_agree_with_every_answer() {
    let (server, mut tutor) = (Server::start(&[]), needle());
    let session = server.open(&tutor.spec("full"));
    let id =
        tutor.until("equivalence", |message| server.exchange(&session, message))["hypothesis_id"]
            .clone();
    let both = json!({"answers": [tutor.answer(&json!([12345]))], "verdict": {"hypothesis_id": id, "equivalent": true}});
    assert_eq!(server.exchange(&session, &both)["type"], "membership");
    tutor.finish(&server, &session);
}

#[test]
fn examples_are_facts_or_words_to_ask() {
    let server = Server::start(&[]);
    for example in [json!({"word": [5, 12345], "value": 10}), json!({"word": [5, 12345]})] {
        let mut tutor = needle();
        let session = server.open(&with(
            &tutor.spec("membership"),
            json!({"examples": [example], "effort": "quick"}),
        ));
        let evidence = tutor.finish(&server, &session)["evidence"].clone();
        assert_eq!(tutor.acknowledged.contains("[5,12345]"), example.get("value").is_none());
        assert_eq!(evidence["membership_queries"], tutor.acknowledged.len());
    }
}

#[test]
fn a_halt_names_its_cause_and_its_best_model() {
    let (server, mut tutor) = (Server::start(&[]), tutor(6));
    let session =
        server.open(&with(&tutor.spec("membership"), json!({"limits": {"max_states": 3}})));
    let halted = tutor.until("halted", |message| server.exchange(&session, message));
    assert_eq!(halted["code"], "limit_reached");
    assert!(halted["detail"].as_str().unwrap().contains("limit of 3"), "{halted}");
    let stored = server.model_of(&halted);
    assert_eq!(
        (&stored["states"], &stored["evidence"]["verification"]),
        (&json!(3), &json!("unverified"))
    );
    assert!(stored["evidence"]["disagreements"].as_u64().unwrap() > 0);
    assert_eq!(server.exchange(&session, &json!({})), halted);
}
