//! Collects a machine's transitions, and checks that they make one.

use std::collections::BTreeMap;

use super::AlphabetJson;
use crate::automata::{Alphabet, Machine, MachineKind, Value};
use crate::formats::{Invalid, Located, excerpt};

pub struct Table {
    kind: MachineKind,
    alphabet: Alphabet,
    states: usize,
    initial: usize,
    /// By place in the machine's table, which is built only once it is known to be filled.
    steps: BTreeMap<usize, (usize, Option<Value>)>,
}

pub fn check_alphabet(kind: MachineKind, alphabet: &Alphabet) -> Result<(), Invalid> {
    let needed = match (kind, alphabet) {
        (_, Alphabet::Finite(_))
        | (MachineKind::Dfa, Alphabet::Text | Alphabet::Integer { .. }) => return Ok(()),
        (MachineKind::Dfa, _) => "a finite alphabet, text or integers",
        _ => "a finite alphabet",
    };
    Err(Invalid::new(format!("a {kind} needs {needed}, not {alphabet}")).at("alphabet"))
}

pub fn check_state(state: usize, states: usize) -> Result<(), Invalid> {
    if state < states {
        return Ok(());
    }
    Err(Invalid::new(format!("there is no state {state} among the {states} states")))
}

impl Table {
    pub fn new(
        kind: MachineKind,
        alphabet: &AlphabetJson,
        states: usize,
        initial: usize,
    ) -> Result<Self, Invalid> {
        let alphabet = alphabet.read().at("alphabet")?;
        check_alphabet(kind, &alphabet)?;
        Machine::check_size(states, alphabet.names()).map_err(Invalid::new)?;
        let table = Self { kind, alphabet, states, initial, steps: BTreeMap::new() };
        table.check_state(initial).at("initial").map(|()| table)
    }

    pub fn check_state(&self, state: usize) -> Result<(), Invalid> {
        check_state(state, self.states)
    }

    /// The symbol comes with the name of the field that holds it.
    pub fn add(
        &mut self,
        from: usize,
        to: usize,
        (field, symbol): (&str, &str),
        label: Option<Value>,
    ) -> Result<(), Invalid> {
        self.check_state(from).at("from")?;
        self.check_state(to).at("to")?;
        let cause = match self.alphabet.position_of(symbol) {
            None => format!("{:?} is not one of the alphabet's symbols", excerpt(symbol)),
            Some(input) => {
                let place = from * self.alphabet.names() + input as usize;
                if self.steps.insert(place, (to, label)).is_none() {
                    return Ok(());
                }
                format!("state {from} already has a transition on {:?}", excerpt(symbol))
            }
        };
        Err(Invalid::new(cause).at(field))
    }

    /// `labels` are those of the states, if they have any.
    pub fn finish(self, mut labels: Vec<Value>) -> Result<Machine, Invalid> {
        let Self { kind, alphabet, states, initial, steps } = self;
        let (inputs, mut steps) = (alphabet.names(), steps.into_iter().peekable());
        let mut targets = Vec::new();
        for place in 0..states * inputs {
            let step = steps.next_if(|&(next, _)| next == place).map(|(_, step)| step);
            if step.is_none() && kind != MachineKind::Dfa {
                let (state, input) =
                    (place / inputs, excerpt(alphabet.name_of((place % inputs) as i64)));
                let cause = format!(
                    "state {state} has none on {input:?}, but a {kind} needs one for each input"
                );
                return Err(Invalid::new(cause).at("transitions"));
            }
            targets.push(step.as_ref().map(|&(target, _)| target));
            labels.extend(step.and_then(|(_, label)| label));
        }
        Machine::with_gaps(kind, alphabet, initial, targets, labels).map_err(Invalid::new)
    }
}
