//! The benchmarks. `benches/run [SEED] [PART…] [FILE.dot…]` installs the peers and starts this
//! program, which prints Markdown tables. Without a part, it runs `features` and `targets`.
//! Any other word picks the features that have it in their names.

#[path = "../../tests/common/mod.rs"]
mod common;
mod features;
mod meter;
mod peers;
#[path = "../../tests/common/remote.rs"]
mod remote;
#[path = "../../tests/common/server.rs"]
mod server;
mod studies;
mod targets;
mod teacher;

use std::process::Command;

/// The service's, so that the library's figures and its can be set side by side.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Part = (&'static str, fn(u64));

fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// This program in one of its other roles.
fn itself(role: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg(role);
    command
}

fn main() {
    let arguments = arguments();
    let words = Vec::from_iter(arguments.iter().map(String::as_str));
    match words[..] {
        ["--library", job] => return features::in_library_alone(job),
        ["--black-box", file] => return teacher::answer_lines(file),
        ["--step-by-step", file] => return teacher::answer_steps(file),
        ["--launch", ref command @ ..] => return meter::launch(command),
        ["--floor", file] => return targets::serve_floor(file),
        ["--fit", algorithm, file] => return studies::fit_alone(algorithm, file),
        _ => {}
    }
    let seed = words.iter().find_map(|word| word.parse().ok());
    let seed = seed.unwrap_or_else(|| rand::random::<u32>().into());
    let names = words.iter().filter(|word| word.parse::<u64>().is_err() && !word.ends_with(".dot"));
    let names = Vec::from_iter(names.copied());
    println!("Seed {seed}");
    for name in if names.is_empty() { &["features", "targets"] } else { &names[..] } {
        let mut parts = targets::PARTS.iter().chain(&studies::PARTS);
        match (*name, parts.find(|part| part.0 == *name)) {
            (_, Some((_, run))) => run(seed),
            ("targets", _) => targets::PARTS.iter().for_each(|(_, run)| run(seed)),
            ("features", _) => features::table("", seed),
            _ => features::table(name, seed),
        }
    }
}

/// Starts a table, whose titles have `|` between them.
fn heading(titles: &str) {
    println!("\n| {titles} |\n|{}", "---|".repeat(titles.split('|').count()));
}
