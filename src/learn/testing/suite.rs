//! The tests that a hypothesis must pass, in the order in which they are asked.
//!
//! Most do not depend on the hypothesis. After a counterexample the next hypothesis meets the
//! same words again, and their answers are already known.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::covers::{
    PACKED_LENGTH, affordable_length, all_words, everyday_symbols, factor_cover, swept_symbols,
};
use super::draw;
use super::guided::Guide;
use crate::algebra::{PrimeField, Random, random_stream};
use crate::automata::{Alphabet, GuardFunction, Swfa, Symbol, Word};
use crate::learn::{Effort, Settings, TableReport};

/// The few words tried before a hypothesis is shown to anybody, in one or two batches.
pub fn probes(settings: &Settings, table: &TableReport, round: u64) -> Vec<Vec<Word>> {
    let alphabet = &settings.alphabet;
    let random = &mut random_stream(settings.seed, &[Stream::Probes as u64, round]);
    let mut words = Vec::new();
    for length in [2, 3, 5, 9] {
        words.push(draw::over(&table.guards.samples, length + 1, random));
        words.push((0..length).map(|_| draw::symbol(alphabet, random)).collect());
    }
    let singles = alphabet.simplest(3).into_iter().map(|x| Word::from_iter([x])).collect();
    if table.prefixes.is_empty() { vec![singles, words] } else { vec![words] }
}

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Probes,
    Lengths,
    Short,
    Examples,
    Packed,
    Long,
    Landmarks,
    Contexts,
    Inner,
    Rejected,
    Continuations,
    Substitutions,
}

pub struct Suite<'a, G> {
    settings: &'a Settings,
    effort: Effort,
    pub(super) alphabet: &'a Alphabet,
    pub(super) hypothesis: &'a Swfa<PrimeField, G>,
    pub(super) table: TableReport,
    /// A short word with a nonzero value, to put other symbols around.
    pub(super) carrier: Word,
}

impl<'a, G: GuardFunction<PrimeField>> Suite<'a, G> {
    /// `nonzero` are the words known to have a nonzero value, oldest first.
    pub fn new<'w>(
        settings: &'a Settings,
        effort: Effort,
        hypothesis: &'a Swfa<PrimeField, G>,
        table: TableReport,
        mut nonzero: impl Iterator<Item = &'w Word>,
    ) -> Self {
        let alphabet = &settings.alphabet;
        let carrier = nonzero.find(|word| (1..=PACKED_LENGTH).contains(&word.len())).cloned();
        let carrier = carrier.unwrap_or_else(|| alphabet.simplest(2).into_iter().collect());
        Self { settings, effort, alphabet, hypothesis, table, carrier }
    }

    /// Each stage is generated only when the one before it has passed.
    pub fn words(&self) -> impl Iterator<Item = Word> + Send {
        let stages: [fn(&Self) -> Vec<Word>; 15] = [
            Self::short_words,
            Self::every_length,
            Self::example_mutations,
            Self::symbols_at_the_ends,
            Self::packed_symbols,
            Self::neighbouring_pairs,
            Self::long_words,
            Self::landmarks_in_context,
            Self::landmarks_together,
            Self::symbols_in_context,
            Self::smallest_nested_words,
            Self::inner_words,
            Self::rejected_words,
            Self::substitutions,
            Self::continuations,
        ];
        stages.into_iter().flat_map(move |stage| stage(self))
    }

    /// Scales a budget that is stated for the standard effort.
    pub(super) fn scaled(&self, standard: usize) -> usize {
        match self.effort {
            Effort::Quick => standard.div_ceil(8),
            Effort::Standard => standard,
            Effort::Thorough => standard * 10,
        }
    }

    pub(super) fn random(&self, stream: Stream, label: usize) -> Random {
        random_stream(self.settings.seed, &[stream as u64, label as u64])
    }

    pub(super) fn guide(&self) -> Guide<'_, G> {
        Guide { hypothesis: self.hypothesis, table: &self.table }
    }

    fn short_words(&self) -> Vec<Word> {
        let random = &mut self.random(Stream::Short, 0);
        (0..self.scaled(96)).map(|index| draw::word(self.alphabet, 1 + index % 8, random)).collect()
    }

    /// A series can be zero on all lengths but one, so none is skipped.
    fn every_length(&self) -> Vec<Word> {
        let longest = 2 * self.hypothesis.states() + 16;
        let of_length = |length: usize| {
            let mut random = self.random(Stream::Lengths, length);
            let count = self.scaled(if length <= 24 { 4 } else { 1 });
            let mut words: Vec<Word> =
                (0..count).map(|_| draw::word(self.alphabet, length, &mut random)).collect();
            words.push(
                (0..length).map(|_| draw::small_symbol(self.alphabet, &mut random)).collect(),
            );
            words
        };
        (1..=longest).flat_map(of_length).collect()
    }

    fn example_mutations(&self) -> Vec<Word> {
        let (examples, random) = (&self.settings.examples, &mut self.random(Stream::Examples, 0));
        let count = self.scaled(256.min(64 * examples.len()));
        (0..count)
            .map(|_| draw::mutation(self.alphabet, &draw::pick(examples, random), random))
            .collect()
    }

    /// Each swept symbol alone, in first place, and in last place.
    fn symbols_at_the_ends(&self) -> Vec<Word> {
        let symbols = swept_symbols(self.alphabet);
        let mut words = Vec::new();
        for (x, y) in symbols.iter().zip(symbols.iter().rev()) {
            let (first, last) =
                (Word::around(&[], x, &self.carrier), Word::around(&self.carrier, y, &[]));
            // One word tests both places, unless one symbol may hide the other.
            if [&first, &last].iter().all(|word| self.hypothesis.value(word) != 0) {
                words.push(Word::around(&first, y, &[]));
            } else {
                words.extend([first, last]);
            }
        }
        if self.effort != Effort::Quick {
            words.extend(symbols.into_iter().map(|x| Word::from_iter([x])));
        }
        words
    }

    pub(super) fn many_symbols(&self) -> Vec<Symbol> {
        self.alphabet.simplest(if self.effort == Effort::Thorough {
            1 << 15
        } else {
            self.scaled(4096)
        })
    }

    /// Many symbols to a word, which finds a lone odd symbol at little cost.
    pub(super) fn packed_symbols(&self) -> Vec<Word> {
        let mut symbols = self.many_symbols();
        symbols.shuffle(&mut self.random(Stream::Packed, 0));
        symbols.extend(
            swept_symbols(self.alphabet).into_iter().flat_map(|x| [x.clone(), x.clone(), x]),
        );
        symbols.chunks(PACKED_LENGTH).map(Word::from).collect()
    }

    /// Every pair of everyday symbols side by side, and longer factors on a smaller alphabet.
    fn neighbouring_pairs(&self) -> Vec<Word> {
        self.pairs_of(self.alphabet)
    }

    fn pairs_of(&self, alphabet: &Alphabet) -> Vec<Word> {
        let symbols = everyday_symbols(alphabet);
        let least = match self.effort {
            Effort::Quick => 0,
            Effort::Thorough if symbols.len() <= 100 => 3,
            _ => 2,
        };
        let mut words =
            factor_cover(&symbols, affordable_length(symbols.len(), self.scaled(8192)).max(least));
        let in_triples = match (alphabet, self.effort) {
            (Alphabet::Text, Effort::Standard) => b'a'..=b'z',
            (Alphabet::Text, Effort::Thorough) => b' '..=b'~',
            _ => return words,
        };
        words.extend(factor_cover(
            &Vec::from_iter(in_triples.map(|byte| Symbol::from(i64::from(byte)))),
            3,
        ));
        words
    }

    /// Counters that wrap or saturate show only on long words.
    fn long_words(&self) -> Vec<Word> {
        let random = &mut self.random(Stream::Long, 0);
        let longest = match self.effort {
            Effort::Quick => 128,
            Effort::Standard => 512,
            Effort::Thorough => 1024,
        };
        let mut words: Vec<Word> = draw::small_ends(self.alphabet)
            .map(|x| std::iter::repeat_n(x, longest).collect())
            .into();
        let mut budget = self.scaled(16_000);
        while budget > 0 {
            let most = draw::pick(&[64, longest / 2, longest], random);
            let length = random.random_range(32..=most);
            words.push(draw::word(self.alphabet, length, random));
            budget = budget.saturating_sub(length);
        }
        words
    }

    /// The sample symbols and both sides of each border.
    pub(super) fn landmarks(&self) -> Vec<Symbol> {
        let guards = &self.table.guards;
        let below =
            guards.borders.iter().filter_map(|&b| self.alphabet.span().within(i64::MIN, b - 1));
        let sides = below.map(|span| span.last).chain(guards.borders.iter().copied());
        let mut landmarks: Vec<Symbol> =
            sides.map(Symbol::from).chain(guards.samples.clone()).collect();
        landmarks.sort();
        landmarks.dedup();
        landmarks
    }

    /// Each landmark, and a random symbol of each interval, in short words from random states.
    fn landmarks_in_context(&self) -> Vec<Word> {
        let random = &mut self.random(Stream::Landmarks, 0);
        let borders = &self.table.guards.borders;
        let pieces = if borders.is_empty() {
            Vec::new()
        } else {
            self.alphabet.span().split(borders.iter().copied())
        };
        let mut symbols = Vec::new();
        for _ in 0..self.scaled(3) {
            symbols.extend(self.landmarks());
            symbols.extend(pieces.iter().map(|piece| Symbol::from(piece.draw(random))));
        }
        symbols.shuffle(random);
        self.guide().visit(&symbols, symbols.len().div_ceil(self.scaled(128)), random)
    }

    /// The symbols that have turned out to matter, in every order.
    fn landmarks_together(&self) -> Vec<Word> {
        let symbols = &self.table.guards.samples;
        let mut words = all_words(symbols, affordable_length(symbols.len(), self.scaled(128)));
        words.extend(factor_cover(symbols, affordable_length(symbols.len(), self.scaled(4096))));
        words
    }

    /// Every short word of the shortest inner words.
    fn smallest_nested_words(&self) -> Vec<Word> {
        let Alphabet::Word(inner) = self.alphabet else { return Vec::new() };
        let symbols: Vec<Symbol> =
            all_words(&inner.simplest(3), 2).into_iter().map(Symbol::from).collect();
        all_words(&symbols, affordable_length(symbols.len(), self.scaled(400)))
    }

    /// Over words, the guards need tests of their own: each is one symbol of a short word.
    fn inner_words(&self) -> Vec<Word> {
        let random = &mut self.random(Stream::Inner, 0);
        let symbols = self.long_symbols(self.alphabet, random);
        let alone = symbols.iter().map(|x| Word::from_iter([x.clone()]));
        if self.hypothesis.states() == 0 {
            alone.collect()
        } else {
            self.guide().visit(&symbols, 1, random)
        }
    }

    /// Words of every length, and words with every pair of everyday symbols, at each depth.
    fn long_symbols(&self, alphabet: &Alphabet, random: &mut Random) -> Vec<Symbol> {
        let Alphabet::Word(inner) = alphabet else { return Vec::new() };
        let lengths = (1..=2 * self.table.guards.samples.len() + 16)
            .chain([PACKED_LENGTH, 4 * PACKED_LENGTH]);
        let lengths = lengths.flat_map(|length| std::iter::repeat_n(length, self.scaled(4)));
        let mut words: Vec<Word> =
            lengths.map(|length| draw::word(inner, length, random)).collect();
        words.extend(self.pairs_of(inner));
        words.extend(self.long_symbols(inner, random).into_iter().map(|x| Word::from_iter([x])));
        words.into_iter().map(Symbol::from).collect()
    }

    /// Each swept symbol several times for each state, among the sample symbols.
    fn symbols_in_context(&self) -> Vec<Word> {
        let random = &mut self.random(Stream::Contexts, 0);
        let repeats = self.scaled((3 * self.hypothesis.states() + 2).min(24));
        // A hypothesis that rejects would take a word for each, and gets substitutions instead.
        let swept = if self.rejects() { Vec::new() } else { swept_symbols(self.alphabet) };
        let mut symbols: Vec<Symbol> =
            swept.iter().cycle().take(repeats * swept.len()).cloned().collect();
        symbols.shuffle(random);
        self.guide().visit(&symbols, PACKED_LENGTH, random)
    }
}
