//! The further tests for a hypothesis that rejects most words, as a validator's does.

use super::covers::{everyday_symbols, swept_symbols};
use super::draw;
use super::suite::{Stream, Suite};
use crate::algebra::PrimeField;
use crate::automata::{GuardFunction, Word};

impl<G: GuardFunction<PrimeField>> Suite<'_, G> {
    /// Whether some symbol takes the hypothesis to weight zero for good, as in a validator. All that
    /// follows it in a long word then tests nothing.
    pub(super) fn rejects(&self) -> bool {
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

    /// Words that the hypothesis accepts, with each swept symbol in them, and each landmark often.
    pub(super) fn substitutions(&self) -> Vec<Word> {
        if self.hypothesis.states() == 0 || !self.rejects() {
            return Vec::new();
        }
        let (swept, landmarks) = (swept_symbols(self.alphabet), self.landmarks());
        let symbols = landmarks
            .iter()
            .cycle()
            .take(self.scaled(1024))
            .chain(swept.iter().cycle().take(self.scaled(20) * swept.len()));
        let random = &mut self.random(Stream::Substitutions, 0);
        symbols.map(|x| self.guide().through(x, random)).collect()
    }
}
