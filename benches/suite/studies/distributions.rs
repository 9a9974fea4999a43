//! Distributions beside scikit-splearn. Each fit runs in a process of its own, on the same file.

use std::collections::BTreeSet;

use std::time::Instant;

use swfa::automata::{Alphabet, Distribution, Word};
use swfa::learn::{Algorithm, Settings, Tuning, Unwatched, fit_sample};

use crate::common::real::{excess_perplexity, random_source, rms};
use crate::common::seeded;
use crate::features::pautomac;
use crate::meter::{output_of, peak_megabytes};
use crate::peers::ask;
use crate::{heading, itself};

const STATES: usize = 12;
const SYMBOLS: usize = 6;

/// The mask holds the prefixes and suffixes of the sample up to this length.
const LENGTH: usize = 4;

/// Seconds, peak megabytes, what the fit added to the peak, and the values of the first 200 words.
type Figures = (f64, f64, f64, Vec<f64>);

pub fn fit_alone(algorithm: &str, file: &str) {
    let word =
        |line: &str| Word::from_iter(line.split(' ').skip(1).map(|x| x.parse::<i64>().unwrap()));
    let sample = Vec::from_iter(std::fs::read_to_string(file).unwrap().lines().skip(1).map(word));
    let mut settings =
        Settings::for_reals(Alphabet::finite((0..SYMBOLS).map(|name| name.to_string())));
    let (loaded, started, mut tuning) =
        (peak_megabytes(std::process::id()), Instant::now(), Tuning::default());
    if algorithm == "thesis" {
        let side = |part: fn(&Word, usize) -> &[_]| {
            let mut parts = BTreeSet::new();
            sample.iter().for_each(|word| {
                parts.extend((0..=word.len().min(LENGTH)).map(|length| part(word, length)))
            });
            Some(parts.into_iter().map(Word::from).collect())
        };
        (tuning.prefixes, tuning.suffixes) = (
            side(|word, length| &word[..length]),
            side(|word, length| &word[word.len() - length..]),
        );
        (settings.algorithm, tuning.states) = (Algorithm::Thesis, Some(STATES));
    }
    let model = fit_sample(&settings, &tuning, &sample, &mut Unwatched).model.unwrap();
    let (seconds, peak) = (started.elapsed().as_secs_f64(), peak_megabytes(std::process::id()));
    let figures: Figures = (
        seconds,
        peak,
        peak - loaded,
        sample[..200].iter().map(|word| model.value(word)).collect(),
    );
    println!("{}", serde_json::json!(figures));
}

pub fn compare(seed: u64) {
    let source = random_source(STATES, SYMBOLS, &mut seeded(seed));
    heading(
        "draws | fit | CPU s | ÷ splearn | peak MB | ÷ splearn | added by the fit | ÷ splearn | off splearn's values by",
    );
    for count in [20_000, 200_000] {
        let sample = Distribution::new(&source).unwrap().draw(count, &mut seeded(seed)).unwrap();
        let (text, file) = (pautomac(SYMBOLS, &sample), tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, &text).unwrap();
        let request = serde_json::json!({"text": text, "rank": STATES, "length": LENGTH});
        let peer: Figures = ask("splearn_fit", &request).expect("it is done in time");
        for algorithm in ["thesis", "default"] {
            let (seconds, peak, added, values): Figures =
                output_of(itself("--fit").arg(algorithm).arg(file.path()));
            let gap =
                rms(values.iter().zip(&peer.3).map(|(a, b)| a - b)) / rms(values.iter().copied());
            let [cpu, memory, growth] = [seconds / peer.0, peak / peer.1, added / peer.2];
            println!(
                "| {count} | {algorithm} | {seconds:.3} | {cpu:.3} | {peak:.0} | {memory:.2} | {added:.1} | {growth:.2} | {gap:.0e} |"
            );
        }
    }
    heading(
        "source | states found | perplexity above the source's | seconds | test words to which `thesis` gives no positive value",
    );
    for (states, symbols) in [(5, 4), (10, 8), (15, 12), (20, 6), (30, 10)] {
        let (source, mut random) =
            (random_source(states, symbols, &mut seeded(seed)), seeded(seed + 1));
        let [sample, tests] = [20_000, 2000]
            .map(|count| Distribution::new(&source).unwrap().draw(count, &mut random).unwrap());
        let [(found, own, seconds, _), (.., spectral)] = [Algorithm::Default, Algorithm::Thesis]
            .map(|algorithm| {
                let (settings, started) = (
                    Settings { algorithm, ..Settings::for_reals(source.alphabet.clone()) },
                    Instant::now(),
                );
                let model = fit_sample(&settings, &Tuning::default(), &sample, &mut Unwatched)
                    .model
                    .unwrap();
                (
                    model.states(),
                    100.0 * excess_perplexity(&model, &source, &tests),
                    started.elapsed().as_secs_f64(),
                    100.0 * tests.iter().filter(|word| model.value(word) <= 0.0).count() as f64
                        / tests.len() as f64,
                )
            });
        println!(
            "| {states} states, {symbols} symbols | {found} | {own:.3}% | {seconds:.1} | {spectral:.1}% |"
        );
    }
}
