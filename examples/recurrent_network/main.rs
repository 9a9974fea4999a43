//! Extracts an SWFA from a recurrent network, as a surrogate that is far quicker to run:
//! `cargo run --release --example recurrent_network`.

mod network;

use std::time::Instant;

use network::{Cell, Network};
use rand::RngExt;
use swfa::algebra::random_stream;
use swfa::automata::{Alphabet, Interval, Simulator, Word};
use swfa::learn::{BlackBox, Limits, Settings, Tuning, block_on, learn_real};

/// Returns the surrogate's error as a share of the best constant's.
fn extract(cell: Cell, max_queries: usize) -> f64 {
    let mut random = random_stream(1, &[]);
    let network = Network::new(cell, 64, 0.15, &mut random);
    let alphabet = Alphabet::Real(Interval { min: -3.0, max: 3.0 });
    let settings = Settings {
        limits: Limits { max_queries, ..Limits::REAL },
        ..Settings::for_reals(alphabet)
    };
    let mut black_box = BlackBox::new(|word: &Word| Some(network.value(word)));
    let outcome = block_on(learn_real(&settings, &Tuning::default(), &[], &mut black_box));
    let (model, fit) = outcome.model.zip(outcome.fit).expect("the fit does not diverge");
    println!("{cell:?} of 64 units: {} states after {} queries", model.states(), outcome.facts);
    println!("  held-out RMS error {:.2e}, best constant {:.2e}", fit.error, fit.constant_error);

    let signals =
        Vec::from_iter((0..2000).map(|index| {
            Word::from_reals((0..=index % 12).map(|_| random.random_range(-3.0..3.0)))
        }));
    let (started, mut simulator) = (Instant::now(), Simulator::new(&model));
    let predicted = Vec::from_iter(signals.iter().map(|signal| simulator.value(signal)));
    let (quick, started) = (started.elapsed(), Instant::now());
    let truth = Vec::from_iter(signals.iter().map(|signal| network.value(signal)));
    let speed_up = started.elapsed().div_duration_f64(quick);
    let squares: f64 = predicted.iter().zip(&truth).map(|(a, b)| (a - b).powi(2)).sum();
    let error = (squares / signals.len() as f64).sqrt();
    println!(
        "  on {} new signals: RMS error {error:.2e}, {speed_up:.0} times as fast",
        signals.len()
    );
    error / fit.constant_error
}

fn main() {
    extract(Cell::Lstm, 2000);
    extract(Cell::Gru, 2000);
}

#[test]
fn the_surrogate_is_far_better_than_a_constant() {
    assert!(extract(Cell::Gru, 400) < 0.15);
}
