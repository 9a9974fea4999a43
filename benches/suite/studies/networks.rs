//! Recurrent networks as teachers: section 5.4 of the thesis, and the default learner beside it.

use std::collections::HashMap;
use std::time::Instant;

use rand::RngExt;
use rand::seq::IndexedRandom;
use swfa::algebra::{Random, Reals, random_stream};
use swfa::automata::{Alphabet, Interval, Swfa, Symbol, Word};
use swfa::learn::{Algorithm, BlackBox, Limits, Norm, Settings, Tuning, block_on, learn_real};

use super::network::{Cell, Network};
use crate::common::real::{rms, signal};
use crate::heading;

const RANGE: Alphabet = Alphabet::Real(Interval { min: -10.0, max: 10.0 });
const SYMBOLS: usize = 1024;
const TEACHERS: usize = 10;

/// One network over a grid of symbols, with a mask and test words. Words hold places on the grid.
struct Experiment {
    network: Network,
    answers: HashMap<Word, f64>,
    mask: [Vec<Word>; 2],
    tests: Vec<Word>,
    random: Random,
}

fn on_grid(word: &[Symbol]) -> Word {
    Word::from_reals(
        word.iter().map(|place| place.number() as f64 * 20.0 / (SYMBOLS - 1) as f64 - 10.0),
    )
}

impl Experiment {
    fn new(cell: Cell, mut random: Random) -> Self {
        let (network, places) = (
            Network::new(cell, 100, 1.0, &mut random),
            Alphabet::Integer { min: 0, max: SYMBOLS as i64 - 1 },
        );
        let mut words = |count, longest| {
            Vec::from_iter(
                (0..count).map(|_| signal(&places, random.random_range(1..=longest), &mut random)),
            )
        };
        let (mask, tests) = ([words(9, 2), words(9, 2)], words(1000, 10));
        Self { network, answers: HashMap::new(), mask, tests, random }
    }

    fn answer(&mut self, word: Word) -> f64 {
        *self.answers.entry(word).or_insert_with_key(|word| self.network.value(word))
    }

    fn error(&mut self, predict: impl Fn(&Word) -> f64) -> f64 {
        rms(self.tests.clone().iter().map(|word| predict(word) - self.answer(on_grid(word))))
    }

    fn constant_error(&mut self) -> f64 {
        let mean = self.tests.clone().iter().map(|word| self.answer(on_grid(word))).sum::<f64>()
            / self.tests.len() as f64;
        self.error(|_| mean)
    }

    /// Without a degree, it is a WFA over the names of the grid's symbols.
    fn algorithm_6(
        &mut self,
        degree: Option<usize>,
        symbols: usize,
        missing: f64,
        norm: Option<Norm>,
    ) -> f64 {
        let own = |word: &[Symbol]| if degree.is_some() { on_grid(word) } else { word.into() };
        let alphabet = if degree.is_some() {
            RANGE
        } else {
            Alphabet::finite((0..SYMBOLS).map(|name| name.to_string()))
        };
        let grid = Vec::from_iter((0..SYMBOLS as i64).map(Symbol::from));
        let symbols = Vec::from_iter(grid.sample(&mut self.random, symbols).cloned());
        let [prefixes, suffixes] =
            self.mask.clone().map(|side| Some(side.iter().map(|word| own(word)).collect()));
        let tuning = Tuning {
            degree,
            prefixes,
            suffixes,
            symbols: Some(own(&symbols).to_vec()),
            norm,
            regularization: Some(1e-4),
            ..Tuning::default()
        };
        let settings = Settings {
            algorithm: Algorithm::Thesis,
            limits: Limits { max_states: 8, max_queries: usize::MAX },
            ..Settings::for_reals(alphabet)
        };
        let mut teacher = BlackBox::new(|word: &Word| {
            (!self.random.random_bool(missing))
                .then(|| self.answer(if degree.is_some() { word.clone() } else { on_grid(word) }))
        });
        let model = block_on(learn_real(&settings, &tuning, &[], &mut teacher)).model.unwrap();
        self.error(|word| model.value(&own(word)))
    }
}

pub fn section_5_4(seed: u64) {
    type Row = (String, Box<dyn Fn(&mut Experiment) -> f64>);
    let spectral = |name: String, degree, symbols, missing, norm| -> Row {
        (name, Box::new(move |own| own.algorithm_6(degree, symbols, missing, norm)))
    };
    let mut rows: Vec<Row> = vec![("best constant".into(), Box::new(Experiment::constant_error))];
    rows.push(spectral("WFA, σ = Σ".into(), None, SYMBOLS, 0.0, None));
    rows.extend(
        (1..=5).map(|degree| {
            spectral(format!("k = {degree}, σ = Σ"), Some(degree), SYMBOLS, 0.0, None)
        }),
    );
    rows.extend((2..10).map(|power| {
        spectral(format!("k = 3, {} symbols", 1 << power), Some(3), 1 << power, 0.0, None)
    }));
    for norm in [Norm::Frobenius, Norm::Nuclear] {
        let name = |percent| format!("k = 3, 32 symbols, {percent}% missing, {norm:?}");
        rows.extend([1, 2, 5, 10].map(|percent| {
            spectral(name(percent), Some(3), 32, f64::from(percent) / 100.0, Some(norm))
        }));
    }
    let column = |cell: Cell| {
        let mut means = vec![0.0; rows.len()];
        for teacher in 0..TEACHERS {
            let mut experiment =
                Experiment::new(cell, random_stream(seed, &[cell as u64, teacher as u64]));
            means
                .iter_mut()
                .zip(&rows)
                .for_each(|(mean, (_, run))| *mean += run(&mut experiment) / TEACHERS as f64);
        }
        means
    };
    let (lstm, gru) = (column(Cell::Lstm), column(Cell::Gru));
    heading("model | LSTM | ÷ constant | GRU | ÷ constant");
    for (row, (name, _)) in rows.iter().enumerate() {
        println!(
            "| {name} | {:.4} | {:.2} | {:.4} | {:.2} |",
            lstm[row],
            lstm[row] / lstm[0],
            gru[row],
            gru[row] / gru[0]
        );
    }
}

pub fn beside_algorithm_6(seed: u64) {
    heading("teacher | deviation | queries | states | ÷ Algorithm 6 | ÷ constant | seconds");
    for (cell, deviation) in
        [(Cell::Lstm, 0.1), (Cell::Gru, 0.1), (Cell::Lstm, 1.0), (Cell::Gru, 1.0)]
    {
        let mut random = random_stream(seed, &[cell as u64]);
        let network = Network::new(cell, 100, deviation, &mut random);
        let tests = Vec::from_iter(
            (0..1000)
                .map(|index| signal(&RANGE, 1 + index % 10, &mut random))
                .map(|word| (network.value(&word), word)),
        );
        let error =
            |model: &Swfa<Reals>| rms(tests.iter().map(|(value, word)| model.value(word) - value));
        let [(reference, _), (own, seconds)] =
            [Algorithm::Thesis, Algorithm::Default].map(|algorithm| {
                let settings = Settings {
                    algorithm,
                    seed,
                    limits: Limits { max_queries: 3700, ..Limits::REAL },
                    ..Settings::for_reals(RANGE)
                };
                let started = Instant::now();
                let outcome = block_on(learn_real(
                    &settings,
                    &Tuning::default(),
                    &[],
                    &mut BlackBox::new(|word: &Word| Some(network.value(word))),
                ));
                (outcome, started.elapsed().as_secs_f64())
            });
        let (model, mean) =
            (own.model.unwrap(), tests.iter().map(|test| test.0).sum::<f64>() / tests.len() as f64);
        let [to_reference, to_constant] =
            [error(&reference.model.unwrap()), rms(tests.iter().map(|test| test.0 - mean))]
                .map(|other| error(&model) / other);
        println!(
            "| {cell:?} | {deviation} | {} | {} | {to_reference:.2} | {to_constant:.3} | {seconds:.0} |",
            own.facts,
            model.states()
        );
    }
}
