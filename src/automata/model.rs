//! A model whose kind and weights are chosen at run time.

use std::fmt;

use dashu_int::UBig;

use super::budget::MAX_WORK;
use super::{
    Alphabet, Budget, Distribution, Evaluator, Machine, MachineKind, OperationError, Simulator,
    Swfa, Symbol, Value, ValueTooLarge, Word,
};
use crate::algebra::{Booleans, Naturals, PrimeField, Rationals, Reals, Semiring, Tropical};

type Result<T> = std::result::Result<T, OperationError>;

/// Minimizing more states than this is left to be asked for.
const MAX_SIMPLIFIED_STATES: usize = 256;

/// The choice of a semiring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    /// [`Rationals`]
    Rational,
    /// The integers modulo a prime.
    Modular(PrimeField),
    /// [`Booleans`]
    Boolean,
    /// [`Naturals`]
    Natural,
    /// [`Tropical`]
    Tropical,
    /// [`Reals`]
    Real,
}

/// What a model is, and so what the values of its words are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelType {
    /// A weighted automaton.
    Swfa(Weights),
    /// A deterministic machine.
    Machine(MachineKind),
}

/// Any model that can be stored.
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    /// Over fractions.
    Rational(Swfa<Rationals>),
    /// Modulo a prime.
    Modular(Swfa<PrimeField>),
    /// Over or and and.
    Boolean(Swfa<Booleans>),
    /// Over 0, 1, 2, …
    Natural(Swfa<Naturals>),
    /// Over minimum and plus.
    Tropical(Swfa<Tropical>),
    /// Over floats.
    Real(Swfa<Reals>),
    /// A DFA, a Moore or Mealy machine, or a transducer.
    Machine(Machine),
}

/// An operation on two models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    /// Word by word.
    Sum,
    /// The Cauchy product.
    Product,
    /// The product word by word.
    Hadamard,
}

/// Runs the same generic code on whichever weighted automaton a [`Model`] holds.
macro_rules! with_swfa {
    ($model:expr, $swfa:ident => $body:expr, $machine:pat => $otherwise:expr) => {
        match $model {
            $crate::automata::Model::Rational($swfa) => $body,
            $crate::automata::Model::Modular($swfa) => $body,
            $crate::automata::Model::Boolean($swfa) => $body,
            $crate::automata::Model::Natural($swfa) => $body,
            $crate::automata::Model::Tropical($swfa) => $body,
            $crate::automata::Model::Real($swfa) => $body,
            $crate::automata::Model::Machine($machine) => $otherwise,
        }
    };
}
pub(crate) use with_swfa;

/// Runs the same generic code on whichever semiring [`Weights`] names.
macro_rules! with_semiring {
    ($weights:expr, $semiring:ident => $body:expr) => {{
        use $crate::algebra::{Booleans, Naturals, Rationals, Reals, Tropical};
        use $crate::automata::Weights;
        match ($weights, Rationals, Booleans, Naturals, Tropical, Reals) {
            (Weights::Modular($semiring), ..) => $body,
            (Weights::Rational, $semiring, ..) => $body,
            (Weights::Boolean, _, $semiring, ..) => $body,
            (Weights::Natural, _, _, $semiring, ..) => $body,
            (Weights::Tropical, .., $semiring, _) => $body,
            (Weights::Real, .., $semiring) => $body,
        }
    }};
}
pub(crate) use with_semiring;

/// A semiring that a [`Model`] can be over.
pub trait BuiltInSemiring: Semiring {
    /// Its name at run time.
    fn weights(&self) -> Weights;
    /// The model that holds this automaton.
    fn wrap(swfa: Swfa<Self>) -> Model;
    /// The automaton, if the model is over this semiring.
    fn unwrap(model: &Model) -> Option<&Swfa<Self>>;
    /// A weight as the value of a word.
    fn value(weight: Self::Weight) -> Value;
}

macro_rules! built_in {
    ($semiring:ty, $variant:ident, $this:pat => $weights:expr, $value:expr) => {
        impl BuiltInSemiring for $semiring {
            fn weights(&self) -> Weights {
                let $this = *self;
                $weights
            }

            fn wrap(swfa: Swfa<Self>) -> Model {
                Model::$variant(swfa)
            }

            fn unwrap(model: &Model) -> Option<&Swfa<Self>> {
                if let Model::$variant(swfa) = model { Some(swfa) } else { None }
            }

            fn value(weight: Self::Weight) -> Value {
                $value(weight)
            }
        }
    };
}

built_in!(Rationals, Rational, _ => Weights::Rational, Value::Exact);
built_in!(PrimeField, Modular, field => Weights::Modular(field), |residue: u64| Value::Exact(residue.into()));
built_in!(Booleans, Boolean, _ => Weights::Boolean, Value::Boolean);
built_in!(Naturals, Natural, _ => Weights::Natural, |count: UBig| Value::Exact(count.into()));
built_in!(Tropical, Tropical, _ => Weights::Tropical, |cost: Option<_>| cost.map_or(Value::Infinite, Value::Exact));
built_in!(Reals, Real, _ => Weights::Real, Value::Real);

impl<S: BuiltInSemiring> From<Swfa<S>> for Model {
    fn from(swfa: Swfa<S>) -> Self {
        S::wrap(swfa)
    }
}

impl From<Machine> for Model {
    fn from(machine: Machine) -> Self {
        Self::Machine(machine)
    }
}

impl Model {
    /// What it reads.
    pub fn alphabet(&self) -> &Alphabet {
        with_swfa!(self, swfa => &swfa.alphabet, machine => machine.alphabet())
    }

    /// How many there are.
    pub fn states(&self) -> usize {
        with_swfa!(self, swfa => swfa.states(), machine => machine.states())
    }

    /// Its kind and its weights.
    pub fn model_type(&self) -> ModelType {
        with_swfa!(self,
            swfa => ModelType::Swfa(swfa.semiring.weights()),
            machine => ModelType::Machine(machine.kind()))
    }

    /// The words must be over the model's alphabet.
    pub fn values(&self, words: &[Word]) -> Result<Vec<Value>> {
        fn plainly<S: BuiltInSemiring>(swfa: &Swfa<S>, words: &[Word]) -> Result<Vec<Value>> {
            let mut evaluator = Evaluator::new(swfa);
            let value = |word: &Word| {
                evaluator.value(word).map(S::value).map_err(OperationError::ValueTooLarge)
            };
            words.iter().map(value).collect()
        }
        match self {
            Self::Rational(swfa) => {
                let values = swfa.values(words).map_err(OperationError::ValueTooLarge)?;
                Ok(values.into_iter().map(Value::Exact).collect())
            }
            // Floats hardly ever come twice, so there is nothing to remember.
            Self::Real(swfa)
                if matches!(swfa.alphabet, Alphabet::Real(_) | Alphabet::Vector(_)) =>
            {
                let mut simulator = Simulator::new(swfa);
                words.iter().map(|word| finite(simulator.value(word)).map(Value::Real)).collect()
            }
            _ => with_swfa!(self, swfa => plainly(swfa, words), machine => machine.values(words)),
        }
    }

    /// Refuses words that would take many minutes to evaluate, by an estimate that takes next to none.
    pub(crate) fn check_work(&self, words: &[Word]) -> Result<()> {
        let work = with_swfa!(self, swfa => swfa.work(words, matches!(self, Self::Rational(_) | Self::Natural(_))), _machine => 0);
        if work > MAX_WORK { Err(OperationError::TooMuchWork(work)) } else { Ok(()) }
    }

    /// The value after each symbol of a word.
    pub fn simulate(&self, word: &[Symbol]) -> Result<Vec<f64>> {
        Simulator::new(self.real("a simulation")?).trace(word).map(finite).collect()
    }

    /// Refuses any model but a probabilistic automaton.
    pub fn distribution(&self) -> Result<Distribution> {
        Distribution::new(self.real("a distribution")?)
    }

    fn real(&self, purpose: &'static str) -> Result<&Swfa<Reals>> {
        Reals::unwrap(self).ok_or(OperationError::NotReal(purpose))
    }

    /// Refuses another kind, other weights, or other symbols. Their order does not matter.
    pub(crate) fn check_fits(&self, alphabet: &Alphabet, model_type: ModelType) -> Result<()> {
        match (model_type, self.model_type()) {
            (wanted, own) if wanted == own => self.alphabet().check_symbols_of(alphabet),
            (ModelType::Swfa(wanted), ModelType::Swfa(own)) => {
                Err(OperationError::WeightsDiffer(wanted.to_string(), own.to_string()))
            }
            (wanted, own) => Err(OperationError::KindsDiffer(wanted.to_string(), own.to_string())),
        }
    }

    /// The same model over `alphabet`, which may list the same symbols in another order.
    pub fn over(&self, alphabet: &Alphabet) -> Result<Self> {
        with_swfa!(self,
            swfa => swfa.over(alphabet).map(Self::from),
            machine => machine.over(alphabet).map(Self::from))
    }

    /// Both must be weighted automata with the same weights and symbols. The result is not minimized.
    pub fn combine(&self, combination: Combination, other: &Self) -> Result<Self> {
        with_swfa!(self, swfa => {
            let operation = match combination {
                Combination::Sum => Swfa::sum,
                Combination::Product => Swfa::product,
                Combination::Hadamard => Swfa::hadamard,
            };
            operation(swfa, &swfa.partner(other)?, &mut Budget::MODEL.clone())?.into_model()
        }, machine => Err(OperationError::NotWeighted("a sum or product", machine.kind())))
    }

    /// For a weighted automaton that is zero on the empty word.
    pub fn star(&self) -> Result<Self> {
        with_swfa!(self,
            swfa => swfa.star(&mut Budget::MODEL.clone())?.into_model(),
            machine => Err(OperationError::NotWeighted("the star", machine.kind())))
    }

    /// The equivalent model with the fewest states. Weights must be rational or modular.
    pub fn minimized(&self) -> Result<Self> {
        match self {
            Self::Rational(swfa) => swfa.minimized()?.into_model(),
            Self::Modular(swfa) => swfa.minimized()?.into_model(),
            _ => with_swfa!(self,
                swfa => Err(swfa.not_a_field("minimization")),
                machine => Ok(machine.minimized().into())),
        }
    }

    /// The minimal model where that is quick to find and shorter to write, or else this one.
    pub(crate) fn simplified(self) -> Self {
        let size =
            |model: &Self| with_swfa!(model, swfa => swfa.size(), machine => machine.states());
        let minimal =
            (self.states() <= MAX_SIMPLIFIED_STATES).then(|| self.minimized().ok()).flatten();
        minimal.filter(|minimal| size(minimal) < size(&self)).unwrap_or(self)
    }

    /// A shortest word, over this model's alphabet, on which the two differ.
    pub fn difference(&self, other: &Self) -> Result<Option<Word>> {
        match (self, other) {
            (Self::Rational(swfa), _) => swfa.difference(&swfa.partner(other)?),
            (Self::Modular(swfa), _) => swfa.difference(&swfa.partner(other)?),
            (Self::Machine(machine), Self::Machine(other)) => machine.difference(other),
            _ => Err(with_swfa!(self,
                swfa => swfa.not_a_field("an equivalence check"),
                machine => OperationError::KindsDiffer(machine.kind().to_string(), other.model_type().to_string()))),
        }
    }
}

fn finite(value: f64) -> Result<f64> {
    value.is_finite().then_some(value).ok_or(OperationError::ValueTooLarge(ValueTooLarge))
}

impl<S: BuiltInSemiring> Swfa<S> {
    /// Refuses an automaton with a number that could not be read back.
    pub(crate) fn into_model(self) -> Result<Model> {
        let fits = self.weights().all(|weight| self.semiring.fits(weight));
        if fits { Ok(self.into()) } else { Err(OperationError::NumberTooLarge) }
    }

    fn not_a_field(&self, operation: &'static str) -> OperationError {
        OperationError::NotAField(operation, self.semiring.weights().to_string())
    }

    /// `other` as a second operand.
    fn partner(&self, other: &Model) -> Result<Self> {
        other.check_fits(&self.alphabet, ModelType::Swfa(self.semiring.weights()))?;
        S::unwrap(other).expect("the weights are the same").over(&self.alphabet)
    }
}

impl Weights {
    /// Real if the alphabet holds floats, and otherwise rational.
    pub fn default_for(alphabet: &Alphabet) -> Self {
        if alphabet.has_reals() { Self::Real } else { Self::Rational }
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Modular(field) => return write!(f, "modulo {}", field.modulus()),
            Self::Rational => "rational",
            Self::Boolean => "boolean",
            Self::Natural => "natural",
            Self::Tropical => "tropical",
            Self::Real => "real",
        })
    }
}

impl fmt::Display for ModelType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swfa(_) => f.write_str("weighted automaton"),
            Self::Machine(kind) => kind.fmt(f),
        }
    }
}
