//! The form in which an automaton is fitted: one dense matrix for each function of a basis.

use std::sync::Arc;

use super::basis::Basis;
use super::data::Scaling;
use crate::algebra::floats::{add_multiple, dot, jitter, largest_magnitude};
use crate::algebra::{Random, Reals};
use crate::automata::{GuardAlgebra, Swfa, Symbol, Transition};

#[derive(Clone, Debug)]
pub struct System {
    pub basis: Arc<Basis>,
    pub states: usize,
    /// State 0 is the constant 1, and is not fitted. That is a state-affine system.
    pub is_anchored: bool,
    /// The initial weights, the final weights, and then each matrix row by row.
    pub parameters: Vec<f64>,
}

/// Which parameter a position holds.
#[derive(Clone, Copy)]
pub enum Role {
    Initial(usize),
    Final(usize),
    Transition { function: usize, from: usize, to: usize },
}

impl System {
    pub fn size_of(states: usize, functions: usize) -> usize {
        states.saturating_mul(states).saturating_mul(functions).saturating_add(2 * states)
    }

    pub fn from_fn(
        basis: Arc<Basis>,
        states: usize,
        is_anchored: bool,
        value: impl FnMut(Role) -> f64,
    ) -> Self {
        let mut system = Self { basis, states, is_anchored, parameters: Vec::new() };
        system.parameters = system.roles().map(value).collect();
        system
    }

    /// The same value on every word.
    pub fn constant(basis: Arc<Basis>, value: f64, is_anchored: bool) -> Self {
        let width = basis.width();
        Self::from_fn(basis, 1, is_anchored, |role| match role {
            Role::Initial(_) => 1.0,
            Role::Final(_) => value,
            Role::Transition { function, .. } => f64::from(function % width == 0),
        })
    }

    pub fn roles(&self) -> impl Iterator<Item = Role> + use<> {
        let states = self.states;
        let matrices =
            (0..self.basis.size() * states * states).map(move |index| Role::Transition {
                function: index / (states * states),
                from: index / states % states,
                to: index % states,
            });
        (0..states).map(Role::Initial).chain((0..states).map(Role::Final)).chain(matrices)
    }

    pub fn get(&self, role: Role) -> f64 {
        self.parameters[match role {
            Role::Initial(state) => state,
            Role::Final(state) => self.states + state,
            Role::Transition { function, from, to } => {
                self.start_of(function) + from * self.states + to
            }
        }]
    }

    /// Where a function's matrix is among the parameters.
    pub fn start_of(&self, function: usize) -> usize {
        Self::size_of(self.states, function)
    }

    pub fn initial(&self) -> &[f64] {
        &self.parameters[..self.states]
    }

    pub fn finals(&self) -> &[f64] {
        &self.parameters[self.states..2 * self.states]
    }

    /// The matrix of a symbol that was [encoded](Basis::encode).
    #[inline]
    pub fn combine(&self, first: usize, values: &[f64], matrix: &mut [f64]) {
        let matrices = &self.parameters[self.start_of(first)..];
        // The first function of a piece is 1.
        matrix.copy_from_slice(&matrices[..matrix.len()]);
        for (function, &value) in values.iter().enumerate().skip(1) {
            add_multiple(matrix, value, &matrices[function * matrix.len()..]);
        }
    }

    pub fn matrix(&self, symbol: &Symbol) -> Vec<f64> {
        let (mut values, mut matrix) = (Vec::new(), vec![0.0; self.states * self.states]);
        let first = self.basis.encode(symbol, &mut values);
        self.combine(first, &values, &mut matrix);
        matrix
    }

    /// With the polynomials cut short or continued by zeros.
    pub fn with_basis(&self, basis: Arc<Basis>) -> Self {
        let (old, new) = (self.basis.width(), basis.width());
        Self::from_fn(basis, self.states, self.is_anchored, |role| match role {
            Role::Transition { function, .. } if function % new >= old => 0.0,
            Role::Transition { function, from, to } => self.get(Role::Transition {
                function: function / new * old + function % new,
                from,
                to,
            }),
            _ => self.get(role),
        })
    }

    /// With one more state, which keeps `memory` of its weight at each step. The others feed it at
    /// random, and it has next to no effect yet.
    pub fn padded(&self, memory: f64, random: &mut Random) -> Self {
        let (new, width) = (self.states, self.basis.width());
        let gain = (1.0 - memory.abs()).sqrt();
        Self::from_fn(Arc::clone(&self.basis), new + 1, self.is_anchored, |role| match role {
            Role::Initial(state) | Role::Final(state) if state == new => 0.01 * jitter(random),
            Role::Transition { function, from, to } if from == new => {
                if to == new && function % width == 0 { memory } else { 0.0 }
            }
            Role::Transition { function, from, to } if to == new => {
                let degree = self.basis.degree_of(function) as f64;
                match self.is_anchored {
                    true if from > 0 && degree > 0.0 => 0.0,
                    true => (1.0 - memory.abs()) * jitter(random) / degree.max(1.0).powi(2),
                    false => 0.3 * gain * jitter(random) / (1.0 + degree),
                }
            }
            _ => self.get(role),
        })
    }

    /// The largest coefficient of the highest degree.
    pub fn highest_term(&self) -> f64 {
        let is_highest = |role: &Role| matches!(*role, Role::Transition { function, .. } if self.basis.degree_of(function) == self.basis.degree);
        largest_magnitude(self.roles().filter(is_highest).map(|role| self.get(role)))
    }

    /// About how much is lost when the guards are written in powers of x.
    pub fn rounding_error(&self) -> f64 {
        let loss = |function: usize| {
            let matrix = &self.parameters[self.start_of(function)..self.start_of(function + 1)];
            largest_magnitude(matrix.iter().copied()) * self.basis.cancellation(function)
        };
        f64::EPSILON * (0..self.basis.size()).map(loss).sum::<f64>()
    }

    /// The automaton, in the units of the data.
    pub fn to_swfa(&self, scaling: Scaling) -> Swfa<Reals> {
        let pairs = (0..self.states).flat_map(|from| (0..self.states).map(move |to| (from, to)));
        let transition = |(from, to)| {
            let weight =
                |function| scaling.growth * self.get(Role::Transition { function, from, to });
            let guard = self.basis.guard(&Vec::from_iter((0..self.basis.size()).map(weight)));
            (!guard.is_plainly_zero(&Reals)).then_some(Transition { from, to, guard })
        };
        Swfa {
            semiring: Reals,
            alphabet: self.basis.alphabet.clone(),
            initial: self.initial().to_vec(),
            finals: self.finals().iter().map(|weight| weight * scaling.size).collect(),
            transitions: pairs.filter_map(transition).collect(),
        }
    }

    /// The mean of systems with the same basis, all anchored or none. They share the constant state.
    pub fn mean(systems: &[&Self]) -> Self {
        let (first, share) = (systems[0], 1.0 / systems.len() as f64);
        let shared = usize::from(first.is_anchored);
        let own = systems
            .iter()
            .enumerate()
            .flat_map(|(part, system)| (shared..system.states).map(move |state| (part, state)));
        let origins = Vec::from_iter([(0, 0)].into_iter().take(shared).chain(own));
        Self::from_fn(Arc::clone(&first.basis), origins.len(), first.is_anchored, |role| match role
        {
            Role::Initial(state) => systems[origins[state].0].initial()[origins[state].1],
            Role::Final(state) if state < shared => {
                share * systems.iter().map(|system| system.finals()[0]).sum::<f64>()
            }
            Role::Final(state) => share * systems[origins[state].0].finals()[origins[state].1],
            Role::Transition { function, from, to } => {
                let ((part, start), (other, end)) = (origins[from], origins[to]);
                let is_linked = from < shared || (to >= shared && part == other);
                if is_linked {
                    systems[other].get(Role::Transition { function, from: start, to: end })
                } else {
                    0.0
                }
            }
        })
    }
}

/// next = state · matrix
#[inline]
pub fn advance(state: &[f64], matrix: &[f64], next: &mut [f64]) {
    next.fill(0.0);
    for (from, &weight) in state.iter().enumerate() {
        add_multiple(next, weight, &matrix[from * state.len()..]);
    }
}

/// earlier = matrix · later
#[inline]
pub fn retreat(matrix: &[f64], later: &[f64], earlier: &mut [f64]) {
    for (from, weight) in earlier.iter_mut().enumerate() {
        *weight = dot(&matrix[from * later.len()..], later);
    }
}
