//! Finds the degree and the borders of the guards, from a few slices x ↦ f(p·x·s).

use std::collections::BTreeMap;
use std::f64::consts::PI;

use faer::Mat;
use rand::RngExt;

use super::inquiry::Inquiry;
use crate::algebra::floats::{Svd, root_mean_square};
use crate::algebra::random_stream;
use crate::automata::{Alphabet, GuardClass, Interval, Symbol, Word};
use crate::learn::real::basis::{Basis, MAX_FITTED_DEGREE, channels, extent, symbol_at};
use crate::learn::real::data::Scaling;
use crate::learn::real::report::ROUNDING;
use crate::learn::{Limit, Stop, Teacher};

/// What stands before and after the symbol of a slice.
pub type Context = (Word, Word);

/// The highest degree of a start that is not exact, and of a piece.
const ROUGH_DEGREE: usize = 7;
const PIECE_DEGREE: usize = 3;

const MOST_PIECES: usize = 16;

/// An integer alphabet of up to this many symbols can have a piece for each.
const TABLE_SIZE: usize = 32;

/// A basis has at most this many functions.
const MOST_FUNCTIONS: usize = 200;

pub struct Shape {
    pub basis: Basis,
    /// The basis holds the slices, within the tolerance.
    pub is_exact: bool,
}

/// Each slice's value at some points of a line through the alphabet.
struct Slices<'a> {
    contexts: &'a [Context],
    scaling: Scaling,
    tolerance: f64,
    /// By the symbol, each with its place on the line.
    points: BTreeMap<Symbol, (f64, Vec<f64>)>,
}

impl Shape {
    pub fn fallback<T: Teacher>(inquiry: &Inquiry<T>, degree: usize) -> Basis {
        let alphabet = &inquiry.settings.alphabet;
        let basis = Basis::new(alphabet, extent(alphabet), 0);
        let fitting = (0..=degree).rfind(|&degree| basis.size_at(degree) <= MOST_FUNCTIONS);
        basis.with_degree(inquiry.tuning.degree.or(fitting).unwrap_or(0))
    }

    pub async fn find<T: Teacher<Value = Option<f64>>>(
        inquiry: &mut Inquiry<'_, T>,
        contexts: &[Context],
        scaling: Scaling,
    ) -> Result<Self, Stop> {
        let (alphabet, tuning) = (&inquiry.settings.alphabet, inquiry.tuning);
        let has_borders =
            matches!(tuning.guards, Some(GuardClass::Piecewise | GuardClass::Intervals));
        if Self::fallback(inquiry, 1).degree == 0 || (tuning.degree.is_some() && !has_borders) {
            return Ok(Self { basis: Self::fallback(inquiry, 0), is_exact: true });
        }
        let tolerance = tuning.tolerance.unwrap_or(0.0) / scaling.size;
        let mut slices = Slices { contexts, scaling, tolerance, points: BTreeMap::new() };
        let steps = tuning.guards == Some(GuardClass::Intervals);
        let highest = if steps { 0 } else { tuning.degree.unwrap_or(MAX_FITTED_DEGREE) };
        let share = inquiry.oracle_budget() / 4;
        // Each set of Chebyshev points holds the one before it.
        for gaps in [8, 16, 32].into_iter().take_while(|gaps| (gaps + 1) * contexts.len() <= share)
        {
            slices.sample(inquiry, (0..=gaps).map(|k| (PI * k as f64 / gaps as f64).cos())).await?;
            let points = Vec::from_iter(slices.points.values());
            let degrees = 0..points.len().saturating_sub(2).min(highest + 1);
            if let Some(degree) = degrees.into_iter().find(|&degree| slices.holds(&points, degree))
            {
                let basis = Self::fallback(inquiry, degree);
                return Ok(Self { is_exact: basis.degree >= degree, basis });
            }
        }
        if let Alphabet::Integer { .. } = alphabet
            && alphabet.span().size() <= TABLE_SIZE
        {
            let span = alphabet.span();
            let basis = if has_borders {
                Basis::piecewise(alphabet, (span.first + 1..=span.last).collect(), 0)
            } else {
                Self::fallback(inquiry, (span.size() - 1).min(MAX_FITTED_DEGREE))
            };
            return Ok(Self { basis, is_exact: true });
        }
        let degree = slices.rough_degree();
        if has_borders
            && let Some(basis) = slices
                .cut(inquiry, highest.min(tuning.degree.unwrap_or(PIECE_DEGREE)), share)
                .await?
        {
            return Ok(Self { basis, is_exact: true });
        }
        let even = |k: usize| {
            symbol_at(alphabet, &extent(alphabet), |_| 2.0 * k as f64 / MOST_PIECES as f64 - 1.0)
                .number()
        };
        let basis = if steps {
            Basis::piecewise(alphabet, (1..MOST_PIECES).map(even).collect(), 0)
        } else {
            Self::fallback(inquiry, degree)
        };
        Ok(Self { basis, is_exact: false })
    }
}

impl Slices<'_> {
    /// Over vectors the line is a diagonal, on which a polynomial keeps its total degree.
    async fn sample<T: Teacher<Value = Option<f64>>>(
        &mut self,
        inquiry: &mut Inquiry<'_, T>,
        places: impl Iterator<Item = f64>,
    ) -> Result<(), Stop> {
        let alphabet = &inquiry.settings.alphabet;
        let (domain, mut random) = (extent(alphabet), random_stream(0, &[]));
        let slopes = Vec::from_iter(
            (0..domain.len())
                .map(|channel| if channel == 0 { 1.0 } else { random.random_range(0.6..1.0) }),
        );
        let symbols =
            Vec::from_iter(places.map(|place| {
                (symbol_at(alphabet, &domain, |channel| slopes[channel] * place), place)
            }));
        self.ask(inquiry, symbols).await
    }

    async fn ask<T: Teacher<Value = Option<f64>>>(
        &mut self,
        inquiry: &mut Inquiry<'_, T>,
        symbols: Vec<(Symbol, f64)>,
    ) -> Result<(), Stop> {
        let around = |(symbol, _): &(Symbol, f64)| {
            Vec::from_iter(
                self.contexts.iter().map(|(prefix, suffix)| Word::around(prefix, symbol, suffix)),
            )
        };
        let words = Vec::from_iter(symbols.iter().flat_map(around));
        let values = inquiry.values(&words).await?;
        let scaled = Vec::from_iter(
            values
                .iter()
                .zip(&words)
                .map(|(value, word)| Some((*value)? / self.scaling.unit(word.len()))),
        );
        let alphabet = &inquiry.settings.alphabet;
        for ((symbol, place), values) in symbols.into_iter().zip(scaled.chunks(self.contexts.len()))
        {
            let place =
                if let Symbol::Number(_) = symbol { channels(alphabet, &symbol)[0] } else { place };
            if let Some(values) = values.iter().copied().collect() {
                self.points.insert(symbol, (place, values));
            }
        }
        Ok(())
    }

    /// What is left of the points after the best polynomial of this degree.
    fn residuals(&self, points: &[&(f64, Vec<f64>)], degree: usize) -> Option<Mat<f64>> {
        let interval = Interval::around(points.iter().map(|point| point.0))?;
        let symbols = Vec::from_iter(points.iter().map(|point| Symbol::from_real(point.0)));
        let (_, design) =
            Basis::new(&Alphabet::Real(interval), vec![interval], degree).design(&symbols);
        let values = Mat::from_fn(points.len(), self.contexts.len(), |i, j| points[i].1[j]);
        Some(&design * Svd::new(design.as_ref())?.solve(values.as_ref()) - values)
    }

    fn holds(&self, points: &[&(f64, Vec<f64>)], degree: usize) -> bool {
        let size =
            points.iter().flat_map(|point| &point.1).fold(1.0, |size, value| value.abs().max(size));
        self.residuals(points, degree)
            .is_some_and(|left| left.norm_max() <= self.tolerance + ROUNDING / 1000.0 * size)
    }

    /// The degree past which little is gained.
    fn rough_degree(&self) -> usize {
        let points = Vec::from_iter(self.points.values());
        let left = |degree: usize| {
            let freedom = (points.len().saturating_sub(degree + 1).max(1) as f64).sqrt();
            self.residuals(&points, degree)
                .map_or(0.0, |left| root_mean_square([left.norm_l2()]) / freedom)
        };
        let enough = (1.5 * left(ROUGH_DEGREE)).max(0.02 * left(0));
        (1..ROUGH_DEGREE).find(|&degree| left(degree) <= enough).unwrap_or(ROUGH_DEGREE)
    }

    /// Cuts the points into runs that lie on one polynomial, and bisects the gaps between them.
    async fn cut<T: Teacher<Value = Option<f64>>>(
        &mut self,
        inquiry: &mut Inquiry<'_, T>,
        degree: usize,
        share: usize,
    ) -> Result<Option<Basis>, Stop> {
        const GRID: usize = 64;
        let alphabet = &inquiry.settings.alphabet;
        let (start, finest) = (self.points.len(), extent(alphabet)[0].radius() * 1e-12);
        if GRID * self.contexts.len() > share {
            return Ok(None);
        }
        self.sample(inquiry, (0..=GRID).map(|k| 2.0 * k as f64 / GRID as f64 - 1.0)).await?;
        loop {
            let (symbols, points): (Vec<&Symbol>, Vec<_>) = self.points.iter().unzip();
            let mut starts = vec![0];
            for end in 1..points.len() {
                if !self.holds(&points[starts[starts.len() - 1]..=end], degree) {
                    starts.push(end);
                }
            }
            let runs = Vec::from_iter(
                starts
                    .iter()
                    .zip(starts[1..].iter().chain([&points.len()]))
                    .map(|(&start, &end)| start..end),
            );
            // Any few points lie on a polynomial, so the gaps next to a run's ends are in doubt too.
            let doubts = runs.iter().flat_map(|run| {
                run.start.max(1)..if run.len() <= degree + 2 { run.end } else { run.start + 1 }
            });
            let middle = |after: usize| {
                let (low, high) = (points[after - 1].0, points[after].0);
                let symbol = symbol_at(alphabet, &[Interval { min: low, max: high }], |_| 0.0);
                (high - low > finest && &symbol != symbols[after - 1] && &symbol != symbols[after])
                    .then_some((symbol, 0.0))
            };
            let middles = Vec::from_iter(doubts.filter_map(middle));
            if runs.len() > MOST_PIECES
                || (points.len() + middles.len() - start) * self.contexts.len() > share
            {
                return Ok(None);
            }
            if middles.is_empty() {
                let lowest = |run: &std::ops::Range<usize>| {
                    (0..degree)
                        .find(|&lower| self.holds(&points[run.clone()], lower))
                        .unwrap_or(degree)
                };
                let degree = inquiry.tuning.degree.or(runs.iter().map(lowest).max()).unwrap_or(0);
                return Ok(Some(Basis::piecewise(
                    alphabet,
                    starts[1..].iter().map(|&start| symbols[start].number()).collect(),
                    degree,
                )));
            }
            let known = points.len();
            match self.ask(inquiry, middles).await {
                Err(Stop::Limit(Limit::Queries)) => return Ok(None),
                Ok(()) if self.points.len() == known => return Ok(None),
                result => result?,
            }
        }
    }
}
