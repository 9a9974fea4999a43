//! Either algorithm, for a series with one output.

use super::matrix_learner::MatrixLearner;
use super::solution::{Hypothesis, Solution};
use super::table::Table;
use super::thesis_learner::ThesisLearner;
use crate::algebra::{PrimeField, Semiring};
use crate::automata::Word;
use crate::learn::TableReport;
use crate::learn::{Algorithm, Cell, GuardLearner, Settings, Slices, Stop};

#[derive(Clone, Debug)]
pub enum Learner<L> {
    Matrix(MatrixLearner<L>),
    Thesis(ThesisLearner<L>),
}

impl<L: GuardLearner> Learner<L> {
    pub fn new(guards: L, settings: &Settings) -> Self {
        let (alphabet, max_states) = (settings.alphabet.clone(), settings.limits.max_states);
        match settings.algorithm {
            Algorithm::Default | Algorithm::LStar => {
                Self::Matrix(MatrixLearner::new(alphabet, guards, max_states))
            }
            Algorithm::Thesis => Self::Thesis(ThesisLearner::new(alphabet, guards, max_states)),
        }
    }

    pub fn table(&self) -> &Table {
        match self {
            Self::Matrix(learner) => &learner.table,
            Self::Thesis(learner) => &learner.table,
        }
    }

    pub fn states(&self) -> usize {
        self.table().states()
    }

    pub fn report(&self) -> TableReport {
        match self {
            Self::Matrix(learner) => learner.report(),
            Self::Thesis(learner) => learner.report(),
        }
    }

    /// Returns whether it found one more state. The thesis waits for a counterexample instead.
    pub async fn grow(&mut self, series: &mut dyn Slices) -> Result<bool, Stop> {
        match self {
            Self::Matrix(learner) => learner.grow(series).await,
            Self::Thesis(_) => Ok(false),
        }
    }

    pub async fn survey_guards(&mut self, series: &mut dyn Slices) -> Result<(), Stop> {
        match self {
            Self::Matrix(learner) => learner.survey_guards(series).await,
            Self::Thesis(_) => Ok(()),
        }
    }

    /// Gets ready for a hypothesis, and returns the cells that determine it.
    pub async fn prepare(&mut self, series: &mut dyn Slices) -> Result<Vec<Cell>, Stop> {
        match self {
            Self::Matrix(learner) => learner.prepare(series).await.map(|()| learner.cells(1)),
            Self::Thesis(learner) => learner.prepare(series).await.map(|()| learner.cells()),
        }
    }

    pub fn solve(&self, field: PrimeField, values: &[u64]) -> Option<Solution<u64>> {
        match self {
            Self::Matrix(learner) => learner.solve(field, 1, values),
            Self::Thesis(learner) => learner.solve(field, values),
        }
    }

    pub fn automaton<S: Semiring>(
        &self,
        semiring: &S,
        solution: &Solution<S::Weight>,
    ) -> Hypothesis<S, L> {
        match self {
            Self::Matrix(learner) => learner.automaton(semiring, solution),
            Self::Thesis(learner) => learner.automaton(semiring, solution),
        }
    }

    pub async fn correct(
        &mut self,
        series: &mut dyn Slices,
        hypothesis: &Hypothesis<PrimeField, L>,
        word: &Word,
    ) -> Result<(), Stop> {
        match self {
            Self::Matrix(learner) => learner.correct(series, hypothesis, word, (0, 0)).await,
            Self::Thesis(learner) => learner.correct(series, hypothesis, word).await,
        }
    }
}
