//! The rational operations and the Hadamard product, over any commutative semiring.
//!
//! No construction uses a transition on the empty word. Each result has one transition at most
//! between two states, and no state that is on no path. Operands share an alphabet and a semiring.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::{Alphabet, Budget, GuardAlgebra, OperationError, Swfa, Transition};
use crate::algebra::Semiring;

type Result<T> = std::result::Result<T, OperationError>;

impl<S: Semiring, G: GuardAlgebra<S>> Swfa<S, G> {
    /// `weight` on the empty word, and zero on all others.
    pub fn constant(semiring: S, alphabet: Alphabet, weight: S::Weight) -> Self {
        Self {
            initial: vec![weight],
            finals: vec![semiring.one()],
            transitions: Vec::new(),
            semiring,
            alphabet,
        }
        .trimmed()
    }

    /// The guard's value on each word of one symbol, and zero on all others.
    pub fn monomial(semiring: S, alphabet: Alphabet, guard: G) -> Self {
        let (initial, finals) =
            (vec![semiring.one(), semiring.zero()], vec![semiring.zero(), semiring.one()]);
        Self {
            semiring,
            alphabet,
            initial,
            finals,
            transitions: vec![Transition { from: 0, to: 1, guard }],
        }
        .trimmed()
    }

    /// Its cost to a [`Budget`].
    pub fn size(&self) -> usize {
        let guards = self.transitions.iter().map(|t| Budget::WEIGHT + t.guard.size(&self.semiring));
        Budget::of(&self.semiring, self.initial.iter().chain(&self.finals)) + guards.sum::<usize>()
    }

    /// Each word's value times `factor`.
    pub fn scaled(&self, factor: &S::Weight) -> Self {
        Self { initial: self.times(&self.initial, factor), ..self.clone() }.trimmed()
    }

    /// The same series with parallel transitions added up, and no useless state.
    pub(crate) fn merged(&self, budget: &mut Budget) -> Result<Self> {
        let mut builder = Builder::new(self, budget);
        builder.copy(self, 0)?;
        builder.finish(self.initial.clone(), self.finals.clone())
    }

    /// The transitions with parallel ones added up, on the same states.
    pub(crate) fn merged_guards(&self, budget: &mut Budget) -> Result<Vec<Transition<G>>> {
        let mut builder = Builder::new(self, budget);
        builder.copy(self, 0)?;
        builder.transitions()
    }

    /// (a + b)(w) = a(w) + b(w)
    pub fn sum(&self, other: &Self, budget: &mut Budget) -> Result<Self> {
        let mut builder = Builder::new(self, budget);
        builder.copy(self, 0)?;
        builder.copy(other, self.states())?;
        builder.finish(
            [&self.initial[..], &other.initial].concat(),
            [&self.finals[..], &other.finals].concat(),
        )
    }

    /// The Cauchy product: (a·b)(w) is the sum of a(u)·b(v) over all ways to cut w into uv.
    pub fn product(&self, other: &Self, budget: &mut Budget) -> Result<Self> {
        // Either side can be rewired to meet the other. Rewire one whose end states then vanish.
        let is_entered = |t: &Transition<G>| !self.semiring.is_zero(&other.initial[t.to]);
        if other.transitions.iter().any(is_entered) {
            return self.followed_by(other, budget);
        }
        let mut product = other.reversed().followed_by(&self.reversed(), budget)?.reversed();
        product.transitions.sort_by_key(|transition| (transition.from, transition.to));
        Ok(product)
    }

    /// Each transition into a final state of `self` also leads to the initial states of `other`.
    fn followed_by(&self, other: &Self, budget: &mut Budget) -> Result<Self> {
        let (semiring, offset) = (&self.semiring, self.states());
        // One guard for all that a state's steps end with, or each would be paired with each start.
        let mut exits = Builder::new(self, budget);
        for Transition { from, to, guard } in &self.transitions {
            exits.add(*from, 0, guard, &self.finals[*to])?;
        }
        let (exits, starts) = (exits.transitions()?, other.support(&other.initial));
        let mut builder = Builder::new(self, budget);
        builder.copy(self, 0)?;
        builder.copy(other, offset)?;
        for exit in &exits {
            for &start in &starts {
                builder.add(exit.from, offset + start, &exit.guard, &other.initial[start])?;
            }
        }
        let initial = [self.initial.clone(), self.times(&other.initial, &self.value(&[]))].concat();
        builder.finish(initial, [vec![semiring.zero(); offset], other.finals.clone()].concat())
    }

    /// The sum of all powers under the Cauchy product. The series must be zero on the empty word.
    pub fn star(&self, budget: &mut Budget) -> Result<Self> {
        let semiring = &self.semiring;
        if !semiring.is_zero(&self.value(&[])) {
            return Err(OperationError::Improper);
        }
        // A new state 0 stands between one factor and the next.
        let mut builder = Builder::new(self, budget);
        builder.copy(self, 1)?;
        for Transition { from, to, guard } in &self.transitions {
            let (enter, leave) = (&self.initial[*from], &self.finals[*to]);
            builder.add(0, to + 1, guard, enter)?;
            builder.add(from + 1, 0, guard, leave)?;
            builder.add(0, 0, guard, &semiring.mul(enter, leave))?;
        }
        let mut ends = vec![semiring.zero(); self.states() + 1];
        ends[0] = semiring.one();
        builder.finish(ends.clone(), ends)
    }

    /// (a ⊙ b)(w) = a(w)·b(w). Only the pairs of states that a word reaches are built.
    pub fn hadamard(&self, other: &Self, budget: &mut Budget) -> Result<Self> {
        let (semiring, leaving) = (&self.semiring, [self.leaving(), other.leaving()]);
        let [left, right] = [self, other].map(|swfa| swfa.support(&swfa.initial));
        budget.spend(left.len().saturating_mul(right.len()).saturating_mul(Budget::WEIGHT))?;
        let mut pairs: IndexSet<_> =
            left.iter().flat_map(|&p| right.iter().map(move |&q| (p, q))).collect();
        let mut builder = Builder::new(self, budget);
        let mut next = 0;
        while let Some(&(p, q)) = pairs.get_index(next) {
            builder.budget.spend(leaving[0][p].len() * leaving[1][q].len())?;
            for (a, b) in
                leaving[0][p].iter().flat_map(|a| leaving[1][q].iter().map(move |b| (a, b)))
            {
                let guard = a.guard.times(semiring, &b.guard, builder.budget)?;
                if !guard.is_plainly_zero(semiring) {
                    builder.insert(next, pairs.insert_full((a.to, b.to)).0, guard)?;
                }
            }
            next += 1;
        }
        let ends = |a: &[S::Weight], b: &[S::Weight]| {
            pairs.iter().map(|&(p, q)| semiring.mul(&a[p], &b[q])).collect()
        };
        builder.finish(ends(&self.initial, &other.initial), ends(&self.finals, &other.finals))
    }

    /// Reads words from the right. The states are numbered backward too.
    fn reversed(&self) -> Self {
        let mirror = |state: usize| self.states() - 1 - state;
        let turned = |t: &Transition<G>| Transition {
            from: mirror(t.to),
            to: mirror(t.from),
            guard: t.guard.clone(),
        };
        Self {
            semiring: self.semiring.clone(),
            alphabet: self.alphabet.clone(),
            initial: self.finals.iter().rev().cloned().collect(),
            finals: self.initial.iter().rev().cloned().collect(),
            transitions: self.transitions.iter().map(turned).collect(),
        }
    }

    fn trimmed(mut self) -> Self {
        self.transitions.retain(|transition| !transition.guard.is_plainly_zero(&self.semiring));
        let reached = self.reachable(&self.initial, |t| (t.from, t.to));
        let ending = self.reachable(&self.finals, |t| (t.to, t.from));
        let kept: IndexSet<usize> =
            (0..self.states()).filter(|&q| reached[q] && ending[q]).collect();
        let renumbered = |t: Transition<G>| {
            Some(Transition {
                from: kept.get_index_of(&t.from)?,
                to: kept.get_index_of(&t.to)?,
                guard: t.guard,
            })
        };
        Self {
            initial: kept.iter().map(|&state| self.initial[state].clone()).collect(),
            finals: kept.iter().map(|&state| self.finals[state].clone()).collect(),
            transitions: self.transitions.into_iter().filter_map(renumbered).collect(),
            ..self
        }
    }

    fn reachable(
        &self,
        weights: &[S::Weight],
        edge: fn(&Transition<G>) -> (usize, usize),
    ) -> Vec<bool> {
        let mut successors = vec![Vec::new(); self.states()];
        self.transitions.iter().map(edge).for_each(|(from, to)| successors[from].push(to));
        let (mut reached, mut stack) = (vec![false; self.states()], self.support(weights));
        while let Some(state) = stack.pop() {
            reached[state] = true;
            stack.append(&mut successors[state]);
        }
        reached
    }

    fn support(&self, weights: &[S::Weight]) -> Vec<usize> {
        (0..weights.len()).filter(|&state| !self.semiring.is_zero(&weights[state])).collect()
    }

    fn leaving(&self) -> Vec<Vec<&Transition<G>>> {
        let mut leaving = vec![Vec::new(); self.states()];
        self.transitions.iter().for_each(|transition| leaving[transition.from].push(transition));
        leaving
    }

    fn times(&self, weights: &[S::Weight], factor: &S::Weight) -> Vec<S::Weight> {
        weights.iter().map(|weight| self.semiring.mul(weight, factor)).collect()
    }
}

/// Collects the transitions of a result, and pays for each.
struct Builder<'a, S: Semiring, G> {
    like: &'a Swfa<S, G>,
    budget: &'a mut Budget,
    /// Each with how many it is the sum of. Only sums of equally many are added before the end,
    /// since one running sum would take quadratic time.
    guards: BTreeMap<(usize, usize), Vec<(G, usize)>>,
}

impl<'a, S: Semiring, G: GuardAlgebra<S>> Builder<'a, S, G> {
    fn new(like: &'a Swfa<S, G>, budget: &'a mut Budget) -> Self {
        Self { like, budget, guards: BTreeMap::new() }
    }

    fn copy(&mut self, swfa: &Swfa<S, G>, offset: usize) -> Result<()> {
        swfa.transitions
            .iter()
            .try_for_each(|t| self.insert(offset + t.from, offset + t.to, t.guard.clone()))
    }

    fn add(&mut self, from: usize, to: usize, guard: &G, factor: &S::Weight) -> Result<()> {
        let semiring = &self.like.semiring;
        if semiring.is_zero(factor) {
            Ok(())
        } else {
            self.insert(from, to, guard.scaled(semiring, factor))
        }
    }

    fn insert(&mut self, from: usize, to: usize, guard: G) -> Result<()> {
        let semiring = &self.like.semiring;
        self.budget.spend(Budget::WEIGHT + guard.size(semiring))?;
        let (sums, mut last) =
            (self.guards.entry((from, to)).or_insert_with(|| Vec::with_capacity(1)), (guard, 1));
        while let Some((earlier, count)) = sums.pop_if(|earlier| earlier.1 == last.1) {
            last = (paid_sum(semiring, &earlier, &last.0, self.budget)?, 2 * count);
        }
        sums.push(last);
        Ok(())
    }

    fn finish(self, initial: Vec<S::Weight>, finals: Vec<S::Weight>) -> Result<Swfa<S, G>> {
        let (semiring, alphabet) = (self.like.semiring.clone(), self.like.alphabet.clone());
        self.budget.spend(Budget::of(&semiring, initial.iter().chain(&finals)))?;
        Ok(Swfa { semiring, alphabet, initial, finals, transitions: self.transitions()? }.trimmed())
    }

    fn transitions(self) -> Result<Vec<Transition<G>>> {
        let transition = |((from, to), sums): (_, Vec<(G, usize)>)| {
            let mut sums = sums.into_iter().rev().map(|sum| sum.0);
            let last = sums.next().expect("no list is empty");
            let guard = sums.try_fold(last, |sum, earlier| {
                paid_sum(&self.like.semiring, &earlier, &sum, self.budget)
            })?;
            Ok(Transition { from, to, guard })
        };
        self.guards.into_iter().map(transition).collect()
    }
}

fn paid_sum<S: Semiring, G: GuardAlgebra<S>>(
    semiring: &S,
    a: &G,
    b: &G,
    budget: &mut Budget,
) -> Result<G> {
    let sum = a.plus(semiring, b, budget)?;
    budget.spend(sum.size(semiring).saturating_sub(a.size(semiring).min(b.size(semiring))))?;
    Ok(sum)
}
