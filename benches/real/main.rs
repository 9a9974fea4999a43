//! Real weights, on Linux: `cargo bench --bench real [-- SEED PART…]`. The parts are `thesis`,
//! `networks`, `peer` and `interfaces`. `peer` needs scikit-splearn in `python3` or in `PYTHON`.
//! Prints Markdown tables.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../counting/mod.rs"]
mod counting;
mod interfaces;
#[path = "../../examples/recurrent_network/network.rs"]
mod network;
mod networks;
mod peer;
#[path = "../../tests/common/server.rs"]
mod server;

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    match &Vec::from_iter(arguments.iter().map(String::as_str))[1..] {
        ["--fit", algorithm, file] => return peer::fit_alone(algorithm, file),
        ["--spring"] => return interfaces::answer_lines(),
        _ => {}
    }
    let parts = [
        ("thesis", networks::section_5_4 as fn(u64)),
        ("networks", networks::beside_algorithm_6),
        ("peer", peer::compare),
        ("interfaces", interfaces::time),
    ];
    let is_named = |part: &str| arguments.iter().any(|argument| argument == part);
    let seed = counting::seed();
    println!("Seed {seed}");
    for (name, run) in parts {
        if is_named(name) || !parts.iter().any(|(name, _)| is_named(name)) {
            run(seed);
        }
    }
}
