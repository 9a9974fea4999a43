//! Learns piecewise polynomial guards, and interval guards as their case of degree 0.
//!
//! Borders and degrees are found on a few single entries, the *witnesses*, and shared by all.
//! Each piece is then interpolated from its simplest symbols, the *nodes*.

use std::collections::{BTreeMap, BTreeSet};

use super::runs::{Run, bisection, runs};
use super::{
    Cell, Entry, GuardLearner, GuardReport, MAX_PIECES, Parameters, Slices, Step, low_rank,
};
use crate::algebra::{Matrix, PrimeField, Semiring, interpolate, random_stream};
use crate::automata::{Guard, Pieces, Span, Symbol};
use crate::learn::{Limit, Stop};

const MAX_SPOT_CHECKS: usize = 32;

#[derive(Clone, Debug)]
pub struct PiecewiseLearner {
    span: Span,
    max_degree: usize,
    seed: u64,
    witnesses: BTreeMap<Entry, Witness>,
    pieces: Vec<Piece>,
    /// For a node whose matrix is guessed from the piece before it, the crosses that were asked.
    guessed: BTreeMap<i64, Vec<Entry>>,
}

#[derive(Clone, Debug, Default)]
struct Witness {
    points: BTreeMap<i64, u64>,
    runs: Vec<Run>,
}

#[derive(Clone, Debug)]
struct Piece {
    span: Span,
    nodes: Vec<i64>,
}

impl PiecewiseLearner {
    pub fn new(span: Span, max_degree: usize, seed: u64) -> Self {
        let pieces = vec![Piece { span, nodes: span.simplest().take(1).collect() }];
        Self {
            span,
            max_degree,
            seed,
            witnesses: BTreeMap::new(),
            pieces,
            guessed: BTreeMap::new(),
        }
    }

    /// Watches `entry`, from both ends of every known piece and from `hint`, until each
    /// witness's borders are exact and every node agrees with it.
    async fn refine(
        &mut self,
        slices: &mut dyn Slices,
        entry: Entry,
        hint: Option<i64>,
    ) -> Result<(), Stop> {
        let mut symbols: BTreeSet<i64> = hint.into_iter().collect();
        if !self.witnesses.contains_key(&entry) {
            let ends = self.pieces.iter().flat_map(|piece| [piece.span.first, piece.span.last]);
            symbols.extend(ends.chain(self.nodes()));
        }
        let mut wanted = BTreeMap::from([(entry, symbols)]);
        let (mut spots, mut settled_pieces) = (1, usize::MAX);
        while wanted.values().any(|symbols| !symbols.is_empty()) {
            self.observe(slices, wanted).await?;
            wanted = self.wanted(|witness| self.gaps(slices.field(), witness));
            if wanted.is_empty() {
                self.pieces = self.overlay(slices.field())?;
                slices.confirm(self.lone_points()).await?;
                // Where spot checks keep finding borders, many more are to be found.
                if std::mem::replace(&mut settled_pieces, self.pieces.len()) < self.pieces.len() {
                    spots = MAX_SPOT_CHECKS.min(2 * spots);
                }
                wanted =
                    self.wanted(|witness| self.nodes().chain(self.spot_checks(witness, spots)));
            }
        }
        Ok(())
    }

    fn nodes(&self) -> impl Iterator<Item = i64> {
        self.pieces.iter().flat_map(|piece| piece.nodes.iter().copied())
    }

    /// The cells that lie on no polynomial with their neighbours.
    fn lone_points(&self) -> Vec<Cell> {
        let runs = self
            .witnesses
            .iter()
            .flat_map(|(&entry, witness)| witness.runs.iter().map(move |run| (entry, run)));
        runs.filter(|(_, run)| run.first == run.last)
            .map(|(entry, run)| Cell::new(run.first, entry))
            .collect()
    }

    fn gaps(&self, field: PrimeField, witness: &Witness) -> impl Iterator<Item = i64> {
        let pairs = witness.runs.array_windows();
        pairs.filter_map(move |&pair| bisection(field, self.span, &witness.points, pair))
    }

    /// Random symbols inside each run: round midpoints alone miss whatever is periodic.
    fn spot_checks(&self, witness: &Witness, count: usize) -> impl Iterator<Item = i64> {
        let insides = witness.runs.iter().filter_map(|run| self.span.between(run.first, run.last));
        insides.flat_map(move |inside| {
            let ends = [inside.first.cast_unsigned(), inside.last.cast_unsigned()];
            let mut random = random_stream(self.seed, &ends);
            (0..count).map(move |_| inside.draw(&mut random))
        })
    }

    /// For each witness, those of its `symbols` that it has not seen, if there are any.
    fn wanted<'a, I: Iterator<Item = i64>>(
        &'a self,
        symbols: impl Fn(&'a Witness) -> I,
    ) -> BTreeMap<Entry, BTreeSet<i64>> {
        let unseen = self.witnesses.iter().map(|(&entry, witness)| {
            (entry, symbols(witness).filter(|x| !witness.points.contains_key(x)).collect())
        });
        unseen.filter(|(_, symbols): &(_, BTreeSet<_>)| !symbols.is_empty()).collect()
    }

    async fn observe(
        &mut self,
        slices: &mut dyn Slices,
        wanted: BTreeMap<Entry, BTreeSet<i64>>,
    ) -> Result<(), Stop> {
        let cells =
            wanted.iter().flat_map(|(&entry, xs)| xs.iter().map(move |&x| Cell::new(x, entry)));
        let mut values = slices.ask(cells.collect()).await?.into_iter();
        for (entry, symbols) in wanted {
            let witness = self.witnesses.entry(entry).or_default();
            witness.points.extend(symbols.into_iter().zip(&mut values));
            let points: Vec<_> = witness.points.iter().map(|(&x, &y)| (x, y)).collect();
            witness.runs = runs(slices.field(), self.max_degree, &points);
            // While gaps are open, a point that stands alone may yet join a run.
            if witness.runs.len() > 2 * MAX_PIECES {
                return Err(Stop::Limit(Limit::Pieces));
            }
        }
        Ok(())
    }

    /// The coarsest pieces on each of which every witness is one polynomial.
    fn overlay(&self, field: PrimeField) -> Result<Vec<Piece>, Stop> {
        let all_runs = || self.witnesses.values().map(|witness| &witness.runs);
        let borders: BTreeSet<i64> = all_runs().flatten().map(|run| run.first).collect();
        if borders.len() > MAX_PIECES {
            return Err(Stop::Limit(Limit::Pieces));
        }
        let piece = |span: Span| {
            let degrees =
                all_runs().map(|runs| runs[runs.partition_point(|r| r.last < span.first)].degree);
            Piece { span, nodes: span.nodes(field, degrees.max().unwrap_or(0) + 1) }
        };
        Ok(self.span.split(borders).into_iter().map(piece).collect())
    }

    /// Decides, from left to right, which nodes to guess and through which crosses.
    async fn choose_guesses(&mut self, slices: &mut dyn Slices) -> Result<(), Stop> {
        let (field, size) = (slices.field(), slices.size());
        // The crosses of the last fit are the likeliest to serve again, and fit in one batch.
        let earlier = std::mem::take(&mut self.guessed);
        let crosses = self.nodes().filter_map(|x| Some((x, earlier.get(&x)?)));
        let cells = crosses.flat_map(|(x, pivots)| low_rank::crosses(x, size, pivots));
        slices.ask(cells.collect()).await?;
        let [first, rest @ ..] = &self.pieces[..] else { return Ok(()) };
        if rest.is_empty() {
            return Ok(());
        }
        let cells = first.nodes.iter().flat_map(|&x| Cell::slice(x, size));
        let mut matrices = super::matrices(size, &slices.ask(cells.collect()).await?);
        if !matrices.iter().any(|matrix| low_rank::is_worth_guessing(field, matrix)) {
            return Ok(());
        }
        let checked: Vec<Entry> = self.witnesses.keys().copied().collect();
        let mut full_ranks = 0;
        for (before, piece) in self.pieces.iter().zip(rest) {
            let polynomial =
                interpolate(field, &before.nodes, &matrices).ok_or(Stop::UnluckyPrime)?;
            matrices.clear();
            for &x in &piece.nodes {
                let mut guess = value_at(field, &polynomial, x);
                let pivots = low_rank::complete(slices, x, &mut guess, &checked).await?;
                // Guessing that saves nothing twice running only costs round trips.
                full_ranks = if pivots.len() == size { full_ranks + 1 } else { 0 };
                if full_ranks == 2 {
                    return Ok(());
                }
                self.guessed.insert(x, pivots);

                matrices.push(guess);
            }
        }
        Ok(())
    }
}

fn value_at(field: PrimeField, coefficients: &[Matrix<u64>], x: i64) -> Matrix<u64> {
    let (mut sum, mut power) = (Matrix::zero(coefficients[0].size()), 1);
    for coefficient in coefficients {
        sum.add_multiple(field, power, coefficient);
        power = field.mul(&power, &field.integer(x));
    }
    sum
}

impl GuardLearner for PiecewiseLearner {
    type Guard<S: Semiring> = Guard<S>;

    fn report(&self) -> GuardReport {
        let mut nodes: Vec<i64> = self.nodes().collect();
        nodes.sort_by_key(|&x| (x.abs_diff(self.span.centre()), x < self.span.centre()));
        GuardReport {
            samples: nodes.into_iter().map(Symbol::from).collect(),
            degree: self.pieces.iter().map(|piece| piece.nodes.len() - 1).max(),
            borders: self.pieces[1..].iter().map(|piece| piece.span.first).collect(),
        }
    }

    fn survey<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        let newest = slices.size() - 1;
        Box::pin(self.refine(slices, (newest, newest), None))
    }

    fn correct<'a>(&'a mut self, slices: &'a mut dyn Slices, wrong: Cell) -> Step<'a, ()> {
        Box::pin(self.refine(slices, wrong.entry, Some(wrong.symbol.number())))
    }

    fn prepare<'a>(&'a mut self, slices: &'a mut dyn Slices) -> Step<'a, ()> {
        Box::pin(self.choose_guesses(slices))
    }

    fn cells(&self, size: usize) -> Vec<Cell> {
        let mut cells = Vec::new();
        for x in self.nodes() {
            match self.guessed.get(&x) {
                Some(pivots) => cells.extend(low_rank::crosses(x, size, pivots)),
                None => cells.extend(Cell::slice(x, size)),
            }
        }
        cells
    }

    fn solve(&self, field: PrimeField, size: usize, values: &[u64]) -> Option<Parameters<u64>> {
        let mut values = values.iter().copied();
        let (mut coefficients, mut previous) = (Vec::new(), 0);
        for piece in &self.pieces {
            let mut matrices = Vec::new();
            for x in &piece.nodes {
                let Some(pivots) = self.guessed.get(x) else {
                    matrices.push(Matrix::take(size, &mut values));
                    continue;
                };
                let mut guess = value_at(field, &coefficients[previous..], *x);
                for &pivot in pivots {
                    let cross: Vec<u64> = values.by_ref().take(2 * size).collect();
                    low_rank::absorb(field, &mut guess, pivot, &cross)?;
                }
                matrices.push(guess);
            }
            previous = coefficients.len();
            coefficients.extend(interpolate(field, &piece.nodes, &matrices)?);
        }
        Some(coefficients.into())
    }

    fn guard<S: Semiring>(
        &self,
        semiring: &S,
        _: &[S::Weight],
        coefficients: Vec<S::Weight>,
    ) -> Guard<S> {
        let mut coefficients = coefficients.into_iter();
        let intervals = (self.pieces.iter()).map(|piece| {
            (piece.span.first, coefficients.by_ref().take(piece.nodes.len()).collect())
        });
        Guard::Pieces(Pieces::new(semiring, intervals))
    }
}
