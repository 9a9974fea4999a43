//! The experiments of section 4.4 of Suzuki's thesis for both algorithms, and minimization beside
//! FLINT: `cargo bench --bench thesis [-- SEED]`. It rewrites `docs/thesis.md` and its plot.
//! `python3`, or the program named in `PYTHON`, must have `python-flint`.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../counting/mod.rs"]
mod counting;
mod minimization;
mod plot;

use std::fmt::Write;
use std::path::Path;

use common::{Recipe, SHORT, seeded};
use counting::Counting;
use swfa::algebra::Rationals;
use swfa::automata::{Alphabet, GuardClass};
use swfa::learn::Algorithm;

const TARGETS: u64 = 10;

/// The mean and the standard deviation over the targets.
#[derive(Clone, Copy)]
struct Spread(f64, f64);

#[derive(Clone, Copy)]
struct Cost {
    queries: Spread,
    verdicts: Spread,
}

struct Experiment {
    title: &'static str,
    /// For each number of states from 1 up: the thesis's cost, then the default's.
    costs: Vec<[Cost; 2]>,
    /// The degree, where the floor is known.
    degree: Option<usize>,
}

fn spread(values: impl Iterator<Item = usize> + Clone) -> Spread {
    let mean = values.clone().sum::<usize>() as f64 / TARGETS as f64;
    Spread(
        mean,
        (values.map(|value| (value as f64 - mean).powi(2)).sum::<f64>() / TARGETS as f64).sqrt(),
    )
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
            queries: spread(runs.iter().map(|run| run.queries)),
            verdicts: spread(runs.iter().map(|run| run.verdicts)),
        }
    };
    let costs = (1..=largest).map(|states| {
        [Algorithm::Thesis, Algorithm::Default].map(|algorithm| cost(states, algorithm))
    });
    Experiment { title, costs: costs.collect(), degree }
}

fn table(Experiment { title, costs, degree }: &Experiment) -> String {
    let mut text = format!(
        "\n### {title}\n\n| n | thesis MQ | default MQ | ratio | floor | thesis EQ | default EQ |\n|---|---|---|---|---|---|---|\n"
    );
    for (states, [thesis, default]) in (1..).zip(costs) {
        let [a, b] =
            [thesis, default].map(|cost| format!("{:.0} ± {:.0}", cost.queries.0, cost.queries.1));
        let [c, d] = [thesis, default]
            .map(|cost| format!("{:.1} ± {:.1}", cost.verdicts.0, cost.verdicts.1));
        let floor = degree
            .map_or(String::new(), |degree| (degree * states * states + 2 * states).to_string());
        writeln!(
            text,
            "| {states} | {a} | {b} | {:.2} | {floor} | {c} | {d} |",
            default.queries.0 / thesis.queries.0
        )
        .unwrap();
    }
    text
}

fn main() {
    let seed = counting::seed();
    let minimization = minimization::table(seed);
    print!("{minimization}");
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
    let tables: String = experiments.iter().map(table).collect();
    print!("{tables}");

    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    plot::draw(&docs.join("thesis.svg"), &experiments).unwrap();
    let page = std::fs::read_to_string(docs.join("thesis.md")).unwrap();
    let method = page.split("\n## Results").next().unwrap();
    let results = format!(
        "\n## Results\n\nSeed {seed}.\n\n![Queries against states](thesis.svg)\n{tables}\n### Minimization\n\n{minimization}"
    );
    std::fs::write(docs.join("thesis.md"), [method, &results].concat()).unwrap();
}
