//! The experiments of section 4.4 of Suzuki's thesis, for both algorithms. It redraws
//! `docs/thesis.svg`.

use std::path::Path;

use swfa::algebra::Rationals;
use swfa::automata::{Alphabet, GuardClass};
use swfa::learn::Algorithm;

use super::counting::Counting;
use super::plot;
use crate::common::{Recipe, SHORT, seeded};
use crate::heading;

const TARGETS: u64 = 10;

/// The means over the targets.
#[derive(Clone, Copy)]
pub struct Cost {
    pub queries: f64,
    pub verdicts: f64,
}

pub struct Experiment {
    pub title: &'static str,
    /// For each number of states from 1 up: the thesis's cost, then the default's.
    pub costs: Vec<[Cost; 2]>,
    /// The degree, where the floor is known.
    degree: Option<usize>,
}

fn mean(values: impl Iterator<Item = usize>) -> f64 {
    values.sum::<usize>() as f64 / TARGETS as f64
}

fn experiment(title: &'static str, largest: usize, degree: Option<usize>, seed: u64) -> Experiment {
    let cost = |states, algorithm| {
        let recipe = match degree {
            Some(degree) => Recipe::dense(SHORT, GuardClass::Polynomial, states, degree),
            None => Recipe::dense(
                Alphabet::Integer { min: -32, max: 31 },
                GuardClass::Intervals,
                states,
                0,
            ),
        };
        let run = |seed| {
            Counting::teach(
                recipe.draw(Rationals, &mut seeded(seed)),
                recipe.class,
                algorithm,
                seed,
            )
            .0
        };
        let runs: Vec<Counting> =
            (0..TARGETS).map(|target| run(seed + 100 * states as u64 + target)).collect();
        Cost {
            queries: mean(runs.iter().map(|run| run.queries)),
            verdicts: mean(runs.iter().map(|run| run.verdicts)),
        }
    };
    let costs = (1..=largest).map(|states| {
        [Algorithm::Thesis, Algorithm::Default].map(|algorithm| cost(states, algorithm))
    });
    Experiment { title, costs: costs.collect(), degree }
}

/// The plot has the sizes in between.
fn print_rows(Experiment { title, costs, degree }: &Experiment) {
    for (states, [thesis, default]) in (1..).zip(costs).filter(|(n, _)| [2, 5, 10, 20].contains(n))
    {
        let floor = degree.map(|degree| (degree * states * states + 2 * states).to_string());
        println!(
            "| {title} | {states} | {:.0} | {:.0} | {:.2} | {} | {:.1} | {:.1} |",
            thesis.queries,
            default.queries,
            default.queries / thesis.queries,
            floor.unwrap_or_default(),
            thesis.verdicts,
            default.verdicts
        );
    }
}

pub fn measure(seed: u64) {
    let settings = [
        ("Polynomial, k = 1", 20, Some(1)),
        ("Polynomial, k = 2", 20, Some(2)),
        ("Intervals", 10, None),
    ];
    let experiments = std::thread::scope(|scope| {
        let threads = settings.map(|(title, largest, degree)| {
            scope.spawn(move || experiment(title, largest, degree, seed))
        });
        threads.map(|thread| thread.join().unwrap())
    });
    heading("guards | n | thesis MQ | default MQ | ratio | floor | thesis EQ | default EQ");
    experiments.iter().for_each(print_rows);
    plot::draw(&Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/thesis.svg"), &experiments)
        .unwrap();
}
