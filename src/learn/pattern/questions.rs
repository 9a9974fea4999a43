//! Chooses the strings on which the regexes that fit all examples disagree most.

use std::collections::BTreeSet;

use super::Example;
use super::classes::family;
use crate::automata::{Machine, Value, Word};
use crate::learn::machine::QUESTIONS;

/// How many valid examples are varied, and up to what length.
const VARIED: usize = 4;
const LONGEST_VARIED: usize = 200;

/// A regex that is this many bits longer counts half. Bits overstate the odds.
const HALVING_BITS: f32 = 12.0;

/// Each rival comes with the bits that it takes more than the first.
pub fn choose(rivals: &[(f32, &Machine)], examples: &[Example]) -> Vec<Word> {
    let valid = examples
        .iter()
        .filter(|example| example.is_valid && example.characters.len() <= LONGEST_VARIED);
    // Small changes to an example come first, since they are easier to judge.
    let mut pool: Vec<Word> =
        valid.take(VARIED).flat_map(|example| variations(&example.characters)).collect();
    pool.extend(
        rivals.iter().filter_map(|(_, rival)| rivals[0].1.difference(rival).ok().flatten()),
    );
    let dissent = |word: Word| {
        let verdicts: Vec<Value> = rivals.iter().map(|(_, rival)| rival.value(&word)).collect();
        (
            (0..rivals.len()).filter(|&rival| verdicts[rival] != verdicts[0]).collect::<Vec<_>>(),
            word,
        )
    };
    let pool: Vec<(Vec<usize>, Word)> = pool.into_iter().map(dissent).collect();

    let mut weights: Vec<f32> =
        rivals.iter().map(|(bits, _)| (-bits / HALVING_BITS).exp2()).collect();
    let mut questions = Vec::new();
    while questions.len() < QUESTIONS {
        let all: f32 = weights.iter().sum();
        let balance = |dissenters: &[usize]| {
            let weight: f32 = dissenters.iter().map(|&rival| weights[rival]).sum();
            weight.min(all - weight)
        };
        let best = pool.iter().rev().max_by(|a, b| balance(&a.0).total_cmp(&balance(&b.0)));
        let Some((dissenters, word)) = best.filter(|best| balance(&best.0) > 0.0) else { break };
        dissenters.iter().for_each(|&rival| weights[rival] = 0.0);
        questions.push(word.clone());
    }
    questions
}

/// With one run longer, shorter, left out, at an end of its family, or of another family.
fn variations(text: &[char]) -> Vec<Word> {
    let (mut words, mut start) = (Vec::new(), 0);
    for run in text.chunk_by(|&a, &b| family(a) == family(b)) {
        let (before, after) = (&text[..start], &text[start + run.len()..]);
        let (first, last) = family(run[0]);
        let mut changed = vec![
            [run, &run[..1]].concat(),
            run[1..].to_vec(),
            Vec::new(),
            [run, run, run].concat(),
        ];
        changed.extend([last, first].map(|end| vec![end; run.len()]));
        let others =
            BTreeSet::from(['7', 'a', 'A', 'x', 'X']).into_iter().filter(|_| first != last);
        changed.extend(others.map(|other| [&run[1..], &[other]].concat()));
        words.extend(
            changed
                .iter()
                .map(|run| Word::from_text(&String::from_iter([before, run, after].concat()))),
        );
        start += run.len();
    }
    words
}
