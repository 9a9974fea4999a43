//! The machine learner beside AALpy, and how often its testing errs.

use std::time::{Duration, Instant};

use swfa::automata::{Machine, MachineKind};
use swfa::formats::dot;
use swfa::learn::{Algorithm, Effort, Settings};

use crate::common::machines::{Keeper, protocol, random_machine};
use crate::common::seeded;
use crate::heading;
use crate::peers::aalpy;

/// The DOT files among the arguments.
pub fn own_machines() -> Vec<(String, Machine)> {
    let read = |file: String| {
        let machine = dot::read(&std::fs::read_to_string(&file).unwrap(), None).unwrap();
        (file.rsplit('/').next().unwrap().to_owned(), machine)
    };
    crate::arguments().into_iter().filter(|argument| argument.ends_with(".dot")).map(read).collect()
}

pub fn protocols(seed: u64) -> impl Iterator<Item = Machine> {
    let mut random = seeded(seed);
    std::iter::repeat_with(move || protocol(&mut random))
        .filter(|target| (5..=60).contains(&target.states()))
}

pub fn beside_aalpy(seed: u64) {
    let (mut targets, mut others) = (own_machines(), Vec::new());
    if targets.is_empty() {
        targets = protocols(seed).take(6).map(|target| ("protocol".into(), target)).collect();
        targets.sort_by_key(|(_, target)| target.states());
        let sizes = [(MachineKind::Mealy, [100, 10, 10]), (MachineKind::Dfa, [100, 2, 2])];
        others.extend(sizes.map(|(kind, size)| {
            (format!("random {kind}"), random_machine(kind, size, &mut seeded(seed)).minimized())
        }));
    }
    with_a_teacher(&[targets.clone(), others].concat());
    as_black_boxes(&targets, seed);
}

pub fn efforts(seed: u64) {
    const TARGETS: usize = 200;
    heading(&format!("effort | wrong models of {TARGETS} | median cost"));
    for effort in [Effort::Quick, Effort::Standard, Effort::Thorough] {
        let (mut wrong, mut costs) = (0, Vec::new());
        for target in protocols(seed).take(TARGETS) {
            let mut keeper = Keeper::new(&target);
            let model = keeper.teach(&keeper.settings(Some(effort), seed)).model.unwrap();
            wrong += usize::from(model.minimized() != target);
            costs.push(keeper.cost);
        }
        costs.sort_unstable();
        println!("| {effort:?} | {wrong} | {} |", costs[TARGETS / 2]);
    }
}

fn ratio(ours: f64, theirs: Option<f64>, digits: usize) -> String {
    theirs.map_or("gave up".into(), |theirs| format!("{:.digits$}", ours / theirs))
}

fn size(target: &Machine) -> String {
    format!("{} × {}", target.states(), target.inputs().len())
}

fn with_a_teacher(targets: &[(String, Machine)]) {
    heading("target | size | cost | ÷ L* | MQ | EQ | batches | CPU ms | ÷ AALpy KV | ÷ AALpy L#");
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
            ratio(seconds, aalpy(target, "kv", true), 2),
            ratio(seconds, aalpy(target, "lsharp", true), 4),
        );
    }
}

fn as_black_boxes(targets: &[(String, Machine)], seed: u64) {
    heading("target | size | cost until right | ÷ AALpy KV | ÷ AALpy L# | cost until accepted");
    for (name, target) in targets {
        let mut keeper = Keeper::new(target);
        keeper.teach(&keeper.settings(Some(Effort::Standard), seed));
        let Some(right) = keeper.right_after else {
            println!("| {name} | {} | wrong | | | {} |", size(target), keeper.cost);
            continue;
        };
        let [kv, l_sharp] =
            ["kv", "lsharp"].map(|peer| ratio(right as f64, aalpy(target, peer, false), 2));
        println!("| {name} | {} | {right} | {kv} | {l_sharp} | {} |", size(target), keeper.cost);
    }
}
