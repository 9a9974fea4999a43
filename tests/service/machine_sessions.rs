//! Sessions that learn machines.

use std::collections::HashSet;

use serde_json::{Value, json};
use swfa::automata::{Machine, MachineKind, Model};
use swfa::formats::json::{AlphabetJson, Kind, ValueJson, WordJson, parse, read_model};

use crate::common::machines::{KINDS, lock, random_machine, shortest_difference};
use crate::common::seeded;
use crate::server::{Server, to_json};
use crate::with;

pub fn machine_of(json: &Value) -> Machine {
    let Model::Machine(machine) = read_model(json.to_string().as_bytes()).unwrap() else {
        panic!("not a machine")
    };
    machine
}

fn spec(target: &Machine, changes: Value) -> Value {
    let kind = Kind::from(Model::from(target.clone()).model_type());
    with(
        &json!({"kind": kind, "alphabet": AlphabetJson::from(target.alphabet()), "seed": 1, "effort": "quick"}),
        changes,
    )
}

/// Returns the last reply, and the words in the order in which they were first asked.
pub fn teach(target: &Machine, mut exchange: impl FnMut(&Value) -> Value) -> (Value, Vec<String>) {
    let (mut message, mut asked) = (json!({}), Vec::new());
    loop {
        let reply = exchange(&message);
        message = match reply["type"].as_str().unwrap() {
            "membership" => {
                let answer = |word: &Value| {
                    asked.extend((reply["repeat"] != true).then(|| word.to_string()));
                    let read = parse::<WordJson>(word.to_string().as_bytes())
                        .unwrap()
                        .read(target.alphabet())
                        .unwrap();
                    json!({"word": word, "value": ValueJson::new(&target.value(&read))})
                };
                json!({"answers": Vec::from_iter(reply["words"].as_array().unwrap().iter().map(answer))})
            }
            "equivalence" => {
                let word = shortest_difference(target, &machine_of(&reply["hypothesis"]));
                let word = word.map(|word| WordJson::new(target.alphabet(), &word));
                json!({"verdict": {"hypothesis_id": reply["hypothesis_id"], "equivalent": word.is_none(), "counterexample": word}})
            }
            "wait" => json!({}),
            _ => return (reply, asked),
        };
    }
}

#[test]
fn each_kind_is_learned_over_rest_and_a_socket() {
    let server = Server::start(&[]);
    for kind in KINDS {
        let target = random_machine(kind, [9, 2, 3], &mut seeded(5)).minimized();
        let confirmed = server.open(&spec(&target, json!({"teacher": "full"})));
        let mut socket = server.socket(&server.open(&spec(&target, json!({}))));
        let ends = [
            (teach(&target, |message| server.exchange(&confirmed, message)), "confirmed"),
            (teach(&target, |message| socket.exchange(message)), "tested"),
        ];
        for ((reply, asked), verification) in ends {
            let stored = server.model_of(&reply);
            assert_eq!(machine_of(&stored["model"]).minimized(), target);
            assert_eq!(
                (&stored["kind"], &stored["states"]),
                (&stored["model"]["kind"], &json!(target.states()))
            );
            assert_eq!(stored["evidence"]["verification"], verification);
            assert_eq!(
                stored["evidence"]["membership_queries"],
                HashSet::<String>::from_iter(asked).len()
            );
        }
    }
}

#[test]
fn a_crash_changes_no_question() {
    let mut server = Server::start(&[]);
    for (kind, teacher) in [
        (MachineKind::Mealy, "membership"),
        (MachineKind::Dfa, "full"),
        (MachineKind::Transducer, "membership"),
    ] {
        let target = random_machine(kind, [14, 2, 2], &mut seeded(8));
        let [calm, rough] =
            [(); 2].map(|()| server.open(&spec(&target, json!({"teacher": teacher}))));
        let (_, expected) = teach(&target, |message| server.exchange(&calm, message));
        let mut count = 0;
        let (reply, asked) = teach(&target, |message| {
            count += 1;
            if count % 11 == 0 {
                server.crash();
            }
            server.exchange(&rough, message)
        });
        assert!(count > 22 && asked == expected);
        assert_eq!(machine_of(&server.model_of(&reply)["model"]).minimized(), target.minimized());
    }
}

#[test]
fn a_bound_on_the_states_is_in_the_evidence() {
    let (server, target) = (Server::start(&[]), lock(&[1, 0, 2, 2], 3));
    let session = server.open(&spec(&target, json!({"state_bound": 5})));
    let stored = server.model_of(&teach(&target, |message| server.exchange(&session, message)).0);
    assert_eq!(machine_of(&stored["model"]).minimized(), target);
    let evidence = &stored["evidence"];
    assert_eq!(
        (&evidence["verification"], &evidence["state_bound"]),
        (&json!("complete"), &json!(5))
    );
    assert!(evidence["summary"].as_str().unwrap().contains("at most 5 states"));
}

#[test]
fn the_table_of_l_star_can_be_read_even_after_a_restart() {
    let (mut server, target) = (Server::start(&[]), lock(&[1, 0], 2));
    let session = server.open(&spec(&target, json!({"algorithm": "lstar", "teacher": "full"})));
    teach(&target, |message| server.exchange(&session, message));
    let expected = json!({
        "prefixes": [[], ["i1"]],
        "suffixes": [[], ["i0"], ["i1", "i0"]],
        "hankel": [[[], ["shut"], ["shut", "open"]], [[], ["open"], ["shut", "shut"]]],
    });
    assert_eq!(server.get(&format!("{session}/table")).ok(), expected);
    server.crash();
    assert_eq!(server.get(&format!("{session}/table")).ok(), expected);
    server.get(&format!("{session}/guards")).refused(
        422,
        "invalid_input",
        &["Mealy machine", "no guards"],
    );
}

#[test]
fn a_stored_machine_teaches_a_session() {
    let (server, target) =
        (Server::start(&[]), random_machine(MachineKind::Moore, [30, 3, 3], &mut seeded(3)));
    let id =
        server.post("/v1/models", json!({"model": to_json(target.clone())})).ok()["id"].clone();
    for teacher in ["full", "membership"] {
        let session = server.open(
            &json!({"kind": "moore", "teacher_model": id, "teacher": teacher, "effort": "quick"}),
        );
        let (reply, asked) = teach(&target, |message| server.exchange(&session, message));
        assert!(asked.is_empty());
        assert_eq!(machine_of(&server.model_of(&reply)["model"]).minimized(), target.minimized());
    }
    let other_kind = server.post("/v1/sessions", json!({"kind": "dfa", "teacher_model": id}));
    other_kind.refused(422, "invalid_input", &["teacher_model", "DFA", "Moore machine"]);
}

#[test]
fn bad_answers_are_refused_outvoted_or_halt_the_session() {
    let (server, target) = (Server::start(&[]), lock(&[1, 0], 2));
    let session = server.open(&spec(&target, json!({})));
    let send = |word: Value, value: Value| {
        server.post(
            &format!("{session}/exchange"),
            json!({"answers": [{"word": word, "value": value}]}),
        )
    };
    let mentions = ["answers[0].value", "has length 3", "word has length 2"];
    send(json!(["i0", "i1"]), json!(["a", "b", "c"])).refused(422, "invalid_input", &mentions);
    for value in [json!("[\"a\"]"), json!([200]), json!(true)] {
        send(json!(["i0"]), value).refused(422, "invalid_input", &["array of strings"]);
    }
    send(json!(["i0", "i0"]), json!(["odd", "shut"])).ok();
    send(json!(["i0", "i0"]), json!(["shut", "shut"])).refused(
        409,
        "contradiction",
        &[r#"["odd","shut"]"#],
    );

    let (reply, _) = teach(&target, |message| server.exchange(&session, message));
    assert_eq!(server.model_of(&reply)["evidence"]["outvoted"], 1);

    // An example stands, so here it is the black box that cannot be believed.
    let session = server.open(&spec(
        &target,
        json!({"examples": [{"word": ["i0", "i0"], "value": ["odd", "shut"]}]}),
    ));
    let (reply, _) = teach(&target, |message| server.exchange(&session, message));
    assert_eq!(reply["conflict"].as_array().unwrap().len(), 2);
    let detail = reply["detail"].as_str().unwrap();
    assert_eq!(reply["code"], "contradiction");
    assert!(
        detail.contains(r#"gave ["shut","shut""#)
            && detail.contains(r#"["i0","i0"] gave ["odd","shut"]"#),
        "{detail}"
    );
}

#[test]
fn options_that_do_not_fit_the_kind_are_refused() {
    let (server, target) = (Server::start(&[]), lock(&[1], 2));
    let cases = [
        (json!({"weights": {"type": "rational"}}), "weights"),
        (json!({"guards": {"type": "table"}}), "guards"),
        (json!({"algorithm": "thesis"}), "thesis does not apply"),
        (json!({"kind": "swfa", "algorithm": "lstar"}), "lstar does not apply"),
        (json!({"kind": "swfa", "state_bound": 3}), "state_bound"),
        (json!({"state_bound": 0}), "at least 1"),
        (json!({"state_bound": 3, "teacher": "full"}), "gives verdicts"),
        (json!({"alphabet": {"type": "text"}}), "finite alphabet"),
        (
            json!({"kind": "transducer", "examples": [{"word": [], "value": ["x"]}]}),
            "no output without input",
        ),
    ];
    for (changes, mention) in cases {
        server.post("/v1/sessions", spec(&target, changes)).refused(
            422,
            "invalid_input",
            &[mention],
        );
    }
}
