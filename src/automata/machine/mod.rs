//! Deterministic machines: DFAs, Moore and Mealy machines, transducers.

mod compare;
mod minimize;
mod symbolic;

use std::fmt;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{Alphabet, OperationError, Symbol, Value, Word};

/// The most states times inputs in a machine.
pub const MAX_TRANSITIONS: usize = 1 << 24;

/// The most bytes in the names of the symbols that a DFA leaves out, over all its states.
pub const MAX_GAP_BYTES: usize = 1 << 28;

/// The most outputs in the values of one batch of words.
pub const MAX_OUTPUTS: usize = 1 << 26;

/// A symbol of a finite alphabet, or an interval of a wide one, as its position.
pub type Input = u32;

/// Where a machine's outputs are, and so what the value of a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MachineKind {
    /// A word's value is whether its last state accepts.
    Dfa,
    /// A word's value is the output of each state on its way, the initial one included.
    Moore,
    /// A word's value is the one output of each transition on its way.
    Mealy,
    /// A word's value is the outputs of its transitions, any number each, run together.
    Transducer,
}

impl MachineKind {
    /// Whether states have the labels, and not transitions.
    pub fn labels_states(self) -> bool {
        matches!(self, Self::Dfa | Self::Moore)
    }

    /// Whether a word's value gives away the values of its prefixes.
    pub fn answers_prefixes(self) -> bool {
        matches!(self, Self::Moore | Self::Mealy)
    }

    /// Says why no machine of this kind has `value` on a word of `length` inputs.
    pub(crate) fn check_value(self, length: usize, value: &Value) -> Result<(), String> {
        let (outputs, needed, rule) = match (self, value) {
            (Self::Dfa, Value::Boolean(_)) => return Ok(()),
            (Self::Transducer, Value::Outputs(_)) if length > 0 => return Ok(()),
            (Self::Transducer, Value::Outputs(outputs)) => (outputs, 0, "no output without input"),
            (Self::Mealy, Value::Outputs(outputs)) => {
                (outputs, length, "one output for each input")
            }
            (Self::Moore, Value::Outputs(outputs)) => {
                (outputs, length + 1, "one output at the start and one for each input")
            }
            _ => return Err(format!("is not the value of a {self}")),
        };
        if outputs.len() == needed {
            return Ok(());
        }
        Err(format!(
            "has length {}, but the word has length {length}; a {self} gives {rule}",
            outputs.len()
        ))
    }
}

impl fmt::Display for MachineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dfa => "DFA",
            Self::Moore => "Moore machine",
            Self::Mealy => "Mealy machine",
            Self::Transducer => "transducer",
        })
    }
}

/// A machine with exactly one transition for each state and input. States count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    kind: MachineKind,
    alphabet: Alphabet,
    /// The first symbol of each input, unless the alphabet is finite.
    starts: Vec<i64>,
    inputs: usize,
    initial: usize,
    targets: Vec<u32>,
    /// Positions in `distinct_labels`.
    labels: Vec<u32>,
    distinct_labels: Vec<Value>,
    hint: symbolic::Hint,
}

impl Machine {
    /// `targets` runs through the inputs of state 0, then those of state 1, and so on. So do the
    /// `labels` of a Mealy machine or a transducer; the other kinds have one for each state.
    /// A label is a boolean for a DFA, and otherwise outputs.
    ///
    /// # Panics
    /// If the parts do not make such a machine.
    pub fn new(
        kind: MachineKind,
        alphabet: Alphabet,
        initial: usize,
        targets: Vec<u32>,
        labels: impl IntoIterator<Item = Value>,
    ) -> Self {
        let mut distinct = IndexSet::<_, RandomState>::default();
        let labels = labels.into_iter().map(|label| distinct.insert_full(label).0 as u32).collect();
        Self::numbered(
            kind,
            (alphabet, Vec::new()),
            initial,
            targets,
            (labels, distinct.into_iter().collect()),
        )
    }

    /// The same, where `labels` are places in `distinct_labels`, which is in order of first use.
    pub(crate) fn numbered(
        kind: MachineKind,
        (alphabet, starts): (Alphabet, Vec<i64>),
        initial: usize,
        targets: Vec<u32>,
        (labels, distinct_labels): (Vec<u32>, Vec<Value>),
    ) -> Self {
        let inputs = alphabet.names() + starts.len();
        let is_wide = kind == MachineKind::Dfa
            && starts.first() == Some(&alphabet.span().first)
            && starts.is_sorted_by(|a, b| a < b);
        assert!(is_wide != (alphabet.names() > 0), "the inputs do not fit the alphabet");
        let states = targets.len() / inputs;

        let length = usize::from(!kind.labels_states());
        assert!(
            distinct_labels.iter().all(|label| kind.check_value(length, label).is_ok()),
            "odd labels"
        );
        assert_eq!(labels.len(), if kind.labels_states() { states } else { targets.len() });
        assert_eq!(targets.len(), states * inputs, "each state needs a target for each input");
        assert!(
            initial < states && targets.iter().all(|&q| (q as usize) < states),
            "no such state"
        );
        let hint = Default::default();
        Self { kind, alphabet, starts, inputs, initial, targets, labels, distinct_labels, hint }
            .coarsened()
    }

    /// The same, where a DFA may lack transitions. They then lead to one more state, which rejects.
    pub(crate) fn with_gaps(
        kind: MachineKind,
        alphabet: Alphabet,
        initial: usize,
        mut targets: Vec<Option<usize>>,
        mut labels: Vec<Value>,
    ) -> Result<Self, OperationError> {
        let sink = labels.len();
        if targets.contains(&None) {
            Self::check_size(sink + 1, alphabet.names())?;
            targets.resize(targets.len() + alphabet.names(), None);
            // A gap costs its writer nothing, but is stored with its symbol's name.
            let symbols = (0..alphabet.names() as i64).cycle();
            let gaps = targets.iter().zip(symbols).filter(|(target, _)| target.is_none());
            if gaps.map(|(_, x)| alphabet.name_of(x).len()).sum::<usize>() > MAX_GAP_BYTES {
                return Err(OperationError::TooManyGaps);
            }
            labels.push(Value::Boolean(false));
        }
        let targets = targets.into_iter().map(|target| target.unwrap_or(sink) as u32).collect();
        Ok(Self::new(kind, alphabet, initial, targets, labels))
    }

    /// Refuses a size that is too large to build.
    pub(crate) fn check_size(states: usize, inputs: usize) -> Result<(), OperationError> {
        match states.checked_mul(inputs) {
            Some(..=MAX_TRANSITIONS) => Ok(()),
            _ => Err(OperationError::TooManyTransitions(states, inputs)),
        }
    }

    /// Which of the four it is.
    pub fn kind(&self) -> MachineKind {
        self.kind
    }

    /// What it reads.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// How many there are.
    pub fn states(&self) -> usize {
        self.targets.len() / self.inputs
    }

    /// All of them, in the alphabet's order.
    pub fn inputs(&self) -> std::ops::Range<Input> {
        0..self.inputs as Input
    }

    /// The state that it starts in.
    pub fn initial(&self) -> usize {
        self.initial
    }

    /// Every pair of a state and an input, state by state.
    pub fn transitions(&self) -> impl Iterator<Item = (usize, Input)> + use<> {
        let inputs = self.inputs();
        (0..self.states()).flat_map(move |state| inputs.clone().map(move |input| (state, input)))
    }

    /// The state that an input leads to.
    pub fn target(&self, state: usize, input: Input) -> usize {
        self.targets[state * self.inputs + input as usize] as usize
    }

    /// What a step shows: the transition's label, or that of the state that it enters.
    pub fn label(&self, state: usize, input: Input) -> &Value {
        &self.distinct_labels[self.label_number(state, input)]
    }

    /// Equal labels have equal numbers, which count from 0.
    pub(crate) fn label_number(&self, state: usize, input: Input) -> usize {
        let place = state * self.inputs + input as usize;
        let place = if self.kind.labels_states() { self.targets[place] as usize } else { place };
        self.labels[place] as usize
    }

    /// `None` where the transitions have the labels.
    pub fn state_label(&self, state: usize) -> Option<&Value> {
        self.kind.labels_states().then(|| &self.distinct_labels[self.labels[state] as usize])
    }

    /// A state that no input leaves.
    pub fn is_sink(&self, state: usize) -> bool {
        self.inputs().all(|input| self.target(state, input) == state)
    }

    /// The word must be over the machine's alphabet.
    pub fn value(&self, word: &[Symbol]) -> Value {
        self.value_from(self.initial, word.iter().map(|symbol| self.input_of(symbol.number())))
    }

    /// The value of a word if `state` were the initial one.
    pub(crate) fn value_from(&self, mut state: usize, word: impl Iterator<Item = Input>) -> Value {
        if self.kind == MachineKind::Dfa {
            let last = word.fold(state, |state, input| self.target(state, input));
            return self.distinct_labels[self.labels[last] as usize].clone();
        }
        let mut outputs = Vec::with_capacity(word.size_hint().0 + 1);
        outputs.extend_from_slice(self.state_label(state).map_or(&[], Value::outputs));
        for input in word {
            outputs.extend_from_slice(self.label(state, input).outputs());
            state = self.target(state, input);
        }
        Value::Outputs(outputs.into())
    }

    /// Refuses words whose values would fill the memory.
    pub fn values(&self, words: &[Word]) -> Result<Vec<Value>, OperationError> {
        let mut outputs = 0;
        for word in words {
            word.numbers().map(|symbol| self.input_of(symbol)).fold(
                self.initial,
                |state, input| {
                    outputs += self.label(state, input).outputs().len();
                    self.target(state, input)
                },
            );
        }
        if outputs > MAX_OUTPUTS {
            return Err(OperationError::TooManyOutputs(outputs));
        }
        Ok(words.iter().map(|word| self.value(word)).collect())
    }

    /// The same machine over `alphabet`, which may list the same symbols in another order.
    pub fn over(&self, alphabet: &Alphabet) -> Result<Self, OperationError> {
        self.alphabet.check_symbols_of(alphabet)?;
        if self.alphabet == *alphabet {
            return Ok(self.clone());
        }
        let own = |x: Input| self.alphabet.position_of(alphabet.name_of(x.into()));
        let inputs: Vec<Input> = self.inputs().flat_map(own).map(|x| x as Input).collect();
        let states: Vec<usize> = (0..self.states()).collect();
        Ok(self.rebuilt(alphabet, &inputs, &states, |state| state))
    }

    /// The machine of the old `states` and `inputs`, in that order.
    fn rebuilt(
        &self,
        alphabet: &Alphabet,
        inputs: &[Input],
        states: &[usize],
        renumber: impl Fn(usize) -> usize,
    ) -> Self {
        let steps = || states.iter().flat_map(|&q| inputs.iter().map(move |&x| (q, x)));
        let targets = steps().map(|(q, x)| renumber(self.target(q, x)) as u32).collect();
        let old_labels: Vec<usize> = match self.kind.labels_states() {
            true => states.iter().map(|&q| self.labels[q] as usize).collect(),
            false => steps().map(|(q, x)| self.label_number(q, x)).collect(),
        };
        let mut kept = IndexSet::<_, RandomState>::default();
        let labels = old_labels.into_iter().map(|old| kept.insert_full(old).0 as u32).collect();
        Self {
            kind: self.kind,
            alphabet: alphabet.clone(),
            starts: self.starts.clone(),
            hint: self.hint.clone(),
            inputs: inputs.len(),
            initial: renumber(self.initial),
            targets,
            labels,
            distinct_labels: kept.iter().map(|&old| self.distinct_labels[old].clone()).collect(),
        }
    }
}
