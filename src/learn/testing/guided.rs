//! Words that follow the hypothesis, so that a test is not lost in states of weight zero.

use rand::RngExt;

use super::covers::PACKED_LENGTH;
use super::draw::pick;
use crate::algebra::{PrimeField, Random, Semiring};
use crate::automata::{GuardFunction, Swfa, Symbol, Word};
use crate::learn::{GuardReport, TableReport};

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

    /// A word in which `x` ends the hypothesis, and what would finish some other state follows,
    /// perhaps after one more symbol. `None` if `x` does not end it there.
    pub fn beyond(&self, x: &Symbol, random: &mut Random) -> Option<Word> {
        let opening = Word::around(&self.somewhere(random).symbols, x, &[]);
        let mut other = self.start();
        self.append(&mut other, &pick(&self.table.prefixes, random));
        let at = other.symbols.len();
        let ending = self.complete(other, random).split_off(at);
        let link = match random.random_range(0..4) {
            0 => None,
            1 => Some(self.symbol(random)),
            _ => ending.first().cloned(),
        };
        self.dies_on(&opening)
            .then(|| opening.iter().chain(&link).chain(&ending).cloned().collect())
    }

    /// A random word of nonzero value with `x` in it: in the place of a neighbour, as itself, or in the
    /// place of any symbol that the hypothesis lets pass.
    pub fn through(&self, x: &Symbol, random: &mut Random) -> Word {
        let mut walk = self.somewhere(random);
        let at = walk.symbols.len();
        let neighbours = match x {
            Symbol::Number(x) if random.random_ratio(1, 3) => {
                vec![x.saturating_add(pick(&[-1, 1], random)).into()]
            }
            _ => Vec::new(),
        };
        let mut stand_ins =
            neighbours.into_iter().chain(random.random_ratio(2, 3).then(|| x.clone()));
        match stand_ins.find(|y| is_alive(&self.hypothesis.step(&walk.weights, y))) {
            Some(y) => self.append(&mut walk, &[y]),
            None => self.wander(&mut walk, random),
        }
        let word = self.complete(walk, random);
        Word::around(&word[..at], x, word.get(at + 1..).unwrap_or_default())
    }

    /// At the start, or as often in a random state, reached by any symbols of the same intervals.
    fn somewhere(&self, random: &mut Random) -> Walk {
        let (mut walk, borders) = (self.start(), &self.table.guards.borders);
        let prefix =
            if random.random() { Word::default() } else { pick(&self.table.prefixes, random) };
        for x in prefix.iter() {
            let index = borders.partition_point(|&border| border <= x.number());
            let alike = if borders.is_empty() { x.clone() } else { self.within(index, random) };
            self.append(&mut walk, &[alike]);
        }
        walk
    }

    /// Wanders on until the value is not zero, for a few steps at most.
    fn complete(&self, mut walk: Walk, random: &mut Random) -> Vec<Symbol> {
        let Swfa { semiring, finals, .. } = self.hypothesis;
        for _ in 0..4 * self.hypothesis.states() {
            if semiring.dot(&walk.weights, finals) == 0 {
                self.wander(&mut walk, random);
            }
        }
        walk.symbols
    }

    /// A sample symbol or, more often, any symbol of a random interval.
    fn symbol(&self, random: &mut Random) -> Symbol {
        let GuardReport { samples, borders, .. } = &self.table.guards;
        if borders.is_empty() || random.random_ratio(1, 3) {
            return pick(samples, random);
        }
        self.within(random.random_range(0..=borders.len()), random)
    }

    fn within(&self, index: usize, random: &mut Random) -> Symbol {
        let (span, borders) = (self.hypothesis.alphabet.span(), &self.table.guards.borders);

        let first = index.checked_sub(1).map_or(span.first, |before| borders[before]);
        let piece = span.within(first, borders.get(index).map_or(span.last, |next| next - 1));
        piece.unwrap_or(span).draw(random).into()
    }

    fn start(&self) -> Walk {
        Walk { symbols: Vec::new(), weights: self.hypothesis.initial.clone() }
    }

    fn append(&self, walk: &mut Walk, symbols: &[Symbol]) {
        walk.weights = self.after(walk, symbols);
        walk.symbols.extend_from_slice(symbols);
    }

    fn after(&self, walk: &Walk, symbols: &[Symbol]) -> Vec<u64> {
        self.hypothesis.after(&walk.weights, symbols)
    }

    fn wander(&self, walk: &mut Walk, random: &mut Random) {
        for _ in 0..TRIES {
            let x = self.symbol(random);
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
