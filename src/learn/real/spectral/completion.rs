//! Fills the gaps of a Hankel block (section 5.3.2 of the thesis). It minimizes the mean squared
//! error on the known words, plus `weight` times a norm of the whole block.

use faer::Mat;

use super::Block;
use crate::algebra::floats::{Svd, root_mean_square};
use crate::learn::Stop;

/// What is kept small when a block with gaps is completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Norm {
    /// Draws the gaps to zero.
    Frobenius,
    /// Draws the block to a low rank.
    Nuclear,
}

const MOST_STEPS: usize = 300;

impl Block {
    /// One value for each word.
    pub fn complete(
        &self,
        known: &[Option<f64>],
        norm: Norm,
        weight: f64,
        proceed: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<Vec<f64>, Stop> {
        let mut uses = vec![0.0; known.len()];
        self.cells.iter().for_each(|&word| uses[word] += 1.0);
        // With this factor, the loss is half the sum of the squared errors.
        let penalty = weight * known.iter().flatten().count() as f64 / 2.0;
        match norm {
            Norm::Frobenius => Ok(shrink(known, &uses, penalty)),
            Norm::Nuclear => self.lower_rank(known, &uses, penalty, proceed),
        }
    }

    /// The alternating direction method of multipliers, between a Hankel block and one of low rank.
    fn lower_rank(
        &self,
        known: &[Option<f64>],
        uses: &[f64],
        penalty: f64,
        proceed: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<Vec<f64>, Stop> {
        let columns = self.mask.suffixes.len();
        let rows = self.cells.len() / columns;
        let mut values = Vec::from_iter(known.iter().map(|value| value.unwrap_or(0.0)));
        let size = root_mean_square(known.iter().flatten().copied());
        if size == 0.0 {
            return Ok(values);
        }
        let (threshold, mut multipliers) =
            (0.1 * size * (rows as f64).sqrt(), Mat::<f64>::zeros(rows, columns));
        let coupling = penalty.max(f64::MIN_POSITIVE.sqrt()) / threshold;
        let spread = |values: &[f64]| {
            Mat::from_fn(rows, columns, |i, j| values[self.cells[i * columns + j]])
        };
        for _ in 0..MOST_STEPS {
            proceed()?;
            let svd = Svd::new((spread(&values) + &multipliers).as_ref()).ok_or(Stop::Diverged)?;
            let kept = Mat::from_fn(rows, svd.values.len(), |i, k| {
                svd.left[(i, k)] * (svd.values[k] - threshold).max(0.0)
            });
            let low = kept * svd.right.transpose();
            let mut sums = vec![0.0; values.len()];
            for (cell, &word) in self.cells.iter().enumerate() {
                let at = (cell / columns, cell % columns);
                sums[word] += low[at] - multipliers[at];
            }
            let settle = |word: usize| match known[word] {
                Some(value) => (value + coupling * sums[word]) / (1.0 + coupling * uses[word]),
                None => sums[word] / uses[word],
            };
            let before = std::mem::replace(&mut values, (0..known.len()).map(settle).collect());
            let gap = spread(&values) - low;
            multipliers += &gap;
            let change = before
                .iter()
                .zip(&values)
                .map(|(old, new)| (old - new).abs())
                .fold(gap.norm_max(), f64::max);
            if change < 1e-7 * size {
                break;
            }
        }
        Ok(values)
    }
}

/// Where the gradient is zero, each value is its answer divided by 1 + penalty · uses / norm.
fn shrink(known: &[Option<f64>], uses: &[f64], penalty: f64) -> Vec<f64> {
    let mut values = Vec::from_iter(known.iter().map(|value| value.unwrap_or(0.0)));
    for _ in 0..MOST_STEPS / 10 {
        let norm =
            values.iter().zip(uses).map(|(value, uses)| uses * value * value).sum::<f64>().sqrt();
        if norm == 0.0 {
            break;
        }
        let shrunk = |(value, uses): (&Option<f64>, &f64)| {
            value.unwrap_or(0.0) / (1.0 + penalty * uses / norm)
        };
        values = known.iter().zip(uses).map(shrunk).collect();
    }
    values
}
