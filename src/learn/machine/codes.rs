//! Small numbers for the symbols that have come up, since a tree cannot hold a wide alphabet.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::automata::{Alphabet, Input};

pub struct Codes {
    /// The symbols from 0 up to this are their own codes: all of a finite alphabet, or ASCII.
    pub direct: usize,
    others: IndexSet<i64, RandomState>,
}

impl Codes {
    pub fn new(alphabet: &Alphabet) -> Self {
        let direct = if let Alphabet::Finite(names) = alphabet { names.len() } else { 128 };
        Self { direct, others: IndexSet::default() }
    }

    pub fn len(&self) -> usize {
        self.direct + self.others.len()
    }

    pub fn input(&mut self, symbol: i64) -> Input {
        let direct = usize::try_from(symbol).ok().filter(|&code| code < self.direct);
        direct.unwrap_or_else(|| self.direct + self.others.insert_full(symbol).0) as Input
    }

    pub fn inputs(&mut self, symbols: impl IntoIterator<Item = i64>) -> Vec<Input> {
        symbols.into_iter().map(|symbol| self.input(symbol)).collect()
    }

    pub fn symbol(&self, input: Input) -> i64 {
        (input as usize).checked_sub(self.direct).map_or(input.into(), |place| self.others[place])
    }
}
