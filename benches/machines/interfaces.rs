//! One machine learned through each interface, and the operations on it.

use std::io::{BufRead, Write};
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};
use swfa::automata::{Machine, Model, Word};
use swfa::formats::json::{AlphabetJson, ValueJson, WordJson, parse, read_model, to_text};
use swfa::formats::{Format, dot};

use crate::common::machines::Keeper;
use crate::common::{random_word, seeded};
use crate::counting::usage::{cpu_seconds, peak_megabytes};
use crate::server::{Server, swfa, to_json};

fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (job(), started.elapsed().as_secs_f64())
}

/// The peak of this process counts, so this must come before any larger job.
pub fn sessions(target: &Machine) {
    let (size, mut keeper) =
        (format!("{} × {}", target.states(), target.inputs().len()), Keeper::new(target));
    let (outcome, seconds) = timed(|| keeper.teach(&keeper.settings(None, 0)));
    assert_eq!(outcome.model.unwrap().minimized(), *target);
    let peak = peak_megabytes(std::process::id());
    println!(
        "| {size} | library | {} | {} | {seconds:.2} | {seconds:.2} | {peak:.0} |",
        keeper.queries, keeper.batches
    );
    for interface in ["REST", "WebSocket"] {
        let server = Server::start(&[]);
        let session = server.open(&json!({"kind": "mealy", "alphabet": AlphabetJson::from(target.alphabet()), "teacher": "full"}));
        let mut socket = server.socket(&session);
        let ((), seconds) = timed(|| {
            let mut message = Some("{}".to_owned());
            while let Some(text) = message {
                let reply = match interface {
                    "REST" => server.post(&format!("{session}/exchange"), text).text,
                    _ => socket.exchange_text(text),
                };
                message = respond(target, &reply);
            }
        });
        let (progress, process) = (&server.get(&session).ok()["progress"], server.process.id());
        let (queries, trips) = (&progress["membership_queries"], &progress["round_trips"]);
        println!(
            "| {size} | {interface} | {queries} | {trips} | {seconds:.2} | {:.2} | {:.0} |",
            cpu_seconds(process),
            peak_megabytes(process)
        );
    }
}

fn respond(target: &Machine, reply: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Reply {
        r#type: String,
        #[serde(default)]
        words: Vec<WordJson>,
        hypothesis_id: Option<String>,
        hypothesis: Option<Box<serde_json::value::RawValue>>,
    }
    let Reply { r#type, words, hypothesis_id, hypothesis } = parse(reply.as_bytes()).unwrap();
    assert!(r#type != "halted" && r#type != "error", "{reply}");
    if let Some(hypothesis) = hypothesis {
        let word = Model::from(target.clone())
            .difference(&read_model(hypothesis.get().as_bytes()).unwrap())
            .unwrap();
        let word = word.map(|word| WordJson::new(target.alphabet(), &word));
        return Some(to_text(
            &json!({"verdict": {"hypothesis_id": hypothesis_id, "equivalent": word.is_none(), "counterexample": word}}),
        ));
    }
    let answer = |word: &WordJson| {
        let value = ValueJson::new(&target.value(&word.read(target.alphabet()).unwrap()));
        format!(r#"{{"word":{word},"value":{value}}}"#)
    };
    (r#type != "done").then(|| {
        format!(r#"{{"answers":[{}]}}"#, Vec::from_iter(words.iter().map(answer)).join(","))
    })
}

/// This program as the black box of `swfa learn --reset`.
pub fn step_by_step(file: &str) {
    let target = dot::read(&std::fs::read_to_string(file).unwrap(), None).unwrap();
    let (mut state, mut output) = (0, std::io::stdout().lock());
    for line in std::io::stdin().lock().lines() {
        state = target.alphabet().position_of(&line.unwrap()).map_or(target.initial(), |input| {
            writeln!(output, "{}", target.label(state, input as u32).outputs()[0]).unwrap();
            target.target(state, input as u32)
        });
    }
}

pub fn on_command_line(target: &Machine) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.dot"), dot::write(target)).unwrap();
    let symbols =
        Vec::from_iter(target.inputs().map(|x| target.alphabet().name_of(x.into()))).join(",");
    let mut command = swfa();
    command.current_dir(&folder).args([
        "learn",
        "--kind",
        "mealy",
        "--symbols",
        &symbols,
        "--reset",
        "reset",
        "--",
    ]);
    command.arg(std::env::current_exe().unwrap()).args(["--step-by-step", "m.dot"]);
    let (output, seconds) = timed(|| command.output().unwrap());
    let text = String::from_utf8(output.stdout).unwrap();
    let queries = text.rsplit("after ").next().unwrap().trim_end_matches(['.', '\n']);
    println!(
        "| `swfa learn --reset`, {} × {}, {queries} | {seconds:.1} s |",
        target.states(),
        target.inputs().len()
    );
}

pub fn operations(target: &Machine) {
    let (server, folder, model) =
        (Server::start(&[]), tempfile::tempdir().unwrap(), Model::from(target.clone()));
    let (text, json, random) = (dot::write(target), to_json(model.clone()), &mut seeded(1));
    std::fs::write(folder.path().join("m.dot"), &text).unwrap();
    let words: Vec<Word> =
        (0..10_000).map(|_| random_word(target.alphabet(), 20, random)).collect();
    let (path, spelled) = (server.store(&json), WordJson::all(target.alphabet(), &words));
    let lines: String = spelled.iter().map(|word| format!("{word}\n")).collect();
    std::fs::write(folder.path().join("words"), lines).unwrap();
    let report = |job: &str,
                  library: &dyn Fn(),
                  route: String,
                  body: Option<Value>,
                  arguments: &[&str]| {
        let body = body.map(|body| body.to_string());
        let (response, rest) =
            timed(|| body.map_or_else(|| server.get(&route), |body| server.post(&route, body)));
        let input = std::fs::File::open(folder.path().join("words")).unwrap();
        let (output, command) =
            timed(|| swfa().current_dir(&folder).args(arguments).stdin(input).output().unwrap());
        assert!(response.status < 300 && output.status.success());
        let [library, rest, command] =
            [timed(library).1, rest, command].map(|seconds| 1000.0 * seconds);
        println!(
            "| {job}, {} × {} | library {library:.1} ms, REST {rest:.1} ms, command {command:.1} ms |",
            target.states(),
            target.inputs().len()
        );
    };
    report(
        "read DOT",
        &|| drop(dot::read(&text, None)),
        "/v1/models".into(),
        Some(json!({"dot": text})),
        &["export", "m.dot"],
    );
    report(
        "write DOT",
        &|| drop(Format::Dot.write(&model)),
        format!("{path}/export?format=dot"),
        None,
        &["export", "m.dot", "-f", "dot"],
    );
    report(
        "evaluate 10,000 words",
        &|| drop(model.values(&words)),
        format!("{path}/evaluate"),
        Some(json!({"words": spelled})),
        &["eval", "m.dot"],
    );
    report(
        "minimize",
        &|| drop(model.minimized()),
        format!("{path}/minimize"),
        Some(json!({})),
        &["minimize", "m.dot"],
    );
    report(
        "equivalence",
        &|| drop(model.difference(&model)),
        format!("{path}/equivalence"),
        Some(json!({"hypothesis": json})),
        &["equiv", "m.dot", "m.dot"],
    );
}
