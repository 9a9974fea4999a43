//! Sums and products of guards. Polynomial and interval guards combine into piecewise ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Budget, Guard, GuardFunction, MAX_POLYNOMIAL_DEGREE, OperationError, Pieces};
use crate::algebra::Semiring;

type Result<T> = std::result::Result<T, OperationError>;

/// A guard class that is closed under the pointwise operations. Automata over it can be combined.
///
/// Both operands are over the same alphabet. `budget` is for work beyond the result's own size.
pub trait GuardAlgebra<S: Semiring>: GuardFunction<S> {
    /// The sum, symbol by symbol.
    fn plus(&self, semiring: &S, other: &Self, budget: &mut Budget) -> Result<Self>;

    /// The product, symbol by symbol.
    fn times(&self, semiring: &S, other: &Self, budget: &mut Budget) -> Result<Self>;

    /// Each value times `factor`.
    fn scaled(&self, semiring: &S, factor: &S::Weight) -> Self;

    /// May be false for a guard that is zero in a way that takes work to see.
    fn is_plainly_zero(&self, semiring: &S) -> bool;

    /// Its cost to a [`Budget`].
    fn size(&self, semiring: &S) -> usize;
}

impl<S: Semiring> GuardAlgebra<S> for Guard<S> {
    fn plus(&self, semiring: &S, other: &Self, budget: &mut Budget) -> Result<Self> {
        Ok(match (self, other) {
            (Self::Table(a), Self::Table(b)) => {
                Self::table(semiring, a.clone().into_iter().chain(b.clone()))
            }
            (Self::Terms(a), Self::Terms(b)) => {
                Self::terms(semiring, a.clone().into_iter().chain(b.clone()))
            }
            (Self::Pieces(a), Self::Pieces(b)) | (Self::RealPieces(a), Self::RealPieces(b)) => self
                .with_pieces(piece_by_piece(semiring, a, b, |p, q| {
                    Ok(polynomial_sum(semiring, p, q))
                })?),

            (Self::Swfa(a), Self::Swfa(b)) => Self::Swfa(Arc::new(a.sum(b, budget)?)),
            _ => unreachable!("one alphabet has one kind of guard"),
        })
    }

    fn times(&self, semiring: &S, other: &Self, budget: &mut Budget) -> Result<Self> {
        Ok(match (self, other) {
            (Self::Table(a), Self::Table(b)) => {
                let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
                budget.spend(few.len())?;
                Self::table(
                    semiring,
                    few.iter().filter_map(|(x, w)| Some((*x, semiring.mul(w, many.get(x)?)))),
                )
            }
            (Self::Terms(a), Self::Terms(b)) => {
                budget.spend(self.size(semiring).saturating_mul(b.len()))?;
                let product = |(p, v): (&[u16], _), (q, w): (&[u16], _)| {
                    let powers: Box<[u16]> = p.iter().zip(q).map(|(p, q)| p + q).collect();
                    let fits =
                        powers.iter().all(|&power| usize::from(power) <= MAX_POLYNOMIAL_DEGREE);
                    fits.then(|| (powers, semiring.mul(v, w))).ok_or(OperationError::DegreeTooHigh)
                };
                let terms =
                    a.iter().flat_map(|(p, v)| b.iter().map(move |(q, w)| product((p, v), (q, w))));
                Self::terms(semiring, terms.collect::<Result<Vec<_>>>()?)
            }
            (Self::Pieces(a), Self::Pieces(b)) | (Self::RealPieces(a), Self::RealPieces(b)) => self
                .with_pieces(piece_by_piece(semiring, a, b, |p, q| {
                    polynomial_product(semiring, p, q, budget)
                })?),
            (Self::Swfa(a), Self::Swfa(b)) => Self::Swfa(Arc::new(a.hadamard(b, budget)?)),
            _ => unreachable!("one alphabet has one kind of guard"),
        })
    }

    fn scaled(&self, semiring: &S, factor: &S::Weight) -> Self {
        match self {
            _ if *factor == semiring.one() => self.clone(),
            Self::Swfa(swfa) => Self::Swfa(Arc::new(swfa.scaled(factor))),
            _ => self.map(semiring, &mut |weight| semiring.mul(weight, factor)),
        }
    }

    fn is_plainly_zero(&self, semiring: &S) -> bool {
        match self {
            Self::Swfa(swfa) => [&swfa.initial, &swfa.finals]
                .iter()
                .any(|ends| ends.iter().all(|w| semiring.is_zero(w))),
            _ => self.weights().all(|weight| semiring.is_zero(weight)),
        }
    }

    fn size(&self, semiring: &S) -> usize {
        match self {
            // Each nested guard is written with its whole alphabet.
            Self::Swfa(swfa) => swfa.size() + Budget::WEIGHT * swfa.alphabet.names(),
            Self::Pieces(pieces) | Self::RealPieces(pieces) => {
                pieces.borders.len() + Budget::of(semiring, self.weights())
            }
            Self::Terms(terms) => {
                terms.keys().map(|powers| powers.len()).sum::<usize>()
                    + Budget::of(semiring, self.weights())
            }
            Self::Table(_) => Budget::of(semiring, self.weights()),
        }
    }
}

impl<S: Semiring> Guard<S> {
    fn with_pieces(&self, pieces: Pieces<S::Weight>) -> Self {
        if let Self::RealPieces(_) = self { Self::RealPieces(pieces) } else { Self::Pieces(pieces) }
    }
}

fn piece_by_piece<S: Semiring>(
    semiring: &S,
    a: &Pieces<S::Weight>,
    b: &Pieces<S::Weight>,
    mut combine: impl FnMut(&[S::Weight], &[S::Weight]) -> Result<Vec<S::Weight>>,
) -> Result<Pieces<S::Weight>> {
    let starts: BTreeSet<i64> =
        [i64::MIN].iter().chain(&a.borders).chain(&b.borders).copied().collect();
    let pieces =
        starts.into_iter().map(|x| Ok((x, combine(a.polynomial_at(x), b.polynomial_at(x))?)));
    Ok(Pieces::new(semiring, pieces.collect::<Result<Vec<_>>>()?))
}

/// Coefficients run from the lowest degree up.
pub fn polynomial_sum<S: Semiring>(
    semiring: &S,
    a: &[S::Weight],
    b: &[S::Weight],
) -> Vec<S::Weight> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let both = short.iter().zip(long).map(|(x, y)| semiring.add(x, y));
    both.chain(long[short.len()..].iter().cloned()).collect()
}

/// Coefficients run from the lowest degree up.
pub fn polynomial_product<S: Semiring>(
    semiring: &S,
    a: &[S::Weight],
    b: &[S::Weight],
    budget: &mut Budget,
) -> Result<Vec<S::Weight>> {
    let terms = (a.len() + b.len()).saturating_sub(1);
    if terms > MAX_POLYNOMIAL_DEGREE + 1 {
        return Err(OperationError::DegreeTooHigh);
    }
    budget.spend(
        (a.len() * Budget::of(semiring, b) + b.len() * Budget::of(semiring, a)) / Budget::WEIGHT,
    )?;
    let mut product = vec![semiring.zero(); terms];
    for (i, x) in a.iter().enumerate() {
        for (sum, y) in product[i..].iter_mut().zip(b) {
            semiring.add_product(sum, x, y);
        }
    }
    if product.iter().all(|weight| semiring.fits(weight)) {
        Ok(product)
    } else {
        Err(OperationError::NumberTooLarge)
    }
}
