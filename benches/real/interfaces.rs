//! Each kind of fit, through each interface.

use std::time::Instant;

use serde_json::{Value, json};
use swfa::automata::{Distribution, Simulator, Word};
use swfa::formats::json::{TraceJson, WordJson};
use swfa::learn::{
    BlackBox, Run, Settings, Tuning, Unwatched, block_on, fit_recordings, fit_sample, learn_real,
};

use crate::common::real::{UNIT, random_source, signal, spring, spring_trace, spring_value};
use crate::common::seeded;
use crate::counting::usage::peak_megabytes;
use crate::server::{Server, swfa, to_json};

fn value(word: &Value) -> f64 {
    spring(word.as_array().unwrap().iter().map(|x| x.as_f64().unwrap())).last().unwrap_or(0.0)
}

pub fn answer_lines() {
    std::io::stdin()
        .lines()
        .for_each(|line| println!("{}", value(&line.unwrap().parse().unwrap())));
}

fn seconds<T>(job: impl FnOnce() -> T) -> String {
    let started = Instant::now();
    std::hint::black_box(job());
    format!("{:.3}", started.elapsed().as_secs_f64())
}

/// Seconds, and the service's peak memory.
fn session(spec: &Value, is_socket: bool) -> String {
    let server = Server::start(&[]);
    let time = seconds(|| {
        let (session, mut message) = (server.open(spec), json!({}));
        let mut socket = is_socket.then(|| server.socket(&session));
        loop {
            let reply = socket.as_mut().map_or_else(
                || server.exchange(&session, &message),
                |socket| socket.exchange(&message),
            );
            assert_ne!(reply["type"], "halted");
            if reply["type"] == "done" {
                break;
            }
            let words = reply["words"].as_array().into_iter().flatten();
            message = json!({"answers": Vec::from_iter(words.map(|word| json!({"word": word, "value": value(word)})))});
        }
    });
    format!("{time} ({:.0} MB)", peak_megabytes(server.process.id()))
}

fn command(arguments: &[&str], files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    seconds(|| {
        assert!(swfa().current_dir(&folder).args(arguments).output().unwrap().status.success())
    })
}

pub fn time(seed: u64) {
    println!("\n| job | library s | REST s | command s |\n|---|---|---|---|");
    let (settings, tuning, mut random) =
        (Settings::for_reals(UNIT), Tuning::default(), seeded(seed));
    let spec = |field: &str, data: Value| json!({"kind": "swfa", "alphabet": {"type": "real", "min": -1, "max": 1}, "seed": 0, "teacher": "none", field: data});
    let learn = || {
        block_on(learn_real(
            &settings,
            &tuning,
            &[],
            &mut BlackBox::new(|word: &Word| Some(spring_value(word))),
        ))
    };
    let (model, program, asking) = (
        learn().model.unwrap(),
        std::env::current_exe().unwrap(),
        spec("teacher", json!("membership")),
    );
    println!(
        "| black box of 3 states, {} queries | {} | {}; WebSocket {} | {} |",
        learn().facts,
        seconds(learn),
        session(&asking, false),
        session(&asking, true),
        command(&["learn", "--reals", "-1..1", "--", program.to_str().unwrap(), "--spring"], &[]),
    );
    let table = |trace: &Run| {
        trace
            .word
            .reals()
            .zip(&trace.values)
            .fold("u,y\n".to_owned(), |text, (x, y)| text + &format!("{x},{y}\n"))
    };
    for length in [1000, 10_000, 100_000, 1_000_000] {
        let trace = spring_trace(length, 0.02, &mut random);
        println!(
            "| noisy trace of {length} steps | {} | {} | {} |",
            seconds(|| fit_recordings(&settings, &tuning, vec![trace.clone()], &mut Unwatched)),
            session(&spec("traces", json!([TraceJson::new(&UNIT, &trace)])), false),
            command(&["fit", "f.csv"], &[("f.csv", &table(&trace))]),
        );
    }
    for count in [2000, 20_000, 200_000] {
        let words =
            Vec::from_iter((0..count).map(|index| signal(&UNIT, 1 + index % 10, &mut random)));
        let runs = Vec::from_iter(words.iter().map(|word| {
            Run::single(
                word.clone(),
                spring_value(word) + 0.01 * crate::network::normal(&mut random),
            )
        }));
        let examples =
            Vec::from_iter(runs.iter().map(
                |run| json!({"word": WordJson::new(&UNIT, &run.word), "value": run.values[0]}),
            ));
        println!(
            "| {count} noisy words | {} | {} | {} |",
            seconds(|| fit_recordings(&settings, &tuning, runs, &mut Unwatched)),
            session(&spec("examples", json!(examples)), false),
            command(
                &["fit", "f.jsonl"],
                &[(
                    "f.jsonl",
                    &String::from_iter(examples.iter().map(|example| format!("{example}\n")))
                )]
            ),
        );
    }
    let source = random_source(12, 6, &mut random);
    for count in [20_000, 200_000] {
        let sample = Distribution::new(&source).unwrap().draw(count, &mut random).unwrap();
        let spec = json!({"kind": "swfa", "alphabet": to_json(source.clone())["alphabet"], "sample": WordJson::all(&source.alphabet, &sample), "seed": 0});
        println!(
            "| sample of {count} draws from 12 states | {} | {} | {} |",
            seconds(|| fit_sample(
                &Settings::for_reals(source.alphabet.clone()),
                &tuning,
                &sample,
                &mut Unwatched
            )),
            session(&spec, false),
            command(&["fit", "f.train"], &[("f.train", &crate::peer::pautomac(6, &sample))]),
        );
    }
    let (server, trace) = (Server::start(&[]), spring_trace(1_000_000, 0.0, &mut random));
    let (path, body) = (
        server.store(&to_json(model.clone())),
        json!({"word": WordJson::new(&UNIT, &trace.word)}).to_string(),
    );
    println!(
        "| simulate 1000000 steps | {} | {} | {} |",
        seconds(|| Simulator::new(&model).trace(&trace.word).sum::<f64>()),
        seconds(|| assert_eq!(server.post(&format!("{path}/simulate"), body).status, 200)),
        command(
            &["eval", "m.json", "--trace", "f.csv"],
            &[("m.json", &to_json(model.clone()).to_string()), ("f.csv", &table(&trace))]
        ),
    );
}
