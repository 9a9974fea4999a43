//! The spectral method applied to a system itself, to see which states matter and drop the rest.

use std::sync::Arc;

use faer::{Mat, MatRef};
use rand::RngExt;

use crate::algebra::Random;
use crate::algebra::floats::{Svd, dot};
use crate::learn::real::data::Run;
use crate::learn::real::system::{Role, System, advance, retreat};

/// A system's own Hankel matrix, on prefixes and suffixes from data, as forward · backwardᵀ.
pub struct Factors {
    forward: Mat<f64>,
    backward: Mat<f64>,
    svd: Svd,
}

impl Factors {
    pub fn new(system: &System, runs: &[Run], random: &mut Random) -> Option<Self> {
        const WORDS: usize = 64;
        const LONGEST: usize = 512;
        let (states, count) = (system.states, WORDS.max(2 * system.states));
        let (mut forward, mut backward, mut next) = (Vec::new(), Vec::new(), vec![0.0; states]);
        for place in 0..count {
            let word = &runs[random.random_range(0..runs.len())].word;
            let cut = random.random_range(0..=word.len());
            // Most of what a state does shows soon, so suffixes are mostly short.
            let reach = if place == 0 {
                0.0
            } else {
                (LONGEST as f64).powf(random.random::<f64>().powi(2))
            };
            let prefix = if place == 0 { &[] } else { &word[cut.saturating_sub(LONGEST)..cut] };
            let (mut state, mut costate) = (system.initial().to_vec(), system.finals().to_vec());
            for symbol in prefix {
                advance(&state, &system.matrix(symbol), &mut next);
                std::mem::swap(&mut state, &mut next);
            }
            for symbol in word[cut..].iter().take(reach as usize).rev() {
                retreat(&system.matrix(symbol), &costate, &mut next);
                std::mem::swap(&mut costate, &mut next);
            }
            forward.extend(state);
            backward.extend(costate);
        }
        let [forward, backward] = [forward, backward].map(|rows| {
            MatRef::from_row_major_slice(&rows, count, states)
                * faer::Scale((count as f64).sqrt().recip())
        });
        let mut svd = Svd::new((&forward * backward.transpose()).as_ref())?;
        svd.values.truncate(states);
        Some(Self { forward, backward, svd })
    }

    pub fn singular_values(&self) -> &[f64] {
        &self.svd.values
    }

    /// The spectral solution with at most this many states, which keeps what matters most.
    pub fn reduce(&self, system: &System, most_states: usize) -> System {
        let (old, states) = (
            system.states,
            if self.svd.values.is_empty() { 0 } else { self.svd.rank().min(most_states) },
        );
        let project = |factor: &Mat<f64>, vectors: &Mat<f64>| {
            let product = factor.transpose() * vectors.subcols(0, states);
            Mat::from_fn(old, states, |i, k| product[(i, k)] / self.svd.values[k].sqrt())
        };
        let (left, right) =
            (project(&self.forward, &self.svd.left), project(&self.backward, &self.svd.right));
        let matrix = |function| {
            let own = &system.parameters[system.start_of(function)..system.start_of(function + 1)];
            left.transpose() * MatRef::from_row_major_slice(own, old, old) * &right
        };
        let matrices = Vec::from_iter((0..system.basis.size()).map(matrix));
        System::from_fn(Arc::clone(&system.basis), states, false, |role| match role {
            Role::Initial(state) => dot(system.initial(), right.col_as_slice(state)),
            Role::Final(state) => dot(system.finals(), left.col_as_slice(state)),
            Role::Transition { function, from, to } => matrices[function][(from, to)],
        })
    }
}
