//! A hypothesis modulo the working prime, and its lift to exact weights.

use super::learner::{Hypothesis, Learner, Solution};
use super::series::Target;
use crate::algebra::{ExactField, LiftBudget, Matrix, PrimeField, Rational, random_stream};
use crate::automata::LinearForm;
use crate::learn::oracle::FactId;
use crate::learn::{GuardLearner, Limit, Stop, Teacher};

/// A learner at the moment of a hypothesis.
pub struct Candidate<L: GuardLearner> {
    pub learner: Learner<L>,
    pub modular: Hypothesis<PrimeField, L>,
    /// The facts that determine it, in the order in which the learner solves from them.
    pub facts: Vec<FactId>,
}

pub struct Lifted<K: ExactField, L: GuardLearner> {
    pub model: Hypothesis<K, L>,
    /// The model modulo a prime that had no part in finding it, to check it against the facts.
    pub check: Hypothesis<PrimeField, L>,
}

impl<L: GuardLearner> Candidate<L> {
    pub async fn build<T: Teacher<Value = Rational>>(
        learner: &mut Learner<L>,
        target: &mut Target<'_, T>,
    ) -> Result<Self, Stop> {
        learner.prepare(target).await?;
        let facts = target.facts_of(&learner.cells((0, 0))).await?;
        let values = target.residues(&facts, target.field);
        let solution = values.and_then(|values| learner.solve(target.field, &values));
        let modular = learner.automaton(&target.field, &solution.ok_or(Stop::UnluckyPrime)?);
        Ok(Self { learner: learner.clone(), modular, facts })
    }

    pub fn lift<K: ExactField, T: Teacher<Value = Rational>>(
        &self,
        exact: &K,
        target: &Target<'_, T>,
        budget: LiftBudget,
        seed: u64,
    ) -> Result<Lifted<K, L>, Stop> {
        let mut random = random_stream(seed, &[target.field.modulus()]);
        let mut shared = 0;
        let weights = exact.lift(budget, &mut random, |field| {
            target.oracle.teacher.proceed()?;
            let values = target.residues(&self.facts, field);
            let solution = values.and_then(|values| self.learner.solve(field, &values));
            Ok(solution.inspect(|solution| shared = solution.shared.len()).map(flatten))
        })?;
        let weights = weights.ok_or(Stop::Limit(Limit::ModelSize))?;
        let mut solution = unflatten(weights, self.learner.states(), shared);
        solution.form.tidy(exact);
        let model = self.learner.automaton(exact, &solution);

        let field = exact.working_field(&mut random);
        let residues =
            flatten(solution).iter().map(|w| exact.reduce(w, field)).collect::<Option<_>>();
        let reduced = unflatten(residues.ok_or(Stop::UnluckyPrime)?, self.learner.states(), shared);
        Ok(Lifted { model, check: self.learner.automaton(&field, &reduced) })
    }
}

fn flatten<W>(Solution { form, shared }: Solution<W>) -> Vec<W> {
    let mut weights = shared;
    weights.extend(form.initial.into_iter().chain(form.finals));
    for matrix in form.matrices {
        weights.append(&mut matrix.into_entries());
    }
    weights
}

fn unflatten<W>(weights: Vec<W>, states: usize, shared: usize) -> Solution<W> {
    let mut weights = weights.into_iter();
    let [shared, initial, finals] =
        [shared, states, states].map(|count| weights.by_ref().take(count).collect());
    let count = weights.len() / (states * states).max(1);
    let matrices = (0..count).map(|_| Matrix::take(states, &mut weights)).collect();
    Solution { form: LinearForm { initial, finals, matrices }, shared }
}
