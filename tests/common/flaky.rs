//! Black boxes that now and then give a wrong answer.

use std::marker::PhantomData;

use rand::RngExt;
use swfa::algebra::{Random, Rational, Rationals, Semiring};
use swfa::automata::{GuardClass, MachineKind, Model, Value, Word};
use swfa::formats::regex::compile;
use swfa::learn::{
    BuiltIn, Effort, Outcome, Settings, Stop, Teacher, Verdict, block_on, learn_machine, learn_swfa,
};

use super::machines::protocol;
use super::text::VALIDATORS;
use super::{Recipe, SHORT, seeded};

pub struct Flaky {
    pub target: Model,
    pub examples: Vec<Word>,
    /// The share of answers that are wrong.
    pub rate: f64,
    /// The queries, counted from 1, that get a wrong answer besides.
    pub wrong_at: std::ops::Range<usize>,
    pub queries: usize,
    random: Random,
}

impl Flaky {
    pub fn new(target: impl Into<Model>, rate: f64, seed: u64) -> Self {
        Self {
            target: target.into(),
            examples: Vec::new(),
            rate,
            wrong_at: 0..0,
            queries: 0,
            random: seeded(!seed),
        }
    }

    pub fn swfa(states: usize, rate: f64, seed: u64) -> Self {
        let recipe = Recipe::dense(SHORT, GuardClass::Polynomial, states, 2);
        Self::new(recipe.draw(Rationals, &mut seeded(seed)), rate, seed)
    }

    pub fn protocol(rate: f64, seed: u64) -> Self {
        Self::new(protocol(&mut seeded(seed)), rate, seed)
    }

    pub fn validator(rate: f64, seed: u64) -> Self {
        let (pattern, examples) = VALIDATORS[seed as usize % VALIDATORS.len()];
        Self {
            examples: examples.map(Word::from_text).into(),
            ..Self::new(compile(pattern).unwrap(), rate, seed)
        }
    }

    /// Wrong answers to one word are often the same, which is the hard case for a vote.
    pub fn values(&mut self, words: &[Word]) -> Vec<Value> {
        let mut values = self.target.values(words).unwrap();
        for value in &mut values {
            self.queries += 1;
            if self.random.random_bool(self.rate) || self.wrong_at.contains(&self.queries) {
                *value = match &*value {
                    Value::Boolean(truth) => Value::Boolean(!truth),
                    Value::Exact(number) => Rationals.add(number, &Rational::from(1)).into(),
                    _ => {
                        let mut outputs = value.outputs().to_vec();
                        let lost = self.random.random_range(0..outputs.len().max(1));
                        outputs
                            .get_mut(lost)
                            .into_iter()
                            .for_each(|output| *output = "timeout".into());
                        Value::from_outputs(outputs)
                    }
                };
            }
        }
        values
    }

    /// With default settings. Without an effort, its verdicts are true.
    pub fn learn(&mut self, effort: Option<Effort>, seed: u64) -> Outcome<Model> {
        let (alphabet, examples) = (self.target.alphabet().clone(), self.examples.clone());
        let kind: Option<MachineKind> =
            if let Model::Machine(machine) = &self.target { Some(machine.kind()) } else { None };
        let defaults =
            if kind.is_some() { Settings::for_machine(alphabet) } else { Settings::new(alphabet) };
        let settings = Settings { effort, seed, examples, ..defaults };
        match kind {
            Some(kind) => block_on(learn_machine(kind, &settings, &mut Typed(self, PhantomData)))
                .map(Model::from),
            None => {
                let guards = BuiltIn::default_for(&settings);
                block_on(learn_swfa(Rationals, guards, &settings, &mut Typed(self, PhantomData)))
                    .map(Model::from)
            }
        }
    }

    pub fn is_learned(&self, outcome: &Outcome<Model>) -> bool {
        outcome.halt.is_none()
            && self.target.difference(outcome.model.as_ref().unwrap()) == Ok(None)
    }
}

struct Typed<'a, V, M>(&'a mut Flaky, PhantomData<fn(&M) -> V>);

impl<V: Clone + PartialEq + Send + Sync + TryFrom<Value>, M: Clone + Sync + Into<Model>> Teacher
    for Typed<'_, V, M>
{
    type Value = V;
    type Model = M;

    async fn answer(&mut self, words: &[Word]) -> Result<Vec<V>, Stop> {
        Ok(self.0.values(words).into_iter().map(|value| value.try_into().ok().unwrap()).collect())
    }

    async fn judge(&mut self, hypothesis: &M, _: Option<&Word>) -> Result<Verdict, Stop> {
        let word = self.0.target.difference(&hypothesis.clone().into()).unwrap();
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }
}
