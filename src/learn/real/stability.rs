//! A barrier that keeps a fit stable.
//!
//! If a symbol with the matrix A is repeated, a disturbance lasts for tr W steps, where
//! W = Σ Aᵏ·Aᵏᵀ. That is finite just if A's spectral radius is below 1, and unlike the radius it is
//! smooth. Its logarithm is added to the loss, for symbols from end to end of the alphabet.

use faer::{Mat, MatRef};

use super::basis::Basis;
use super::system::System;

/// A disturbance that outlasts 2 to the power of this many steps never fades.
const DOUBLINGS: usize = 48;

/// Symbols on which a system must be stable, as they are encoded.
#[derive(Default)]
pub struct Barrier(Vec<(usize, Vec<f64>)>);

impl Barrier {
    /// At this many steps across the alphabet.
    pub fn new(basis: &Basis, steps: usize) -> Self {
        let encode = |symbol| {
            let mut values = Vec::new();
            (basis.encode(&symbol, &mut values), values)
        };
        Self(basis.sweep(steps).into_iter().map(encode).collect())
    }

    pub fn symbols(&self) -> usize {
        self.0.len()
    }

    /// The sum over the symbols. Infinite if the system is unstable on one.
    pub fn height(&self, system: &System) -> f64 {
        let height = |matrix: Mat<f64>| {
            gramian(matrix).map_or(f64::INFINITY, |sum| trace(&sum).max(1.0).ln())
        };
        self.matrices(system).map(height).sum()
    }

    /// For each symbol, the gradient of its height in all parameters.
    pub fn gradients(&self, system: &System) -> impl Iterator<Item = Vec<f64>> {
        let (states, fixed) = (system.states, usize::from(system.is_anchored));
        self.matrices(system).zip(&self.0).filter_map(move |(matrix, (first, values))| {
            let (forward, backward) =
                (gramian(matrix.clone())?, gramian(matrix.transpose().to_owned())?);
            let (slope, mut gradient) =
                (backward * matrix * &forward, vec![0.0; system.parameters.len()]);
            for (function, value) in (*first..).zip(values) {
                let own = &mut gradient[system.start_of(function)..];
                for (from, to) in
                    (fixed..states).flat_map(|from| (fixed..states).map(move |to| (from, to)))
                {
                    own[from * states + to] =
                        2.0 * value * slope[(from - fixed, to - fixed)] / trace(&forward);
                }
            }
            Some(gradient)
        })
    }

    /// Without a constant state.
    fn matrices(&self, system: &System) -> impl Iterator<Item = Mat<f64>> {
        let (states, fixed) = (system.states, usize::from(system.is_anchored));
        let mut matrix = vec![0.0; states * states];
        self.0.iter().map(move |(first, values)| {
            system.combine(*first, values, &mut matrix);
            MatRef::from_row_major_slice(&matrix, states, states).get(fixed.., fixed..).to_owned()
        })
    }
}

fn trace(matrix: &Mat<f64>) -> f64 {
    matrix.diagonal().column_vector().sum()
}

/// Each round doubles the terms of the sum.
fn gramian(mut power: Mat<f64>) -> Option<Mat<f64>> {
    let mut sum = Mat::identity(power.nrows(), power.nrows());
    for _ in 0..DOUBLINGS {
        match power.norm_max() {
            ..1e-5 => return Some(sum),
            ..1e12 => sum += &power * &sum * power.transpose(),
            _ => return None,
        }
        power = &power * &power;
    }
    None
}
