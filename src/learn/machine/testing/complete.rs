//! A test suite that every wrong machine within a bound on its states fails: the method of
//! harmonized state identifiers (Luo, Petrenko and Bochmann, 1995).
//!
//! Each test is an access word, any word of up to one input more than the states that the
//! hypothesis may lack, and an identifier of the state that this leads to.

use super::map::Map;
use crate::automata::Input;

/// The fewest words that the suite can have, none a prefix of another.
pub fn size(map: &Map, missing: usize) -> f64 {
    let (states, inputs) = (map.machine.states() as f64, map.inputs as f64);

    // The other transitions are on the way to a state.
    (states * inputs - states + 1.0) * inputs.powf(missing as f64)
}

/// The longest words come first, because they may answer the shorter ones.
pub fn suite<'a>(map: &'a Map, missing: usize) -> impl Iterator<Item = Vec<Input>> + 'a {
    let middles = (0..=missing + 1).rev().flat_map(|length| all_words(map.inputs as Input, length));
    middles.flat_map(move |middle| {
        let tests = map.access.iter().enumerate().flat_map(|(state, access)| {
            let end = middle.iter().fold(state, |state, &input| map.machine.target(state, input));
            let suffixes = map.identifiers[end].iter().map(|&word| &map.separators[word][..]);
            suffixes.chain([&[][..]]).map(|suffix| [access, &middle, suffix].concat())
        });
        tests.collect::<Vec<_>>()
    })
}

fn all_words(inputs: Input, length: usize) -> impl Iterator<Item = Vec<Input>> {
    std::iter::successors(Some(vec![0; length]), move |word| {
        let place = word.iter().rposition(|&input| input + 1 < inputs)?;
        let mut next = word.clone();
        next[place] += 1;
        next[place + 1..].fill(0);
        Some(next)
    })
}
