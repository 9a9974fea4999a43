//! Measured values with their symbols in one basis, over which a system is run.

use std::sync::Arc;

use super::basis::Basis;
use super::data::{Data, Run};
use super::system::{System, advance};
use crate::algebra::floats::dot;

/// The runs' symbols in one basis.
pub struct Encoded<'a> {
    pub data: &'a Data,
    pub basis: Arc<Basis>,
    firsts: Vec<u32>,
    values: Vec<f64>,
}

/// Where a run's symbols and targets start.
#[derive(Clone, Copy)]
pub struct Place {
    pub step: usize,
    pub target: usize,
}

impl<'a> Encoded<'a> {
    pub fn new(data: &'a Data, basis: Arc<Basis>) -> Self {
        let (mut values, symbols) = (Vec::new(), data.runs.iter().flat_map(|run| run.word.iter()));
        let firsts = symbols.map(|symbol| basis.encode(symbol, &mut values) as u32).collect();
        Self { data, basis, firsts, values }
    }

    pub fn runs(&self) -> impl Iterator<Item = (&'a Run, Place)> {
        self.data.runs.iter().scan(Place { step: 0, target: 0 }, |next, run| {
            let after =
                Place { step: next.step + run.word.len(), target: next.target + run.values.len() };
            Some((run, std::mem::replace(next, after)))
        })
    }

    /// The first function of a symbol's piece, and the values of that piece's functions.
    #[inline]
    pub fn symbol(&self, step: usize) -> (usize, &[f64]) {
        let width = self.basis.width();
        (self.firsts[step] as usize, &self.values[step * width..][..width])
    }

    /// For each target, by how much the system is above it.
    pub fn residuals(&self, system: &System) -> Vec<f64> {
        let mut residuals = Vec::with_capacity(self.data.targets.len());
        self.simulate(system, |state| {
            residuals.push(dot(state, system.finals()) - self.data.targets[residuals.len()])
        });
        residuals
    }

    /// Shows the state at each target.
    pub fn simulate(&self, system: &System, mut visit: impl FnMut(&[f64])) {
        let states = system.states;
        let (mut state, mut next, mut matrix) =
            (vec![0.0; states], vec![0.0; states], vec![0.0; states * states]);
        for (run, place) in self.runs() {
            state.copy_from_slice(system.initial());
            for length in 0..=run.word.len() {
                if length > 0 {
                    let (first, values) = self.symbol(place.step + length - 1);
                    system.combine(first, values, &mut matrix);
                    advance(&state, &matrix, &mut next);
                    std::mem::swap(&mut state, &mut next);
                }
                if length >= run.first() {
                    visit(&state);
                }
            }
        }
    }
}
