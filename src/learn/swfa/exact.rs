//! A hypothesis modulo the working prime, and its lift to exact weights.

use super::learner::Learner;
use super::series::Target;
use super::solution::{Hypothesis, Layout, Solution};
use crate::algebra::{ExactField, LiftBudget, PrimeField, Rational, random_stream};

use crate::learn::oracle::FactId;
use crate::learn::{GuardLearner, Limit, Stop, Teacher};

/// A learner at the moment of a hypothesis.
pub struct Candidate<L: GuardLearner> {
    pub learner: Learner<L>,
    pub modular: Hypothesis<PrimeField, L>,
    /// The facts that determine it, in the order in which the learner solves from them.
    pub facts: Vec<FactId>,
    layout: Layout,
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
        let cells = learner.prepare(target).await?;
        let facts = target.facts_of(&cells).await?;

        let values = target.residues(&facts, target.field);
        let solution = values.and_then(|values| learner.solve(target.field, &values));
        let solution = solution.ok_or(Stop::UnluckyPrime)?;
        let modular = learner.automaton(&target.field, &solution);
        Ok(Self { learner: learner.clone(), modular, facts, layout: solution.layout() })
    }

    pub fn lift<K: ExactField, T: Teacher<Value = Rational>>(
        &self,
        exact: &K,
        target: &Target<'_, T>,
        budget: LiftBudget,
        seed: u64,
    ) -> Result<Lifted<K, L>, Stop> {
        let mut random = random_stream(seed, &[target.field.modulus()]);

        let weights = exact.lift(budget, &mut random, |field| {
            target.oracle.teacher.proceed()?;
            let values = target.residues(&self.facts, field);
            let solution = values.and_then(|values| self.learner.solve(field, &values));
            Ok(solution.map(Solution::flatten))
        })?;
        let weights = weights.ok_or(Stop::Limit(Limit::ModelSize))?;
        let mut solution = self.layout.read(weights);
        if let Learner::Matrix(_) = self.learner {
            solution.form.tidy(exact);
        }

        let model = self.learner.automaton(exact, &solution);

        let field = exact.working_field(&mut random);
        let residues = exact.reduce(&solution.flatten(), field);
        let reduced = self.layout.read(residues.ok_or(Stop::UnluckyPrime)?);
        Ok(Lifted { model, check: self.learner.automaton(&field, &reduced) })
    }
}
