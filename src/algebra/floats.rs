//! Floating-point linear algebra, on faer. `None` means that a decomposition did not converge, or
//! that its input was not finite.

use faer::{Mat, MatRef};
use rand::RngExt;

use super::{Random, random_stream};

/// A matrix with more rows and columns than this, beyond the rank that is wanted, is only sketched.
const DENSE_SIDE: usize = 96;

/// The spare directions in a sketch, and how often it is multiplied through.
const OVERSAMPLING: usize = 10;
const POWER_STEPS: usize = 4;

#[inline]
pub fn add_multiple(sum: &mut [f64], factor: f64, terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Zero for no numbers.
pub fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = numbers.into_iter().fold((0.0, 0), |(sum, count), x| (sum + x, count + 1));
    sum / f64::from(count.max(1))
}

/// Infinite if any number is not finite. Squares neither overflow nor vanish.
pub fn root_mean_square(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let numbers = Vec::from_iter(numbers);
    if !numbers.iter().all(|x| x.is_finite()) {
        return f64::INFINITY;
    }
    faer::ColRef::from_slice(&numbers).norm_l2() / (numbers.len().max(1) as f64).sqrt()
}

pub fn largest_magnitude(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers
        .into_iter()
        .map(|x| if x.is_nan() { f64::INFINITY } else { x.abs() })
        .fold(0.0, f64::max)
}

/// Uniform, with mean 0 and variance 1.
pub fn jitter(random: &mut Random) -> f64 {
    random.random_range(-1.0..1.0) * 3f64.sqrt()
}

/// A matrix as left · diag(values) · rightᵀ, with the values in falling order.
pub struct Svd {
    pub left: Mat<f64>,
    pub values: Vec<f64>,
    pub right: Mat<f64>,
}

impl Svd {
    pub fn new(matrix: MatRef<f64>) -> Option<Self> {
        let svd = matrix.is_all_finite().then(|| matrix.thin_svd().ok())??;
        let values = svd.S().column_vector().iter().copied().collect();
        Some(Self { left: svd.U().to_owned(), values, right: svd.V().to_owned() })
    }

    /// How many values stand above rounding error.
    pub fn rank(&self) -> usize {
        self.values.iter().filter(|&&value| value > 1e-13 * self.values[0]).count()
    }

    /// The shortest x that brings matrix · x closest to `targets`.
    pub fn solve(&self, targets: MatRef<f64>) -> Mat<f64> {
        let rank = self.rank();
        let along = self.left.subcols(0, rank).transpose() * targets;
        let scaled = Mat::from_fn(rank, targets.ncols(), |i, j| along[(i, j)] / self.values[i]);
        self.right.subcols(0, rank) * scaled
    }
}

/// A matrix as its nonzero entries: row, column and value.
#[derive(Clone, Debug, Default)]
pub struct Sparse {
    pub rows: usize,
    pub columns: usize,
    pub entries: Vec<(u32, u32, f64)>,
}

impl Sparse {
    pub fn dense(&self) -> Mat<f64> {
        let mut matrix = Mat::zeros(self.rows, self.columns);
        self.entries.iter().for_each(|&(i, j, value)| matrix[(i as usize, j as usize)] += value);
        matrix
    }

    /// At least the `rank` largest singular values, if there are that many. A large matrix is
    /// sketched by subspace iteration (Halko, Martinsson and Tropp, 2011).
    pub fn svd(&self, rank: usize) -> Option<Svd> {
        let width = rank + OVERSAMPLING;
        if self.rows.min(self.columns) <= width || self.rows.max(self.columns) <= DENSE_SIDE + width
        {
            return Svd::new(self.dense().as_ref());
        }
        let mut random = random_stream(0, &[]);
        let start = Mat::from_fn(self.columns, width, |_, _| jitter(&mut random));
        let orthonormal = |matrix: Mat<f64>| matrix.qr().compute_thin_Q();
        let mut range = orthonormal(self.times(&start, false));
        for _ in 0..POWER_STEPS {
            range = orthonormal(self.times(&self.times(&range, true), false));
        }
        let Svd { left, values, right } = Svd::new(self.times(&range, true).as_ref())?;
        Some(Svd { left: range * right, values, right: left })
    }

    fn times(&self, other: &Mat<f64>, is_transposed: bool) -> Mat<f64> {
        let rows = if is_transposed { self.columns } else { self.rows };
        let mut product = Mat::zeros(rows, other.ncols());
        for column in 0..other.ncols() {
            let (sums, factors) = (product.col_as_slice_mut(column), other.col_as_slice(column));
            for &(i, j, value) in &self.entries {
                let (to, from) = if is_transposed { (j, i) } else { (i, j) };
                sums[to as usize] += value * factors[from as usize];
            }
        }
        product
    }
}
