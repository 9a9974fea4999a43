//! The symbolic weighted finite automaton.

use super::{Alphabet, Guard, GuardFunction, OperationError, Symbol};
use crate::algebra::{Matrix, Semiring};

/// The value of a word is the sum, over all paths, of the initial weight, times each guard's
/// value on its symbol, times the final weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Swfa<S: Semiring, G = Guard<S>> {
    /// How its weights add and multiply.
    pub semiring: S,
    /// What it reads.
    pub alphabet: Alphabet,
    /// One weight for each state.
    pub initial: Vec<S::Weight>,
    /// One weight for each state.
    pub finals: Vec<S::Weight>,
    /// Transitions between the same two states add up.
    pub transitions: Vec<Transition<G>>,
}

/// An edge, whose weight depends on the symbol.
#[derive(Clone, Debug, PartialEq)]
pub struct Transition<G> {
    /// A state, counted from 0.
    pub from: usize,
    /// The same.
    pub to: usize,
    /// Gives the weight of a symbol.
    pub guard: G,
}

impl<S: Semiring, G: GuardFunction<S>> Swfa<S, G> {
    /// How many there are.
    pub fn states(&self) -> usize {
        self.initial.len()
    }

    /// The weight of each state after reading one more symbol.
    pub fn step(&self, weights: &[S::Weight], symbol: &Symbol) -> Vec<S::Weight> {
        let semiring = &self.semiring;
        let mut next = vec![semiring.zero(); self.states()];
        for Transition { from, to, guard } in &self.transitions {
            if !semiring.is_zero(&weights[*from]) {
                let weight = guard.value(semiring, symbol);
                semiring.add_product(&mut next[*to], &weights[*from], &weight);
            }
        }
        next
    }

    /// The same after a whole word.
    pub(crate) fn after(&self, weights: &[S::Weight], word: &[Symbol]) -> Vec<S::Weight> {
        word.iter().fold(weights.to_vec(), |weights, x| self.step(&weights, x))
    }

    /// The weights of one symbol, from each state to each.
    pub(crate) fn matrix(&self, symbol: &Symbol) -> Matrix<S::Weight> {
        let semiring = &self.semiring;
        let mut matrix = Matrix::from_fn(self.states(), |_, _| semiring.zero());
        for Transition { from, to, guard } in &self.transitions {
            let sum = &mut matrix[(*from, *to)];
            *sum = semiring.add(sum, &guard.value(semiring, symbol));
        }
        matrix
    }

    /// The value of one word. For many, [`Model::values`](super::Model::values) is faster.
    pub fn value(&self, word: &[Symbol]) -> S::Weight {
        self.semiring.dot(&self.after(&self.initial, word), &self.finals)
    }
}

impl<S: Semiring> Swfa<S> {
    /// Every number that the automaton is written with.
    pub fn weights(&self) -> impl Iterator<Item = &S::Weight> {
        let guards = self.transitions.iter().flat_map(|transition| transition.guard.weights());
        self.initial.iter().chain(&self.finals).chain(guards)
    }

    /// The same automaton over `alphabet`, which may list the same symbols in another order.
    pub fn over(&self, alphabet: &Alphabet) -> Result<Self, OperationError> {
        self.alphabet.check_symbols_of(alphabet)?;

        Ok(self.reordered(alphabet))
    }

    fn reordered(&self, alphabet: &Alphabet) -> Self {
        let mut swfa = Self { alphabet: alphabet.clone(), ..self.clone() };
        for transition in &mut swfa.transitions {
            match (&mut transition.guard, alphabet) {
                (Guard::Table(values), _) => {
                    let moved = |(x, weight)| {
                        Some((alphabet.position_of(self.alphabet.name_of(x))?, weight))
                    };
                    *values = std::mem::take(values).into_iter().filter_map(moved).collect();
                }
                (Guard::Swfa(guard), Alphabet::Word(inner)) => {
                    *guard = guard.reordered(inner).into()
                }
                _ => {}
            }
        }
        swfa
    }
    /// The automaton of the same shape over another semiring, with each number converted.
    pub fn map<T: Semiring>(
        &self,
        semiring: T,
        convert: &mut impl FnMut(&S::Weight) -> T::Weight,
    ) -> Swfa<T> {
        Swfa {
            alphabet: self.alphabet.clone(),
            initial: self.initial.iter().map(&mut *convert).collect(),
            finals: self.finals.iter().map(&mut *convert).collect(),
            transitions: (self.transitions.iter())
                .map(|t| Transition {
                    from: t.from,
                    to: t.to,
                    guard: t.guard.map(&semiring, convert),
                })
                .collect(),
            semiring,
        }
    }
}
