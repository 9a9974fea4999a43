//! Random tests: words that the hypothesis accepts or the user gave, as they are or changed a little.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::chart::Chart;
use crate::algebra::Random;
use crate::automata::Span;
use crate::learn::testing::wild_number;

/// A walk takes its shortest way to acceptance after this many free steps.
const LONGEST_WALK: usize = 40;

pub fn test(chart: &Chart, random: &mut Random) -> Vec<i64> {
    if chart.edges[0].is_empty() {
        return guess(chart, random);
    }
    let mut word = accepted(chart, random);
    for _ in 0..*[0, 0, 1, 1, 1, 1, 1, 2, 2, 3].choose(random).expect("there are counts") {
        mutate(chart, &mut word, random);
    }
    word
}

/// With nothing to start from: runs of a few symbols.
fn guess(chart: &Chart, random: &mut Random) -> Vec<i64> {
    let palette = [symbol(chart, random), symbol(chart, random)];
    let runs = (0..random.random_range(1..=3)).map(|run| {
        vec![palette[run % 2]; 1 + random.random_range(0..4) * random.random_range(0..6)]
    });
    runs.flatten().collect()
}

fn accepted(chart: &Chart, random: &mut Random) -> Vec<i64> {
    let state = *chart.live.choose(random).expect("the initial state counts");
    match random.random_range(0..8) {
        0 if let Some(example) = chart.examples.choose(random) => example.clone(),
        0..4 => walk(chart, 0, random),
        _ => [chart.access[state].clone(), walk(chart, state, random)].concat(),
    }
}

/// A word that `state` accepts.
fn walk(chart: &Chart, mut state: usize, random: &mut Random) -> Vec<i64> {
    let mut word = Vec::new();
    while word.len() < LONGEST_WALK && !(chart.dfa.accepts(state) && random.random_ratio(1, 3)) {
        let Some((target, spans)) = chart.edges[state].choose(random) else { break };
        word.push(member(chart, *spans.choose(random).expect("an edge has symbols"), random));
        state = *target;
    }
    word.extend(&chart.completions[state]);
    word
}

fn member(chart: &Chart, span: Span, random: &mut Random) -> i64 {
    match random.random_range(0..8) {
        0 => span.first,
        1 => span.last,
        _ if chart.is_text() => span.within(0, 127).unwrap_or(span).draw(random),
        _ => wild_number(span, random),
    }
}

/// Mostly one that some state accepts.
fn symbol(chart: &Chart, random: &mut Random) -> i64 {
    let span = chart.dfa.alphabet().span();
    let edge = chart.live.choose(random).and_then(|&state| chart.edges[state].choose(random));
    match (random.random_range(0..16), edge.and_then(|edge| edge.1.choose(random))) {
        (0..10, Some(&known)) => member(chart, known, random),
        (0..12, _) => *chart.classes.choose(random).expect("there are classes"),
        (12..15, _) if chart.is_text() => random.random_range(0x20..0x7F),
        _ => wild_number(span, random),
    }
}

fn mutate(chart: &Chart, word: &mut Vec<i64>, random: &mut Random) {
    let part = |word: &[i64], random: &mut Random| {
        let start = random.random_range(0..=word.len());
        start..random.random_range(start..=word.len())
    };
    let (at, length) = (random.random_range(0..=word.len()), word.len());
    let (range, new) = match random.random_range(0..10) {
        0 => (at..at, vec![symbol(chart, random)]),
        1 | 2 => (at..length.min(at + 1), vec![symbol(chart, random)]),
        3 => (at..length.min(at + 1), Vec::new()),
        4 => (part(word, random), Vec::new()),
        // A part comes twice.
        5 => {
            let range = part(word, random);
            (range.end..range.end, word[range].to_vec())
        }
        // One more field, after some separator or none.
        6 | 7 => {
            let other = accepted(chart, random);
            let separator = random.random_bool(0.5).then(|| symbol(chart, random));
            let end = if random.random_bool(0.5) { length } else { at };
            (
                end..end,
                separator.into_iter().chain(other[part(&other, random)].iter().copied()).collect(),
            )
        }
        // The end of another word.
        _ => {
            let state = *chart.live.choose(random).expect("the initial state counts");
            let separator = random.random_bool(0.5).then(|| symbol(chart, random));
            (at..length, separator.into_iter().chain(walk(chart, state, random)).collect())
        }
    };
    word.splice(range, new);
}
