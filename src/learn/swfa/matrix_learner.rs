//! The default algorithm: grows a table, and one guard learner for its whole matrix.
//!
//! `series` is the target. The symbol of each of its cells is a whole word, and each entry is an
//! output. P stays closed under prefixes and starts with the empty word, so state 0 is initial.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::solution::{Hypothesis, Solution, nonzero_guard};
use super::table::{Column, Shifted, Table};
use crate::algebra::{Matrix, PrimeField, Semiring};
use crate::automata::{Alphabet, LinearForm, Swfa, Symbol, Transition, Word};
use crate::learn::TableReport;
use crate::learn::{Cell, Entry, GuardLearner, Limit, Slices, Stop};

/// How many of the sample symbols extend rows and columns.
const GROWTH_SYMBOLS: usize = 8;

/// How many rows and columns are paired after the first pair has failed.
const SECOND_TRY: usize = 3;

const MAX_PARAMETERS: usize = 2_000_000;

/// Above this many queries for a hypothesis, even a target that looks generic gets a second look.
const DEAR_HYPOTHESIS: usize = 16_384;

#[derive(Clone, Debug)]
pub struct MatrixLearner<L> {
    alphabet: Alphabet,
    pub(super) table: Table,
    guards: L,
    failed_rows: HashMap<Word, usize>,
    failed_columns: HashMap<Column, usize>,
    /// Whether a counterexample has shown a state that growing had missed.
    is_irregular: bool,
    /// The size of the table when its guards were last fitted.
    fitted_states: usize,
}

impl<L: GuardLearner> MatrixLearner<L> {
    pub fn new(alphabet: Alphabet, guards: L, max_states: usize) -> Self {
        let (failed_rows, failed_columns) = Default::default();
        Self {
            alphabet,
            table: Table::new(max_states),
            guards,
            failed_rows,
            failed_columns,
            is_irregular: false,
            fitted_states: 0,
        }
    }

    pub fn states(&self) -> usize {
        self.table.states()
    }

    pub fn report(&self) -> TableReport {
        self.table.report(self.guards.report())
    }

    fn growth_symbols(&self) -> Vec<Symbol> {
        self.guards.report().samples.into_iter().take(GROWTH_SYMBOLS).collect()
    }

    /// Looks for one more state among the one-symbol extensions of P and S, breadth first.
    /// On a generic target the first pair is one, and every answer is needed later anyway.
    pub async fn grow(&mut self, series: &mut dyn Slices) -> Result<bool, Stop> {
        let (table, symbols, most) = (&self.table, self.growth_symbols(), self.most_pairs());

        let longer_rows =
            table.prefixes.iter().flat_map(|p| symbols.iter().map(|x| Word::around(p, x, &[])));
        let rows = untried(
            [Word::default()].into_iter().chain(longer_rows),
            &table.prefixes,
            &self.failed_rows,
            |row| row.len(),
            most,
        );
        let empty = Cell::slice(0, series.size())
            .map(|cell| Column { suffix: Word::default(), output: cell.entry });
        let longer_columns = table.columns.iter().flat_map(|Column { suffix, output }| {
            symbols.iter().map(|x| Column { suffix: Word::around(&[], x, suffix), output: *output })
        });
        let columns = untried(
            empty.chain(longer_columns),
            &table.columns,
            &self.failed_columns,
            |c| c.suffix.len(),
            most,
        );
        let counts =
            std::iter::successors(Some(1), |&count| (count < most).then(|| most.min(3 * count)));
        for count in counts {
            let (rows, columns) =
                (&rows[..count.min(rows.len())], &columns[..count.min(columns.len())]);
            if self.table.extend(series, rows, columns).await? {
                return Ok(true);
            }
        }
        rows.into_iter().for_each(|row| *self.failed_rows.entry(row).or_default() += 1);
        columns.into_iter().for_each(|c| *self.failed_columns.entry(c).or_default() += 1);
        Ok(false)
    }

    /// How many rows to pair with as many columns before giving up. With many sample symbols a
    /// hypothesis is dear, and a part of its price is better spent on not needing it.
    fn most_pairs(&self) -> usize {
        let new_cells = self.states().pow(2) - self.fitted_states.pow(2);
        let price = self.guards.report().samples.len().saturating_sub(GROWTH_SYMBOLS) * new_cells;
        SECOND_TRY.max(if self.is_irregular || price > DEAR_HYPOTHESIS {
            (price / 8).isqrt()
        } else {
            0
        })
    }

    pub async fn survey_guards(&mut self, series: &mut dyn Slices) -> Result<(), Stop> {
        if self.states() == 0 {
            return Ok(());
        }
        self.guards.survey(&mut Shifted { table: &self.table, series }).await
    }

    /// Must follow any change, before [`cells`](Self::cells) is used.
    pub async fn prepare(&mut self, series: &mut dyn Slices) -> Result<(), Stop> {
        self.fitted_states = self.states();
        // Even listing the cells of a larger hypothesis could exhaust memory.
        if self.guards.report().samples.len() * self.states().pow(2) > MAX_PARAMETERS {
            return Err(Stop::Limit(Limit::ModelSize));
        }
        if self.states() == 0 {
            return Ok(());
        }
        self.guards.prepare(&mut Shifted { table: &self.table, series }).await
    }

    /// Adds a state or refines the guards, given a word on which `hypothesis` is wrong.
    pub async fn correct(
        &mut self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        word: &Word,
        output: Entry,
    ) -> Result<(), Stop> {
        let field = series.field();
        let (rows, column) = if self.states() == 0 {
            (vec![Word::default()], Column { suffix: word.clone(), output })
        } else {
            let at = self.breakpoint(series, hypothesis, word, output).await?;
            let (x, rest) = (&word[at], Column { suffix: word[at + 1..].into(), output });
            let (state, predicted) = self.broken_state(series, hypothesis, x, &rest).await?;
            let prefix = &self.table.prefixes[state];
            let row = Word::around(prefix, x, &[]);
            let actual = series.ask(self.table.row(&row).collect()).await?;
            let expected = self.table.block.transposed().times_column(field, &predicted);
            if let Some(column) = (0..self.states()).find(|&j| actual[j] != expected[j]) {
                let mut slices = Shifted { table: &self.table, series };
                return self
                    .guards
                    .correct(&mut slices, Cell::new(x.clone(), (state, column)))
                    .await;
            }
            self.is_irregular = true;
            // A sample symbol in place of x keeps the weights short, and its row is known.
            let simpler = self.growth_symbols().into_iter().take(SECOND_TRY);
            (simpler.map(|y| Word::around(prefix, &y, &[])).chain([row]).collect(), rest)
        };
        let grew = self.table.extend(series, &rows, &[column]).await?;
        assert!(grew, "a counterexample that no guard explains raises the rank");
        Ok(())
    }

    /// Reading k symbols with the hypothesis and the rest with the teacher gives the true value at
    /// k = 0 and the wrong one at the end. Bisects for a symbol at which it turns into the latter.
    async fn breakpoint(
        &self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        word: &Word,
        output: Entry,
    ) -> Result<usize, Stop> {
        let wrong_value = hypothesis.value(word);
        let (mut low, mut high, mut at_low) = (0, word.len(), hypothesis.initial.clone());
        while high - low > 1 {
            let middle = (low + high).div_ceil(2);
            let weights = hypothesis.after(&at_low, &word[low..middle]);
            let rest = Column { suffix: word[middle..].into(), output };
            let (cells, used): (Vec<Cell>, Vec<u64>) = self
                .table
                .column(&rest)
                .zip(weights.iter().copied())
                .filter(|(_, w)| *w != 0)
                .unzip();
            if series.field().dot(&used, &series.ask(cells).await?) == wrong_value {
                high = middle;
            } else {
                (low, at_low) = (middle, weights);
            }
        }
        Ok(low)
    }

    /// A state from which the hypothesis reads `x` wrongly before `rest`, and where it goes.
    async fn broken_state(
        &self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        x: &Symbol,
        rest: &Column,
    ) -> Result<(usize, Vec<u64>), Stop> {
        let with_x = Column { suffix: Word::around(&[], x, &rest.suffix), output: rest.output };
        let cells = self.table.column(rest).chain(self.table.column(&with_x));
        let values = series.ask(cells.collect()).await?;
        let (after, before) = values.split_at(self.states());
        let (field, matrix) = (series.field(), hypothesis.matrix(x));
        let state =
            (0..self.states()).find(|&state| field.dot(matrix.row(state), after) != before[state]);
        let state = state.expect("the two sides of a breakpoint differ");
        Ok((state, matrix.row(state).to_vec()))
    }

    /// The cells that determine the hypothesis, for a series with `size`² outputs.
    pub fn cells(&self, size: usize) -> Vec<Cell> {
        if self.states() == 0 {
            return Vec::new();
        }
        let outputs =
            Cell::slice(0, size).map(|cell| Column { suffix: Word::default(), output: cell.entry });
        let finals = outputs.flat_map(|output| self.table.column(&output).collect::<Vec<_>>());

        let guards = self.guards.cells(self.states());
        let shifted = guards.iter().map(|cell| self.table.shifted(cell));
        finals.chain(self.table.cells()).chain(shifted).collect()
    }

    /// Δ(x) = H(P, x, S)·H⁻¹, from the values of [`cells`](Self::cells). The final weights
    /// of the outputs follow one another.
    pub fn solve(&self, field: PrimeField, size: usize, values: &[u64]) -> Option<Solution<u64>> {
        let states = self.states();
        let (finals, values) = values.split_at(states * size * size);
        let initial = (0..states).map(|state| u64::from(state == 0)).collect();
        let mut form = LinearForm { initial, finals: finals.to_vec(), matrices: Vec::new() };
        if states == 0 {
            return Some(Solution { form, shared: Vec::new() });
        }
        let (block, values) = values.split_at(states * states);
        let inverse = Matrix::from_fn(states, |i, j| block[j * states + i]).inverse(field)?;
        let fitted = self.guards.solve(field, states, values)?;
        form.matrices =
            fitted.matrices.iter().map(|m| m.times_transposed(field, &inverse)).collect();
        Some(Solution { form, shared: fitted.shared })
    }

    pub fn automaton<S: Semiring>(
        &self,
        semiring: &S,
        solution: &Solution<S::Weight>,
    ) -> Hypothesis<S, L> {
        let (Solution { form, shared }, states) = (solution, self.states());
        let transition = |(from, to)| {
            let coefficients: Vec<_> =
                form.matrices.iter().map(|m| m[(from, to)].clone()).collect();
            Some(Transition {
                from,
                to,
                guard: nonzero_guard(&self.guards, semiring, shared, coefficients)?,
            })
        };
        Swfa {
            semiring: semiring.clone(),
            alphabet: self.alphabet.clone(),
            initial: form.initial.clone(),
            finals: form.finals.clone(),
            transitions: (0..states * states)
                .filter_map(|at| transition((at / states, at % states)))
                .collect(),
        }
    }
}

/// The `most` candidates that are not in the table: those that failed least, then the shortest.
fn untried<T: Eq + Hash>(
    candidates: impl Iterator<Item = T>,
    taken: &[T],
    failures: &HashMap<T, usize>,
    length: impl Fn(&T) -> usize,
    most: usize,
) -> Vec<T> {
    let taken: HashSet<&T> = taken.iter().collect();
    let mut open: Vec<T> = candidates.filter(|candidate| !taken.contains(candidate)).collect();
    open.sort_by_cached_key(|candidate| (failures.get(candidate).copied(), length(candidate)));
    open.truncate(most);
    open
}
