//! Guards: the functions from a symbol to a weight that label transitions.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use super::{Alphabet, Swfa, Symbol, Transition};
use crate::algebra::{Semiring, horner};

/// The highest degree of a polynomial in a model.
pub const MAX_POLYNOMIAL_DEGREE: usize = 1024;

/// A function from symbols to weights.
pub trait GuardFunction<S: Semiring>: Clone + Debug + Send + Sync {
    /// The weight of a symbol.
    fn value(&self, semiring: &S, symbol: &Symbol) -> S::Weight;

    /// The automaton, if the guard is one. Many words are then evaluated faster, and a number that
    /// outgrows the limit is noticed in time.
    fn automaton(&self) -> Option<&Swfa<S>> {
        None
    }
}

/// The built-in families of guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardClass {
    /// A weight for each name.
    Table,
    /// One polynomial.
    Polynomial,
    /// A constant on each interval.
    Intervals,
    /// A polynomial on each interval.
    Piecewise,
    /// An automaton that reads the symbol as a word.
    Swfa,
}

impl GuardClass {
    /// As JSON and the command line spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Polynomial => "polynomial",
            Self::Intervals => "intervals",
            Self::Piecewise => "piecewise",
            Self::Swfa => "swfa",
        }
    }
}

/// A guard of a built-in class.
#[derive(Clone, Debug, PartialEq)]
pub enum Guard<S: Semiring> {
    /// By position in a finite alphabet. A symbol left out weighs zero.
    Table(BTreeMap<i64, S::Weight>),
    /// Polynomial, interval and piecewise guards.
    Pieces(Pieces<S::Weight>),
    /// The same over reals, where a border is the [rank](Symbol::from_real) of a float.
    RealPieces(Pieces<S::Weight>),
    /// A polynomial in the channels of a vector: the coefficient of each list of powers.
    Terms(BTreeMap<Box<[u16]>, S::Weight>),
    /// Over an alphabet of words.
    Swfa(Arc<Swfa<S>>),
}

/// One polynomial for each interval. A border is the first symbol of the interval after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pieces<W> {
    /// Strictly increasing.
    pub borders: Vec<i64>,
    /// One more than there are borders. Coefficients run from the lowest degree up.
    pub polynomials: Vec<Vec<W>>,
}

impl<W: PartialEq> Pieces<W> {
    /// From each interval's first symbol and polynomial, with no needless border or coefficient.
    /// The first interval reaches down without end.
    pub fn new<S: Semiring<Weight = W>>(
        semiring: &S,
        intervals: impl IntoIterator<Item = (i64, Vec<W>)>,
    ) -> Self {
        let mut pieces = Self { borders: Vec::new(), polynomials: Vec::new() };
        for (first, mut polynomial) in intervals {
            while polynomial.pop_if(|highest| semiring.is_zero(highest)).is_some() {}
            match pieces.polynomials.last() {
                Some(previous) if *previous == polynomial => continue,
                Some(_) => pieces.borders.push(first),
                None => {}
            }
            pieces.polynomials.push(polynomial);
        }
        pieces
    }

    pub(crate) fn polynomial_at(&self, x: i64) -> &[W] {
        &self.polynomials[self.borders.partition_point(|&border| border <= x)]
    }

    fn map<V>(&self, convert: &mut impl FnMut(&W) -> V) -> Pieces<V> {
        let polynomial = |polynomial: &Vec<W>| polynomial.iter().map(&mut *convert).collect();
        Pieces {
            borders: self.borders.clone(),
            polynomials: self.polynomials.iter().map(polynomial).collect(),
        }
    }

    /// The highest of any piece.
    pub fn degree(&self) -> usize {
        self.polynomials.iter().map(Vec::len).max().unwrap_or(0).saturating_sub(1)
    }
}

impl<S: Semiring> Guard<S> {
    /// Over integers or text, lowest degree first.
    pub fn polynomial(semiring: &S, coefficients: Vec<S::Weight>) -> Self {
        Self::Pieces(Pieces::new(semiring, [(i64::MIN, coefficients)]))
    }

    /// Over integers, text or reals.
    pub fn pieces(alphabet: &Alphabet, pieces: Pieces<S::Weight>) -> Self {
        if let Alphabet::Real(_) = alphabet {
            Self::RealPieces(pieces)
        } else {
            Self::Pieces(pieces)
        }
    }

    /// Adds up terms with the same powers, and leaves out the zeros.
    pub fn terms(semiring: &S, terms: impl IntoIterator<Item = (Box<[u16]>, S::Weight)>) -> Self {
        Self::Terms(added_up(semiring, terms))
    }

    /// Adds up the weights of a symbol, and leaves out the zeros.
    pub fn table(semiring: &S, values: impl IntoIterator<Item = (i64, S::Weight)>) -> Self {
        Self::Table(added_up(semiring, values))
    }

    /// The guard that is 1 on every symbol.
    pub fn any(semiring: &S, alphabet: &Alphabet) -> Self {
        match alphabet {
            Alphabet::Finite(names) => {
                Self::table(semiring, (0..).zip(vec![semiring.one(); names.len()]))
            }
            Alphabet::Integer { .. } | Alphabet::Text | Alphabet::Real(_) => {
                Self::pieces(alphabet, Pieces::new(semiring, [(i64::MIN, vec![semiring.one()])]))
            }
            Alphabet::Vector(channels) => {
                Self::terms(semiring, [(vec![0; channels.len()].into(), semiring.one())])
            }
            Alphabet::Word(inner) => Self::Swfa(Arc::new(Swfa {
                semiring: semiring.clone(),
                alphabet: Alphabet::clone(inner),
                initial: vec![semiring.one()],
                finals: vec![semiring.one()],
                transitions: vec![Transition { from: 0, to: 0, guard: Self::any(semiring, inner) }],
            })),
        }
    }

    /// A symbol of the alphabet to which the guard applies a polynomial, though the semiring
    /// has no weight for it. A usable guard has none.
    pub(crate) fn foreign_symbol(&self, semiring: &S, alphabet: &Alphabet) -> Option<i64> {
        let Self::Pieces(pieces) = self else { return None };
        let mut firsts = alphabet
            .span()
            .split(pieces.borders.iter().copied())
            .into_iter()
            .map(|span| span.first);
        firsts.find(|&x| {
            !semiring.has_integer(x)
                && pieces.polynomial_at(x).iter().skip(1).any(|w| !semiring.is_zero(w))
        })
    }

    /// The narrowest class that holds this guard.
    pub fn class(&self) -> GuardClass {
        match self {
            Self::Table(_) => GuardClass::Table,
            Self::Swfa(_) => GuardClass::Swfa,
            Self::Terms(_) => GuardClass::Polynomial,
            Self::Pieces(pieces) | Self::RealPieces(pieces) => match pieces.degree() {
                _ if pieces.borders.is_empty() => GuardClass::Polynomial,
                0 => GuardClass::Intervals,
                _ => GuardClass::Piecewise,
            },
        }
    }

    /// Every number that the guard is written with.
    pub fn weights(&self) -> Box<dyn Iterator<Item = &S::Weight> + '_> {
        match self {
            Self::Table(values) => Box::new(values.values()),
            Self::Swfa(swfa) => Box::new(swfa.weights()),
            Self::Terms(terms) => Box::new(terms.values()),
            Self::Pieces(pieces) | Self::RealPieces(pieces) => {
                Box::new(pieces.polynomials.iter().flatten())
            }
        }
    }

    /// The guard of the same shape with each number converted.
    pub fn map<T: Semiring>(
        &self,
        semiring: &T,
        convert: &mut impl FnMut(&S::Weight) -> T::Weight,
    ) -> Guard<T> {
        match self {
            Self::Swfa(swfa) => Guard::Swfa(Arc::new(swfa.map(semiring.clone(), convert))),
            Self::Table(values) => {
                Guard::Table(values.iter().map(|(&x, weight)| (x, convert(weight))).collect())
            }
            Self::Terms(terms) => Guard::Terms(
                terms.iter().map(|(powers, weight)| (powers.clone(), convert(weight))).collect(),
            ),
            Self::Pieces(pieces) => Guard::Pieces(pieces.map(convert)),
            Self::RealPieces(pieces) => Guard::RealPieces(pieces.map(convert)),
        }
    }
}

fn added_up<S: Semiring, K: Ord>(
    semiring: &S,
    entries: impl IntoIterator<Item = (K, S::Weight)>,
) -> BTreeMap<K, S::Weight> {
    let mut sums = BTreeMap::new();
    for (key, weight) in entries {
        sums.entry(key).and_modify(|sum| *sum = semiring.add(sum, &weight)).or_insert(weight);
    }
    sums.retain(|_, sum| !semiring.is_zero(sum));
    sums
}

impl<S: Semiring> GuardFunction<S> for Guard<S> {
    fn automaton(&self) -> Option<&Swfa<S>> {
        if let Self::Swfa(swfa) = self { Some(swfa) } else { None }
    }

    #[inline]
    fn value(&self, semiring: &S, symbol: &Symbol) -> S::Weight {
        match self {
            Self::Table(values) => {
                values.get(&symbol.number()).cloned().unwrap_or_else(|| semiring.zero())
            }
            Self::Swfa(swfa) => swfa.value(symbol.word()),
            Self::Pieces(pieces) => {
                let x = symbol.number();
                semiring.polynomial(pieces.polynomial_at(x), x)
            }
            Self::RealPieces(pieces) => {
                horner(semiring, pieces.polynomial_at(symbol.number()), || {
                    semiring.real(symbol.real())
                })
            }
            Self::Terms(terms) => {
                terms.iter().fold(semiring.zero(), |mut sum, (powers, weight)| {
                    let factors =
                        symbol.word().reals().zip(powers).map(|(x, &power)| x.powi(power.into()));
                    semiring.add_product(&mut sum, weight, &semiring.real(factors.product()));
                    sum
                })
            }
        }
    }
}
