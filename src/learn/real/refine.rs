//! Regularized least squares on all parameters at once, by Levenberg and Marquardt's method.
//!
//! It lowers N·ln(mean squared error) + penalties. The penalties are thus weighed by the error that
//! remains, and vanish where the data can be fitted exactly. In a trace, errors that last for many
//! steps count as one.

use faer::linalg::solvers::Solve;
use faer::{ColRef, Side};

use super::encoded::Encoded;
use super::gradients::NormalEquations;
use super::stability::Barrier;
use super::system::{Role, System};
use crate::algebra::floats::{dot, mean};
use crate::learn::Stop;

/// A mean squared error of this size is rounding.
const FLOOR: f64 = 1e-30;

/// Three steps in a row that each gain less than this share of the squared error end the run.
const SLOW: f64 = 2e-3;

/// The weight of the stability barrier, against one independent value.
const STIFFNESS: f64 = 1.0;

/// No error is taken to last longer, and no trace to hold fewer independent values, or a poor fit
/// would be all penalty.
const MOST_PERSISTENCE: f64 = 100.0;
const FEWEST_INDEPENDENT: f64 = 10.0;

pub struct Refinement<'a> {
    pub encoded: &'a Encoded<'a>,
    /// The part whose values are not fitted.
    pub held_out: Option<u8>,
    pub ridge: f64,
    pub most_steps: usize,
    pub barrier: &'a Barrier,
    pub proceed: &'a dyn Fn() -> Result<(), Stop>,
}

/// A system with what is known of it.
#[derive(Clone)]
pub struct Refined {
    pub system: System,
    /// For every target, fitted or not.
    pub residuals: Vec<f64>,
    /// About how many multiplications it took.
    pub work: f64,
    pub squared_error: f64,
    penalty: f64,
}

impl Refined {
    /// `count` is the number of independent values.
    pub fn loss(&self, count: f64) -> f64 {
        let loss = self.squared_error.ln() + self.penalty / count;
        if loss.is_nan() { f64::INFINITY } else { loss }
    }
}

/// For how many steps an error lasts: 1 for white noise.
pub fn persistence(residuals: &[f64]) -> f64 {
    let correlation =
        dot(residuals, residuals.get(1..).unwrap_or_default()) / dot(residuals, residuals);
    ((1.0 + correlation) / (1.0 - correlation))
        .min(MOST_PERSISTENCE.min(residuals.len() as f64 / FEWEST_INDEPENDENT))
        .max(1.0)
}

impl Refinement<'_> {
    pub fn run(&self, system: System) -> Result<Refined, Stop> {
        let (free, priors): (Vec<usize>, Vec<f64>) = system
            .roles()
            .enumerate()
            .filter_map(|(index, role)| Some((index, prior(&system, role, self.ridge)?)))
            .unzip();
        let is_fitted =
            Vec::from_iter(self.encoded.data.parts.iter().map(|&part| Some(part) != self.held_out));
        let stiffness = STIFFNESS / self.barrier.symbols().max(1) as f64;
        let assess = |system: System| {
            let residuals = self.encoded.residuals(&system);
            let fitted = residuals.iter().zip(&is_fitted).filter(|pair| *pair.1);
            let squared_error = mean(fitted.map(|(residual, _)| residual * residual)) + FLOOR;
            let ridge: f64 = free
                .iter()
                .zip(&priors)
                .map(|(&index, prior)| prior * system.parameters[index].powi(2))
                .sum();
            Refined {
                penalty: ridge + stiffness * self.barrier.height(&system),
                system,
                residuals,
                squared_error,
                work: 0.0,
            }
        };
        let (mut best, mut damping, mut slow_steps, mut work) = (assess(system), 1e-3, 0, 0.0);
        for _ in 0..self.most_steps {
            if free.is_empty()
                || !best.loss(1.0).is_finite()
                || best.squared_error < 100.0 * FLOOR
                || slow_steps == 3
            {
                break;
            }
            let residuals = Vec::from_iter(
                best.residuals.iter().zip(&is_fitted).map(|(&r, is_fitted)| is_fitted.then_some(r)),
            );
            let fitted = Vec::from_iter(residuals.iter().flatten().copied());
            let lasting = if best.system.is_anchored { persistence(&fitted) } else { 1.0 };
            let (count, unit) =
                (fitted.len().max(1) as f64 / lasting, best.squared_error * lasting);
            let mut equations =
                NormalEquations::new(&best.system, self.encoded, &free, &residuals, self.proceed)?;
            let typical = mean(equations.curvature.diagonal().column_vector().iter().copied());
            // Near the barrier, its curvature is the square of its slope.
            for gradient in self.barrier.gradients(&best.system) {
                equations.add_row(
                    &Vec::from_iter(free.iter().map(|&index| gradient[index])),
                    stiffness * unit / 2.0,
                );
            }
            let NormalEquations { mut curvature, mut slope } = equations;
            let mut diagonal = Vec::new();
            for (place, (&index, prior)) in free.iter().zip(&priors).enumerate() {
                slope[place] += unit * prior * best.system.parameters[index];
                diagonal.push(curvature[(place, place)] + unit * prior);
            }
            let size = free.len() as f64;
            work += (fitted.len() as f64 + size)
                * size
                * (size
                    + if best.system.is_anchored {
                        20.0 * (best.system.states as f64).powi(2)
                    } else {
                        200.0
                    });
            let mut step = |damping: f64| {
                diagonal.iter().enumerate().for_each(|(place, entry)| {
                    curvature[(place, place)] = entry + damping * typical
                });
                let change = curvature.llt(Side::Lower).ok()?.solve(ColRef::from_slice(&slope));
                let mut system = best.system.clone();
                free.iter()
                    .zip(change.iter())
                    .for_each(|(&index, change)| system.parameters[index] -= change);
                Some(assess(system)).filter(|new| new.loss(count) < best.loss(count))
            };
            let mut tries = std::iter::successors(Some(damping), |damping| Some(damping * 4.0))
                .take_while(|&damping| damping < 1e3);
            let Some((used, better)) = tries.find_map(|damping| Some((damping, step(damping)?)))
            else {
                break;
            };
            // A small gain says little while the damping is still falling.
            let is_slow = best.loss(count) - better.loss(count)
                < if used > damping { SLOW } else { SLOW / 10.0 };
            slow_steps = if is_slow { slow_steps + 1 } else { 0 };
            (best, damping) = (better, (used / 5.0).max(1e-15));
        }
        Ok(Refined { work, ..best })
    }
}

/// How strongly a parameter is drawn to zero. `None` if it is not fitted.
fn prior(system: &System, role: Role, ridge: f64) -> Option<f64> {
    let degree = match role {
        Role::Transition { function, .. } => system.basis.degree_of(function) as f64,
        _ => 0.0,
    };
    match role {
        _ if !system.is_anchored => Some(ridge * (1.0 + degree).powi(2)),
        Role::Initial(0) | Role::Transition { to: 0, .. } => None,
        Role::Final(0) => Some(0.0),
        _ if degree > 0.0 => Some(5.0 * ridge * degree),
        // Only enough to fix the scale of the states.
        _ => Some(0.02),
    }
}
