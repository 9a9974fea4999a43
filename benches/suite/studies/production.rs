//! Flaky black boxes, crashes and load. With `SWFA_TEST_POSTGRES`, the URL of a server, the
//! services use that, and `replicas` runs.

use std::sync::{Barrier, Mutex};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::common::flaky::Flaky;
use crate::heading;
use crate::meter::{cpu_seconds, peak_megabytes};
use crate::remote::{Survival, survive};
use crate::server::Server;

type Make = fn(f64, u64) -> Flaky;

const TARGETS: [(&str, Make); 3] = [
    ("SWFA of 10 states", |rate, seed| Flaky::swfa(10, rate, seed)),
    ("protocol", Flaky::protocol),
    ("validator", Flaky::validator),
];

const RUNS: u64 = 20;

pub fn flaky(seed: u64) {
    heading(&format!(
        "target | teacher | clean queries | ÷ without repeats | wrong answers | right of {RUNS} | ÷ clean: mean | worst"
    ));
    let server = Server::start(&[]);
    for teacher in ["membership", "full"] {
        for (name, make) in TARGETS {
            let runs = |rate, repeats: bool| {
                let run = |seed| {
                    let mut black_box = make(rate, seed);
                    let mut spec = black_box.spec(seed);
                    (spec["teacher"], spec["repeats"]) = (json!(teacher), json!(repeats));
                    let mut socket = server.socket(&server.open(&spec));
                    let end = black_box.teach(|message| socket.exchange(message));
                    let is_right = end["type"] == "done"
                        && black_box.difference(&server.model_of(&end)["model"]).is_none();
                    (is_right, black_box.queries as f64)
                };
                Vec::from_iter((seed..seed + RUNS).map(run))
            };
            let total = |runs: &[(bool, f64)]| runs.iter().map(|run| run.1).sum::<f64>();
            let (clean, trusting) = (runs(0.0, true), runs(0.0, false));
            for (rate, runs) in
                [(0.0, clean.clone()), (0.001, runs(0.001, true)), (0.01, runs(0.01, true))]
            {
                let ratios = runs.iter().zip(&clean).map(|(run, clean)| run.1 / clean.1);
                println!(
                    "| {name} | {teacher} | {:.0} | {:.3} | {}% | {} | {:.2} | {:.2} |",
                    total(&clean) / RUNS as f64,
                    total(&clean) / total(&trusting),
                    100.0 * rate,
                    runs.iter().filter(|run| run.0).count(),
                    ratios.clone().sum::<f64>() / RUNS as f64,
                    ratios.fold(0.0, f64::max),
                );
            }
        }
    }
}

/// It panics if an answer is lost.
fn report_kills(servers: &mut [Server], kills: usize, seed: u64) {
    let Survival { sessions, acknowledged, interrupted } = survive(servers, kills, seed);
    println!(
        "\n{kills} kills of {} services cut {interrupted} requests short. All {sessions} models are right, and all {acknowledged} answers are kept.",
        servers.len()
    );
}

pub fn kills(seed: u64) {
    report_kills(&mut [Server::start(&[])], 200, seed);
}

pub fn replicas(seed: u64) {
    let first = Server::start(&[]);
    if !first.is_on_postgres() {
        return;
    }
    let mut servers = [first.twin(), first];
    let session = servers[0].open(&Flaky::swfa(2, 0.0, seed).spec(seed));
    heading("exchange of one answer over a WebSocket | µs");
    for (y, (name, server)) in
        ["at the session's replica", "at another"].into_iter().zip(&servers).enumerate()
    {
        let (mut socket, started) = (server.socket(&session), Instant::now());
        for x in 0..2000 {
            assert_eq!(
                socket.exchange(json!({"answers": [{"word": [5, x, y], "value": 1}], "limit": 0}))
                    ["type"],
                "wait"
            );
        }
        println!("| {name} | {} |", started.elapsed().as_micros() / 2000);
    }
    report_kills(&mut servers, 20, seed);
}

/// All sockets are open before the first session starts, and stay open until the last has ended.
pub fn load(seed: u64) {
    const SESSIONS: usize = 1000;
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    rustix::process::setrlimit(
        rustix::process::Resource::Nofile,
        rustix::process::Rlimit { current: limit.maximum, ..limit },
    )
    .unwrap();
    heading(&format!(
        "{SESSIONS} sessions | queries | wall s | CPU s | peak MB | /healthz median ms | 99% | worst"
    ));
    let mixes: [(&str, Make, &str); 2] = [
        (
            "SWFAs of 5 states, as black boxes",
            |rate, seed| Flaky::swfa(5, rate, seed),
            "membership",
        ),
        ("protocols, with a teacher", Flaky::protocol, "full"),
    ];
    for (name, make, teacher) in mixes {
        let (server, start, turn) =
            (Server::start(&[]), Barrier::new(SESSIONS + 1), Mutex::new(()));
        let (mut waits, started) = (Vec::new(), Instant::now());
        let ends: Vec<_> = scope(|scope| {
            let clients = (seed..).take(SESSIONS).map(|seed| {
                let (mut black_box, start, turn) = (make(0.0, seed), &start, &turn);
                let mut spec = black_box.spec(seed);
                spec["teacher"] = json!(teacher);
                let mut socket = server.socket(&server.open(&spec));
                scope.spawn(move || {
                    start.wait();
                    let mut reply = socket.exchange_text("{}".into());
                    // Real clients have machines of their own. These take turns, and so at most one core.
                    let mut respond = |reply: &str| {
                        let _turn = turn.lock();
                        black_box
                            .respond(&reply.parse().unwrap())
                            .map(|message| message.to_string())
                    };
                    while let Some(message) = respond(&reply) {
                        reply = socket.exchange_text(message);
                    }
                    assert!(reply.contains(r#""type":"done""#));
                    (black_box.queries, socket)
                })
            });
            let clients = Vec::from_iter(clients);
            start.wait();
            while !clients.iter().all(|client| client.is_finished()) {
                let asked = Instant::now();
                assert_eq!(server.get("/healthz").status, 200);
                waits.push(asked.elapsed().as_secs_f64() * 1000.0);
                sleep(Duration::from_millis(10));
            }
            clients.into_iter().map(|client| client.join().unwrap()).collect()
        });
        waits.sort_by(f64::total_cmp);
        let [median, most, worst] =
            [50, 99, 100].map(|percent| waits[(waits.len() - 1) * percent / 100]);
        let (queries, id) = (ends.iter().map(|end| end.0).sum::<usize>(), server.process.id());
        println!(
            "| {name} | {queries} | {:.1} | {:.1} | {:.0} | {median:.1} | {most:.1} | {worst:.1} |",
            started.elapsed().as_secs_f64(),
            cpu_seconds(id),
            peak_megabytes(id)
        );
    }
}

pub fn workers(seed: u64) {
    const QUERY: Duration = Duration::from_millis(20);
    let server = Server::start(&[]);
    let time = |make: Make, workers: usize| {
        let (session, started) = (server.open(&make(0.0, seed).spec(seed)), Instant::now());
        let work = || {
            let mut socket = server.socket(&session);
            make(0.0, seed).teach(|message: &Value| {
                sleep(QUERY * message["answers"].as_array().map_or(0, Vec::len) as u32);
                socket.exchange(message)
            })
        };
        scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        started.elapsed().as_secs_f64()
    };
    heading("black box | 1 worker, s | 16 workers, s | ratio");
    // They mostly sleep, so they can share the machine.
    scope(|scope| {
        let runs = TARGETS.map(|(name, make)| {
            (name, [1, 16].map(|workers| scope.spawn(move || time(make, workers))))
        });
        for (name, times) in runs {
            let [one, many] = times.map(|time| time.join().unwrap());
            println!("| {name} | {one:.1} | {many:.1} | {:.1} |", one / many);
        }
    });
}
