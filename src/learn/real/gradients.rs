//! How each fitted value changes with each parameter, gathered into normal equations.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Mat, MatRef, Par};

use super::data::Run;
use super::encoded::{Encoded, Place};
use super::system::{System, advance, retreat};
use crate::algebra::floats::add_multiple;
use crate::learn::Stop;

/// How many rows of the Jacobian are held at a time.
const ROWS: usize = 192;

/// JᵀJ, of which only the lower triangle is filled, and Jᵀr.
pub struct NormalEquations {
    pub curvature: Mat<f64>,
    pub slope: Vec<f64>,
}

struct Collector<'a> {
    equations: NormalEquations,
    free: &'a [usize],
    rows: Vec<f64>,
    proceed: &'a dyn Fn() -> Result<(), Stop>,
}

impl Collector<'_> {
    fn add(&mut self, gradient: &[f64], residual: f64) -> Result<(), Stop> {
        let start = self.rows.len();
        self.rows.extend(self.free.iter().map(|&index| gradient[index]));
        add_multiple(&mut self.equations.slope, residual, &self.rows[start..]);
        if self.rows.len() == ROWS * self.free.len() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Stop> {
        let columns = MatRef::from_column_major_slice(
            &self.rows,
            self.free.len(),
            self.rows.len() / self.free.len(),
        );
        let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
        matmul(
            &mut self.equations.curvature,
            lower,
            Accum::Add,
            columns,
            whole,
            columns.transpose(),
            whole,
            1.0,
            Par::Seq,
        );
        self.rows.clear();
        (self.proceed)()
    }
}

impl NormalEquations {
    /// As for a residual of 1 with this gradient, counted `weight` times.
    pub fn add_row(&mut self, gradient: &[f64], weight: f64) {
        add_multiple(&mut self.slope, weight, gradient);
        for (column, entry) in gradient.iter().enumerate() {
            add_multiple(self.curvature.col_as_slice_mut(column), weight * entry, gradient);
        }
    }

    /// In the `free` parameters, over the targets that have a residual.
    pub fn new(
        system: &System,
        encoded: &Encoded,
        free: &[usize],
        residuals: &[Option<f64>],
        proceed: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let equations =
            Self { curvature: Mat::zeros(free.len(), free.len()), slope: vec![0.0; free.len()] };
        let mut collector = Collector { equations, free, rows: Vec::new(), proceed };
        let mut scratch = Scratch {
            system,
            encoded,
            gradient: vec![0.0; system.parameters.len()],
            states: Vec::new(),
            matrices: Vec::new(),
        };
        for (run, place) in encoded.runs() {
            match &residuals[place.target..][..run.values.len()] {
                [Some(residual)] => {
                    collector.add(scratch.of_word(run.word.len(), place), *residual)?
                }
                own if own.iter().any(Option::is_some) => {
                    scratch.of_trace(run, place, own, &mut collector)?
                }
                _ => {}
            }
        }
        collector.flush()?;
        Ok(collector.equations)
    }
}

struct Scratch<'a> {
    system: &'a System,
    encoded: &'a Encoded<'a>,
    gradient: Vec<f64>,
    states: Vec<f64>,
    matrices: Vec<f64>,
}

impl Scratch<'_> {
    /// One pass forward and one back.
    fn of_word(&mut self, length: usize, place: Place) -> &[f64] {
        let Self { system, encoded, gradient, states, matrices } = self;
        let (n, area) = (system.states, system.states * system.states);
        states.resize((length + 1) * n, 0.0);
        matrices.resize(length * area, 0.0);
        states[..n].copy_from_slice(system.initial());
        for (step, matrix) in matrices.chunks_exact_mut(area).enumerate() {
            let (first, values) = encoded.symbol(place.step + step);
            system.combine(first, values, matrix);
            let (before, after) = states[step * n..].split_at_mut(n);
            advance(before, matrix, &mut after[..n]);
        }
        gradient.fill(0.0);
        gradient[n..2 * n].copy_from_slice(&states[length * n..]);
        let (mut later, mut earlier) = (system.finals().to_vec(), vec![0.0; n]);
        for (step, matrix) in matrices.chunks_exact_mut(area).enumerate().rev() {
            retreat(matrix, &later, &mut earlier);
            // The matrix has served, and now holds the derivative by its own entries.
            for (row, &weight) in matrix.chunks_exact_mut(n).zip(&states[step * n..]) {
                row.iter_mut().zip(&later).for_each(|(entry, after)| *entry = weight * after);
            }
            let (first, values) = encoded.symbol(place.step + step);
            for (sums, &value) in
                gradient[system.start_of(first)..].chunks_exact_mut(area).zip(values)
            {
                add_multiple(sums, value, matrix);
            }
            std::mem::swap(&mut later, &mut earlier);
        }
        gradient[..n].copy_from_slice(&later);
        gradient
    }

    /// Carries the derivatives of the state forward, so that each step costs the same.
    fn of_trace(
        &mut self,
        run: &Run,
        place: Place,
        residuals: &[Option<f64>],
        collector: &mut Collector,
    ) -> Result<(), Stop> {
        let Self { system, encoded, gradient, .. } = self;
        let (n, size, fixed) =
            (system.states, system.parameters.len(), usize::from(system.is_anchored));
        let (mut state, mut next, mut matrix) =
            (system.initial().to_vec(), vec![0.0; n], vec![0.0; n * n]);
        let (mut derivatives, mut carried) = (vec![0.0; n * size], vec![0.0; n * size]);
        (0..n).for_each(|state| derivatives[state * size + state] = 1.0);
        for length in 0..=run.word.len() {
            if length > 0 {
                let (first, values) = encoded.symbol(place.step + length - 1);
                system.combine(first, values, &mut matrix);
                for (to, row) in carried.chunks_exact_mut(size).enumerate().skip(fixed) {
                    row.fill(0.0);
                    (fixed..n).for_each(|from| {
                        add_multiple(row, matrix[from * n + to], &derivatives[from * size..])
                    });
                    for (own, value) in
                        row[system.start_of(first)..].chunks_exact_mut(n * n).zip(values)
                    {
                        state
                            .iter()
                            .enumerate()
                            .for_each(|(from, weight)| own[from * n + to] += value * weight);
                    }
                }
                advance(&state, &matrix, &mut next);
                std::mem::swap(&mut state, &mut next);
                std::mem::swap(&mut derivatives, &mut carried);
            }
            // What fades would become subnormal, and very slow.
            if length % 32 == 31 {
                derivatives
                    .iter_mut()
                    .filter(|value| value.abs() < 1e-60)
                    .for_each(|value| *value = 0.0);
            }
            if let Some(residual) =
                length.checked_sub(run.first()).and_then(|index| residuals[index])
            {
                gradient.fill(0.0);
                (fixed..n).for_each(|to| {
                    add_multiple(gradient, system.finals()[to], &derivatives[to * size..])
                });
                add_multiple(&mut gradient[n..2 * n], 1.0, &state);
                collector.add(gradient, residual)?;
            }
        }
        Ok(())
    }
}
