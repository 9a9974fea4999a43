//! Wrong answers, failed queries, and what a user does about them.

use serde_json::{Value, json};

use crate::common::flaky::Flaky;
use crate::server::{Server, eventually};
use crate::shell::Shell;
use crate::{tutor, with};

fn digits() -> Value {
    json!({"kind": "swfa", "alphabet": {"type": "integer", "min": 0, "max": 9}, "effort": "quick", "seed": 1})
}

pub fn sum(word: &Value) -> i64 {
    word.as_array().unwrap().iter().map(|x| x.as_i64().unwrap()).sum()
}

/// Answers with `function`, or reports its failure, until a reply is `wanted` or the last.
pub fn answer_until(
    server: &Server,
    session: &str,
    mut function: impl FnMut(&Value) -> Option<i64>,
    wanted: impl Fn(&Value) -> bool,
) -> Value {
    let mut message = json!({"worker": "rig 1"});
    loop {
        let reply = server.exchange(session, &message);
        if wanted(&reply) || reply["type"] == "done" || reply["type"] == "halted" {
            return reply;
        }
        let (mut answers, mut failures) = (Vec::new(), Vec::new());
        for word in reply["words"].as_array().into_iter().flatten() {
            match function(word) {
                Some(value) => answers.push(json!({"word": word, "value": value})),
                None => failures.push(json!({"word": word, "error": "no carrier"})),
            }
        }
        message = json!({"worker": "rig 1", "answers": answers, "failures": failures});
    }
}

/// The last reply to a black box that sums its word, apart from the word `[7]`.
fn with_seven(server: &Server, session: &str, mut seven: impl FnMut() -> Option<i64>) -> Value {
    answer_until(
        server,
        session,
        |word| if *word == json!([7]) { seven() } else { Some(sum(word)) },
        |_| false,
    )
}

fn seven_in(server: &Server, reply: &Value) -> Value {
    assert_eq!(reply["type"], "done", "{reply}");
    let evaluate = format!("/v1/models/{}/evaluate", reply["model_id"].as_str().unwrap());
    server.post(&evaluate, json!({"words": [[7]]})).ok()["values"][0].take()
}

fn asking_for_seven() -> Value {
    with(&digits(), json!({"examples": [{"word": [7]}]}))
}

#[test]
fn each_kind_ends_right_and_the_losing_answers_stay_on_record() {
    let server = Server::start(&[]);
    for teacher in ["membership", "full"] {
        for mut black_box in
            [Flaky::swfa(4, 0.05, 1), Flaky::protocol(0.02, 3), Flaky::validator(0.02, 1)]
        {
            let session = server.open(&with(&black_box.spec(1), json!({"teacher": teacher})));
            let evidence = black_box.finish(&server, &session);
            let count = |field: &str| evidence[field].as_u64().unwrap() as usize;
            assert_eq!(count("membership_queries") + count("repeats"), black_box.queries);
            assert!(evidence["summary"].as_str().unwrap().contains("outvoted"), "{evidence}");
            let page = server.get(&format!("{session}/disputes?limit=10000")).ok();
            let losing = |dispute: &Value| {
                dispute["answers"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|answer| answer["value"] != dispute["value"])
                    .count()
            };
            assert_eq!(
                page["disputes"].as_array().unwrap().iter().map(losing).sum::<usize>(),
                count("outvoted")
            );
        }
    }
}

#[test]
fn a_request_that_is_sent_twice_is_no_second_vote() {
    let (server, mut black_box) = (Server::start(&[]), Flaky::swfa(3, 0.0, 1));
    black_box.wrong_at = 120..121;
    let session = server.open(&black_box.spec(1));
    let mut sent = 0;
    black_box.teach(|message| {
        // A lone answer that comes twice cannot be told from a repeat's.
        if message["answers"].as_array().is_some_and(|answers| answers.len() > 1) {
            sent += 1;
            server.exchange(&session, message);
        }
        server.exchange(&session, message)
    });
    let evidence = black_box.finish(&server, &session);
    assert!(sent > 5 && evidence["outvoted"] == 1);
    assert_eq!(
        json!(black_box.queries - evidence["repeats"].as_u64().unwrap() as usize),
        evidence["membership_queries"]
    );
}

#[test]
fn a_repeat_may_differ_after_a_restart_and_other_answers_only_if_the_request_says_so() {
    let mut server = Server::start(&[]);
    let session = server.open(&asking_for_seven());
    let lying = |word: &Value| Some(sum(word) + i64::from(*word == json!([7])));
    let is_seven_again = |reply: &Value| {
        reply["repeat"] == true && reply["words"].as_array().unwrap().contains(&json!([7]))
    };
    assert_eq!(answer_until(&server, &session, lying, is_seven_again)["type"], "membership");
    server.crash();
    server.exchange(&session, &json!({"answers": [{"word": [7], "value": 7}], "limit": 0}));
    let twice = json!({"answers": [{"word": [9, 9, 1], "value": 0}, {"word": [9, 9, 1], "value": 19}], "limit": 0});
    server.post(&format!("{session}/exchange"), &twice).refused(409, "contradiction", &["19"]);
    server.exchange(&session, &with(&twice, json!({"may_differ": true})));
    let done = with_seven(&server, &session, || Some(7));
    assert_eq!(
        (seven_in(&server, &done), &server.model_of(&done)["evidence"]["outvoted"]),
        (json!("7"), &json!(2))
    );
}

#[test]
fn answers_that_stay_inconsistent_pause_the_session_until_it_is_told_what_to_do() {
    let (mut server, shell) = (Server::start(&[]), Shell::new());
    for (changes, truth) in
        [(&[][..], "7"), (&["--retract", "[7]"], "7"), (&["--correct", "[7]", "7"], "7")]
    {
        let (session, mut count) = (server.open(&asking_for_seven()), 100);
        let halted = with_seven(&server, &session, || {
            count += 1;
            Some(count)
        });
        let (dispute, detail) = (&halted["conflict"][0], halted["detail"].as_str().unwrap());
        assert_eq!((&halted["code"], &dispute["word"]), (&json!("contradiction"), &json!([7])));
        let second = &dispute["answers"][1];
        assert_eq!((&second["value"], &second["worker"]), (&json!("102"), &json!("rig 1")));
        let line = format!(
            "[7] gave 102 (1×, first from worker \"rig 1\" at {})",
            second["at"].as_str().unwrap()
        );
        assert!(detail.contains(&line), "{detail}");
        server.crash();
        assert_eq!(server.get(&session).ok()["conflict"], halted["conflict"]);

        let (id, url) = (session.rsplit('/').next().unwrap(), server.url(""));
        assert!(shell.ok(&["session", "show", id, "--server", &url]).contains(&line));
        shell.ok(&[&["session", "continue", id, "--server", &url], changes].concat());
        let is_corrected = changes.len() == 3;
        assert_eq!(
            seven_in(&server, &with_seven(&server, &session, || (!is_corrected).then_some(7))),
            truth
        );
    }
}

#[test]
fn a_failed_query_is_retried_and_one_that_always_fails_is_named() {
    let server = Server::start(&[]);
    let (session, mut tries) = (server.open(&asking_for_seven()), 0);
    let halted = with_seven(&server, &session, || {
        tries += 1;
        None
    });
    assert_eq!((&halted["code"], tries), (&json!("teacher_failed"), 5));
    assert!(
        halted["detail"]
            .as_str()
            .unwrap()
            .contains(r#"[7] has failed 5 times, last with "no carrier""#)
    );
    server.post(&format!("{session}/continue"), "{}").ok();
    let mut outcomes = [None, None].into_iter();
    assert_eq!(
        seven_in(&server, &with_seven(&server, &session, || outcomes.next().unwrap_or(Some(7)))),
        "7"
    );
}

#[test]
fn a_session_without_repeats_asks_no_word_twice() {
    let server = Server::start(&[]);
    let session = server.open(&with(&asking_for_seven(), json!({"repeats": false})));
    let end = answer_until(
        &server,
        &session,
        |word| Some(sum(word) + i64::from(*word == json!([7]))),
        |reply| reply["repeat"] == true,
    );
    assert_eq!(seven_in(&server, &end), "8");
    let passive =
        json!({"kind": "dfa", "alphabet": {"type": "text"}, "teacher": "none", "repeats": true});
    server.post("/v1/sessions", passive).refused(422, "invalid_input", &["repeats"]);
}

#[test]
fn a_refused_counterexample_has_its_answer_checked_twice() {
    let (server, mut tutor) = (Server::start(&[]), tutor(2));
    let session = server.open(&tutor.spec("full"));
    let question = tutor.until("equivalence", |message| server.exchange(&session, message));
    let verdict = json!({"verdict": {"hypothesis_id": question["hypothesis_id"], "equivalent": false, "counterexample": [0]}});
    server.post(&format!("{session}/exchange"), &verdict).refused(
        422,
        "false_counterexample",
        &["exchange again"],
    );
    let repeat = eventually("the word is asked", || {
        Some(server.exchange(&session, &json!({}))).filter(|reply| reply["repeat"] == true)
    });
    assert_eq!(repeat["words"], json!([[0]]));
    let answer = json!({"answers": [tutor.answer(&json!([0]))]});
    assert_eq!(server.exchange(&session, &answer), repeat);
    let again = server.exchange(&session, &answer);
    assert_eq!(again["hypothesis_id"], question["hypothesis_id"]);
    assert!(!server.post(&format!("{session}/exchange"), &verdict).text.contains("again"));
}

#[test]
fn an_answer_that_was_wrong_twice_falls_to_a_refused_counterexample() {
    let server = Server::start(&[]);
    let mut black_box = Flaky::new(swfa::formats::regex::compile("a*").unwrap(), 0.0, 1);
    // The lone wrong answer makes the session wary, so two equal ones then pass for the truth.
    let answers = [("", true), ("", true), ("aa", false), ("aa", false), ("b", true), ("b", false)];
    let truths = (0..1000).map(|number| json!({"word": number.to_string(), "value": false}));
    let answers = Vec::from_iter(
        answers
            .map(|(word, value)| json!({"word": word, "value": value}))
            .into_iter()
            .chain(truths),
    );
    let session = server.open(&with(
        &black_box.spec(1),
        json!({"teacher": "full", "answers": answers, "examples": [{"word": "aa"}]}),
    ));
    let (mut socket, mut refusals) = (server.socket(&session), 0);
    let end = black_box.teach(|message| {
        let reply = socket.exchange(message);
        refusals += usize::from(reply["type"] == "error");
        assert!(refusals < 5, "{reply}");
        reply
    });
    assert!(refusals > 0 && black_box.difference(&server.model_of(&end)["model"]).is_none());
}

#[test]
fn a_counterexample_outlasts_the_only_two_wrong_answers() {
    let server = Server::start(&[]);
    let mut black_box = Flaky::new(swfa::formats::regex::compile("a+").unwrap(), 0.0, 1);
    let wrong = json!({"word": "", "value": true});
    let spec = with(&black_box.spec(1), json!({"teacher": "full", "answers": [wrong, wrong]}));
    assert_eq!(black_box.finish(&server, &server.open(&spec))["outvoted"], 2);
}

#[test]
fn a_differing_answer_is_settled_while_a_verdict_is_awaited() {
    let server = Server::start(&[]);
    for algorithm in ["default", "thesis"] {
        let mut tutor = tutor(2);
        let session = server.open(&with(
            &tutor.spec("full"),
            json!({"algorithm": algorithm, "examples": [{"word": [3]}]}),
        ));
        tutor.until("equivalence", |message| server.exchange(&session, message));
        let reply = server.exchange(
            &session,
            &json!({"answers": [{"word": [3], "value": "1/7"}], "may_differ": true}),
        );
        assert_eq!((&reply["repeat"], &reply["words"]), (&json!(true), &json!([[3]])));
        assert_eq!(tutor.finish(&server, &session)["evidence"]["outvoted"], 1);
    }
}
