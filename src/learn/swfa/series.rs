//! The teacher's answers, seen modulo a prime.

use crate::algebra::{ExactField, PrimeField, Rational, Rationals};
use crate::automata::{Evaluator, GuardFunction, Word};
use crate::learn::oracle::{FactId, Oracle};
use crate::learn::{Cell, Slices, Step, Stop, Teacher};

/// The target as a series with one output.
pub struct Target<'a, T: Teacher> {
    pub oracle: Oracle<'a, T>,
    pub field: PrimeField,
}

fn words(cells: &[Cell]) -> Vec<Word> {
    cells.iter().map(|cell| cell.symbol.word().clone()).collect()
}

impl<T: Teacher<Value = Rational>> Target<'_, T> {
    pub async fn facts_of(&mut self, cells: &[Cell]) -> Result<Vec<FactId>, Stop> {
        self.oracle.ask(&words(cells)).await
    }

    /// `None` if the prime divides a denominator.
    pub fn residues(&self, facts: &[FactId], field: PrimeField) -> Option<Vec<u64>> {
        Rationals.reduce(facts.iter().map(|&id| self.oracle.fact(id).1), field)
    }

    /// Those of `facts` that a model over `field` gets wrong, up to the first `enough`.
    pub fn wrong<G: GuardFunction<PrimeField>>(
        &self,
        model: &mut Evaluator<'_, PrimeField, G>,
        facts: impl IntoIterator<Item = FactId>,
        enough: usize,
    ) -> Result<Vec<FactId>, Stop> {
        let mut wrong = Vec::new();
        for id in facts {
            self.oracle.teacher.proceed()?;
            let (word, value) = self.oracle.fact(id);
            if model.residue(word) != value.residue(model.field()).ok_or(Stop::UnluckyPrime)? {
                wrong.push(id);
                if wrong.len() == enough {
                    break;
                }
            }
        }
        Ok(wrong)
    }
}

impl<T: Teacher<Value = Rational>> Slices for Target<'_, T> {
    fn field(&self) -> PrimeField {
        self.field
    }

    fn size(&self) -> usize {
        1
    }

    fn ask(&mut self, cells: Vec<Cell>) -> Step<'_, Vec<u64>> {
        Box::pin(async move {
            let facts = self.facts_of(&cells).await?;
            self.residues(&facts, self.field).ok_or(Stop::UnluckyPrime)
        })
    }

    fn confirm(&mut self, cells: Vec<Cell>) -> Step<'_, ()> {
        Box::pin(async move { self.oracle.confirm_words(&words(&cells)).await })
    }
}
