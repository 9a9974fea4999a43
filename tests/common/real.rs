//! Systems and sources with real weights.

use rand::RngExt;
use rand::seq::index::sample;
use swfa::algebra::{Random, Reals};
use swfa::automata::{Alphabet, Guard, Interval, Pieces, Swfa, Symbol, Transition, Word};
use swfa::learn::Run;

pub const UNIT: Alphabet = Alphabet::Real(Interval { min: -1.0, max: 1.0 });

pub fn rms(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let squares = Vec::from_iter(numbers.into_iter().map(|x| x * x));
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

pub fn signal(alphabet: &Alphabet, length: usize, random: &mut Random) -> Word {
    let symbol = |_| match alphabet {
        Alphabet::Real(range) => Symbol::from_real(random.random_range(range.min..=range.max)),
        Alphabet::Vector(ranges) => Symbol::from_reals(
            ranges.iter().map(|range| random.random_range(range.min..=range.max)),
        ),
        _ => alphabet.span().draw(random).into(),
    };
    (0..length).map(symbol).collect()
}

/// On 300 random words of up to 12 symbols.
pub fn error_of(model: &Swfa<Reals>, truth: impl Fn(&Word) -> f64) -> f64 {
    let mut random = super::seeded(77);
    rms((0..300)
        .map(|index| signal(&model.alphabet, index % 13, &mut random))
        .map(|word| model.value(&word) - truth(&word)))
}

/// A damped spring whose stiffness depends on the input: three states, and degree 2.
pub fn spring(inputs: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    inputs.scan((0.0, 0.0), |(place, speed): &mut (f64, f64), x| {
        (*place, *speed) =
            (*place + 0.2 * *speed, 0.7 * *speed - (0.4 + 0.1 * x) * *place + x + 0.5 * x * x);
        Some(*place)
    })
}

pub fn spring_value(word: &Word) -> f64 {
    spring(word.reals()).last().unwrap_or(0.0)
}

/// With uniform noise of up to `noise`.
pub fn spring_trace(length: usize, noise: f64, random: &mut Random) -> Run {
    let word = signal(&UNIT, length, random);
    let values =
        spring(word.reals()).map(|value| value + noise * random.random_range(-1.0..1.0)).collect();
    Run { word, values }
}

/// Dense, over the unit interval or a finite alphabet, with values that neither grow nor fade fast.
pub fn random_system(
    alphabet: &Alphabet,
    states: usize,
    degree: usize,
    random: &mut Random,
) -> Swfa<Reals> {
    let mut numbers = |count: usize, size: f64| {
        Vec::from_iter((0..count).map(|_| random.random_range(-size..size)))
    };
    let size = 1.5 / (states as f64).sqrt();
    let transition = |pair| {
        let guard = match alphabet.names() {
            0 => Guard::pieces(alphabet, Pieces::new(&Reals, [(0, numbers(degree + 1, size))])),
            names => Guard::table(&Reals, (0..).zip(numbers(names, size))),
        };
        Transition { from: pair / states, to: pair % states, guard }
    };
    let transitions = (0..states * states).map(transition).collect();
    Swfa {
        semiring: Reals,
        alphabet: alphabet.clone(),
        initial: numbers(states, 1.0),
        finals: numbers(states, 1.0),
        transitions,
    }
}

/// A probabilistic automaton in which each state has two moves on each of half the symbols.
pub fn random_source(states: usize, symbols: usize, random: &mut Random) -> Swfa<Reals> {
    let finals = Vec::from_iter((0..states).map(|_| random.random_range(0.05..0.3)));
    let mut transitions = Vec::new();
    for (from, stop) in finals.iter().enumerate() {
        let mut moves = Vec::new();
        for symbol in sample(random, symbols, symbols.div_ceil(2)) {
            moves.extend(
                sample(random, states, 2)
                    .into_iter()
                    .map(|to| (symbol as i64, to, random.random::<f64>().powi(2))),
            );
        }
        let total: f64 = moves.iter().map(|step| step.2).sum();
        let transition = |(symbol, to, weight)| Transition {
            from,
            to,
            guard: Guard::table(&Reals, [(symbol, weight * (1.0 - stop) / total)]),
        };
        transitions.extend(moves.into_iter().map(transition));
    }
    let initial = (0..states).map(|state| f64::from(state == 0)).collect();
    Swfa {
        semiring: Reals,
        alphabet: Alphabet::finite((0..symbols).map(|name| name.to_string())),
        initial,
        finals,
        transitions,
    }
}

/// By what share a model's perplexity on these distinct words exceeds the source's, as in PAutomaC.
pub fn excess_perplexity(model: &Swfa<Reals>, source: &Swfa<Reals>, words: &[Word]) -> f64 {
    let distinct = std::collections::BTreeSet::from_iter(words);
    let [own, truth] = [model, source].map(|swfa| {
        let values = Vec::from_iter(distinct.iter().map(|word| swfa.value(word).max(1e-30)));
        let total: f64 = values.iter().sum();
        Vec::from_iter(values.into_iter().map(|value| value / total))
    });
    truth.iter().zip(own).map(|(truth, own)| truth * (truth / own).ln()).sum::<f64>().exp_m1()
}
