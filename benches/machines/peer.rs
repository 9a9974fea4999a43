//! The library beside AALpy: CPU with a teacher, and cost as a black box.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use swfa::automata::{Machine, MachineKind};
use swfa::formats::dot;
use swfa::learn::{Algorithm, Effort, Settings};

use crate::common::machines::Keeper;

/// Seconds or cost. `None` if AALpy gave up.
fn aalpy(target: &Machine, algorithm: &str, mode: &str) -> Option<f64> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, dot::write(target)).unwrap();
    let kind = match target.kind() {
        MachineKind::Dfa => "dfa",
        MachineKind::Moore => "moore",
        _ => "mealy",
    };
    python(include_str!("aalpy_peer.py"), file.path(), &[kind, algorithm, mode])
}

/// Returns the JSON that the script prints.
pub fn python<T: DeserializeOwned>(script: &str, file: &Path, arguments: &[&str]) -> T {
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    let output = python.args(["-c", script]).arg(file).args(arguments).output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn ratio(ours: f64, theirs: Option<f64>, digits: usize) -> String {
    theirs.map_or("gave up".into(), |theirs| format!("{:.digits$}", ours / theirs))
}

fn size(target: &Machine) -> String {
    format!("{} × {}", target.states(), target.inputs().len())
}

pub fn with_a_teacher(targets: &[(String, Machine)]) {
    println!(
        "\n| target | size | cost | ÷ L* | MQ | EQ | batches | CPU ms | ÷ AALpy KV | ÷ AALpy L# |\n|---|---|---|---|---|---|---|---|---|---|"
    );
    for (name, target) in targets {
        let (mut runs, mut time) = (0, Duration::ZERO);
        let keeper = loop {
            let (mut keeper, started) = (Keeper::new(target), Instant::now());
            assert_eq!(keeper.teach(&keeper.settings(None, 0)).halt, None);
            (runs, time) = (runs + 1, time + started.elapsed() - keeper.judging);
            if time > Duration::from_millis(300) {
                break keeper;
            }
        };
        let mut reference = Keeper::new(target);
        let halt = reference
            .teach(&Settings { algorithm: Algorithm::LStar, ..keeper.settings(None, 0) })
            .halt;
        let (Keeper { cost, queries, verdicts, batches, .. }, seconds) =
            (keeper, time.as_secs_f64() / f64::from(runs));
        println!(
            "| {name} | {} | {cost} | {} | {queries} | {verdicts} | {batches} | {:.1} | {} | {} |",
            size(target),
            ratio(cost as f64, halt.is_none().then_some(reference.cost as f64), 2),
            1000.0 * seconds,
            ratio(seconds, aalpy(target, "kv", "teacher"), 2),
            ratio(seconds, aalpy(target, "lsharp", "teacher"), 4),
        );
    }
}

pub fn as_black_boxes(targets: &[(String, Machine)], seed: u64) {
    println!(
        "\n| target | size | cost until right | ÷ AALpy KV | ÷ AALpy L# | cost until accepted |\n|---|---|---|---|---|---|"
    );
    for (name, target) in targets {
        let mut keeper = Keeper::new(target);
        keeper.teach(&keeper.settings(Some(Effort::Standard), seed));
        let Some(right) = keeper.right_after else {
            println!("| {name} | {} | wrong | | | {} |", size(target), keeper.cost);
            continue;
        };
        let [kv, l_sharp] =
            ["kv", "lsharp"].map(|peer| ratio(right as f64, aalpy(target, peer, "black-box"), 2));
        println!("| {name} | {} | {right} | {kv} | {l_sharp} | {} |", size(target), keeper.cost);
    }
}
