//! The further tests for a hypothesis that rejects most words, as a validator's does.

use rand::seq::SliceRandom;

use super::covers::{everyday_symbols, swept_symbols};
use super::draw;
use super::suite::{Stream, Suite};
use crate::algebra::PrimeField;
use crate::automata::{GuardFunction, Word};

impl<G: GuardFunction<PrimeField>> Suite<'_, G> {
    /// Whether some symbol takes the hypothesis to weight zero for good, as in a validator. All that
    /// follows it in a long word then tests nothing.
    fn rejects(&self) -> bool {
        let sample = self.packed_symbols();
        sample.iter().take(2).chain(sample.last()).any(|word| self.guide().dies_on(word))
    }

    /// What packing would have hidden, in words of its own.
    pub(super) fn rejected_words(&self) -> Vec<Word> {
        if !self.rejects() {
            return Vec::new();
        }
        let (many, everyday) = (self.many_symbols(), everyday_symbols(self.alphabet));
        let mut words: Vec<Word> =
            everyday.iter().map(|x| Word::from_iter([x.clone(), x.clone()])).collect();
        let random = &mut self.random(Stream::Rejected, 0);
        let count = if everyday.is_empty() { 0 } else { self.scaled(2048) };
        words
            .extend((0..count).map(|index| draw::over(&everyday, [2, 3, 3, 4][index % 4], random)));
        words.extend(many.iter().map(|x| Word::from_iter([x.clone()])));
        if self.hypothesis.states() > 1 {
            words.extend(
                many[..many.len().div_ceil(4)].iter().map(|x| Word::around(&self.carrier, x, &[])),
            );
        }
        words
    }

    /// A rejected symbol may open something that known symbols complete.
    pub(super) fn continuations(&self) -> Vec<Word> {
        if self.hypothesis.states() == 0 || !self.rejects() {
            return Vec::new();
        }
        let (random, swept) =
            (&mut self.random(Stream::Continuations, 0), swept_symbols(self.alphabet));
        let symbols = swept.iter().cycle().take(self.scaled(12) * swept.len());
        symbols.filter_map(|x| self.guide().beyond(x, random)).collect()
    }

    /// The whole row of the table for each state and swept symbol that the hypothesis survives.
    pub(super) fn live_rows(&self) -> Vec<Word> {
        if !self.rejects() {
            return Vec::new();
        }
        let (table, swept) = (&self.table, swept_symbols(self.alphabet));
        let mut rows: Vec<Word> = table
            .prefixes
            .iter()
            .flat_map(|p| swept.iter().map(|x| Word::around(p, x, &[])))
            .collect();
        rows.shuffle(&mut self.random(Stream::Rows, 0));
        let live = rows.iter().filter(|row| !self.guide().dies_on(row));
        live.flat_map(|row| table.suffixes.iter().map(|suffix| Word::join(row, suffix)))
            .take(self.scaled(4096))
            .collect()
    }
}
