//! Several services on one PostgreSQL database.

use std::io::{BufRead, BufReader};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tungstenite::Message;

use crate::common::flaky::Flaky;
use crate::remote::survive;
use crate::server::{Server, eventually, psql, swfa};
use crate::shell::Shell;
use crate::{tutor, with};

fn pair() -> [Server; 2] {
    let first = Server::start(&[]);
    assert!(first.is_on_postgres(), "set SWFA_TEST_POSTGRES");
    let second = first.twin();
    [first, second]
}

fn in_memory(server: &Server) -> bool {
    !server.get("/metrics").text.contains("swfa_sessions_in_memory 0")
}

#[test]
#[ignore = "needs PostgreSQL"]
fn any_replica_serves_any_request_and_one_runs_the_learner() {
    let ([runner, other], mut black_box) = (pair(), Flaky::swfa(3, 0.01, 1));
    let session = runner.open(&black_box.spec(1));
    let mut events =
        BufReader::new(other.request("GET", &format!("{session}/events")).send().unwrap()).lines();
    let mut turns = [&runner, &other].into_iter().cycle();
    let done = black_box.teach(|message| turns.next().unwrap().exchange(&session, message));
    assert_eq!(black_box.difference(&other.model_of(&done)["model"]), None);
    assert!(events.any(|line| line.unwrap().contains(r#""status":"done""#)));
    let paths = [
        "",
        "/answers?limit=3",
        "/answers?limit=x",
        "/table",
        "/facts",
        "/hypotheses/1/export?format=svg",
        "/hypotheses/99",
    ];
    for path in paths.map(|path| format!("{session}{path}")) {
        let [here, there] = [&runner, &other].map(|server| server.get(&path));
        assert_eq!(
            (here.status, here.content_type, here.text),
            (there.status, there.content_type, there.text)
        );
    }
    other.post(&format!("{session}/continue"), json!({"effort": "thorough"})).ok();
    black_box.finish(&other, &session);
    assert!(in_memory(&runner) && !in_memory(&other));
    assert_eq!(other.delete(&session).status, 204);
    runner.post(&format!("{session}/exchange"), "{}").refused(404, "not_found", &[]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn leases_hold_across_replicas_until_the_socket_or_its_replica_is_gone() {
    let [runner, mut other] = pair();
    let session = runner.open(&tutor(2).spec("full"));
    let mut socket = other.socket(&session);
    let words = socket.exchange(json!({"lease_ms": 600_000}))["words"].take();
    assert_eq!(socket.exchange(json!({"answers": 1}))["code"], "invalid_input");
    assert_eq!(runner.exchange(&session, &json!({"wait_ms": 0}))["type"], "wait");
    drop(socket);
    let mut socket = other.socket(&session);
    assert_eq!(socket.exchange(json!({"lease_ms": 600_000}))["words"], words);
    other.kill();
    assert_eq!(runner.exchange(&session, &json!({}))["words"], words);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_takes_over_from_one_that_dies_or_freezes() {
    for signal in [Signal::KILL, Signal::STOP] {
        let ([runner, other], mut tutor) = (pair(), tutor(3));
        let session = runner.open(&tutor.spec("full"));
        let question = tutor.until("equivalence", |message| runner.exchange(&session, message));
        let mut socket = other.socket(&session);
        kill_process(Pid::from_child(&runner.process), signal).unwrap();
        socket.0.send(Message::text("{}")).unwrap();
        assert_eq!(socket.receive(), question);
        let stored = tutor.finish(&other, &session);
        if signal == Signal::STOP {
            kill_process(Pid::from_child(&runner.process), Signal::CONT).unwrap();
            eventually("it knows better", || {
                (runner.post(&format!("{session}/exchange"), "{}").json()["model_id"]
                    == stored["id"])
                    .then_some(())
            });
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_session_that_needs_no_client_is_taken_over_unasked() {
    let [mut runner, other] = pair();
    let teacher = runner.store(&crate::server::to_json(Flaky::protocol(0.0, 1).target));
    let spec = json!({"kind": "mealy", "teacher_model": teacher.rsplit('/').next(), "teacher": "membership"});
    runner.open(&with(&spec, json!({"effort": "thorough"})));
    runner.kill();
    let status = || other.get("/v1/sessions").ok()["sessions"][0]["status"].take();
    assert_eq!(status(), "running");
    eventually("it is done", || (status() == "done").then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_outlast_the_loss_of_their_connections() {
    let ([runner, other], mut tutor) = (pair(), tutor(3));
    let session = runner.open(&tutor.spec("full"));
    tutor.until("equivalence", |message| other.exchange(&session, message));
    let others =
        "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    psql(&runner.database(), &format!("SELECT pg_terminate_backend(pid, 5000) {others}"));
    for server in [&runner, &other] {
        eventually("it is ready", || (server.get("/readyz").status == 200).then_some(()));
    }
    assert_eq!(tutor.finish(&other, &session)["id"], tutor.finish(&runner, &session)["id"]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn killing_replicas_under_load_loses_nothing() {
    assert!(survive(&mut pair(), 6, 1).interrupted > 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_command_on_the_database_is_a_replica_too() {
    let ([server, _], shell) = (pair(), Shell::new());
    let (session, database) = (
        server.open(&json!({"kind": "swfa", "alphabet": {"type": "integer", "min": 0, "max": 9}})),
        server.database(),
    );
    let arguments = [
        "learn",
        "--session",
        session.rsplit('/').next().unwrap(),
        "--database",
        database.to_str().unwrap(),
    ];
    assert!(
        shell
            .ok(&[&arguments[..], &["--", "sh", "-c", "while read -r word; do echo 5; done"]]
                .concat())
            .contains("1 state")
    );
    assert_eq!(server.get(&session).ok()["status"], "done");
}

#[test]
fn no_message_shows_the_password_of_a_database() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for url in [
        format!("postgres://u:s3cret@{closed}/db?password=s3cret"),
        format!("postgres://u:s3cret/x#@{closed}/db"),
    ] {
        for arguments in [
            &["serve", "--listen", "127.0.0.1:0"][..],
            &["serve", "--help"],
            &["backup", "copy.db"],
        ] {
            let output = swfa().args(arguments).env("SWFA_DATABASE", &url).output().unwrap();
            let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(!text.contains("s3cret") && text.to_lowercase().contains("postgres"), "{text}");
        }
    }
}
