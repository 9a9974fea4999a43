use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use crate::server::{Server, eventually};
use crate::{needle, tutor, with};

#[test]
fn a_crash_after_every_exchange_costs_no_query() {
    let mut server = Server::start(&[]);
    let (mut calm, mut shaken) = (needle(), needle());
    let expected = calm.finish(&server, &server.open(&calm.spec("full")));
    let session = server.open(&shaken.spec("full"));
    let done = shaken.until("done", |message| {
        server.crash();
        server.exchange(&session, message)
    });
    assert_eq!(shaken.acknowledged, calm.acknowledged);
    server.crash();
    assert_eq!(server.exchange(&session, &json!({})), done);
    let stored = server.model_of(&done);
    assert_eq!(stored["model"], expected["model"]);
    assert_eq!(stored["evidence"]["equivalence_queries"], 2);
}

#[test]
fn a_hypothesis_keeps_its_id_after_an_answer_that_nobody_asked_for() {
    let (mut server, mut tutor) = (Server::start(&[]), needle());
    let session = server.open(&tutor.spec("full"));
    server
        .exchange(&session, &json!({"answers": [tutor.answer(&json!([3, 12345, 4]))], "limit": 0}));
    let question = tutor.until("equivalence", |message| server.exchange(&session, message));
    server.crash();
    assert_eq!(server.exchange(&session, &tutor.respond(&json!({}), &question))["type"], "done");
}

#[test]
fn a_crash_in_mid_request_loses_nothing_that_was_acknowledged() {
    let mut server = Server::start(&[]);
    let session = server.open(&tutor(2).spec("full"));
    let requests = [(); 4].map(|()| server.request("POST", &format!("{session}/exchange")));
    let next = AtomicUsize::new(0);
    let flood = |request: reqwest::blocking::RequestBuilder| {
        let post = |x: &usize| {
            let body =
                json!({"answers": [{"word": [1, 1, x], "value": x}], "limit": 0}).to_string();
            request
                .try_clone()
                .unwrap()
                .body(body)
                .send()
                .is_ok_and(|response| response.status() == 200)
        };
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take(2000)
            .take_while(post)
            .collect::<Vec<_>>()
    };
    let acknowledged: Vec<usize> = std::thread::scope(|scope| {
        let clients = requests.map(|request| scope.spawn(|| flood(request)));
        eventually("answers flow", || (next.load(Relaxed) > 200).then_some(()));
        server.kill();
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });
    server.crash();
    let stored = server.get(&format!("{session}/answers?limit=10000")).ok();
    let stored = stored["answers"].as_array().unwrap();
    assert!(acknowledged.len() > 190);
    for x in acknowledged {
        assert!(
            stored.contains(&json!({"word": [1, 1, x], "value": x.to_string()})),
            "{x} is lost"
        );
    }
}

#[test]
fn an_idle_session_leaves_memory_and_comes_back() {
    let (server, mut tutor) = (Server::start(&["--idle-seconds", "0"]), tutor(3));
    let session = server.open(&tutor.spec("full"));
    let question = tutor.until("equivalence", |message| server.exchange(&session, message));
    let listed = || server.get("/v1/sessions").ok()["sessions"][0].clone();
    let idle =
        eventually("the session is idle", || Some(listed()).filter(|view| view["phase"] == "idle"));
    assert_eq!(idle["progress"]["membership_queries"], tutor.acknowledged.len());
    assert_eq!(server.exchange(&session, &json!({})), question);
    tutor.finish(&server, &session);
}

#[test]
fn two_processes_on_one_database_see_each_other_s_answers() {
    let (first, mut tutor) = (Server::start(&[]), tutor(2));
    let second = first.twin();
    let session = first.open(&tutor.spec("full"));
    for (x, server) in (1..).zip([&second, &first, &second]) {
        server.exchange(&session, &json!({"answers": [tutor.answer(&json!([x]))], "limit": 0}));
    }
    assert_eq!(first.get(&format!("{session}/answers")).ok()["total"], 3);
    let stored = tutor.finish(&second, &session);
    assert_eq!(first.exchange(&session, &json!({}))["model_id"], stored["id"]);
}

#[test]
fn cancelling_keeps_the_answers_and_holds_across_a_restart() {
    let (mut server, mut tutor) = (Server::start(&[]), tutor(3));
    let session = server.open(&tutor.spec("full"));
    tutor.until("equivalence", |message| server.exchange(&session, message));
    server.crash();
    let cancelled = server.post(&format!("{session}/cancel"), "").ok();
    assert_eq!(
        (&cancelled["status"], &cancelled["stop_reason"]),
        (&json!("halted"), &json!("cancelled"))
    );
    assert!(tutor.counterexample(&server.model_of(&cancelled)["model"]).is_none());
    server.crash();
    assert_eq!(server.post(&format!("{session}/cancel"), "").ok(), cancelled);
    let late = json!({"answers": [tutor.answer(&json!([4, 4, 4, 4]))]});
    assert_eq!(server.exchange(&session, &late)["code"], "cancelled");
    assert_eq!(
        server.get(&format!("{session}/answers")).ok()["total"],
        tutor.acknowledged.len() + 1
    );
}

#[test]
fn deleting_a_session_wakes_its_workers_and_keeps_its_model() {
    let (server, mut tutor) = (Server::start(&[]), tutor(2));
    let finished = server.open(&tutor.spec("full"));
    let model = tutor.finish(&server, &finished);
    let running = server.open(&with(&tutor.spec("full"), json!({"seed": 2})));
    server.exchange(&running, &json!({}));
    let mut waiting = server.socket(&running);
    waiting.0.send(tungstenite::Message::text(json!({"wait_ms": 600_000}).to_string())).unwrap();
    for session in [&finished, &running] {
        assert_eq!(server.delete(session).status, 204);
        server.get(session).refused(404, "not_found", &[]);
        server.delete(session).refused(404, "not_found", &[]);
    }
    assert_eq!(waiting.receive()["status"], 404);
    assert_eq!(server.model_of(&json!({"model_id": model["id"]})), model);
    assert_eq!(server.get("/v1/sessions").ok()["sessions"], Value::Array(Vec::new()));
}

#[test]
fn kills_at_random_moments_under_load_lose_nothing() {
    assert!(crate::remote::survive(&mut [Server::start(&[])], 8, 1).interrupted > 0);
}

#[test]
fn a_long_log_comes_back_whole_and_in_order() {
    let (mut server, length) = (Server::start(&[]), 30_000);
    let session = server.open(&json!({"kind": "swfa", "alphabet": {"type": "integer"}}));
    let answer =
        |x: usize| json!({"word": [1000, 2000, 3000, 4000, 5000, x], "value": x.to_string()});
    let answers = Vec::from_iter((0..length).map(answer));
    for batch in answers.chunks(700) {
        server.exchange(&session, &json!({"answers": batch, "limit": 0}));
    }
    server.crash();
    for first in (0..length).step_by(10_000) {
        let page = server.get(&format!("{session}/answers?limit=10000&after={first}")).ok();
        assert!(page["total"] == length && page["answers"] == json!(answers[first..][..10_000]));
    }
}

#[test]
fn a_locked_database_holds_up_only_the_write() {
    let server = Server::on_sqlite(&[]);
    let session = server.open(&json!({"kind": "swfa", "alphabet": {"type": "integer"}}));
    let hand_in =
        |x| server.exchange(&session, &json!({"answers": [{"word": [x], "value": 1}], "limit": 0}));
    let other = rusqlite::Connection::open(server.database()).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| hand_in(0));
        std::thread::sleep(std::time::Duration::from_millis(200));
        assert_eq!(server.get("/healthz").status, 200);
        assert!(!waiting.is_finished());
        other.execute_batch("COMMIT").unwrap();
    });

    // Single answers must not keep the write-ahead log from being reused.
    (1..1500).for_each(|x| drop(hand_in(x)));
    let log = std::fs::metadata(server.database().with_extension("db-wal")).unwrap();
    assert!(log.len() < 8 << 20, "{} bytes", log.len());
    assert_eq!(server.get(&session).ok()["progress"]["membership_queries"], 1500);
}
