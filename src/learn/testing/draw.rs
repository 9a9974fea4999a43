//! Random symbols and words. Uniform symbols miss almost all that a real program singles out,
//! so each word draws its symbols in one of several styles.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::algebra::Random;
use crate::automata::{Span, Symbol, Word};

/// Words longer than this hold small symbols only, so that their values stay printable.
const LONGEST_WILD_WORD: usize = 64;

pub fn pick<T: Clone>(items: &[T], random: &mut Random) -> T {
    items.choose(random).expect("there is something to choose from").clone()
}

/// The 256 symbols nearest to the centre, or the bytes where they are all in the alphabet.
pub fn small_symbols(span: Span) -> Span {
    let centre = span.clamp(span.centre());
    let bytes = span.within(0, 255).filter(|bytes| bytes.size() == 256);
    let around = span.within(centre.saturating_sub(255), centre.saturating_add(255));
    bytes.or(around).unwrap_or(span)
}

/// An end of the alphabet, a near neighbour of its centre, or a number of any magnitude.
pub fn symbol(span: Span, random: &mut Random) -> i64 {
    let reach = match random.random_range(0..8) {
        0 => return pick(&[span.first, span.last], random),
        1 | 2 => return span.draw(random),
        3 | 4 => 4,
        _ => 1 << random.random_range(0..=span.size().ilog2().min(62)),
    };
    let centre = span.clamp(span.centre());
    span.within(centre.saturating_sub(reach), centre.saturating_add(reach))
        .unwrap_or(span)
        .draw(random)
}

pub fn word(span: Span, length: usize, random: &mut Random) -> Word {
    let span = if length > LONGEST_WILD_WORD { small_symbols(span) } else { span };
    match random.random_range(0..6) {
        0 => (0..length).map(|_| span.draw(random)).collect(),
        1 => (0..length).map(|_| small_symbols(span).draw(random)).collect(),
        2 | 3 => (0..length).map(|_| symbol(span, random)).collect(),
        _ => {
            let count = random.random_range(1..=4);
            let palette: Vec<Symbol> = (0..count).map(|_| symbol(span, random).into()).collect();
            over(&palette, length, random)
        }
    }
}

pub fn over(palette: &[Symbol], length: usize, random: &mut Random) -> Word {
    (0..length).map(|_| pick(palette, random)).collect()
}

/// One to three edits: a part of `word` is dropped, repeated, or replaced by one symbol.
pub fn mutation(span: Span, word: &Word, random: &mut Random) -> Word {
    let mut symbols = word.to_vec();
    for _ in 0..random.random_range(1..=3) {
        let start = random.random_range(0..=symbols.len());
        let end = symbols.len().min(start + random.random_range(0..=2));
        let replacement = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => [&symbols[start..end], &symbols[start..end]].concat(),
            2 => word.choose(random).cloned().into_iter().collect(),
            _ => vec![symbol(span, random).into()],
        };
        symbols.splice(start..end, replacement);
    }
    symbols.into_iter().collect()
}
