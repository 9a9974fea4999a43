//! A sample as a prefix tree, laid out so that a whole level moves through one matrix at a time.

use std::ops::Range;

/// A word as symbol classes, with how often it was drawn.
pub type Drawn = (Vec<u32>, f64);

/// Node 0 is the empty word. A parent comes before its children.
pub struct Tree {
    pub parents: Vec<u32>,
    /// How many words end at each node.
    pub ends: Vec<f64>,
    /// Nodes of one depth that are reached by the same symbol.
    pub groups: Vec<(usize, Range<usize>)>,
    pub words: f64,
    /// Symbols and ends, over all words.
    pub events: f64,
}

/// A tree holds about this many symbols, so that its vectors stay in the cache.
const TREE_SYMBOLS: usize = 1 << 15;

impl Tree {
    /// Words that are sorted share the most.
    pub fn forest(sample: &[Drawn], most_symbols: Option<usize>) -> Vec<Self> {
        let (mut trees, mut start, mut symbols) = (Vec::new(), 0, 0);
        for (index, (word, _)) in sample.iter().enumerate() {
            symbols += word.len() + 1;
            if symbols >= most_symbols.unwrap_or(TREE_SYMBOLS) || index + 1 == sample.len() {
                trees.push(Self::new(&sample[start..=index]));
                (start, symbols) = (index + 1, 0);
            }
        }
        trees
    }

    fn new(sample: &[Drawn]) -> Self {
        let words = sample.iter().map(|(_, count)| count).sum();
        let events = sample.iter().map(|(word, count)| count * (word.len() + 1) as f64).sum();
        let mut tree =
            Self { parents: vec![0], ends: vec![0.0], groups: Vec::new(), words, events };
        let mut open = Vec::from_iter(sample.iter().map(|drawn| (drawn, 0)));
        for depth in 0.. {
            for ((_, count), node) in open.extract_if(.., |((word, _), _)| word.len() == depth) {
                tree.ends[node as usize] += count;
            }
            if open.is_empty() {
                break;
            }
            open.sort_by_key(|&((word, _), node)| (word[depth], node));
            for group in open.chunk_by_mut(|a, b| a.0.0[depth] == b.0.0[depth]) {
                let (symbol, start) = (group[0].0.0[depth] as usize, tree.parents.len());
                for siblings in group.chunk_by_mut(|a, b| a.1 == b.1) {
                    tree.parents.push(siblings[0].1);
                    siblings.iter_mut().for_each(|(_, node)| *node = tree.ends.len() as u32);
                    tree.ends.push(0.0);
                }
                tree.groups.push((symbol, start..tree.parents.len()));
            }
        }
        tree
    }
}
