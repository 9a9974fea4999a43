//! Whole sessions through each interface, on Linux: `cargo bench --bench sessions [-- SEED]`.
//! Prints Markdown tables. CPU and memory are the service's, read from `/proc`.

#[path = "../tests/common/mod.rs"]
mod common;
mod counting;
#[path = "../tests/common/server.rs"]
mod server;

use std::io::{BufRead, Write};
use std::time::Instant;

use common::{Recipe, SHORT, random_word, seeded};
use counting::Counting;
use counting::usage::{cpu_seconds, peak_megabytes};
use serde_json::{Value, json};
use server::{Server, Tutor, swfa, to_json};
use swfa::algebra::Rationals;
use swfa::automata::{Combination, GuardClass, Model, Swfa, Word};
use swfa::formats::Format;
use swfa::formats::json::WordJson;
use swfa::learn::Algorithm;

fn main() {
    let numbers: Vec<u64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    if std::env::args().any(|argument| argument == "--black-box") {
        return black_box(&target(numbers[0] as usize, numbers[1]));
    }
    let seed = counting::seed();
    println!(
        "Seed {seed}\n\n| states | interface | MQ | floor | EQ | round trips | CPU s | peak MB |\n|---|---|---|---|---|---|---|---|"
    );
    for states in [5, 20, 60] {
        in_library(target(states, seed));
        for interface in ["REST", "WebSocket"] {
            in_service(target(states, seed), interface);
        }
    }
    println!("\n| job | time |\n|---|---|");
    for states in [2, 10] {
        on_command_line(states, seed);
    }
    exchanges();
    evaluation(seed);
    operations(seed);
}

fn target(states: usize, seed: u64) -> Swfa<Rationals> {
    Recipe::dense(SHORT, GuardClass::Polynomial, states, 2).draw(Rationals, &mut seeded(seed))
}

fn floor(states: usize) -> usize {
    2 * states * states + 2 * states
}

fn in_library(target: Swfa<Rationals>) {
    let states = target.states();
    let (Counting { queries, verdicts, batches, learning, .. }, _) =
        Counting::teach(target, GuardClass::Polynomial, Algorithm::Default, 1);
    println!(
        "| {states} | library | {queries} | {} | {verdicts} | {} | {:.3} | |",
        floor(states),
        batches + verdicts,
        learning.as_secs_f64()
    );
}

fn in_service(target: Swfa<Rationals>, interface: &str) {
    let (states, server, mut tutor) = (target.states(), Server::start(&[]), Tutor::new(target));
    let mut spec = tutor.spec("full");
    spec["guards"] = json!({"type": "polynomial"});
    let before = cpu_seconds(server.process.id());
    let session = server.open(&spec);
    let mut socket = (interface == "WebSocket").then(|| server.socket(&session));
    tutor.until("done", |message| match &mut socket {
        Some(socket) => socket.exchange(message),
        None => server.exchange(&session, message),
    });
    let (seconds, peak) =
        (cpu_seconds(server.process.id()) - before, peak_megabytes(server.process.id()));
    let progress = &server.get(&session).ok()["progress"];
    let [queries, verdicts, trips] =
        ["membership_queries", "equivalence_queries", "round_trips"].map(|field| &progress[field]);
    println!(
        "| {states} | {interface} | {queries} | {} | {verdicts} | {trips} | {seconds:.2} | {peak:.0} |",
        floor(states)
    );
}

/// This benchmark is its own black box.
fn black_box(target: &Swfa<Rationals>) {
    for line in std::io::stdin().lock().lines() {
        let word: Word =
            serde_json::from_str::<Vec<i64>>(&line.unwrap()).unwrap().into_iter().collect();
        println!("{}", target.value(&word));
    }
}

fn on_command_line(states: usize, seed: u64) {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), swfa());
    command.current_dir(&folder).args(["learn", "--integers", "-32768..32767", "--"]);
    command.arg(std::env::current_exe().unwrap()).args([
        "--black-box",
        &states.to_string(),
        &seed.to_string(),
    ]);
    let started = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success());
    let text = String::from_utf8(output.stdout).unwrap();
    let queries = text.rsplit("after ").next().unwrap().trim().trim_end_matches('.');
    println!(
        "| `swfa learn`, black box of {states} states, {queries} | {:.2} s |",
        started.elapsed().as_secs_f64()
    );
}

fn exchanges() {
    let mut server = Server::start(&[]);
    let spec = json!({"kind": "swfa", "alphabet": {"type": "integer"}, "limits": {"max_queries": 10_000_000}});
    let session = server.open(&spec);
    let mut next = 0..;
    let mut messages = |count: usize, size: usize| -> Vec<String> {
        let mut answers = || {
            next.by_ref()
                .take(size)
                .map(|x: i64| json!({"word": [1, 2, 3, x], "value": x}))
                .collect::<Vec<_>>()
        };
        (0..count).map(|_| json!({"answers": answers(), "limit": 0}).to_string()).collect()
    };
    let microseconds = |messages: Vec<String>, send: &mut dyn FnMut(&String)| {
        let started = Instant::now();
        messages.iter().for_each(send);
        started.elapsed().as_secs_f64() * 1e6 / messages.len() as f64
    };
    let mut file = std::fs::File::create(server.database().with_file_name("floor")).unwrap();
    let sync = microseconds(messages(1000, 1), &mut |message| {
        file.write_all(message.as_bytes()).and_then(|()| file.sync_all()).unwrap()
    });
    println!("| append and sync one answer to a plain file | {sync:.0} µs |");
    let (path, mut socket) = (format!("{session}/exchange"), server.socket(&session));
    let rest =
        microseconds(messages(1000, 1), &mut |message| drop(server.post(&path, message).ok()));
    println!("| exchange of one answer, REST | {rest:.0} µs |");
    let mut over_socket = |message: &String| assert_eq!(socket.exchange(message)["type"], "wait");
    println!(
        "| exchange of one answer, WebSocket | {:.0} µs |",
        microseconds(messages(1000, 1), &mut over_socket)
    );
    println!(
        "| exchange of 1,000 answers, WebSocket | {:.0} µs |",
        microseconds(messages(200, 1000), &mut over_socket)
    );
    let started = Instant::now();
    server.crash();
    let answers = server.get(&session).ok()["progress"]["membership_queries"].clone();
    println!("| restart and load {answers} answers | {:.2} s |", started.elapsed().as_secs_f64());
}

fn evaluation(seed: u64) {
    let (server, random) = (Server::start(&[]), &mut seeded(seed));
    for (states, count) in [(2, 100_000), (20, 1000)] {
        let model = target(states, seed);
        let words: Vec<Word> = (0..count).map(|_| random_word(&SHORT, 20, random)).collect();
        let body = json!({"words": WordJson::all(&SHORT, &words)}).to_string();
        let started = Instant::now();
        let values = model.values(&words).unwrap();
        let library = started.elapsed().as_secs_f64();
        let path = format!("{}/evaluate", server.store(&to_json(model)));
        let started = Instant::now();
        let response = server.post(&path, body);
        let rest = started.elapsed().as_secs_f64();
        assert_eq!(response.ok()["values"][count - 1], Value::from(values[count - 1].to_string()));
        println!(
            "| evaluate {count} words on {states} states | library {library:.2} s, REST {rest:.2} s |"
        );
    }
}

fn operations(seed: u64) {
    let (server, folder) = (Server::start(&[]), tempfile::tempdir().unwrap());
    for states in [5, 30] {
        let model = Model::from(target(states, seed));
        let twice = model.combine(Combination::Sum, &model).unwrap();
        let [path, twice_path] = [("a", &model), ("b", &twice)].map(|(file, model)| {
            std::fs::write(folder.path().join(file), to_json(model.clone()).to_string()).unwrap();
            server.store(&to_json(model.clone()))
        });
        let report = |job: &str,
                      library: &dyn Fn(),
                      rest: &dyn Fn() -> server::Response,
                      arguments: &[&str]| {
            let milliseconds = |work: &dyn Fn()| {
                let started = Instant::now();
                work();
                started.elapsed().as_secs_f64() * 1e3
            };
            let command = || {
                assert!(
                    swfa().current_dir(&folder).args(arguments).output().unwrap().status.success()
                )
            };
            let [library, rest, command] =
                [library, &|| assert!(rest().status < 300), &command].map(milliseconds);
            println!(
                "| {job}, {states} states | library {library:.1} ms, REST {rest:.1} ms, command {command:.1} ms |"
            );
        };
        let product = json!({"operation": "product", "other": path.rsplit('/').next()});
        let hypothesis = json!({"hypothesis": to_json(model.clone())}).to_string();
        report(
            "Cauchy product",
            &|| drop(model.combine(Combination::Product, &model).unwrap()),
            &|| server.post(&format!("{path}/combine"), &product),
            &["combine", "product", "a", "a"],
        );
        report(
            "minimize a + a",
            &|| drop(twice.minimized().unwrap()),
            &|| server.post(&format!("{twice_path}/minimize"), "{}"),
            &["minimize", "b"],
        );
        report(
            "equivalence",
            &|| drop(model.difference(&model).unwrap()),
            &|| server.post(&format!("{path}/equivalence"), &hypothesis),
            &["equiv", "a", "a"],
        );
        report(
            "export as DOT",
            &|| drop(Format::Dot.write(&model).unwrap()),
            &|| server.get(&format!("{path}/export?format=dot")),
            &["export", "a", "-f", "dot"],
        );
    }
}
