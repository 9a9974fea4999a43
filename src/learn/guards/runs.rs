//! Cuts the known points of one scalar function into runs that each lie on a polynomial.
//!
//! A run needs one point more than its polynomial has coefficients; any other point stands
//! alone. Asking for a symbol in every gap between runs, again and again, is a bisection of all
//! borders at once, and its midpoints also serve to find the degrees.

use std::collections::BTreeMap;

use crate::algebra::{Interpolant, PrimeField};
use crate::automata::Span;

/// How many degrees above a run's own are tried, in case a longer run contains it.
const LOOK_AHEAD: usize = 3;

/// Known points from `first` to `last` that lie on one polynomial of this degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub first: i64,
    pub last: i64,
    pub degree: usize,
}

/// `points` increase, and so do the runs. They are formed from the right, so that a point on
/// two polynomials starts an interval, as 0 does in max(0, x).
pub fn runs(field: PrimeField, max_degree: usize, mut points: &[(i64, u64)]) -> Vec<Run> {
    let mut runs = Vec::new();
    while let Some(&(last, _)) = points.last() {
        let mut polynomial = Interpolant::new(field, max_degree);
        let (mut length, mut degree) = (1, 0);
        for (index, &(x, y)) in points.iter().rev().enumerate() {
            let is_hopeless = length > 1 && polynomial.degree() > degree + LOOK_AHEAD;
            if is_hopeless || !polynomial.push(x, y) {
                break;
            }
            // Keep the length at which the most points were predicted, not fitted.
            if index + 1 - polynomial.degree() > length - degree {
                (length, degree) = (index + 1, polynomial.degree());
            }
        }
        let (rest, run) = points.split_at(points.len() - length);
        runs.push(Run { first: run[0].0, last, degree });
        points = rest;
    }
    runs.reverse();
    runs
}

/// The next symbol to ask between two neighbouring runs, unless their border is exact.
///
/// Modulo a small prime, two polynomials agree on a large share of all symbols. Such points say
/// nothing about the border, so the gap reaches across them, and is asked where the two differ.
pub fn bisection(
    field: PrimeField,
    span: Span,
    points: &BTreeMap<i64, u64>,
    [left, right]: [Run; 2],
) -> Option<i64> {
    let plain = span.between(left.last, right.first).map(midpoint);
    if left.degree.max(right.degree) == 0 || left.first == left.last || right.first == right.last {
        return plain;
    }
    let [before, after] = [left, right].map(|run| {
        let mut polynomial = Interpolant::new(field, run.degree);
        for (&x, &y) in points.range(run.first..=run.last) {
            polynomial.push(x, y);
        }
        polynomial
    });
    let tells = |x: &i64| !before.agrees_with(&after, *x);
    let end = points.range(right.first..=right.last).map(|(&x, _)| x).find(tells);
    let telling = end.and_then(|end| span.between(left.last, end)).and_then(|gap| {
        let reach = 1..=left.degree.max(right.degree) as i64;
        let offsets = [0].into_iter().chain(reach.flat_map(|distance| [distance, -distance]));
        offsets
            .filter_map(|offset| midpoint(gap).checked_add(offset))
            .filter(|&x| gap.contains(x))
            .find(tells)
    });
    telling.or(plain)
}

/// Borders tend to be small numbers, so a gap that spans several orders of
/// magnitude is halved on a logarithmic scale. Round numbers let other entries reuse the symbols.
fn midpoint(gap: Span) -> i64 {
    let roundest = |low: u64, high: u64| match (low.ilog2(), high.ilog2()) {
        (few, many) if many - few >= 3 => 1 << few.midpoint(many),
        _ => {
            let bit = ((low - 1) ^ high).ilog2();
            high >> bit << bit
        }
    };
    let (first, last) = (gap.first.unsigned_abs(), gap.last.unsigned_abs());
    gap.clamp(match (gap.first, gap.last) {
        (1.., _) => roundest(first, last).cast_signed(),
        (_, ..0) => roundest(last, first).cast_signed().wrapping_neg(),
        _ => 0,
    })
}
