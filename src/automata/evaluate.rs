//! Evaluates many words on one automaton.
//!
//! Each word is read from both ends and met in the middle. The vectors of popular prefixes and
//! suffixes are kept, so a word of an observation table costs one dot product.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use foldhash::HashMap;
use num_integer::Integer;

use super::{Alphabet, Guard, GuardFunction, Swfa, Symbol, Transition, Word};
use crate::algebra::{Integers, MAX_DIGITS, PrimeField, Rational, Rationals, Semiring};

/// The most weights that each of an evaluator's caches holds. Its guards share as many again.
const CACHED_WEIGHTS: usize = 1 << 18;

/// A value, or a step toward it, has outgrown the limit on a number's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "computing the value needs a number of more than {MAX_DIGITS} digits, or one that overflows"
)]
pub struct ValueTooLarge;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Prefix,
    Suffix,
}

impl Side {
    /// The state that a transition takes weight from, and the one that it gives it to.
    fn ends<G>(self, transition: &Transition<G>) -> (usize, usize) {
        match self {
            Self::Prefix => (transition.from, transition.to),
            Self::Suffix => (transition.to, transition.from),
        }
    }
}

/// Weights of the states, all to be divided by `scale`.
#[derive(Clone)]
struct Scaled<W> {
    weights: Vec<W>,
    scale: W,
    /// The length of `scale` when the vector was last in lowest terms.
    reduced_bits: usize,
}

/// The vectors of words read from one end. Node 0 is the empty word.
struct Trie<W> {
    vectors: Vec<Scaled<W>>,
    children: HashMap<(usize, Symbol), usize>,
}

/// The nonzero entries of one symbol's matrix, as one side reads it: source, target and weight,
/// in the order of their targets.
type SparseMatrix<W> = Vec<(usize, usize, W)>;

/// Updates the scale of a vector that has just taken a step.
type Rescale<'a, W> = &'a (dyn Fn(&mut Scaled<W>) + Sync);

/// Evaluates words, and remembers what they share.
pub struct Evaluator<'a, S: Semiring, G> {
    swfa: &'a Swfa<S, G>,
    tries: [Trie<S::Weight>; 2],
    /// `None` for a symbol that has come only once, as most of a wide alphabet do.
    matrices: HashMap<(Side, Symbol), Option<SparseMatrix<S::Weight>>>,
    spare_matrix: SparseMatrix<S::Weight>,
    /// For the transitions whose guards are automata.
    guards: HashMap<usize, Evaluator<'a, S, Guard<S>>>,
    room: usize,
    /// For each side that has taken a step, the transitions in the order of their targets.
    orders: [Vec<usize>; 2],
    rescale: Rescale<'a, S::Weight>,
}

impl<'a, S: Semiring, G: GuardFunction<S>> Evaluator<'a, S, G> {
    pub fn new(swfa: &'a Swfa<S, G>) -> Self {
        let tries = [&swfa.initial, &swfa.finals].map(|weights| Trie {
            vectors: vec![Scaled {
                weights: weights.clone(),
                scale: swfa.semiring.one(),
                reduced_bits: 0,
            }],
            children: HashMap::default(),
        });
        let (matrices, spare_matrix, guards, orders) = Default::default();
        Self {
            swfa,
            tries,
            matrices,
            spare_matrix,
            guards,
            room: CACHED_WEIGHTS,
            orders,
            rescale: &|_| {},
        }
    }

    pub fn value(&mut self, word: &[Symbol]) -> Result<S::Weight, ValueTooLarge> {
        let (value, _) = self.value_and_scale(word)?;
        self.swfa.semiring.fits(&value).then_some(value).ok_or(ValueTooLarge)
    }

    fn value_and_scale(
        &mut self,
        word: &[Symbol],
    ) -> Result<(S::Weight, S::Weight), ValueTooLarge> {
        let (front, back) = word.split_at(word.len() / 2);
        let left = self.read(Side::Prefix, front.iter())?;
        let right = self.read(Side::Suffix, back.iter().rev())?;
        let semiring = &self.swfa.semiring;
        Ok((semiring.dot(&left.weights, &right.weights), semiring.mul(&left.scale, &right.scale)))
    }

    /// Remembers one new node for each word, so that only shared paths grow deep.
    fn read<'w>(
        &mut self,
        side: Side,
        mut symbols: impl Iterator<Item = &'w Symbol>,
    ) -> Result<Scaled<S::Weight>, ValueTooLarge> {
        let trie = &mut self.tries[side as usize];
        if trie.vectors.len() * (self.swfa.states() + 4) > self.room {
            trie.vectors.truncate(1);
            trie.children.clear();
        }
        let mut node = 0;
        let branch = symbols.find(|&symbol| {
            let child = trie.children.get(&(node, symbol.clone()));
            child.inspect(|&&child| node = child).is_none()
        });
        let mut vector = trie.vectors[node].clone();
        let Some(branch) = branch else { return Ok(vector) };
        let mut spare = Vec::new();
        self.step(side, &mut vector, branch, &mut spare)?;
        let trie = &mut self.tries[side as usize];
        trie.children.insert((node, branch.clone()), trie.vectors.len());
        trie.vectors.push(vector.clone());
        for symbol in symbols {
            self.step(side, &mut vector, symbol, &mut spare)?;
        }
        Ok(vector)
    }

    fn step(
        &mut self,
        side: Side,
        vector: &mut Scaled<S::Weight>,
        symbol: &Symbol,
        next: &mut Vec<S::Weight>,
    ) -> Result<(), ValueTooLarge> {
        let Swfa { semiring, transitions, .. } = self.swfa;
        if self.matrices.len() * (transitions.len() + 4) > self.room.max(16 * transitions.len()) {
            self.matrices.clear();
        }
        let key = (side, symbol.clone());
        let matrix = match self.matrices.get(&key) {
            Some(Some(known)) => known,
            Some(None) => {
                self.weigh(side, symbol)?;
                self.matrices.entry(key).or_default().insert(std::mem::take(&mut self.spare_matrix))
            }
            None => {
                self.weigh(side, symbol)?;
                self.matrices.insert(key, None);
                &self.spare_matrix
            }
        };
        next.clear();
        next.resize(vector.weights.len(), semiring.zero());
        for column in matrix.chunk_by(|a, b| a.1 == b.1) {
            let terms = column.iter().map(|(source, _, weight)| (&vector.weights[*source], weight));
            next[column[0].1] = semiring.sum_of_products(terms);
        }
        std::mem::swap(&mut vector.weights, next);
        (self.rescale)(vector);
        let fits = vector.weights.iter().chain([&vector.scale]).all(|w| semiring.fits(w));
        if fits { Ok(()) } else { Err(ValueTooLarge) }
    }

    /// Puts a symbol's weights into the spare matrix.
    fn weigh(&mut self, side: Side, symbol: &Symbol) -> Result<(), ValueTooLarge> {
        let (Swfa { semiring, transitions, .. }, order) =
            (self.swfa, &mut self.orders[side as usize]);
        if order.is_empty() {
            order.extend(0..transitions.len());
            order.sort_by_key(|&place| side.ends(&transitions[place]).1);
        }
        self.spare_matrix.clear();
        for &place in &*order {
            let transition = &transitions[place];
            let weight = match transition.guard.automaton() {
                None => transition.guard.value(semiring, symbol),
                Some(swfa) => {
                    let fresh = || Evaluator {
                        room: self.room / transitions.len(),
                        ..Evaluator::new(swfa)
                    };
                    self.guards.entry(place).or_insert_with(fresh).value(symbol.word())?
                }
            };
            if !semiring.is_zero(&weight) {
                let (source, target) = side.ends(transition);
                self.spare_matrix.push((source, target, weight));
            }
        }
        Ok(())
    }
}

impl<G: GuardFunction<PrimeField>> Evaluator<'_, PrimeField, G> {
    pub fn field(&self) -> PrimeField {
        self.swfa.semiring
    }

    pub fn residue(&mut self, word: &[Symbol]) -> u64 {
        self.value(word).expect("residues never grow")
    }
}

impl<S: Semiring> Swfa<S> {
    /// Roughly how many products of short weights the words take. If `numbers_grow`, they do so with each symbol.
    pub(super) fn work(&self, words: &[Word], numbers_grow: bool) -> u64 {
        fn length(word: &[Symbol]) -> usize {
            word.iter()
                .map(|symbol| if let Symbol::Word(inner) = symbol { 1 + length(inner) } else { 1 })
                .sum()
        }
        let is_nested = matches!(self.alphabet, Alphabet::Word(_));
        // A table has one entry at work.
        let step = match self.alphabet {
            Alphabet::Finite(_) => self.transitions.len() + self.states(),
            _ => self.weights().count(),
        };
        let bits = self.weights().map(|weight| self.semiring.bits(weight)).sum::<usize>() as f64
            / self.weights().count().max(1) as f64;
        let work = |word: &Word| {
            let length = if is_nested { length(word) } else { word.len() } as f64;
            let growth = if numbers_grow {
                (length * bits).min(3.4 * MAX_DIGITS as f64) / 256.0
            } else {
                0.0
            };
            length * step as f64 * (1.0 + growth)
        };
        words.iter().map(work).sum::<f64>() as u64
    }
}

impl Swfa<Rationals> {
    /// Evaluates in integers, over a common denominator: a few gcds a step, not one a product.
    pub fn values(&self, words: &[Word]) -> Result<Vec<Rational>, ValueTooLarge> {
        // A nested guard is not linear in its weights, so it has no common denominator.
        let is_flat = !matches!(self.alphabet, Alphabet::Word(_));
        let Some(denominator) = is_flat.then(|| common_denominator(self)).flatten() else {
            let mut evaluator = Evaluator::new(self);
            return words.iter().map(|word| evaluator.value(word)).collect();
        };

        let integral = self.map(Integers, &mut |w| &denominator / w.denominator() * w.numerator());

        let rescale = |vector: &mut Scaled<IBig>| {
            if denominator.is_one() {
                return;
            }
            vector.scale *= &denominator;
            // A gcd costs far more than a step, so wait until there may be much to cancel.
            let has_grown = vector.scale.bit_len() > vector.reduced_bits * 3 / 2 + 64;
            if has_grown || !vector.weights.iter().chain([&vector.scale]).all(|w| Integers.fits(w))
            {
                let common = vector.weights.iter().fold(vector.scale.clone(), |g, w| g.gcd(w));
                vector.weights.iter_mut().chain([&mut vector.scale]).for_each(|w| *w /= &common);
                vector.reduced_bits = vector.scale.bit_len();
            }
        };

        let mut evaluator = Evaluator { rescale: &rescale, ..Evaluator::new(&integral) };
        let ends_squared = &denominator * &denominator;
        let value = |word: &Word| {
            let (numerator, scale) = evaluator.value_and_scale(word)?;
            let value = Rational::new(numerator, scale * &ends_squared);
            value.filter(|value| Rationals.fits(value)).ok_or(ValueTooLarge)
        };
        words.iter().map(value).collect()
    }
}

/// `None` where the denominators have so little in common that it would only make them all longer.
fn common_denominator(swfa: &Swfa<Rationals>) -> Option<IBig> {
    let longest = swfa.weights().map(|weight| weight.denominator().bit_len()).max().unwrap_or(0);
    swfa.weights().try_fold(IBig::ONE, |common, weight| {
        if (&common % weight.denominator()).is_zero() {
            return Some(common);
        }
        Some(common.lcm(weight.denominator()))
            .filter(|common| common.bit_len() <= 4 * longest + 256)
    })
}
