use serde_json::{Value, json};

use crate::server::{Server, Tutor, from_json};
use crate::{accumulator, running_sum, tutor, with};

/// Follows `next` through every page of a list.
fn all_pages(server: &Server, path: &str, field: &str) -> Vec<Value> {
    let (mut items, mut after) = (Vec::new(), String::new());
    loop {
        let page = server.get(&format!("{path}limit=2{after}")).ok();
        assert!(page[field].as_array().unwrap().len() <= 2);
        items.extend(page[field].as_array().unwrap().clone());
        let Some(next) = page["next"].as_str() else { return items };
        after = format!("&after={next}");
    }
}

#[test]
fn a_session_shows_its_table_and_guards_while_it_runs_and_after() {
    let kinked = accumulator(
        json!({"type": "piecewise", "borders": [100], "pieces": [["1"], ["0", "0", "1"]]}),
    );
    let (mut server, mut tutor) = (Server::start(&[]), Tutor::new(from_json(&kinked)));
    let session = server.open(&tutor.spec("full"));
    server.get(&format!("{session}/hypothesis")).refused(404, "no_hypothesis", &[]);
    let question = tutor.until("equivalence", |message| server.exchange(&session, message));
    let look = |server: &Server| {
        ["table", "guards", "hypothesis"].map(|part| server.get(&format!("{session}/{part}")).ok())
    };

    let [table, guards, hypothesis] = look(&server);
    let [prefixes, suffixes] =
        ["prefixes", "suffixes"].map(|field| table[field].as_array().unwrap());
    assert_eq!((prefixes.len(), suffixes.len()), (2, 2));
    for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let word = [&prefixes[i], &suffixes[j]]
            .into_iter()
            .flat_map(|part| part.as_array().unwrap().clone())
            .collect();
        assert_eq!(table["hankel"][i][j], tutor.answer(&word)["value"]);
    }
    assert_eq!(
        guards,
        json!({"guards": {"type": "piecewise"}, "samples": [0, 100, 101, 102], "degree": 2, "borders": [100]})
    );
    assert_eq!(hypothesis["hypothesis"], question["hypothesis"]);
    let view = server.get(&session).ok();
    assert_eq!((&view["phase"], &view["progress"]["states"]), (&json!("judging"), &json!(2)));
    assert_eq!(
        all_pages(&server, &format!("{session}/answers?"), "answers").len(),
        tutor.acknowledged.len()
    );

    tutor.finish(&server, &session);
    server.crash();
    assert_eq!(look(&server), [table, guards, hypothesis]);
}

#[test]
fn looking_changes_nothing() {
    let server = Server::start(&[]);
    let replies = |is_watched: bool| {
        let (mut tutor, mut replies) = (tutor(3), Vec::new());
        let session = server.open(&tutor.spec("full"));
        tutor.until("equivalence", |message| {
            for part in
                ["", "/table", "/guards", "/hypothesis", "/answers"].iter().filter(|_| is_watched)
            {
                server.get(&format!("{session}{part}"));
            }
            replies.push(server.exchange(&session, message));
            replies.last().unwrap().clone()
        });
        (replies, server.get(&session).ok()["progress"].clone())
    };
    assert_eq!(replies(true), replies(false));
}

#[test]
fn a_spec_is_shown_with_its_defaults() {
    let server = Server::start(&[]);
    let mut spec = server
        .get(&server.open(&json!({"kind": "swfa", "alphabet": {"type": "integer"}})))
        .ok()["spec"]
        .clone();
    assert!(spec["seed"].take().as_u64().unwrap() < 1 << 53);
    let expected = json!({
        "kind": "swfa",
        "alphabet": {"type": "integer", "min": -9_007_199_254_740_991i64, "max": 9_007_199_254_740_991i64},
        "name": null,
        "teacher": "membership",
        "teacher_model": null,
        "algorithm": "default",
        "weights": {"type": "rational"},
        "guards": {"type": "piecewise"},
        "effort": "standard",
        "state_bound": null,
        "limits": {"max_states": 128, "max_queries": 100_000},
        "repeats": true,
    "seed": null,
    });
    assert_eq!(spec, expected);
}

#[test]
fn lists_are_paged_newest_first() {
    let server = Server::start(&[]);
    let name = |index: usize| json!({"name": if index < 2 { "it's early" } else { "late" }});
    let sessions: Vec<String> =
        (0..5).map(|index| server.open(&with(&tutor(1).spec("full"), name(index)))).collect();
    let models: Vec<String> = (0..4).map(|_| server.store(&running_sum())).collect();
    let oldest_first = |kind: &str, query: &str| -> Vec<String> {
        let items = all_pages(&server, &format!("/v1/{kind}?{query}"), kind);
        items
            .iter()
            .rev()
            .map(|item| format!("/v1/{kind}/{}", item["id"].as_str().unwrap()))
            .collect()
    };
    assert_eq!(oldest_first("sessions", ""), sessions);
    assert_eq!(oldest_first("models", ""), models);
    assert_eq!(oldest_first("sessions", "name=it's%20early&"), sessions[..2]);
    server.post(&format!("{}/cancel", sessions[4]), "").ok();
    assert_eq!(oldest_first("sessions", "status=running&"), sessions[..4]);
}
