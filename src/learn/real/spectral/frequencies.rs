//! The Hankel block of a sample's frequencies (section 5.3.1 of the thesis). A word that was never
//! drawn counts as zero, so the block is sparse.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Hankel, Mask};
use crate::algebra::floats::Sparse;
use crate::automata::{Symbol, Word};

/// From distinct words with their counts.
pub fn of_sample(sample: &[(Word, f64)], mask: &Mask) -> Hankel {
    fn index(words: &[Word]) -> (HashMap<&[Symbol], u32>, usize) {
        let longest = words.iter().map(|word| word.len()).max().unwrap_or(0);
        (words.iter().map(|word| &word[..]).zip(0..).collect(), longest)
    }
    let ((rows, longest_prefix), (columns, longest_suffix)) =
        (index(&mask.prefixes), index(&mask.suffixes));
    let total: f64 = sample.iter().map(|(_, count)| count).sum();
    let mut base = Sparse { rows: rows.len(), columns: columns.len(), entries: Vec::new() };
    let mut shifted: BTreeMap<&Symbol, Sparse> =
        mask.symbols.iter().map(|symbol| (symbol, base.clone())).collect();
    for (word, count) in sample {
        let cuts = word.len().saturating_sub(longest_suffix + 1)..=word.len().min(longest_prefix);
        for (cut, &row) in cuts.filter_map(|cut| Some((cut, rows.get(&word[..cut])?))) {
            let entry =
                |start: usize| Some((row, *columns.get(word.get(start..)?)?, count / total));
            base.entries.extend(entry(cut));
            if let Some(block) = word.get(cut).and_then(|symbol| shifted.get_mut(symbol)) {
                block.entries.extend(entry(cut + 1));
            }
        }
    }
    for block in shifted.values_mut().chain([&mut base]) {
        block.entries.sort_unstable_by_key(|&(row, column, _)| (row, column));
    }
    Hankel {
        base,
        shifted: shifted.into_iter().map(|(symbol, block)| (symbol.clone(), block)).collect(),
    }
}
