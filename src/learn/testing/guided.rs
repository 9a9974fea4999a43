//! Words that follow the hypothesis, so that a test is not lost in states of weight zero.

use rand::RngExt;

use super::covers::PACKED_LENGTH;
use super::draw::pick;
use crate::algebra::{PrimeField, Random, Semiring};
use crate::automata::{GuardFunction, Swfa, Symbol, Word};
use crate::learn::TableReport;

/// How many choices are tried for one that keeps a word's weight from vanishing.
const TRIES: usize = 6;

pub struct Guide<'a, G> {
    pub hypothesis: &'a Swfa<PrimeField, G>,
    pub table: &'a TableReport,
}

/// A word under construction, with the weights that it has reached.
struct Walk {
    symbols: Vec<Symbol>,
    weights: Vec<u64>,
}

impl<G: GuardFunction<PrimeField>> Guide<'_, G> {
    /// Words that hold each of `symbols` once, each after a random walk of its own. A word goes
    /// on to the next symbol while the hypothesis is still alive, up to `per_word` of them.
    pub fn visit(&self, symbols: &[Symbol], per_word: usize, random: &mut Random) -> Vec<Word> {
        let (mut words, mut rest) = (Vec::new(), symbols.iter().peekable());
        while self.hypothesis.states() > 0 && rest.peek().is_some() {
            let mut walk = self.start();
            self.append(&mut walk, &pick(&self.table.prefixes, random));
            for x in rest.by_ref().take(per_word) {
                for _ in 0..random.random_range(0..=2) {
                    self.wander(&mut walk, random);
                }
                self.append(&mut walk, std::slice::from_ref(x));
                if !is_alive(&walk.weights) || walk.symbols.len() >= PACKED_LENGTH {
                    break;
                }
            }
            words.push(self.finish(walk, random));
        }
        words
    }

    pub fn dies_on(&self, word: &[Symbol]) -> bool {
        !is_alive(&self.after(&self.start(), word))
    }

    /// A word in which `x` ends the hypothesis, and a suffix of the table follows, perhaps
    /// after one more symbol. `None` if `x` does not end it there.
    pub fn beyond(&self, x: &Symbol, random: &mut Random) -> Option<Word> {
        let prefix =
            if random.random() { Word::default() } else { pick(&self.table.prefixes, random) };
        let (opening, suffix) = (Word::around(&prefix, x, &[]), pick(&self.table.suffixes, random));
        let link = match random.random_range(0..3) {
            0 => None,
            1 => suffix.first().cloned(),
            _ => Some(pick(&self.table.guards.samples, random)),
        };
        self.dies_on(&opening)
            .then(|| opening.iter().chain(&link).chain(suffix.iter()).cloned().collect())
    }

    fn start(&self) -> Walk {
        Walk { symbols: Vec::new(), weights: self.hypothesis.initial.clone() }
    }

    fn append(&self, walk: &mut Walk, symbols: &[Symbol]) {
        walk.weights = self.after(walk, symbols);
        walk.symbols.extend_from_slice(symbols);
    }

    fn after(&self, walk: &Walk, symbols: &[Symbol]) -> Vec<u64> {
        symbols.iter().fold(walk.weights.clone(), |weights, x| self.hypothesis.step(&weights, x))
    }

    fn wander(&self, walk: &mut Walk, random: &mut Random) {
        for _ in 0..TRIES {
            let x = pick(&self.table.guards.samples, random);
            let weights = self.hypothesis.step(&walk.weights, &x);
            if is_alive(&weights) {
                walk.symbols.push(x);
                walk.weights = weights;
                return;
            }
        }
    }

    /// Ends with a suffix of the table, if possible one that gives a nonzero value.
    fn finish(&self, walk: Walk, random: &mut Random) -> Word {
        let Swfa { semiring, finals, .. } = self.hypothesis;
        let suffixes: Vec<Word> = (0..TRIES).map(|_| pick(&self.table.suffixes, random)).collect();
        let shows = |suffix: &&Word| semiring.dot(&self.after(&walk, suffix), finals) != 0;
        Word::join(&walk.symbols, suffixes.iter().find(shows).unwrap_or(&suffixes[0]))
    }
}

fn is_alive(weights: &[u64]) -> bool {
    weights.iter().any(|&weight| weight != 0)
}
