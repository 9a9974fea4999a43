use serde_json::{Value, json};

use crate::server::Server;
use crate::{tutor, with};

/// A session whose first batch has the empty word and these nine.
fn batch_of_ten(server: &Server) -> String {
    let examples: Vec<Value> = (1..10).map(|x| json!({"word": [x]})).collect();
    server.open(&with(&tutor(2).spec("full"), json!({"examples": examples})))
}

fn words(reply: &Value) -> Vec<Value> {
    reply["words"].as_array().unwrap_or_else(|| panic!("no words: {reply}")).clone()
}

#[test]
fn workers_hold_different_words_until_their_next_exchange() {
    let server = Server::start(&[]);
    let session = batch_of_ten(&server);
    let take = |worker: &str, limit: usize| {
        words(&server.exchange(&session, &json!({"worker": worker, "limit": limit})))
    };
    let (first, second) = (take("a", 6), take("b", 6));
    assert_eq!((first.len(), second.len()), (6, 4));
    assert!(first.iter().all(|word| !second.contains(word)));
    assert_eq!(server.exchange(&session, &json!({"worker": "c", "wait_ms": 0}))["type"], "wait");
    assert_eq!(take("a", 1), first[..1]);
    assert_eq!(take("c", 100), first[1..]);
}

#[test]
fn a_lease_ends_but_a_late_answer_is_taken() {
    let server = Server::start(&[]);
    let session = batch_of_ten(&server);
    let slow = words(&server.exchange(&session, &json!({"worker": "slow", "lease_ms": 100})));
    assert_eq!(words(&server.exchange(&session, &json!({"worker": "other"}))), slow);
    server.exchange(
        &session,
        &json!({"worker": "slow", "answers": [tutor(2).answer(&slow[0])], "limit": 0}),
    );
    assert_eq!(words(&server.exchange(&session, &json!({"worker": "other"}))), slow[1..]);
}

#[test]
fn closing_a_socket_frees_its_words() {
    let server = Server::start(&[]);
    for request in
        [json!({"lease_ms": 3_600_000}), json!({"lease_ms": 3_600_000, "worker": "named"})]
    {
        let session = batch_of_ten(&server);
        let (mut first, mut second) = (server.socket(&session), server.socket(&session));
        let held = words(&first.exchange(request));
        assert_eq!(second.exchange(json!({"wait_ms": 0}))["type"], "wait");
        drop(first);
        assert_eq!(words(&second.exchange("{}")), held);
    }
}

#[test]
fn a_waiting_socket_answers_pings() {
    let server = Server::start(&[]);
    let session = batch_of_ten(&server);
    server.exchange(&session, &json!({}));
    let mut socket = server.socket(&session);
    socket.0.send(tungstenite::Message::text("{}")).unwrap();
    socket.0.send(tungstenite::Message::Ping("still there?".into())).unwrap();
    assert!(socket.0.read().unwrap().is_pong());
}

#[test]
fn a_socket_that_closes_while_it_waits_is_let_go() {
    let server = Server::start(&[]);
    let session = batch_of_ten(&server);
    server.exchange(&session, &json!({"lease_ms": 3_600_000}));
    let mut socket = server.socket(&session);
    socket.0.send(tungstenite::Message::text(json!({"wait_ms": 600_000}).to_string())).unwrap();
    socket.0.close(None).unwrap();
    while socket.0.read().is_ok() {}
    assert_eq!(
        words(&server.exchange(&session, &json!({}))).len(),
        10,
        "a closed socket still takes a share"
    );
}

#[test]
fn many_workers_in_many_sessions_never_share_a_word() {
    let server = Server::start(&[]);
    let sessions = [(); 3].map(|()| server.open(&tutor(6).spec("full")));
    let work = |session: &String| {
        let (mut tutor, mut socket) = (tutor(6), server.socket(session));
        tutor.until("done", |message| socket.exchange(with(message, json!({"limit": 3}))));
        tutor.acknowledged.len()
    };
    let counts: Vec<usize> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..12)
            .map(|index| &sessions[index / 4])
            .map(|session| scope.spawn(|| work(session)))
            .collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect()
    });
    for (session, counts) in sessions.iter().zip(counts.chunks(4)) {
        assert_eq!(
            server.get(session).ok()["progress"]["membership_queries"],
            counts.iter().sum::<usize>()
        );
        assert!(
            counts.iter().filter(|&&count| count > 0).count() > 1,
            "one worker did it all: {counts:?}"
        );
    }
}

#[test]
fn a_heavy_session_leaves_others_running_and_can_be_cancelled() {
    let (server, mut light) = (Server::start(&[]), tutor(2));
    // With every short word known, each of these computes for a long time without a client.
    let mut random = crate::common::seeded(1);
    let all_words = (0..14).flat_map(|length| {
        (0..1 << length).map(move |bits| (0..length).map(|i| bits >> i & 1).collect::<Vec<i32>>())
    });
    let digits = |random: &mut _| {
        (0..4).map(|_| rand::Rng::next_u64(random).to_string()).collect::<String>()
    };
    let examples: Vec<Value> =
        all_words.map(|word| json!({"word": word, "value": digits(&mut random)})).collect();
    let spec = json!({"kind": "swfa", "alphabet": {"type": "integer", "min": 0, "max": 1}, "examples": examples, "limits": {"max_states": 60}});
    let heavy = [(); 3].map(|()| server.open(&spec));
    light.finish(&server, &server.open(&light.spec("full")));
    for session in heavy {
        let ended = server.post(&format!("{session}/cancel"), "").ok();
        assert_eq!(ended["status"], "halted");
        assert_eq!(server.exchange(&session, &json!({}))["model_id"], ended["model_id"]);
    }
}
