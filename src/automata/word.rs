//! Symbols and words, over any alphabet.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// The most symbols in a word that is read or asked.
pub const MAX_WORD_LENGTH: usize = 100_000;

/// One letter of a word. Its alphabet says what it means.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// An integer, a code point, or the position of a name in a finite alphabet.
    Number(i64),
    /// A whole word, as the argument of a guard that is itself an automaton.
    Word(Word),
}

impl Symbol {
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
    pub fn join(prefix: &[Symbol], suffix: &[Symbol]) -> Self {
        prefix.iter().chain(suffix).cloned().collect()
    }

    pub fn around(prefix: &[Symbol], symbol: &Symbol, suffix: &[Symbol]) -> Self {
        prefix.iter().chain([symbol]).chain(suffix).cloned().collect()
    }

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
