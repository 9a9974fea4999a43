//! The numbers of a hypothesis, apart from its shape.

use crate::algebra::{Matrix, Semiring};
use crate::automata::{LinearForm, Swfa};
use crate::learn::GuardLearner;

pub type Hypothesis<S, L> = Swfa<S, <L as GuardLearner>::Guard<S>>;

/// A linear form, and whatever else its guards are built from.
#[derive(Clone, Debug)]
pub struct Solution<W> {
    pub form: LinearForm<W>,
    pub shared: Vec<W>,
}

/// Where the parts of a [`Solution`] lie in one flat vector.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    shared: usize,
    states: usize,
    finals: usize,
    matrices: usize,
}

impl<W> Solution<W> {
    pub fn layout(&self) -> Layout {
        let Self { form, shared } = self;
        Layout {
            shared: shared.len(),
            states: form.initial.len(),
            finals: form.finals.len(),
            matrices: form.matrices.len(),
        }
    }

    pub fn flatten(self) -> Vec<W> {
        let Self { form, shared: mut weights } = self;
        weights.extend(form.initial.into_iter().chain(form.finals));
        for matrix in form.matrices {
            weights.append(&mut matrix.into_entries());
        }
        weights
    }
}

impl Layout {
    pub fn read<W>(self, weights: impl IntoIterator<Item = W>) -> Solution<W> {
        let mut weights = weights.into_iter();
        let [shared, initial, finals] = [self.shared, self.states, self.finals]
            .map(|count| weights.by_ref().take(count).collect());
        let matrices =
            (0..self.matrices).map(|_| Matrix::take(self.states, &mut weights)).collect();
        Solution { form: LinearForm { initial, finals, matrices }, shared }
    }
}

/// The guard with these coefficients, unless they are all zero.
pub fn nonzero_guard<S: Semiring, L: GuardLearner>(
    learner: &L,
    semiring: &S,
    shared: &[S::Weight],
    coefficients: Vec<S::Weight>,
) -> Option<L::Guard<S>> {
    coefficients
        .iter()
        .any(|weight| !semiring.is_zero(weight))
        .then(|| learner.guard(semiring, shared, coefficients))
}
