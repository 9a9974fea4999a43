//! Finds the regex that describes valid strings in the fewest bits, and rejects the invalid ones.
//!
//! The bits are those of the regex, plus those that pick each valid string out of it. So a class
//! or a count is as narrow as the examples pay for. The search runs on a sample, which grows by
//! the examples that the last result got wrong.

mod candidate;
mod classes;
mod cuts;
mod decimals;
mod fields;
mod numbers;
mod questions;
mod search;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Stop;
use crate::automata::{Machine, Regex, Value, Word};
use candidate::Sample;
use search::Search;

/// How many valid strings the search starts with, and how many of each kind a round adds.
const FIRST_VALID: usize = 40;
const ADDED: usize = 6;
const ROUNDS: usize = 10;

pub struct Description {
    pub dfa: Machine,
    /// No pattern fitted, so some examples are listed or left out one by one.
    pub has_exceptions: bool,
    pub questions: Vec<Word>,
}

struct Example {
    word: Word,
    characters: Vec<char>,
    is_valid: bool,
}

impl Example {
    fn refutes(&self, dfa: &Machine) -> bool {
        dfa.value(&self.word) != Value::Boolean(self.is_valid)
    }
}

/// For examples over text, at least one of them valid. `None` if no regex of a fair size fits.
pub fn describe(
    examples: &[(Word, Value)],
    proceed: &dyn Fn() -> Result<(), Stop>,
) -> Result<Option<Description>, Stop> {
    let example = |(word, value): &(Word, Value)| Example {
        word: word.clone(),
        characters: word.characters().collect(),
        is_valid: *value == Value::Boolean(true),
    };
    let mut examples: Vec<Example> = examples.iter().map(example).collect();
    // The order of the lines in a file should not matter, and a sorted one is a poor sample.
    examples.sort_by_cached_key(|example| (scrambled(&example.characters), example.word.clone()));
    let mut chosen = varied(examples.iter().filter(|example| example.is_valid), FIRST_VALID);
    let mut closest: Option<(usize, Machine)> = None;
    for _ in 0..ROUNDS {
        proceed()?;
        let candidates = Search::default()
            .describe(&Sample::of(chosen.iter().map(|e| (&e.characters[..], e.is_valid))));
        let built = candidates
            .iter()
            .filter_map(|candidate| Some((candidate, candidate.regex.tidied().to_dfa().ok()?)));
        let mut built: Vec<_> = built.collect();
        built.sort_by_cached_key(|(_, dfa)| {
            chosen.iter().filter(|example| example.refutes(dfa)).count()
        });
        let Some((best, dfa)) = built.first() else { break };
        let wrong: Vec<&Example> = examples.iter().filter(|example| example.refutes(dfa)).collect();
        if wrong.is_empty() {
            let fits =
                |(_, dfa): &&(_, Machine)| !examples.iter().any(|example| example.refutes(dfa));
            let rivals: Vec<_> = built
                .iter()
                .filter(fits)
                .map(|(rival, dfa)| (rival.bits - best.bits, dfa))
                .collect();
            let questions = questions::choose(&rivals, &examples);
            return Ok(Some(Description {
                dfa: dfa.clone(),
                has_exceptions: best.is_a_list,
                questions,
            }));
        }
        if closest.as_ref().is_none_or(|closest| wrong.len() < closest.0) {
            closest = Some((wrong.len(), dfa.clone()));
        }
        let new = wrong
            .iter()
            .copied()
            .filter(|&example| chosen.iter().all(|old| old.word != example.word));
        let new = [true, false]
            .map(|is_valid| {
                varied(new.clone().filter(|example| example.is_valid == is_valid), ADDED)
            })
            .concat();
        if new.is_empty() {
            break;
        }
        chosen.extend(new);
    }
    Ok(closest.and_then(|(_, dfa)| with_exceptions(&dfa, &examples)))
}

fn with_exceptions(dfa: &Machine, examples: &[Example]) -> Option<Description> {
    let wrong = examples.iter().filter(|example| example.refutes(dfa));
    let listed = Regex::Choice(
        wrong.map(|example| Regex::literal(example.characters.iter().copied())).collect(),
    );
    let dfa = dfa.flipped_on(&listed.to_dfa().ok()?).ok()?;
    Some(Description { dfa, has_exceptions: true, questions: Vec::new() })
}

fn scrambled(characters: &[char]) -> u64 {
    characters.iter().fold(0, |hash: u64, &character| {
        (hash ^ u64::from(character)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    })
}

/// Up to `count` examples, taking one of each shape in turn.
fn varied<'a>(examples: impl Iterator<Item = &'a Example>, count: usize) -> Vec<&'a Example> {
    let mut shapes = IndexMap::<_, usize, RandomState>::default();
    let mut ranked: Vec<(usize, &Example)> = Vec::new();
    for example in examples {
        let before = shapes.entry(classes::shape(&example.characters)).or_default();
        ranked.push((*before, example));
        *before += 1;
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().take(count).map(|(_, example)| example).collect()
}
