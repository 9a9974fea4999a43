//! Weighted automata in JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::guard::GuardJson;
use super::model::kind_tag;
use super::weight::{WeightWriter, read_weight};
use super::{AlphabetJson, WeightJson, WeightsJson, each};
use crate::automata::{Alphabet, Guard, Model, Swfa, Transition, with_semiring};
use crate::formats::{Invalid, Located, Notation, check_weights};

kind_tag!(SwfaKind, Swfa);

/// A symbolic weighted automaton. A word's value is the sum over all paths of the initial weight,
/// times each guard's value on its symbol, times the final weight.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SwfaModel)]
pub struct SwfaJson {
    #[schema(inline)]
    kind: SwfaKind,
    alphabet: AlphabetJson,
    weights: WeightsJson,
    /// One weight for each state. States are numbered from 0.
    #[schema(value_type = Vec<WeightJson>)]
    initial: Vec<Value>,
    /// One weight for each state.
    #[serde(rename = "final")]
    #[schema(value_type = Vec<WeightJson>)]
    finals: Vec<Value>,
    /// Two states without a transition have the zero guard; with several, the sum.
    transitions: Vec<TransitionJson>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Transition)]
struct TransitionJson {
    from: usize,
    to: usize,
    guard: GuardJson,
}

impl SwfaJson {
    pub(super) fn new<S: Notation>(swfa: &Swfa<S>, writer: &WeightWriter) -> Self {
        let Swfa { semiring, alphabet, .. } = swfa;
        let weights =
            |weights: &[S::Weight]| weights.iter().map(|w| writer.write::<S>(w)).collect();
        let transition = |Transition { from, to, guard }: &Transition<Guard<S>>| TransitionJson {
            from: *from,
            to: *to,
            guard: GuardJson::new(semiring, alphabet, guard, writer),
        };
        Self {
            kind: SwfaKind::Swfa,
            alphabet: alphabet.into(),
            weights: semiring.weights().into(),
            initial: weights(&swfa.initial),
            finals: weights(&swfa.finals),
            transitions: swfa.transitions.iter().map(transition).collect(),
        }
    }

    pub fn read(&self) -> Result<Model, Invalid> {
        with_semiring!(self.weights.read().at("weights")?, semiring => self.read_over(semiring).map(Model::from))
    }

    /// As a guard, whose alphabet and weights are already fixed.
    pub(super) fn read_inner<S: Notation>(
        &self,
        semiring: &S,
        alphabet: &Alphabet,
    ) -> Result<Swfa<S>, Invalid> {
        let (own, outer) = (self.weights.read().at("weights")?, semiring.weights());
        if own != outer {
            return Err(
                Invalid::new(format!("are {own}, but the outer model's are {outer}")).at("weights")
            );
        }
        self.read_over(semiring.clone())?.over(alphabet).map_err(Invalid::new).at("alphabet")
    }

    fn read_over<S: Notation>(&self, semiring: S) -> Result<Swfa<S>, Invalid> {
        let alphabet = self.alphabet.read().at("alphabet")?;
        check_weights(&alphabet, semiring.weights()).at("weights")?;
        let states = self.initial.len();
        if self.finals.len() != states {
            let cause = format!("has {} weights, but initial has {states}", self.finals.len());
            return Err(Invalid::new(cause).at("final"));
        }
        let state = |state: usize| super::table::check_state(state, states).map(|()| state);

        let transition = |TransitionJson { from, to, guard }: &TransitionJson| {
            Ok(Transition {
                from: state(*from).at("from")?,
                to: state(*to).at("to")?,
                guard: guard.read(&semiring, &alphabet).at("guard")?,
            })
        };
        Ok(Swfa {
            initial: each("initial", &self.initial, |weight| read_weight(&semiring, weight))?,
            finals: each("final", &self.finals, |weight| read_weight(&semiring, weight))?,
            transitions: each("transitions", &self.transitions, transition)?,
            semiring,
            alphabet,
        })
    }
}
