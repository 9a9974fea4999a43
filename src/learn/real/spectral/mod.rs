//! Spectral learning: Algorithm 6 of Suzuki's thesis.

mod completion;
mod factors;
mod frequencies;
mod mask;
mod values;

use std::sync::Arc;

pub use completion::Norm;
pub use factors::Factors;
use faer::Mat;
pub use frequencies::of_sample;
pub use mask::{Block, MAX_CELLS, Mask};

use super::basis::Basis;
use super::system::{Role, System};
use crate::algebra::floats::{Sparse, Svd, add_multiple};
use crate::automata::Symbol;

/// H(P, S), and H(P, x, S) for each symbol x. The first prefix and the first suffix are empty.
pub struct Hankel {
    pub base: Sparse,
    pub shifted: Vec<(Symbol, Sparse)>,
}

/// The spectral solution for every number of states up to `states`, each being the first states of
/// the next.
#[derive(Default)]
pub struct Spectrum {
    /// Of H(P, S).
    pub singular_values: Vec<f64>,
    pub states: usize,
    pub initial: Vec<f64>,
    pub finals: Vec<f64>,
    pub symbols: Vec<Symbol>,
    /// For each symbol, row by row.
    pub matrices: Vec<Vec<f64>>,
}

impl Hankel {
    /// The thesis divides by the singular values on one side. Their roots on both sides give the
    /// same series, with weights of like size.
    pub fn spectrum(&self, most_states: usize) -> Option<Spectrum> {
        let svd = self.base.svd(most_states)?;
        let states = svd.rank().min(most_states);
        let scaled = |vectors: &Mat<f64>| {
            let row = |i| (0..states).map(move |k| (i, k));
            Vec::from_iter(
                (0..vectors.nrows())
                    .flat_map(row)
                    .map(|(i, k)| vectors[(i, k)] / svd.values[k].sqrt()),
            )
        };
        let (left, right) = (scaled(&svd.left), scaled(&svd.right));
        let [left, right] = [&left, &right]
            .map(|rows| move |index: u32| &rows[index as usize * states..][..states]);
        let (mut initial, mut finals) = (vec![0.0; states], vec![0.0; states]);
        for &(prefix, suffix, value) in &self.base.entries {
            add_multiple(&mut initial, if prefix == 0 { value } else { 0.0 }, right(suffix));
            add_multiple(&mut finals, if suffix == 0 { value } else { 0.0 }, left(prefix));
        }
        let mut matrices = vec![vec![0.0; states * states]; self.shifted.len()];
        for (place, (_, block)) in self.shifted.iter().enumerate() {
            for row in block.entries.chunk_by(|a, b| a.0 == b.0) {
                let mut after = vec![0.0; states];
                row.iter()
                    .for_each(|&(_, suffix, value)| add_multiple(&mut after, value, right(suffix)));
                for (from, &weight) in left(row[0].0).iter().enumerate() {
                    add_multiple(&mut matrices[place][from * states..], weight, &after);
                }
            }
        }
        let symbols = self.shifted.iter().map(|(symbol, _)| symbol.clone()).collect();
        Some(Spectrum { singular_values: svd.values, states, initial, finals, symbols, matrices })
    }
}

impl Spectrum {
    /// Fits the guards by least squares. A piece without a symbol gets the zero matrix.
    pub fn system(&self, states: usize, basis: &Arc<Basis>) -> Option<System> {
        let (states, width) = (states.min(self.states), basis.width());
        let (pieces, design) = basis.design(&self.symbols);
        let mut members = vec![Vec::new(); basis.pieces()];
        pieces.iter().enumerate().for_each(|(symbol, &piece)| members[piece].push(symbol));
        let fit = |members: &Vec<usize>| {
            if members.is_empty() {
                return Some(Mat::zeros(width, states * states));
            }
            let functions = Mat::from_fn(members.len(), width, |i, k| design[(members[i], k)]);
            let targets = Mat::from_fn(members.len(), states * states, |i, k| {
                self.matrices[members[i]][k / states * self.states + k % states]
            });
            Some(Svd::new(functions.as_ref())?.solve(targets.as_ref()))
        };
        let guards: Vec<Mat<f64>> = members.iter().map(fit).collect::<Option<_>>()?;
        Some(System::from_fn(Arc::clone(basis), states, false, |role| match role {
            Role::Initial(state) => self.initial[state],
            Role::Final(state) => self.finals[state],
            Role::Transition { function, from, to } => {
                guards[function / width][(function % width, from * states + to)]
            }
        }))
    }
}
