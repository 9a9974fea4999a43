//! Changes the basis of a small automaton so that a person can read it.
//!
//! The states of an automaton are only defined up to an invertible linear map. This descends
//! greedily on the length of the written model, by two elementary maps: add a multiple of one
//! state to another, or scale a state. It stops at a local minimum or when its budget is spent.

use indexmap::IndexSet;

use crate::algebra::{ExactField, Matrix};

/// The number of weights that one descent may recompute.
const WORK: usize = 400_000;

/// Longer weights mark a dense model, which no basis within reach makes readable.
const MAX_MEAN_BITS: usize = 96;

/// What a nonzero weight costs a reader, beyond its digits.
const TERM_BITS: usize = 8;

/// An automaton whose matrix for a symbol is a combination of `matrices`, with weights that
/// depend on the symbol alone.
#[derive(Clone, Debug)]
pub struct LinearForm<W> {
    /// One weight for each state.
    pub initial: Vec<W>,
    /// One weight for each state and output.
    pub finals: Vec<W>,
    /// Rows are the states that a step leaves.
    pub matrices: Vec<Matrix<W>>,
}

/// State `changed` becomes itself plus `factor` times state `other`; or, if those are the same
/// state, itself times `factor`.
struct Move<W> {
    changed: usize,
    other: usize,
    factor: W,
}

impl<W: Clone + PartialEq> LinearForm<W> {
    /// Keeps the value of every word.
    pub fn tidy<K: ExactField<Weight = W>>(&mut self, field: &K) {
        if self.descend(field) {
            self.renumber(field);
        }
    }

    /// Numbers the states in the order in which a search from the initial ones finds them.
    fn renumber<K: ExactField<Weight = W>>(&mut self, field: &K) {
        let states = self.initial.len();
        let mut order: IndexSet<usize> =
            (0..states).filter(|&q| !field.is_zero(&self.initial[q])).collect();
        for next in 0..states {
            let Some(&from) = order.get_index(next) else { break };
            order.extend(
                (0..states)
                    .filter(|&to| self.matrices.iter().any(|m| !field.is_zero(&m[(from, to)]))),
            );
        }
        order.extend(0..states);
        for weights in [&mut self.initial, &mut self.finals] {
            *weights = order.iter().map(|&state| weights[state].clone()).collect();
        }
        for matrix in &mut self.matrices {
            *matrix = Matrix::from_fn(states, |i, j| matrix[(order[i], order[j])].clone());
        }
    }

    /// Returns whether the model was small enough to try.
    fn descend<K: ExactField<Weight = W>>(&mut self, field: &K) -> bool {
        let states = self.initial.len();
        let move_work = 2 * states * self.matrices.len().max(1);
        let weights = states * states * self.matrices.len().max(1);
        let bits: usize =
            self.matrices.iter().flat_map(Matrix::entries).map(|w| field.bits(w)).sum();
        if 4 * states * states * move_work > WORK || bits > MAX_MEAN_BITS * weights {
            return false;
        }
        // Long weights make each move slower.
        let mut moves_left = WORK / move_work.max(1) / (1 + bits / (8 * weights.max(1)));
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for (changed, other) in (0..states).rev().flat_map(|i| (0..states).map(move |j| (i, j)))
            {
                let mut best = (self.cost(field, changed, other), None);
                for factor in self.factors(field, changed, other) {
                    let Some(left) = moves_left.checked_sub(1) else { return true };
                    moves_left = left;
                    let mut moved = self.clone();
                    moved.apply(field, &Move { changed, other, factor });
                    let cost = moved.cost(field, changed, other);
                    if cost < best.0 {
                        best = (cost, Some(moved));
                    }
                }
                if let Some(moved) = best.1 {
                    (*self, improved) = (moved, true);
                }
            }
        }
        true
    }

    /// The weights that leave `state`, its final weight among them.
    fn leaving(&self, state: usize) -> impl Iterator<Item = &W> {
        self.matrices.iter().flat_map(move |matrix| matrix.row(state)).chain([&self.finals[state]])
    }

    /// The weights that enter `state`, its initial weight among them.
    fn entering(&self, state: usize) -> impl Iterator<Item = &W> {
        let columns = (self.matrices.iter())
            .flat_map(move |matrix| (0..matrix.size()).map(move |row| &matrix[(row, state)]));
        columns.chain([&self.initial[state]])
    }

    /// The written length of all that a move between these states can alter.
    fn cost<K: ExactField<Weight = W>>(&self, field: &K, changed: usize, other: usize) -> usize {
        let length = |weight: &W| match weight {
            _ if field.is_zero(weight) => 0,
            _ if *weight == field.one() => TERM_BITS,
            _ => TERM_BITS + 1 + field.bits(weight),
        };
        let counted_twice: usize = self.matrices.iter().map(|m| length(&m[(changed, other)])).sum();
        self.leaving(changed).chain(self.entering(other)).map(length).sum::<usize>() - counted_twice
    }

    /// The factors with which a move cancels some weight, or scales one to 1.
    fn factors<K: ExactField<Weight = W>>(
        &self,
        field: &K,
        changed: usize,
        other: usize,
    ) -> Vec<W> {
        let rows = self.leaving(changed).zip(self.leaving(other));
        let columns = self.entering(other).zip(self.entering(changed));
        let mut candidates = vec![Some(field.neg(&field.one()))];
        if changed == other {
            candidates.extend(rows.map(|(weight, _)| field.inverse(weight)));
            candidates.extend(columns.map(|(weight, _)| Some(weight.clone())));
        } else {
            candidates.push(Some(field.one()));
            candidates.extend(rows.map(|(a, b)| field.div(&field.neg(a), b)));
            candidates.extend(columns.map(|(a, b)| field.div(a, b)));
            // What a guard's pieces have in common, such as a constant self-loop, hides the rest.
            for pair in self.matrices.windows(2) {
                let jump = |entry| field.sub(&pair[0][entry], &pair[1][entry]);
                candidates.push(field.div(&jump((other, other)), &jump((other, changed))));
                let corner = field.neg(&jump((changed, changed)));
                candidates.push(field.div(&corner, &jump((other, changed))));
            }
        }

        let mut factors = Vec::new();
        for factor in candidates.into_iter().flatten() {
            if !field.is_zero(&factor) && !factors.contains(&factor) {
                factors.push(factor);
            }
        }
        factors
    }

    /// Multiplies by I + c·E on the left and by its inverse I + d·E on the right.
    fn apply<K: ExactField<Weight = W>>(&mut self, field: &K, step: &Move<W>) {
        let Move { changed, other, ref factor } = *step;
        let (c, d) = match field.inverse(factor) {
            Some(inverse) if changed == other => {
                (field.sub(factor, &field.one()), field.sub(&inverse, &field.one()))
            }
            _ => (factor.clone(), field.neg(factor)),
        };
        let plus = |a: &W, factor: &W, b: &W| field.add(a, &field.mul(factor, b));
        self.finals[changed] = plus(&self.finals[changed], &c, &self.finals[other]);
        self.initial[other] = plus(&self.initial[other], &d, &self.initial[changed]);
        for matrix in &mut self.matrices {
            for k in 0..matrix.size() {
                matrix[(changed, k)] = plus(&matrix[(changed, k)], &c, &matrix[(other, k)]);
            }
            for k in 0..matrix.size() {
                matrix[(k, other)] = plus(&matrix[(k, other)], &d, &matrix[(k, changed)]);
            }
        }
    }
}
