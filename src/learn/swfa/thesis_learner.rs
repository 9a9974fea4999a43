//! Algorithms 2 to 5 of Suzuki's thesis, as the reference that the default is measured against.
//!
//! Each of the n² transitions has a guard learner of its own, and a new state discards them all.
//! As in the thesis's experiments, a counterexample is searched from its left end.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::solution::{Hypothesis, Solution, nonzero_guard};
use super::table::{Column, Table};
use crate::algebra::{Matrix, PrimeField, Semiring};
use crate::automata::{Alphabet, LinearForm, Swfa, Symbol, Transition, Word};
use crate::learn::TableReport;
use crate::learn::{Cell, GuardLearner, GuardReport, Slices, Step, Stop};

#[derive(Clone, Debug)]
pub struct ThesisLearner<L> {
    alphabet: Alphabet,
    pub(super) table: Table,
    fresh: L,
    /// Row by row.
    edges: Vec<Edge<L>>,
    /// The rows H({q}, x, S) that the guard learners' cells are computed from.
    rows: IndexSet<(usize, Symbol), RandomState>,
}

#[derive(Clone, Debug)]
struct Edge<L> {
    learner: L,
    /// For each of its cells, a position in `rows`.
    rows: Vec<usize>,
    /// How many shared parameters and coefficients its guard has.
    parameters: (usize, usize),
}

/// The function x ↦ Δₓ[from, to], for which this learner poses as the teacher (Algorithm 4).
struct OneGuard<'a> {
    table: &'a Table,
    series: &'a mut dyn Slices,
    from: usize,
    to: usize,
}

impl Slices for OneGuard<'_> {
    fn field(&self) -> PrimeField {
        self.series.field()
    }

    fn size(&self) -> usize {
        1
    }

    fn ask(&mut self, cells: Vec<Cell>) -> Step<'_, Vec<u64>> {
        Box::pin(async move {
            let (table, field) = (self.table, self.field());
            let rows = cells.iter().flat_map(|cell| shifted_row(table, self.from, &cell.symbol));
            let values = self.series.ask(rows.collect()).await?;
            let column: Vec<u64> =
                (0..table.states()).map(|row| table.inverse[(row, self.to)]).collect();
            Ok(values.chunks(table.states()).map(|row| field.dot(row, &column)).collect())
        })
    }
}

fn shifted_row(table: &Table, state: usize, x: &Symbol) -> Vec<Cell> {
    table.row(&Word::around(&table.prefixes[state], x, &[])).collect()
}

impl<L: GuardLearner> ThesisLearner<L> {
    pub fn new(alphabet: Alphabet, fresh: L, max_states: usize) -> Self {
        Self {
            alphabet,
            table: Table::new(max_states),
            fresh,
            edges: Vec::new(),
            rows: IndexSet::default(),
        }
    }

    pub fn states(&self) -> usize {
        self.table.states()
    }

    /// The guard learners are shown as one.
    pub fn report(&self) -> TableReport {
        let mut samples: IndexSet<Symbol> = IndexSet::new();
        let mut all = GuardReport::default();
        for report in [&self.fresh]
            .into_iter()
            .chain(self.edges.iter().map(|edge| &edge.learner))
            .map(L::report)
        {
            samples.extend(report.samples);
            all.borders.extend(report.borders);
            all.degree = all.degree.max(report.degree);
        }
        all.borders.sort_unstable();
        all.borders.dedup();
        self.table.report(GuardReport { samples: samples.into_iter().collect(), ..all })
    }

    /// Algorithms 3 and 4: each guard learner asks until it has a guard to propose.
    pub async fn prepare(&mut self, series: &mut dyn Slices) -> Result<(), Stop> {
        let (states, field) = (self.states(), series.field());
        self.rows.clear();
        for (index, edge) in self.edges.iter_mut().enumerate() {
            let (from, to) = (index / states, index % states);
            let mut guard = OneGuard { table: &self.table, series, from, to };
            edge.learner.prepare(&mut guard).await?;
            let cells = edge.learner.cells(1);
            edge.rows = cells
                .iter()
                .map(|cell| self.rows.insert_full((from, cell.symbol.clone())).0)
                .collect();
            let fitted =
                edge.learner.solve(field, 1, &guard.ask(cells).await?).ok_or(Stop::UnluckyPrime)?;
            edge.parameters = (fitted.shared.len(), fitted.matrices.len());
        }
        Ok(())
    }

    /// Algorithm 5, and the first line of Algorithm 2.
    pub async fn correct(
        &mut self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        word: &Word,
    ) -> Result<(), Stop> {
        let (row, suffix) = if self.states() == 0 {
            (word.clone(), Word::default())
        } else {
            let (at, column) = self.critical_prefix(series, hypothesis, word).await?;
            if self.correct_guards(series, hypothesis, &word[at]).await? {
                return Ok(());
            }
            (word[..at].into(), Word::around(&[], &word[at], &self.table.columns[column].suffix))
        };
        let grew = self.table.extend(series, &[row], &[Column { suffix, output: (0, 0) }]).await?;
        assert!(grew, "Lemma 4.1: the rank rises");
        let edge = Edge { learner: self.fresh.clone(), rows: Vec::new(), parameters: (0, 0) };
        self.edges = vec![edge; self.states().pow(2)];
        Ok(())
    }

    /// The first position after which the hypothesis mispredicts a row, and the column in which.
    async fn critical_prefix(
        &self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        word: &Word,
    ) -> Result<(usize, usize), Stop> {
        let (block, mut weights) = (self.table.block.transposed(), hypothesis.initial.clone());
        for (at, x) in word.iter().enumerate() {
            weights = hypothesis.step(&weights, x);
            let actual = series.ask(self.table.row(&word[..=at]).collect()).await?;
            let predicted = block.times_column(series.field(), &weights);
            if let Some(column) = actual.iter().zip(&predicted).position(|(a, b)| a != b) {
                return Ok((at, column));
            }
        }
        unreachable!("the empty word is a suffix, so a counterexample's own row is mispredicted")
    }

    /// Hands `x` to each guard learner that is wrong on it. Returns whether there was one.
    async fn correct_guards(
        &mut self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        x: &Symbol,
    ) -> Result<bool, Stop> {
        let (table, states, field) = (&self.table, self.states(), series.field());
        let slice = series
            .ask((0..states).flat_map(|state| shifted_row(table, state, x)).collect())
            .await?;
        let actual = Matrix::take(states, &mut slice.into_iter())
            .times_transposed(field, &table.inverse.transposed());
        let (proposed, mut is_updated) = (hypothesis.matrix(x), false);
        for from in 0..states {
            for to in (0..states).filter(|&to| proposed[(from, to)] != actual[(from, to)]) {
                let learner = &mut self.edges[from * states + to].learner;
                learner
                    .correct(
                        &mut OneGuard { table, series, from, to },
                        Cell::new(x.clone(), (0, 0)),
                    )
                    .await?;
                is_updated = true;
            }
        }
        Ok(is_updated)
    }

    /// H(P, S), then H({ε}, S), then the guard learners' rows.
    pub fn cells(&self) -> Vec<Cell> {
        let rows = self.rows.iter().flat_map(|(state, x)| shifted_row(&self.table, *state, x));
        self.table.cells().chain(self.table.row(&[])).chain(rows).collect()
    }

    /// The guards have shapes of their own, so all their parameters go into `shared`.
    pub fn solve(&self, field: PrimeField, values: &[u64]) -> Option<Solution<u64>> {
        let states = self.states();
        let (block, rows) = values.split_at(states * states);
        let inverse = Matrix::from_fn(states, |i, j| block[j * states + i]).inverse(field)?;
        let mut rows = rows.chunks(states.max(1)).map(|row| inverse.times_column(field, row));
        let (initial, rows): (_, Vec<_>) = (rows.next().unwrap_or_default(), rows.collect());
        let mut shared = Vec::new();
        for (index, edge) in self.edges.iter().enumerate() {
            let values: Vec<u64> = edge.rows.iter().map(|&row| rows[row][index % states]).collect();
            let fitted = edge.learner.solve(field, 1, &values)?;
            shared.extend(
                fitted
                    .shared
                    .into_iter()
                    .chain(fitted.matrices.iter().map(|matrix| matrix[(0, 0)])),
            );
        }
        let finals = (0..states).map(|state| block[state * states]).collect();
        Some(Solution { form: LinearForm { initial, finals, matrices: Vec::new() }, shared })
    }

    pub fn automaton<S: Semiring>(
        &self,
        semiring: &S,
        solution: &Solution<S::Weight>,
    ) -> Hypothesis<S, L> {
        let (states, mut weights) = (self.states(), solution.shared.iter().cloned());
        let transitions = self.edges.iter().enumerate().filter_map(
            |(index, Edge { learner, parameters, .. })| {
                let [shared, coefficients] = [parameters.0, parameters.1]
                    .map(|count| Vec::from_iter(weights.by_ref().take(count)));
                let guard = nonzero_guard(learner, semiring, &shared, coefficients)?;
                Some(Transition { from: index / states, to: index % states, guard })
            },
        );
        Swfa {
            semiring: semiring.clone(),
            alphabet: self.alphabet.clone(),
            initial: solution.form.initial.clone(),
            finals: solution.form.finals.clone(),
            transitions: transitions.collect(),
        }
    }
}
