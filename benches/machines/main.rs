//! Learning of machines, on Linux: `cargo bench --bench machines [-- SEED PART… FILE.dot…]`.
//! The parts are `interfaces`, `peer`, `efforts` and `examples`. AALpy must be in `python3` or in
//! `PYTHON`. `peer` takes the files as its targets if there are any. Prints Markdown tables.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../counting/mod.rs"]
mod counting;
mod examples;
mod interfaces;
mod peer;
#[path = "../../tests/common/server.rs"]
mod server;

use common::machines::{Keeper, protocol, random_machine};
use common::seeded;
use swfa::automata::{Machine, MachineKind};
use swfa::formats::dot;
use swfa::learn::Effort;

const PARTS: [&str; 4] = ["interfaces", "peer", "efforts", "examples"];

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if let [_, flag, file] = &arguments[..]
        && flag == "--step-by-step"
    {
        return interfaces::step_by_step(file);
    }
    let is_named = |part: &str| arguments.iter().any(|argument| argument == part);
    let is_wanted = |part| is_named(part) || !PARTS.into_iter().any(is_named);
    let seed = counting::seed();
    println!("Seed {seed}");
    let random = |kind, size| random_machine(kind, size, &mut seeded(seed)).minimized();
    if is_wanted("interfaces") {
        let targets = [[30, 10, 10], [300, 20, 10], [3000, 80, 10]]
            .map(|size| random(MachineKind::Mealy, size));
        println!(
            "\n| size | interface | MQ | round trips | wall s | CPU s | peak MB |\n|---|---|---|---|---|---|---|"
        );
        targets.iter().for_each(interfaces::sessions);
        println!("\n| job | time |\n|---|---|");
        interfaces::on_command_line(&targets[0]);
        [&targets[0], &targets[2]].into_iter().for_each(interfaces::operations);
    }
    if is_wanted("peer") {
        let read = |file: &String| {
            (file.clone(), dot::read(&std::fs::read_to_string(file).unwrap(), None).unwrap())
        };
        let mut targets: Vec<_> =
            arguments.iter().filter(|argument| argument.ends_with(".dot")).map(read).collect();
        let mut others = Vec::new();
        if targets.is_empty() {
            targets = protocols(seed).take(6).map(|target| ("protocol".into(), target)).collect();
            targets.sort_by_key(|(_, target)| target.states());
            let sizes = [
                (MachineKind::Mealy, [30, 10, 10]),
                (MachineKind::Mealy, [300, 20, 10]),
                (MachineKind::Moore, [100, 10, 5]),
                (MachineKind::Dfa, [100, 2, 2]),
                (MachineKind::Dfa, [200, 10, 2]),
            ];
            others.extend(sizes.map(|(kind, size)| (format!("random {kind}"), random(kind, size))));
        }
        peer::with_a_teacher(&[targets.clone(), others].concat());
        peer::as_black_boxes(&targets, seed);
    }
    if is_wanted("efforts") {
        efforts(seed);
    }
    if is_wanted("examples") {
        examples::validators(seed);
        examples::merging(seed);
        examples::regexes(seed);
    }
}

fn protocols(seed: u64) -> impl Iterator<Item = Machine> {
    let mut random = seeded(seed);
    std::iter::repeat_with(move || protocol(&mut random))
        .filter(|target| (5..=60).contains(&target.states()))
}

fn efforts(seed: u64) {
    const TARGETS: usize = 200;
    println!("\n| effort | wrong models of {TARGETS} | median cost |\n|---|---|---|");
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
