//! Operations, exports and the teacher's role, over REST.

use serde_json::{Value, json};

use crate::server::{Server, Tutor, eventually, from_json, to_json};
use crate::{needle, running_sum, tutor, with};

fn compiled(server: &Server, expression: &str, alphabet: Value, weights: &str) -> Value {
    server
        .post(
            "/v1/models",
            json!({"expression": expression, "alphabet": alphabet, "weights": {"type": weights}}),
        )
        .ok()
}

fn path(stored: &Value, call: &str) -> String {
    format!("/v1/models/{}/{call}", stored["id"].as_str().unwrap())
}

fn digits() -> Value {
    json!({"type": "integer", "min": 0, "max": 9})
}

#[test]
fn models_are_combined_and_minimized() {
    let server = Server::start(&[]);
    let [sum, length] =
        [".* [x] .*", ".* . .*"].map(|text| compiled(&server, text, digits(), "rational"));
    let cases = [
        (json!({"operation": "sum", "other": length["id"]}), "7"),
        (json!({"operation": "hadamard", "other": length["id"]}), "10"),
        (json!({"operation": "product", "other": length["id"]}), "2"),
        (json!({"operation": "scale", "scalar": "-1/2"}), "-5/2"),
        (json!({"operation": "star"}), "11"),
    ];
    for (request, value) in cases {
        let result = server.post(&path(&sum, "combine"), &request).ok();
        let minimal = server.post(&path(&result, "minimize"), "{}").ok();
        for model in [&result, &minimal] {
            assert_eq!(
                server.post(&path(model, "evaluate"), json!({"words": [[2, 3]]})).ok()["values"][0],
                value,
                "{request}"
            );
        }
        assert!(request["operation"] != "sum" || (result["states"] == 4 && minimal["states"] == 2));
    }
}

#[test]
fn each_semiring_writes_its_values_in_its_own_way() {
    let mut server = Server::start(&[]);
    let expected = [
        ("boolean", json!([true, false])),
        ("natural", json!(["2", "0"])),
        ("tropical", json!(["0", "inf"])),
        ("real", json!([2.0, 0.0])),
    ];
    let stored = expected
        .map(|(weights, values)| (compiled(&server, ".* [x > 4] .*", digits(), weights), values));
    server.crash();
    for (model, values) in stored {
        assert_eq!(
            server.post(&path(&model, "evaluate"), json!({"words": [[5, 1, 6], [1]]})).ok()["values"],
            values
        );
        server.post(&path(&model, "minimize"), "{}").refused(422, "invalid_input", &["field"]);
        let spec =
            json!({"kind": "swfa", "alphabet": digits(), "weights": model["model"]["weights"]});
        if spec["weights"]["type"] != "real" {
            server.post("/v1/sessions", spec).refused(422, "invalid_input", &["weights", "field"]);
        }
    }
}

#[test]
fn a_bad_operation_is_refused_and_stores_nothing() {
    let server = Server::start(&[]);
    let all = compiled(&server, ".*", digits(), "rational");
    let (text, natural) = (
        compiled(&server, ".*", json!({"type": "text"}), "rational"),
        compiled(&server, ".*", digits(), "natural"),
    );
    let cases: [(Value, &[&str]); 7] = [
        (json!({"operation": "star"}), &["proper"]),
        (json!({"operation": "sum", "other": text["id"]}), &["alphabets differ", "0 to 9", "text"]),
        (
            json!({"operation": "product", "other": natural["id"]}),
            &["weights differ", "rational", "natural"],
        ),
        (json!({"operation": "sum", "other": "nothing"}), &["other", "nothing"]),
        (json!({"operation": "sum"}), &["other", "required"]),
        (json!({"operation": "star", "scalar": 2}), &["scalar", "not used"]),
        (json!({"operation": "scale", "scalar": "1/0"}), &["scalar", "1/0"]),
    ];
    for (request, mentions) in cases {
        server.post(&path(&all, "combine"), request).refused(422, "invalid_input", mentions);
    }
    server.post(&path(&all, "equivalence"), json!({"hypothesis": text["model"]})).refused(
        422,
        "invalid_input",
        &["alphabets differ"],
    );
    server.post("/v1/models", json!({"expression": ".* [x", "alphabet": digits()})).refused(
        422,
        "invalid_input",
        &["expression: column 6"],
    );
    server.post("/v1/models", json!({"att": "0 1 a\n"})).refused(
        422,
        "invalid_input",
        &["weights"],
    );
    let deep = (0..9).fold(digits(), |of, _| json!({"type": "word", "of": of}));
    server.post("/v1/sessions", json!({"kind": "swfa", "alphabet": deep})).refused(
        422,
        "invalid_input",
        &["nested more than 8"],
    );
    server.get(&path(&all, "export?format=png")).refused(400, "bad_request", &["png", "svg"]);
    server.get(&path(&all, "export?format=att")).refused(422, "invalid_input", &["finite"]);
    assert_eq!(server.get("/v1/models").ok()["models"].as_array().unwrap().len(), 3);
}

#[test]
fn an_export_is_the_text_itself() {
    let server = Server::start(&[]);
    let model = server
        .post("/v1/models", json!({"att": "0 0 a 2\n0 0 b 3\n0\n", "weights": {"type": "natural"}}))
        .ok();
    let export = |format: &str| server.get(&path(&model, &format!("export?format={format}")));
    assert_eq!(export("expression").text, "[\"a\": 2, \"b\": 3]*\n");
    assert_eq!(export("json").json(), model["model"]);
    assert!(export("dot").text.contains(r#"q0 -> q0 [label="\"a\": 2, \"b\": 3"];"#));
    assert_eq!(export("svg").content_type, "image/svg+xml");
}

#[test]
fn a_stored_model_teaches_a_session_in_the_shapes_that_it_uses() {
    let (server, tutor) = (Server::start(&[]), needle());
    let teacher = server.store(&to_json(tutor.target.clone()));
    let (session, mut message) = (server.open(&tutor.spec("full")), json!({}));
    let done = loop {
        let reply = server.exchange(&session, &message);
        message = match reply["type"].as_str().unwrap() {
            "membership" => {
                let values = server
                    .post(&format!("{teacher}/evaluate"), json!({"words": reply["words"]}))
                    .ok();
                let pairs = reply["words"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .zip(values["values"].as_array().unwrap());
                json!({"answers": Vec::from_iter(pairs.map(|(word, value)| json!({"word": word, "value": value})))})
            }
            "equivalence" => {
                let verdict = server
                    .post(
                        &format!("{teacher}/equivalence"),
                        json!({"hypothesis": reply["hypothesis"]}),
                    )
                    .ok();
                json!({"verdict": with(&verdict, json!({"hypothesis_id": reply["hypothesis_id"]}))})
            }
            _ => break reply,
        };
    };
    assert!(tutor.counterexample(&server.model_of(&done)["model"]).is_none());
}

#[test]
fn a_session_with_a_teacher_model_runs_by_itself() {
    let server = Server::start(&[]);
    let nested = compiled(
        &server,
        ".* [.* [x^2] .*] [.* [x < 5] .*]",
        json!({"type": "word", "of": digits()}),
        "rational",
    );
    let flat = server.post("/v1/models", json!({"model": to_json(tutor(4).target)})).ok();
    for (teacher, change, verification) in [
        (&flat, json!({}), "confirmed"),
        (&flat, json!({"algorithm": "thesis"}), "confirmed"),
        (&flat, json!({"teacher": "membership", "effort": "quick"}), "tested"),
        (&nested, json!({}), "confirmed"),
    ] {
        let session =
            server.open(&with(&json!({"kind": "swfa", "teacher_model": teacher["id"]}), change));
        let ended = eventually("it ends", || {
            Some(server.get(&session).ok()).filter(|view| view["status"] != "running")
        });
        let stored = server.model_of(&ended);
        assert_eq!(
            (&stored["evidence"]["verification"], &stored["states"]),
            (&json!(verification), &teacher["states"])
        );
        assert_eq!(
            server.post(&path(teacher, "equivalence"), json!({"hypothesis": stored["model"]})).ok(),
            json!({"equivalent": true})
        );
        assert_eq!(
            server.get(&format!("{session}/answers")).ok()["total"],
            stored["evidence"]["membership_queries"]
        );
    }
    let spec = |change| with(&json!({"kind": "swfa", "teacher_model": flat["id"]}), change);
    server.post("/v1/sessions", spec(json!({"alphabet": digits()}))).refused(
        422,
        "invalid_input",
        &["teacher_model", "alphabets differ"],
    );
    server
        .post("/v1/sessions", spec(json!({"examples": [{"word": [2], "value": "1/3"}]})))
        .refused(422, "invalid_input", &["examples[0].value", "1/3"]);
    server.post("/v1/sessions", spec(json!({"teacher_model": "gone"}))).refused(
        422,
        "invalid_input",
        &["teacher_model", "gone"],
    );
}

#[test]
fn a_session_with_a_teacher_model_resumes_unasked_or_says_that_its_teacher_is_gone() {
    let mut server = Server::start(&[]);
    let teachers = [9, 30].map(|states| server.store(&to_json(tutor(states).target)));
    let spec = |teacher: &String| json!({"kind": "swfa", "teacher_model": teacher.rsplit('/').next(), "algorithm": "thesis"});
    let sessions = teachers.each_ref().map(|teacher| server.open(&spec(teacher)));
    assert_eq!(server.delete(&teachers[1]).status, 204);
    server.crash();
    eventually("both end", || {
        (server.get("/v1/sessions?status=running").ok()["sessions"] == json!([])).then_some(())
    });
    let reasons = sessions.map(|session| server.get(&session).ok()["stop_reason"].clone());
    assert_eq!(reasons, ["teacher_confirmed", "teacher_failed"]);
}

#[test]
fn the_thesis_takes_the_same_counterexample_again_and_again_across_restarts() {
    let (mut server, mut tutor) = (Server::start(&[]), Tutor::new(from_json(&running_sum())));
    let session = server.open(&with(&tutor.spec("full"), json!({"algorithm": "thesis"})));
    let (same, mut uses) = (json!([5, 7, 2]), 0);
    let (expected, evaluate) = (tutor.answer(&same)["value"].clone(), json!({"words": [same]}));
    let mut message = json!({});
    loop {
        server.crash();
        let reply = server.exchange(&session, &message);
        message = tutor.respond(&message, &reply);
        if reply["type"] == "equivalence"
            && server
                .post(&format!("{}/evaluate", server.store(&reply["hypothesis"])), &evaluate)
                .ok()["values"][0]
                != expected
        {
            message["verdict"]["counterexample"] = same.clone();
            uses += 1;
        } else if reply["type"] == "done" {
            return assert!(
                uses > 1 && tutor.counterexample(&server.model_of(&reply)["model"]).is_none()
            );
        }
    }
}
