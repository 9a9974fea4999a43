//! Symbols and words, over any alphabet.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// The most symbols in a word that is read or asked.
pub const MAX_WORD_LENGTH: usize = 100_000;

/// The most steps in a trace with real values.
pub const MAX_TRACE_LENGTH: usize = 2_000_000;

/// One letter of a word. Its alphabet says what it means.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// An integer, a code point, the position of a name in a finite alphabet, or the
    /// [rank](Self::from_real) of a float.
    Number(i64),
    /// A whole word, as the argument of a guard that is itself an automaton; or the channels of
    /// a vector.
    Word(Word),
}

impl Symbol {
    /// A float is kept as its rank among all floats, counted from zero. That keeps their order,
    /// makes the two zeros one, and lets borders and spans work as they do on integers.
    pub fn from_real(x: f64) -> Self {
        let rank = x.abs().to_bits() as i64;
        Self::Number(if x < 0.0 { -rank } else { rank })
    }

    /// A symbol of a vector alphabet.
    pub fn from_reals(channels: impl IntoIterator<Item = f64>) -> Self {
        Self::Word(Word::from_reals(channels))
    }

    /// For a symbol of a real alphabet, or a channel of a vector.
    pub fn real(&self) -> f64 {
        f64::from_bits(self.number().unsigned_abs()).copysign(self.number() as f64)
    }
    /// # Panics
    /// If the symbol is a word.
    pub fn number(&self) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::Word(_) => panic!("a symbol of a word alphabet is not a number"),
        }
    }

    /// # Panics
    /// If the symbol is a number.
    pub fn word(&self) -> &Word {
        match self {
            Self::Word(word) => word,
            Self::Number(_) => panic!("only a symbol of a word alphabet is a word"),
        }
    }
}

// One alphabet never mixes the variants, so hashing the tag would only double the work.
impl Hash for Symbol {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Number(number) => number.hash(hasher),
            Self::Word(word) => word.hash(hasher),
        }
    }
}

impl From<i64> for Symbol {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<Word> for Symbol {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}

/// A sequence of symbols that is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(Arc<[Symbol]>);

impl Word {
    /// One after the other.
    pub fn join(prefix: &[Symbol], suffix: &[Symbol]) -> Self {
        prefix.iter().chain(suffix).cloned().collect()
    }

    /// The same, with a symbol between them.
    pub fn around(prefix: &[Symbol], symbol: &Symbol, suffix: &[Symbol]) -> Self {
        prefix.iter().chain([symbol]).chain(suffix).cloned().collect()
    }

    /// A word over a real alphabet.
    pub fn from_reals(reals: impl IntoIterator<Item = f64>) -> Self {
        reals.into_iter().map(Symbol::from_real).collect()
    }

    /// For a word over a real alphabet, or the channels of a vector.
    pub fn reals(&self) -> impl Iterator<Item = f64> {
        self.iter().map(Symbol::real)
    }

    /// A word over text.
    pub fn from_text(text: &str) -> Self {
        text.chars().map(|character| i64::from(u32::from(character))).collect()
    }

    /// # Panics
    /// Unless the word is over text.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.numbers().map(|code| char::from_u32(code as u32).expect("text holds scalar values"))
    }

    /// # Panics
    /// If the symbols are words.
    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.iter().map(Symbol::number)
    }
}

impl Deref for Word {
    type Target = [Symbol];

    fn deref(&self) -> &[Symbol] {
        &self.0
    }
}

impl From<&[Symbol]> for Word {
    fn from(symbols: &[Symbol]) -> Self {
        Self(symbols.into())
    }
}

impl<T: Into<Symbol>> FromIterator<T> for Word {
    fn from_iter<I: IntoIterator<Item = T>>(symbols: I) -> Self {
        Self(symbols.into_iter().map(Into::into).collect())
    }
}
