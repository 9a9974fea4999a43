//! Random symbols and words. Uniform symbols miss almost all that a real program singles out,
//! so each word draws its symbols in one of several styles.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::algebra::Random;
use crate::automata::{Alphabet, Span, Symbol, Word};

/// Words longer than this hold small symbols only, so that their values stay printable.
const LONGEST_WILD_WORD: usize = 64;

pub fn pick<T: Clone>(items: &[T], random: &mut Random) -> T {
    items.choose(random).expect("there is something to choose from").clone()
}

/// The symbols within 255 of the centre, or the bytes where they are all in the alphabet.
fn small_numbers(span: Span) -> Span {
    let centre = span.clamp(span.centre());
    let bytes = span.within(0, 255).filter(|bytes| bytes.size() == 256);
    let around = span.within(centre.saturating_sub(255), centre.saturating_add(255));
    bytes.or(around).unwrap_or(span)
}

/// An end of the alphabet, a near neighbour of its centre, or a number of any magnitude.
pub fn wild_number(span: Span, random: &mut Random) -> i64 {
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

/// `number` draws the numbers. A symbol that is a word has up to `longest` symbols of its own.
fn symbol_by(
    alphabet: &Alphabet,
    longest: usize,
    number: fn(Span, &mut Random) -> i64,
    random: &mut Random,
) -> Symbol {
    let Alphabet::Word(inner) = alphabet else { return number(alphabet.span(), random).into() };
    let length = random.random_range(0..=longest);
    (0..length).map(|_| symbol_by(inner, longest.min(3), number, random)).collect::<Word>().into()
}

pub fn symbol(alphabet: &Alphabet, random: &mut Random) -> Symbol {
    symbol_by(alphabet, 6, wild_number, random)
}

pub fn small_symbol(alphabet: &Alphabet, random: &mut Random) -> Symbol {
    symbol_by(alphabet, 2, |span, random| small_numbers(span).draw(random), random)
}

/// The least and the greatest of the small symbols.
pub fn small_ends(alphabet: &Alphabet) -> [Symbol; 2] {
    let Alphabet::Word(inner) = alphabet else {
        let small = small_numbers(alphabet.span());
        return [small.first.into(), small.last.into()];
    };
    small_ends(inner).map(|x| Word::from_iter([x]).into())
}

pub fn word(alphabet: &Alphabet, length: usize, random: &mut Random) -> Word {
    let uniform = |alphabet: &Alphabet, random: &mut Random| {
        symbol_by(alphabet, 4, |span, random| span.draw(random), random)
    };
    let is_flat = !matches!(alphabet, Alphabet::Word(_));
    let styles: [fn(&Alphabet, &mut Random) -> Symbol; 4] =
        match length <= LONGEST_WILD_WORD / if is_flat { 1 } else { 4 } {
            true => [uniform, small_symbol, symbol, symbol],
            false => [small_symbol; 4],
        };
    if random.random_ratio(1, 3) {
        let count = random.random_range(1..=4);
        let palette: Vec<Symbol> = (0..count).map(|_| styles[3](alphabet, random)).collect();
        return over(&palette, length, random);
    }
    let style = pick(&styles, random);
    (0..length).map(|_| style(alphabet, random)).collect()
}

pub fn over(palette: &[Symbol], length: usize, random: &mut Random) -> Word {
    (0..length).map(|_| pick(palette, random)).collect()
}

/// One to three edits: a part of `word` is dropped, repeated, or replaced by one symbol.
pub fn mutation(alphabet: &Alphabet, word: &Word, random: &mut Random) -> Word {
    let mut symbols = word.to_vec();
    for _ in 0..random.random_range(1..=3) {
        let start = random.random_range(0..=symbols.len());
        let end = symbols.len().min(start + random.random_range(0..=2));
        let replacement = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => [&symbols[start..end], &symbols[start..end]].concat(),
            2 => word.choose(random).cloned().into_iter().collect(),
            _ => vec![symbol(alphabet, random)],
        };
        symbols.splice(start..end, replacement);
    }
    symbols.into_iter().collect()
}

/// Each power of two and of ten, the number before it, and its negative.
pub fn round_numbers() -> impl Iterator<Item = i64> {
    let powers =
        |base: i64| std::iter::successors(Some(base), move |power| power.checked_mul(base));
    powers(2).chain(powers(10)).flat_map(|power| [power - 1, power, -power])
}
