//! Sessions and models with real weights.

use serde_json::{Value, json};
use swfa::automata::Distribution;
use swfa::formats::json::WordJson;

use crate::common::real::{random_source, rms, spring, spring_trace};
use crate::common::seeded;
use crate::server::{Server, to_json};
use crate::with;

fn spec() -> Value {
    json!({"kind": "swfa", "alphabet": {"type": "real", "min": -1, "max": 1}, "seed": 1})
}

fn value(word: &Value) -> f64 {
    spring(word.as_array().unwrap().iter().map(|x| x.as_f64().unwrap())).last().unwrap_or(0.0)
}

/// Answers until something else is asked, or for at most `rounds`. Returns the last reply.
fn teach(
    mut exchange: impl FnMut(&Value) -> Value,
    rounds: usize,
    mut answer: impl FnMut(&Value) -> Value,
) -> Value {
    let mut reply = exchange(&json!({}));
    for _ in 0..rounds {
        let words = if reply["type"] == "wait" {
            &Vec::new()
        } else if let Some(words) = reply["words"].as_array() {
            words
        } else {
            break;
        };
        reply = exchange(
            &json!({"answers": Vec::from_iter(words.iter().map(|word| json!({"word": word, "value": answer(word)})))}),
        );
    }
    reply
}

fn finish(server: &Server, spec: &Value) -> (String, Value) {
    let session = server.open(spec);
    let reply =
        teach(|message| server.exchange(&session, message), 100, |_| panic!("nothing is asked"));
    assert_eq!(reply["type"], "done", "{reply}");
    (format!("/v1/models/{}", reply["model_id"].as_str().unwrap()), server.model_of(&reply))
}

#[test]
fn a_simulator_is_learned_across_a_crash_without_a_repeated_query() {
    let (mut server, mut asked) = (Server::start(&[]), std::collections::HashSet::new());
    let session = server.open(&spec());
    let mut answer = |word: &Value| {
        assert!(asked.insert(word.to_string()), "asked twice: {word}");
        json!(value(word))
    };
    teach(|message| server.exchange(&session, message), 4, &mut answer);
    server.crash();
    let mut socket = server.socket(&session);
    let stored = server.model_of(&teach(|message| socket.exchange(message), 100, &mut answer));
    let (evidence, fit) = (&stored["evidence"], &stored["evidence"]["fit"]);
    assert_eq!(
        (&stored["states"], &evidence["verification"], &fit["degree"]),
        (&json!(3), &json!("tested"), &json!(2))
    );
    assert!(
        fit["held_out_error"].as_f64().unwrap() < 1e-10
            && fit["constant_error"].as_f64().unwrap() > 0.1
    );

    let (_, twin) =
        finish(&server, &json!({"kind": "swfa", "teacher_model": stored["id"], "seed": 1}));
    assert_eq!(twin["states"], 3);
    let calm = server.open(&spec());
    let calm = server.model_of(&teach(
        |message| server.exchange(&calm, message),
        100,
        |word| json!(value(word)),
    ));
    assert_eq!(
        (&calm["model"], &calm["evidence"]["answers"]),
        (&stored["model"], &evidence["answers"])
    );
    assert_eq!(server.get(&format!("{session}/guards")).ok()["degree"], 2);
    assert!(server.get(&format!("{session}/table")).ok()["hankel"][1][1].is_number());
}

#[test]
fn unknown_answers_and_a_budget_end_in_the_best_fit() {
    let (server, mut count) = (Server::start(&[]), 0);
    let session =
        server.open(&with(&spec(), json!({"limits": {"max_queries": 300}, "fit": {"states": 2}})));
    let answer = |word: &Value| {
        count += 1;
        if count % 10 == 0 { json!("unknown") } else { json!(value(word)) }
    };
    let evidence = &server.model_of(&teach(
        |message| server.exchange(&session, message),
        100,
        answer,
    ))["evidence"];
    assert!(
        count <= 300
            && evidence["verification"] == "fitted"
            && evidence["stop_reason"] == "best_fit",
        "{evidence}"
    );
    assert!(
        evidence["summary"]
            .as_str()
            .unwrap()
            .contains("No model was found that meets every answer")
    );
    assert_eq!(server.get(&format!("{session}/answers")).ok()["answers"][9]["value"], "unknown");
    assert_eq!(server.get(&format!("{session}/hypothesis")).ok()["refuted"], false);
}

#[test]
fn two_measurements_of_a_word_may_differ_by_their_tolerances() {
    let server = Server::start(&[]);
    let session =
        server.open(&with(&spec(), json!({"weights": {"type": "real", "tolerance": 0.1}})));
    let answer = |value: f64| {
        server.post(
            &format!("{session}/exchange"),
            json!({"answers": [{"word": [], "value": value}], "limit": 0}),
        )
    };
    answer(1.0).ok();
    answer(1.15).ok();
    answer(1.25).refused(409, "contradiction", &["1.25"]);
}

#[test]
fn a_teacher_gives_verdicts_within_the_tolerance() {
    let server = Server::start(&[]);
    let alphabet = json!({"type": "finite", "symbols": ["a", "b", "c", "d", "e", "f"]});
    let session = server.open(&json!({"kind": "swfa", "alphabet": alphabet, "weights": {"type": "real", "tolerance": 1e-9}, "teacher": "full", "seed": 1}));
    let secret = json!(["f", "a", "d", "e", "d"]);
    let answer = |word: &Value| {
        json!(0.1 * word.as_array().unwrap().len() as f64 + f64::from(*word == secret))
    };
    let next = || teach(|message| server.exchange(&session, message), 100, answer);
    let judge = |reply: &Value, word: &Value| {
        let verdict = json!({"hypothesis_id": reply["hypothesis_id"], "equivalent": word.is_null(), "counterexample": word});
        server.post(&format!("{session}/exchange"), json!({"verdict": verdict, "limit": 0}))
    };
    let first = next();
    judge(&first, &json!([])).refused(422, "false_counterexample", &[]);
    judge(&first, &secret).ok();
    judge(&next(), &Value::Null).ok();
    let stored = server.model_of(&next());
    assert_eq!(
        (&stored["states"], &stored["evidence"]["verification"]),
        (&json!(8), &json!("confirmed"))
    );
}

#[test]
fn traces_and_repeated_measurements_survive_a_restart() {
    let (mut server, trace) = (Server::start(&[]), spring_trace(300, 0.01, &mut seeded(1)));
    let inputs = Vec::from_iter(trace.word.reals());
    let examples = [0.004, -0.003].map(|value| json!({"word": [], "value": value}));
    let session = server.open(&with(&spec(), json!({"teacher": "none", "traces": [{"word": inputs, "values": trace.values}], "examples": examples})));
    server.crash();
    let stored =
        server.model_of(&teach(|message| server.exchange(&session, message), 100, |_| panic!()));
    assert_eq!((&stored["states"], &stored["evidence"]["answers"]), (&json!(3), &json!(302)));
    let path = format!("/v1/models/{}", stored["id"].as_str().unwrap());
    let simulated = server.post(&format!("{path}/simulate"), json!({"word": inputs})).ok();
    assert!(
        rms(simulated["values"]
            .as_array()
            .unwrap()
            .iter()
            .zip(&trace.values)
            .map(|(own, value)| own.as_f64().unwrap() - value))
            < 0.01
    );
    server.post(&format!("{path}/sample"), "{}").refused(
        422,
        "invalid_input",
        &["no probabilistic automaton"],
    );
}

#[test]
fn a_sample_gives_a_model_to_draw_from() {
    let (server, source) = (Server::start(&[]), random_source(3, 4, &mut seeded(2)));
    let sample = WordJson::all(
        &source.alphabet,
        &Distribution::new(&source).unwrap().draw(2000, &mut seeded(3)).unwrap(),
    );
    let (path, stored) = finish(
        &server,
        &json!({"kind": "swfa", "alphabet": to_json(source.clone())["alphabet"], "sample": sample}),
    );
    assert_eq!(stored["evidence"]["fit"]["measure"], "perplexity");
    let draws = [1, 1, 2].map(|seed| {
        server.post(&format!("{path}/sample"), json!({"count": 50, "seed": seed})).ok()["words"]
            .clone()
    });
    assert!(
        draws[0] == draws[1] && draws[0] != draws[2] && draws[0].as_array().unwrap().len() == 50
    );
    let next = server.post(&format!("{path}/next"), json!({"word": []})).ok();
    let symbols: f64 = next["symbols"]
        .as_array()
        .unwrap()
        .iter()
        .map(|chance| chance["probability"].as_f64().unwrap())
        .sum();
    assert!(
        (symbols + next["end"].as_f64().unwrap() - 1.0).abs() < 1e-9
            && (1.0 - symbols - source.value(&[])).abs() < 0.03
    );
    server.post(&format!("{path}/sample"), json!({"count": 2_000_000})).refused(
        422,
        "invalid_input",
        &["count", "limit"],
    );
    let session =
        format!("/v1/sessions/{}/exchange", stored["evidence"]["session_id"].as_str().unwrap());
    server.post(&session, json!({"answers": [{"word": [], "value": 1}]})).refused(
        422,
        "invalid_input",
        &["sample"],
    );
}

#[test]
fn a_fit_that_diverges_stores_no_model() {
    let server = Server::start(&[]);
    let examples = Vec::from_iter((0..40).map(|k| json!({"word": [f64::from(k) / 40.0], "value": if k % 2 == 0 { f64::MAX } else { f64::MIN }})));
    let session = server.open(&with(&spec(), json!({"teacher": "none", "examples": examples})));
    let reply = teach(|message| server.exchange(&session, message), 100, |_| panic!());
    assert_eq!((&reply["code"], &reply["model_id"]), (&json!("diverged"), &Value::Null));
    assert_eq!(server.get("/v1/models").ok()["models"], json!([]));
}

#[test]
fn what_cannot_be_fitted_is_refused() {
    let server = Server::start(&[]);
    let (real, finite) = (json!({"type": "real"}), json!({"type": "finite", "symbols": ["a"]}));
    let trace = |values: Value| json!({"teacher": "none", "traces": [{"word": vec![0.5; 10], "values": values}]});
    for (changes, mention) in [
        (json!({"weights": {"type": "rational"}}), "needs real weights"),
        (
            json!({"weights": {"type": "real", "tolerance": -1}}),
            "weights.tolerance: -1 is negative",
        ),
        (
            json!({"alphabet": {"type": "real", "min": 1, "max": 0}}),
            "alphabet.min: 1.0 is above max",
        ),
        (
            json!({"alphabet": {"type": "vector", "min": [0, 0], "max": [1]}}),
            "alphabet.max: has 1 channels",
        ),
        (
            json!({"alphabet": {"type": "integer"}, "weights": real}),
            "the range that the inputs really take",
        ),
        (json!({"alphabet": {"type": "text"}, "weights": real}), "only from a sample"),
        (
            json!({"alphabet": finite, "fit": {}}),
            "fit: this does not apply unless the weights are real",
        ),
        (json!({"alphabet": finite, "teacher": "none"}), "unless the weights are real"),
        (json!({"alphabet": finite, "sample": [["a"], ["b"]]}), "sample[1][0]"),
        (json!({"kind": "dfa"}), "a DFA needs"),
        (json!({"sample": vec![[0.5]; 10]}), "a sample needs a finite alphabet"),
        (json!({"teacher": "none"}), "at least 10 values"),
        (json!({"fit": {"degree": 25}}), "fit.degree: 25 is not from 0 to 24"),
        (json!({"fit": {"states": 0}}), "fit.states"),
        (
            json!({"examples": [{"word": [0, 1.5], "value": 1}]}),
            "examples[0].word[1]: 1.5 is not a number from -1 to 1",
        ),
        (trace(json!([1, 2])), "traces[0].values: has length 2"),
        (
            trace(json!([0, 0, 0, "NaN", 0, 0, 0, 0, 0, 0])),
            "traces[0].values[3]: \"NaN\" is not a finite number",
        ),
        (with(&trace(json!(vec![0; 10])), json!({"fit": {"states": 100}})), "parameters"),
    ] {
        server.post("/v1/sessions", with(&spec(), changes)).refused(
            422,
            "invalid_input",
            &[mention],
        );
    }
    let exchange = format!("{}/exchange", server.open(&spec()));
    for bad in ["null", "1e999", "\"inf\""] {
        server.post(&exchange, format!(r#"{{"answers":[{{"word":[],"value":{bad}}}]}}"#)).refused(
            422,
            "invalid_input",
            &["answers[0].value"],
        );
    }
}

#[test]
fn a_finished_fit_can_be_copied_and_go_on_after_a_cancel() {
    let server = Server::start(&[]);
    let example = |x: f64, value: f64| json!({"word": [x], "value": value});
    let mut examples =
        Vec::from_iter((0..30).map(|x| example(f64::from(x) / 30.0, f64::from(x % 7))));
    // A repeated measurement of one symbol is no trace.
    examples.push(example(0.0, 0.5));
    let session = server.open(&with(
        &spec(),
        json!({"teacher": "none", "examples": examples, "fit": {"mask_size": 4}}),
    ));
    let ending = |message: Value| {
        server.exchange(&session, &message);
        teach(|message| server.exchange(&session, message), 100, |_| panic!("nothing is asked"))
    };
    assert_eq!(ending(json!({}))["type"], "done");
    assert_eq!(server.post(&format!("{session}/fork"), "{}").status, 201);

    server.post(&format!("{session}/cancel"), "{}").ok();
    assert_eq!(ending(json!({"answers": [example(-0.5, 1.0)]}))["type"], "done");
}
