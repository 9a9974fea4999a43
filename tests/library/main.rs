//! The library through its public interface. Property tests are seeded, so every run is the same.

mod algebra;
mod att;
mod black_boxes;
#[path = "../common/mod.rs"]
mod common;
mod data_files;
mod dot;
mod evaluation;
mod expressions;
mod flaky;
mod formats;
mod halting;
mod inference;
mod learning;
mod machine_halts;
mod machine_learning;
mod machines;
mod minimization;
mod operations;
mod real_fitting;
mod real_formats;
mod real_learning;
mod regexes;
mod validators;

use proptest::test_runner::{Config, RngSeed};

fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Config::default()
    }
}
