//! Whole sessions over a WebSocket: their CPU, their wall time and their round trips.

use swfa::algebra::Rationals;
use swfa::automata::{GuardClass, Machine, MachineKind};

use super::median;
use crate::common::{Recipe, SHORT, seeded};
use crate::features::{Interface, Job, Lesson, dense, machine};
use crate::heading;
use crate::meter::{Figures, short, wall_seconds};
use crate::peers::{aalpy, flint_solve, share};
use crate::server::Server;
use crate::studies::{own_machines, protocols};

fn over_socket(lesson: &Lesson) -> Figures {
    lesson.on(&Server::start(&[]), Interface::WebSocket).1
}

pub fn exact(seed: u64) {
    heading("states | queries | floor | service's CPU s | FLINT's solve s | ratio | peak MB");
    for (states, runs) in [(60, 5), (100, 1)] {
        let target = dense(states, &mut seeded(seed));
        let lesson = Lesson::taught(target.clone()).with(GuardClass::Polynomial);
        let (ours, theirs): (Vec<_>, Vec<_>) =
            (0..runs).map(|_| (over_socket(&lesson), flint_solve(&target).unwrap())).unzip();
        let (cpu, flint) = (median(ours.iter().map(|run| run.cpu).collect()), median(theirs));
        let (queries, floor) = (ours[0].counts.unwrap().0, 2 * states * states + 2 * states);
        let peak = ours.iter().map(|run| run.megabytes).fold(0.0, f64::max);
        println!(
            "| {states} | {queries} | {floor} | {cpu:.2} | {flint:.2} | {:.2} | {peak:.0} |",
            cpu / flint
        );
    }
}

pub fn remote(seed: u64) {
    let mut targets = own_machines();
    if targets.is_empty() {
        let large = protocols(seed).filter(|target| target.states() >= 30);
        targets.extend(large.take(4).map(|target| ("protocol".into(), target)));
        targets.extend([30, 100].map(|states| {
            ("random".into(), machine(MachineKind::Mealy, states, &mut seeded(seed)))
        }));
    }
    heading("Mealy machine | size | queries | trips ÷ queries | wall s | ÷ AALpy's L#");
    targets.iter().for_each(|(name, target)| beside_aalpy(name, target));
}

fn beside_aalpy(name: &str, target: &Machine) {
    let (lesson, server, mut counts) = (Lesson::taught(target.clone()), Server::start(&[]), None);
    let wall = wall_seconds(|| counts = lesson.on(&server, Interface::WebSocket).1.counts);
    let ((queries, trips), size) =
        (counts.unwrap(), format!("{} × {}", target.states(), target.inputs().len()));
    println!(
        "| {name} | {size} | {queries} | {} | {} | {} |",
        short(trips as f64 / queries as f64),
        short(wall),
        share(wall, aalpy(target, "lsharp", true))
    );
}

/// The most over the degrees 1, 2 and 5.
pub fn trips(seed: u64) {
    heading("states | 3n + 20 | round trips with a teacher | as a black box");
    for states in [1, 2, 5, 10, 30] {
        let [taught, tested] = [Lesson::taught, Lesson::tested].map(|lesson| {
            let trips = |degree| {
                let recipe = Recipe::dense(SHORT, GuardClass::Polynomial, states, degree);
                over_socket(&lesson(recipe.draw(Rationals, &mut seeded(seed))).with(recipe.class))
                    .counts
                    .unwrap()
                    .1
            };
            [1, 2, 5].map(trips).into_iter().max().unwrap()
        });
        println!("| {states} | {} | {taught} | {tested} |", 3 * states + 20);
    }
    let share = |target: Machine| {
        let (queries, trips) = Lesson::taught(target).library().counts.unwrap();
        trips as f64 / queries as f64
    };
    let shares =
        Vec::from_iter(protocols(seed).filter(|target| target.states() >= 30).take(200).map(share));
    let (worst, over) = (
        shares.iter().copied().fold(0.0, f64::max),
        shares.iter().filter(|&&share| share > 0.25).count(),
    );
    heading("200 protocols of 30 states or more | median | worst | above a quarter");
    println!("| round trips ÷ queries | {:.2} | {worst:.2} | {over} |", median(shares));
}
