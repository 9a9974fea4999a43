//! Sets of words that leave nothing of some kind out.

use std::collections::BTreeSet;

use crate::automata::{Alphabet, Span, Symbol, Word};

/// The length of the words into which a long sequence is cut.
pub const PACKED_LENGTH: usize = 64;

/// Characters that programs treat specially: spaces, line ends, marks, and the ends of ranges.
const NOTABLE_CHARACTERS: [i64; 12] =
    [0x85, 0xA0, 0xE9, 0x301, 0x663, 0x2028, 0x2029, 0xD7FF, 0xE000, 0xFEFF, 0xFFFD, 0x1F600];

/// A whole small alphabet, or all of ASCII in text. Empty for any other alphabet.
pub fn everyday_symbols(alphabet: &Alphabet) -> Vec<Symbol> {
    match alphabet {
        Alphabet::Text => (0..128).map(Symbol::from).collect(),
        Alphabet::Word(_) => Vec::new(),
        _ => {
            Some(alphabet.simplest(257)).filter(|symbols| symbols.len() <= 256).unwrap_or_default()
        }
    }
}

/// The symbols that get tests of their own: the everyday ones, the simplest, the alphabet's
/// ends, and both sides of each power of two and of ten. Among words: those symbols alone.
pub fn swept_symbols(alphabet: &Alphabet) -> Vec<Symbol> {
    if let Alphabet::Word(inner) = alphabet {
        let singles = swept_symbols(inner).into_iter().map(|x| Word::from_iter([x]));
        return [Word::default()].into_iter().chain(singles).map(Symbol::from).collect();
    }
    let span = alphabet.span();

    let mut numbers: BTreeSet<i64> = span.simplest().take(33).collect();
    numbers.extend(everyday_symbols(alphabet).iter().map(Symbol::number));
    numbers.extend(super::round_numbers());
    numbers.extend([
        span.first,
        span.first.saturating_add(1),
        span.last.saturating_sub(1),
        span.last,
    ]);
    if span == Span::TEXT {
        numbers.extend(NOTABLE_CHARACTERS);
    }
    numbers.into_iter().filter(|&x| span.contains(x)).map(Symbol::from).collect()
}

/// The greatest length for which there are at most `budget` words over `symbols`.
pub fn affordable_length(symbols: usize, budget: usize) -> usize {
    budget.max(1).ilog(symbols.max(2)) as usize
}

/// Every word of up to `length` symbols, shortest first.
pub fn all_words(symbols: &[Symbol], length: usize) -> Vec<Word> {
    let mut words = vec![Word::default()];
    let mut next = 0;
    while let Some(word) = words.get(next).filter(|word| word.len() < length).cloned() {
        words.extend(symbols.iter().map(|x| Word::around(&word, x, &[])));
        next += 1;
    }
    words
}

/// A few long words in which every word of `order` symbols occurs: a de Bruijn sequence, built
/// from Lyndon words by Duval's algorithm, and cut with overlaps.
pub fn factor_cover(symbols: &[Symbol], order: usize) -> Vec<Word> {
    if symbols.is_empty() || order == 0 {
        return Vec::new();
    }
    let (mut sequence, mut lyndon) = (Vec::new(), vec![0]);
    while !lyndon.is_empty() {
        if order.is_multiple_of(lyndon.len()) {
            sequence.extend(lyndon.iter().map(|&index: &usize| symbols[index].clone()));
        }
        lyndon = lyndon.iter().copied().cycle().take(order).collect();
        while lyndon.pop_if(|last| *last + 1 == symbols.len()).is_some() {}
        if let Some(last) = lyndon.last_mut() {
            *last += 1;
        }
    }
    let length = sequence.len();
    sequence.extend(std::iter::repeat_n(symbols[0].clone(), order - 1));
    let cut = |start| sequence[start..sequence.len().min(start + PACKED_LENGTH)].into();
    (0..length).step_by(PACKED_LENGTH + 1 - order).map(cut).collect()
}
