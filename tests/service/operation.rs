//! Monitoring, limits on clients, stopping, and backups.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use sqlx::Connection;
use tungstenite::Message;

use crate::server::{Server, eventually, send, swfa};
use crate::shell::Shell;
use crate::tutor;

fn first_answer() -> Value {
    json!({"answers": [tutor(2).answer(&json!([]))], "limit": 0})
}

#[test]
fn metrics_count_answers_and_name_routes_but_no_ids() {
    let server = Server::start(&[]);
    let session = server.open(&tutor(2).spec("full"));
    server.exchange(&session, &first_answer());
    server.exchange(&session, &first_answer());
    server.get("/no/such/place");
    let text = server.get("/metrics").text;
    let exchanges =
        r#"swfa_request_duration_seconds_count{route="/v1/sessions/{id}/exchange",status="200"} 2"#;
    for line in ["swfa_answers_total 1", "swfa_sessions_in_memory 1", exchanges] {
        assert!(text.lines().any(|own| own == line), "{line} is not in {text}");
    }
    assert!(!text.contains(&session) && !text.contains("such"));
    let scraped = send(
        server
            .request("GET", "/metrics")
            .header("Accept", "application/openmetrics-text;version=1.0.0"),
    );
    assert!(
        scraped.content_type.starts_with("application/openmetrics-text")
            && server.get("/metrics").content_type.starts_with("text/plain")
    );
    let guarded = Server::start(&["--token", "s3cret"]);
    assert_eq!(["/readyz", "/metrics"].map(|path| guarded.get(path).status), [200, 401]);
}

#[test]
fn the_environment_sets_options_and_json_logs_hold_no_secret() {
    let (shell, mut command) = (Shell::new(), swfa());
    let options = [
        ("SWFA_LISTEN", "127.0.0.1:0"),
        ("SWFA_DATABASE", "own.db"),
        ("SWFA_TOKEN", "s3cret"),
        ("SWFA_LOG_FORMAT", "json"),
    ];
    command
        .current_dir(&shell.0)
        .envs(options)
        .env("SWFA_UNTIL_INPUT_ENDS", "true")
        .env("RUST_LOG", "info,tower_http=trace");
    let mut process = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap())
        .lines()
        .map(|line| line.unwrap().parse::<Value>().unwrap());
    let url = log
        .find_map(|line| {
            Some(
                line["message"]
                    .as_str()?
                    .strip_prefix("listening on ")?
                    .split(' ')
                    .next()?
                    .to_owned(),
            )
        })
        .unwrap();
    let client =
        reqwest::blocking::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let created = send(
        client
            .post(format!("{url}/v1/sessions?s3cret"))
            .bearer_auth("s3cret")
            .body(tutor(1).spec("full").to_string()),
    )
    .ok();
    drop(process.stdin.take());
    let log = Vec::from_iter(log);
    assert!(process.wait().unwrap().success() && shell.0.path().join("own.db").exists());
    assert!(
        log.iter().any(|line| line["session"] == created["id"])
            && !json!(log).to_string().contains("s3cret")
    );
}

#[test]
fn stopping_finishes_what_is_in_flight_and_tells_the_rest() {
    let mut server = Server::start(&[]);
    let session = server.open(&tutor(2).spec("full"));
    let mut socket = server.socket(&session);
    socket.exchange("{}");
    let mut events = server.request("GET", &format!("{session}/events")).send().unwrap();
    let waiting = server
        .request("POST", &format!("{session}/exchange"))
        .body(r#"{"worker":"late","wait_ms":600000}"#);
    let waiting = std::thread::spawn(move || send(waiting).ok());
    BufReader::new(&mut events).lines().find(|line| line.as_ref().unwrap().contains("late"));
    let (mut slow, body) =
        (TcpStream::connect(&server.address).unwrap(), first_answer().to_string());
    write!(slow, "POST {session}/exchange HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    slow.read_exact(&mut [0; 25]).unwrap();

    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    assert_eq!(waiting.join().unwrap()["type"], "wait");
    assert!(
        matches!(socket.0.read(), Ok(Message::Close(Some(frame))) if u16::from(frame.code) == 1012)
    );
    assert!(events.text().is_ok());
    slow.write_all(body.as_bytes()).unwrap();
    assert!(std::io::read_to_string(slow).unwrap().starts_with("HTTP/1.1 200"));
    assert!(server.process.wait().unwrap().success());
    server.crash();
    assert_eq!(server.get(&format!("{session}/answers")).ok()["total"], 1);
}

#[test]
fn connections_past_the_limit_get_429_and_slow_ones_are_dropped() {
    let server = Server::start(&["--max-connections", "2", "--client-timeout-seconds", "2"]);
    let session = server.open(&tutor(2).spec("full"));
    let raw = |request: &str| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        std::io::read_to_string(stream).unwrap_or_default()
    };
    assert_eq!(raw("GET /healthz HTTP/1.1\r\nHost: loc"), "");
    assert!(
        raw("POST /v1/models HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
            .starts_with("HTTP/1.1 400")
    );

    // By now the client's own idle connection is closed too.
    let health = "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    let mut sockets = Vec::from([(); 2].map(|()| server.socket(&session)));
    assert!(raw(health).contains("limit of 2 connections"));
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(sockets.remove(0).exchange("{}")["type"], "membership");
    eventually("a seat is free", || raw(health).starts_with("HTTP/1.1 200").then_some(()));
}

#[test]
fn an_idle_session_makes_room_and_a_busy_one_does_not() {
    let (server, spec) = (Server::start(&["--max-sessions", "1"]), tutor(2).spec("full"));
    let first = server.open(&spec);
    let words = server.exchange(&first, &json!({}))["words"].clone();
    server.post("/v1/sessions", &spec).refused(429, "too_many", &["limit of 1 sessions"]);
    server.exchange(
        &first,
        &json!({"answers": tutor(2).answers(words.as_array().unwrap()), "limit": 0}),
    );
    eventually("the first gives way", || {
        (server.post("/v1/sessions", &spec).status == 201).then_some(())
    });
    let answers = eventually("the first comes back", || {
        Some(server.get(&format!("{first}/answers"))).filter(|reply| reply.status == 200)
    });
    assert_eq!(answers.ok()["total"], words.as_array().unwrap().len());
}

#[test]
fn a_backup_of_a_running_service_holds_its_answers() {
    let (mut server, shell) = (Server::on_sqlite(&[]), Shell::new());
    let (session, database) = (server.open(&tutor(2).spec("full")), server.database());
    server.exchange(&session, &first_answer());
    let arguments = ["backup", "copy.db", "--database", database.to_str().unwrap()];
    shell.ok(&arguments);
    assert!(shell.run(&arguments).1.contains("exists already"));
    server.kill();
    for suffix in ["", "-wal", "-shm"] {
        std::fs::remove_file(format!("{}{suffix}", database.display())).unwrap();
    }
    std::fs::copy(shell.0.path().join("copy.db"), &database).unwrap();
    server.crash();
    assert_eq!(server.get(&format!("{session}/answers")).ok()["total"], 1);
    tutor(2).finish(&server, &session);
}

#[test]
fn a_locked_database_gives_503_and_loses_nothing() {
    let (server, runtime) = (Server::on_sqlite(&[]), tokio::runtime::Runtime::new().unwrap());
    let session = server.open(&tutor(2).spec("full"));
    let mut other = runtime
        .block_on(sqlx::SqliteConnection::connect(server.database().to_str().unwrap()))
        .unwrap();
    runtime.block_on(sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut other)).unwrap();
    server.post(&format!("{session}/exchange"), first_answer()).refused(
        503,
        "database_unavailable",
        &["locked"],
    );
    runtime.block_on(other.close()).unwrap();
    assert_eq!(server.get(&format!("{session}/answers")).ok()["total"], 0);
    tutor(2).finish(&server, &session);
}

/// A limit on the size of files makes writes fail as a full disk does.
#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_gives_503_and_loses_nothing() {
    use rustix::process::{Resource, Rlimit, prlimit};
    let (mut server, tutor) = (Server::on_sqlite(&[]), tutor(2));
    let (session, process) = (server.open(&tutor.spec("full")), Pid::from_child(&server.process));
    let limit = |current| {
        prlimit(Some(process), Resource::Fsize, Rlimit { current, maximum: None }).unwrap()
    };
    let post = |x: usize| {
        server.post(
            &format!("{session}/exchange"),
            json!({"answers": [tutor.answer(&json!([1, x]))], "limit": 0}),
        )
    };
    limit(Some(400_000));
    let taken = (0..1000).find(|&x| post(x).status != 200).unwrap();
    post(taken).refused(503, "database_unavailable", &["disk"]);
    server.post("/v1/sessions", tutor.spec("full")).refused(503, "database_unavailable", &[]);
    assert_eq!(server.get(&format!("{session}/answers")).ok()["total"], taken);
    limit(None);
    post(taken).ok();
    server.crash();
    assert!(taken > 0 && server.get(&format!("{session}/answers")).ok()["total"] == taken + 1);
}

#[test]
fn an_evaluation_that_would_take_hours_is_refused() {
    let server = Server::start(&[]);
    let model = server.store(&crate::server::to_json(tutor(30).target));
    let words = |length| json!({"words": [vec![1; length]]});
    server.post(&format!("{model}/evaluate"), words(100_000)).refused(
        422,
        "invalid_input",
        &["products", "limit"],
    );
    server.post(&format!("{model}/evaluate"), words(100)).ok();
}

#[test]
fn the_health_command_says_whether_the_service_is_ready() {
    let (mut server, shell) = (Server::start(&["--token", "s3cret"]), Shell::new());
    let listen = server.address.replace("127.0.0.1", "0.0.0.0");
    shell.ok(&["health", "--listen", &listen]);
    server.kill();
    assert_eq!(shell.run(&["health", "--listen", &listen]).0, 1);
}
