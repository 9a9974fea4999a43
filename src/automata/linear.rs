//! Writes all guards of an automaton in one basis of functions, so that it becomes a few sparse
//! matrices. This is what makes minimization and equivalence independent of the alphabet's size.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::guard_algebra::polynomial_sum;
use super::search::Search;
use super::{
    Alphabet, Budget, Guard, MAX_COMPARED_STATES, OperationError, Pieces, Span, Swfa, Symbol,
    Transition,
};
use crate::algebra::{ExactField, PrimeField, Semiring};

type Result<T> = std::result::Result<T, OperationError>;

/// The nonzero entries of a matrix: row, column, weight.
pub type Sparse<W> = Vec<(usize, usize, W)>;

enum Basis<K: ExactField> {
    /// Function j is 1 on symbol j.
    Table,
    /// Function i·terms + t is xᵗ from the start of span i on, and 0 before it. A guard then
    /// has coordinates at its own borders only.
    Steps { spans: Vec<Span>, terms: usize },
    /// Function j is the weight that a word leaves in state j of all guards side by side.
    States(Box<Linear<K>>, Swfa<K>),
}

/// The matrix of a symbol is the sum of each basis function's value times its matrix.
pub struct Linear<K: ExactField> {
    field: K,
    basis: Basis<K>,
    initial: Vec<K::Weight>,
    finals: Vec<K::Weight>,
    matrices: Vec<Sparse<K::Weight>>,
}

/// A [`Linear`] automaton modulo a prime.
pub struct Image {
    pub field: PrimeField,
    pub initial: Vec<u64>,
    pub finals: Vec<u64>,
    pub matrices: Vec<Sparse<u64>>,
    /// Symbols whose matrices span those of the whole alphabet. Each comes with its matrix, less
    /// a combination of the earlier ones that keeps it sparse.
    pub generators: Vec<(Symbol, Sparse<u64>)>,
}

impl<K: ExactField> Linear<K> {
    pub fn new(swfa: &Swfa<K>) -> Result<Self> {
        if swfa.states() > MAX_COMPARED_STATES {
            return Err(OperationError::TooManyStates(swfa.states()));
        }
        let (basis, matrices) = match &swfa.alphabet {
            Alphabet::Finite(names) => (Basis::Table, by_symbol(swfa, names.len())),
            Alphabet::Word(inner) => by_inner_state(swfa, inner)?,
            numbers => by_step(swfa, numbers.span())?,
        };
        let (initial, finals) = (swfa.initial.clone(), swfa.finals.clone());
        Ok(Self { field: swfa.semiring.clone(), basis, initial, finals, matrices })
    }

    /// `None` if the prime divides a denominator.
    pub fn image(&self, field: PrimeField) -> Result<Option<Image>> {
        let entries = self.matrices.iter().flatten().map(|(_, _, weight)| weight);
        let Some(residues) =
            self.field.reduce(self.initial.iter().chain(&self.finals).chain(entries), field)
        else {
            return Ok(None);
        };
        let mut residues = residues.into_iter();
        let [initial, finals] =
            [(); 2].map(|()| residues.by_ref().take(self.initial.len()).collect());
        let matrix = |matrix: &Sparse<_>| {
            matrix.iter().zip(&mut residues).map(|(&(i, j, _), residue)| (i, j, residue)).collect()
        };
        let matrices: Vec<Sparse<u64>> = self.matrices.iter().map(matrix).collect();

        let (mut generators, mut budget) = (Vec::new(), Budget::MODEL);
        let mut generate = |symbol: Symbol, terms: &mut dyn Iterator<Item = (usize, u64)>| {
            let matrix = combination(field, &matrices, terms);
            budget.spend(matrix.len())?;
            generators.extend((!matrix.is_empty()).then_some((symbol, matrix)));
            Ok(())
        };
        match &self.basis {
            Basis::Table => (0..matrices.len())
                .try_for_each(|j| generate((j as i64).into(), &mut [(j, 1)].into_iter()))?,
            Basis::Steps { spans, terms } => {
                // A span with too few symbols does not give away its polynomials, so its steps
                // stay in the generators until one does.
                let mut unexplained = 0;
                for (index, span) in spans.iter().enumerate() {
                    let nodes = span.nodes(field, *terms);
                    for &x in &nodes {
                        let powers = std::iter::successors(Some(1), |power| {
                            Some(field.mul(power, &field.integer(x)))
                        });
                        let powers: Vec<u64> = powers.take(*terms).collect();
                        generate(
                            x.into(),
                            &mut (unexplained * terms..(index + 1) * terms)
                                .zip(powers.into_iter().cycle()),
                        )?;
                    }
                    if nodes.len() == *terms || nodes.len() as u64 == field.modulus() {
                        unexplained = index + 1;
                    }
                }
            }
            Basis::States(inner, _) => {
                let Some(inner) = inner.image(field)? else { return Ok(None) };
                let search = Search::forward(&inner, |_| false);
                for (index, weights) in search.vectors.iter().enumerate() {
                    generate(search.word(index).into(), &mut weights.iter().copied().enumerate())?;
                }
            }
        }
        Ok(Some(Image { field, initial, finals, matrices, generators }))
    }

    /// The guard with these nonzero coordinates, which come in increasing order.
    pub fn guard(&self, coordinates: Vec<(usize, K::Weight)>) -> Result<Guard<K>> {
        let field = &self.field;
        Ok(match &self.basis {
            Basis::Table => {
                Guard::table(field, coordinates.into_iter().map(|(j, weight)| (j as i64, weight)))
            }
            Basis::Steps { spans, terms } => {
                let mut polynomial = vec![field.zero(); *terms];
                let mut pieces = BTreeMap::from([(spans[0].first, Vec::new())]);
                for step in coordinates.chunk_by(|a, b| a.0 / terms == b.0 / terms) {
                    step.iter().for_each(|(j, weight)| {
                        polynomial[j % terms] = field.add(&polynomial[j % terms], weight)
                    });
                    pieces.insert(spans[step[0].0 / terms].first, polynomial.clone());
                }
                Guard::Pieces(Pieces::new(field, pieces))
            }
            Basis::States(_, joint) => {
                let mut guard = joint.clone();
                coordinates.into_iter().for_each(|(state, weight)| guard.finals[state] = weight);
                Guard::Swfa(Arc::new(guard.minimized()?))
            }
        })
    }
}

fn combination(
    field: PrimeField,
    matrices: &[Sparse<u64>],
    terms: impl Iterator<Item = (usize, u64)>,
) -> Sparse<u64> {
    let scaled = |(j, factor): (usize, u64)| {
        matrices[j].iter().map(move |(p, q, w)| (*p, *q, field.mul(w, &factor)))
    };
    let mut entries: Sparse<u64> =
        terms.filter(|&(_, factor)| factor != 0).flat_map(scaled).collect();
    entries.sort_by_key(|&(row, column, _)| (row, column));
    entries.dedup_by(|next, kept| {
        let is_same = (next.0, next.1) == (kept.0, kept.1);
        if is_same {
            kept.2 = field.add(&kept.2, &next.2);
        }
        is_same
    });
    entries.retain(|entry| entry.2 != 0);
    entries
}

fn by_symbol<K: ExactField>(swfa: &Swfa<K>, symbols: usize) -> Vec<Sparse<K::Weight>> {
    let mut matrices = vec![Vec::new(); symbols];
    for Transition { from, to, guard } in &swfa.transitions {
        let Guard::Table(values) = guard else { unreachable!("a finite alphabet has tables") };
        values
            .iter()
            .for_each(|(&x, weight)| matrices[x as usize].push((*from, *to, weight.clone())));
    }
    matrices
}

type Decomposition<K> = (Basis<K>, Vec<Sparse<<K as Semiring>::Weight>>);

fn by_step<K: ExactField>(swfa: &Swfa<K>, span: Span) -> Result<Decomposition<K>> {
    let field = &swfa.semiring;
    let guards = swfa.transitions.iter().map(|transition| match &transition.guard {
        Guard::Pieces(pieces) => (transition, pieces),
        _ => unreachable!("an alphabet of numbers has pieces"),
    });
    let borders: BTreeSet<i64> =
        guards.clone().flat_map(|(_, pieces)| pieces.borders.iter().copied()).collect();
    let (spans, terms) = (
        span.split(borders),
        guards.clone().map(|(_, pieces)| pieces.degree()).max().unwrap_or(0) + 1,
    );
    Budget::MODEL.clone().spend(spans.len() * terms * terms)?;
    let mut matrices = vec![Vec::new(); spans.len() * terms];
    for (Transition { from, to, .. }, pieces) in guards {
        let own =
            pieces.borders.iter().map(|&border| spans.partition_point(|span| span.last < border));
        let mut before: Vec<K::Weight> = Vec::new();
        for index in [0].into_iter().chain(own).filter(|&index| index < spans.len()) {
            let polynomial = pieces.polynomial_at(spans[index].first);
            let step = polynomial_sum(field, polynomial, &before).into_iter().enumerate();
            step.filter(|(_, w)| !field.is_zero(w))
                .for_each(|(t, w)| matrices[index * terms + t].push((*from, *to, w)));
            before = polynomial.iter().map(|weight| field.neg(weight)).collect();
        }
    }
    Ok((Basis::Steps { spans, terms }, matrices))
}

/// Guards that differ in their final weights alone, as learned ones do, share their states.
fn by_inner_state<K: ExactField>(swfa: &Swfa<K>, inner: &Alphabet) -> Result<Decomposition<K>> {
    let field = &swfa.semiring;
    let mut joint = Swfa::constant(field.clone(), inner.clone(), field.zero());
    let (mut shapes, mut matrices) = (Vec::<(&Swfa<K>, usize)>::new(), Vec::new());
    for Transition { from, to, guard } in &swfa.transitions {
        let Guard::Swfa(guard) = guard else { unreachable!("an alphabet of words has automata") };
        let known = shapes.iter().find(|(shape, _)| {
            shape.initial == guard.initial && shape.transitions == guard.transitions
        });
        let offset = known.map_or(joint.states(), |&(_, offset)| offset);
        if known.is_none() && guard.states() > 0 {
            shapes.push((guard, offset));
            joint.initial.extend_from_slice(&guard.initial);
            let shifted = |t: &Transition<_>| Transition {
                from: t.from + offset,
                to: t.to + offset,
                ..t.clone()
            };
            joint.transitions.extend(guard.transitions.iter().map(shifted));
            if joint.states() > MAX_COMPARED_STATES {
                return Err(OperationError::TooManyStates(joint.states()));
            }
        }
        matrices.resize(joint.states(), Vec::new());
        let finals = guard.finals.iter().enumerate().filter(|(_, weight)| !field.is_zero(weight));
        finals.for_each(|(state, weight)| {
            matrices[offset + state].push((*from, *to, weight.clone()))
        });
    }
    joint.finals = vec![field.zero(); joint.states()];
    Ok((Basis::States(Box::new(Linear::new(&joint)?), joint), matrices))
}
