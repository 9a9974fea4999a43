//! The part of the Hankel matrix that is looked at, and the words that it is made of.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::Hankel;
use crate::algebra::floats::Sparse;
use crate::automata::{Symbol, Word};

/// The most cells in a block, each of which is a word.
pub const MAX_CELLS: usize = 1 << 22;

/// Prefixes P, suffixes S, and the symbols σ that are put between them.
#[derive(Clone, Debug)]
pub struct Mask {
    pub prefixes: Vec<Word>,
    pub suffixes: Vec<Word>,
    pub symbols: Vec<Symbol>,
}

impl Mask {
    /// Puts the empty word first on both sides, and leaves out repeats.
    pub fn new(
        prefixes: impl IntoIterator<Item = Word>,
        suffixes: impl IntoIterator<Item = Word>,
        symbols: impl IntoIterator<Item = Symbol>,
    ) -> Self {
        fn side(words: impl IntoIterator<Item = Word>) -> Vec<Word> {
            IndexSet::<Word>::from_iter([Word::default()].into_iter().chain(words))
                .into_iter()
                .collect()
        }
        let symbols = IndexSet::<Symbol>::from_iter(symbols).into_iter().collect();
        Self { prefixes: side(prefixes), suffixes: side(suffixes), symbols }
    }

    /// The `size` commonest prefixes and suffixes of words with their counts, and their commonest symbols.
    pub fn common<'a>(
        words: impl Iterator<Item = (&'a Word, f64)>,
        size: usize,
        symbols: usize,
    ) -> Self {
        const LONGEST: usize = 8;
        let mut counts: [IndexMap<&[Symbol], f64, RandomState>; 3] = Default::default();
        for (word, count) in words {
            for length in 1..=word.len().min(LONGEST) {
                *counts[0].entry(&word[..length]).or_default() += count;
                *counts[1].entry(&word[word.len() - length..]).or_default() += count;
            }
            word.chunks(1).for_each(|symbol| *counts[2].entry(symbol).or_default() += count);
        }
        let [prefixes, suffixes, singles] = counts.map(|counts| {
            counts
                .sorted_by(|a, m, b, n| n.total_cmp(m).then(a.len().cmp(&b.len())))
                .map(|(word, _)| Word::from(word))
        });
        Self::new(
            prefixes.take(size - 1),
            suffixes.take(size - 1),
            singles.take(symbols).map(|word| word[0].clone()),
        )
    }

    /// With only the first prefixes and suffixes.
    pub fn cut(&self, size: usize) -> Self {
        let first = |words: &[Word]| words.iter().take(size).cloned().collect();
        Self {
            prefixes: first(&self.prefixes),
            suffixes: first(&self.suffixes),
            symbols: self.symbols.clone(),
        }
    }

    pub fn cells(&self) -> usize {
        self.prefixes
            .len()
            .saturating_mul(self.suffixes.len())
            .saturating_mul(self.symbols.len() + 1)
    }
}

/// H(Pσε, S) as words. Cells with the same word are one unknown: that is the Hankel constraint.
pub struct Block {
    pub mask: Mask,
    pub words: Vec<Word>,
    /// The word of each cell, row by row: first H(P, S), and then each H(P, x, S).
    pub cells: Vec<usize>,
}

impl Block {
    pub fn new(mask: Mask) -> Self {
        let (mut words, mut cells) = (IndexSet::<Word, RandomState>::default(), Vec::new());
        for middle in [&[][..]].into_iter().chain(mask.symbols.chunks(1)) {
            for prefix in mask.prefixes.iter().map(|prefix| Word::join(prefix, middle)) {
                cells.extend(
                    mask.suffixes
                        .iter()
                        .map(|suffix| words.insert_full(Word::join(&prefix, suffix)).0),
                );
            }
        }
        Self { mask, words: words.into_iter().collect(), cells }
    }

    /// From one value for each word.
    pub fn hankel(&self, values: &[f64]) -> Hankel {
        let (rows, columns) = (self.mask.prefixes.len(), self.mask.suffixes.len());
        let mut blocks = self.cells.chunks_exact(rows * columns).map(|cells| {
            let entry = |(cell, &word): (usize, &usize)| {
                ((cell / columns) as u32, (cell % columns) as u32, values[word])
            };
            Sparse { rows, columns, entries: cells.iter().enumerate().map(entry).collect() }
        });
        let base = blocks.next().expect("a mask holds the empty word");
        Hankel { base, shifted: self.mask.symbols.iter().cloned().zip(blocks).collect() }
    }
}
