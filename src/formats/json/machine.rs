//! DFAs, Moore and Mealy machines and transducers in JSON.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::model::kind_tag;
use super::table::Table;
use super::{AlphabetJson, each, ranges};
use crate::automata::{Alphabet, Input, Machine, MachineKind, Span, Value};
use crate::formats::{Invalid, Located, regex};

kind_tag!(DfaKind, Dfa);
kind_tag!(MooreKind, Moore);
kind_tag!(MealyKind, Mealy);
kind_tag!(TransducerKind, Transducer);

/// A word's value is whether its last state accepts.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = DfaModel)]
pub struct DfaJson<'a> {
    #[schema(inline)]
    kind: DfaKind,
    alphabet: AlphabetJson,
    initial: usize,
    /// One for each state.
    accepting: Vec<bool>,
    /// A symbol without a transition rejects. Such a model gains a state for that.
    transitions: Vec<EdgeJson<'a>>,
    /// The regex that it was made from. An export uses it only if it matches the same strings.
    #[serde(skip_serializing_if = "Option::is_none")]
    regex: Option<String>,
}

/// A word's value is the output of each state on its way, the initial one included.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = MooreModel)]
pub struct MooreJson<'a> {
    #[schema(inline)]
    kind: MooreKind,
    alphabet: AlphabetJson,
    initial: usize,
    /// One for each state.
    outputs: Vec<Cow<'a, str>>,
    /// Each symbol leaves each state exactly once.
    transitions: Vec<EdgeJson<'a>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Edge)]
pub(super) struct EdgeJson<'a> {
    pub from: usize,
    pub to: usize,
    /// Over a finite alphabet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbols: Option<Vec<Cow<'a, str>>>,
    /// Over integers or text: the first and the last number or code point of each.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Vec<i64>>>)]
    pub ranges: Option<Vec<[i64; 2]>>,
}

/// A word's value has one output for each input.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = MealyModel)]
pub struct MealyJson<'a> {
    #[schema(inline)]
    kind: MealyKind,
    alphabet: AlphabetJson,
    initial: usize,
    states: usize,
    /// Exactly one for each state and input.
    #[serde(borrow)]
    transitions: Vec<MealyStep<'a>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = MealyTransition)]
struct MealyStep<'a> {
    from: usize,
    to: usize,
    #[serde(borrow)]
    input: Cow<'a, str>,
    #[serde(borrow)]
    output: Cow<'a, str>,
}

/// A word's value is the outputs of its transitions, run together in one array.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TransducerModel)]
pub struct TransducerJson<'a> {
    #[schema(inline)]
    kind: TransducerKind,
    alphabet: AlphabetJson,
    initial: usize,
    states: usize,
    /// Exactly one for each state and input.
    transitions: Vec<TransducerStep<'a>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TransducerTransition)]
struct TransducerStep<'a> {
    from: usize,
    to: usize,
    input: Cow<'a, str>,
    output: Vec<Cow<'a, str>>,
}

impl<'a> DfaJson<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        Self {
            kind: DfaKind::Dfa,
            alphabet: machine.alphabet().into(),
            initial: machine.initial(),
            accepting: (0..machine.states()).map(|state| machine.accepts(state)).collect(),
            transitions: edges(machine),
            regex: machine.regex().map(regex::spell),
        }
    }

    pub fn read(&self) -> Result<Machine, Invalid> {
        let alphabet = self.alphabet.read().at("alphabet")?;
        if let Alphabet::Text | Alphabet::Integer { .. } = alphabet {
            let dfa = ranges::read(alphabet, self.initial, &self.accepting, &self.transitions)?;
            // It is only a hint, and one that this service wrote can be past the limits of input.
            return Ok(self
                .regex
                .iter()
                .flat_map(|text| regex::read(text))
                .fold(dfa, Machine::with_regex));
        }
        let table =
            Table::new(MachineKind::Dfa, &self.alphabet, self.accepting.len(), self.initial)?;
        read_edges(table, &self.transitions, self.accepting.iter().copied().map(Value::Boolean))
    }
}

impl<'a> MooreJson<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let labels = (0..machine.states()).flat_map(|state| machine.state_label(state));
        Self {
            kind: MooreKind::Moore,
            alphabet: machine.alphabet().into(),
            initial: machine.initial(),
            outputs: labels.flat_map(outputs).collect(),
            transitions: edges(machine),
        }
    }

    pub fn read(&self) -> Result<Machine, Invalid> {
        let table =
            Table::new(MachineKind::Moore, &self.alphabet, self.outputs.len(), self.initial)?;
        read_edges(
            table,
            &self.transitions,
            self.outputs.iter().map(|name| Value::from_outputs([&**name])),
        )
    }
}

impl<'a> MealyJson<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let step = |(from, x)| MealyStep {
            from,
            to: machine.target(from, x),
            input: name(machine, x),
            output: Cow::Borrowed(&machine.label(from, x).outputs()[0]),
        };
        Self {
            kind: MealyKind::Mealy,
            alphabet: machine.alphabet().into(),
            initial: machine.initial(),
            states: machine.states(),
            transitions: machine.transitions().map(step).collect(),
        }
    }

    pub fn read(&self) -> Result<Machine, Invalid> {
        let mut table = Table::new(MachineKind::Mealy, &self.alphabet, self.states, self.initial)?;
        each("transitions", &self.transitions, |MealyStep { from, to, input, output }| {
            table.add(*from, *to, ("input", input), Some(Value::from_outputs([&**output])))
        })?;
        table.finish(Vec::new())
    }
}

impl<'a> TransducerJson<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let step = |(from, x)| TransducerStep {
            from,
            to: machine.target(from, x),
            input: name(machine, x),
            output: outputs(machine.label(from, x)).collect(),
        };
        Self {
            kind: TransducerKind::Transducer,
            alphabet: machine.alphabet().into(),
            initial: machine.initial(),
            states: machine.states(),
            transitions: machine.transitions().map(step).collect(),
        }
    }

    pub fn read(&self) -> Result<Machine, Invalid> {
        let mut table =
            Table::new(MachineKind::Transducer, &self.alphabet, self.states, self.initial)?;
        each("transitions", &self.transitions, |TransducerStep { from, to, input, output }| {
            let label = Value::from_outputs(output.iter().map(|name| &**name));
            table.add(*from, *to, ("input", input), Some(label))
        })?;
        table.finish(Vec::new())
    }
}

fn name(machine: &Machine, input: Input) -> Cow<'_, str> {
    machine.alphabet().name_of(input.into()).into()
}

fn outputs(label: &Value) -> impl Iterator<Item = Cow<'_, str>> {
    label.outputs().iter().map(|output| Cow::Borrowed(&**output))
}

fn edges(machine: &Machine) -> Vec<EdgeJson<'_>> {
    let edges = (0..machine.states())
        .flat_map(|from| machine.spans_by_target(from).into_iter().map(move |edge| (from, edge)));
    let edge = |(from, (to, spans)): (usize, (usize, Vec<Span>))| {
        let names = spans
            .iter()
            .flat_map(|span| span.first..=span.last)
            .map(|input| name(machine, input as Input));
        let ranges = spans.iter().map(|span| [span.first, span.last]);
        let is_wide = machine.is_symbolic();
        EdgeJson {
            from,
            to,
            symbols: (!is_wide).then(|| names.collect()),
            ranges: is_wide.then(|| ranges.collect()),
        }
    };
    edges.map(edge).collect()
}

fn read_edges(
    mut table: Table,
    edges: &[EdgeJson],
    labels: impl Iterator<Item = Value>,
) -> Result<Machine, Invalid> {
    each("transitions", edges, |EdgeJson { from, to, symbols, ranges }| {
        let (Some(symbols), None) = (symbols, ranges) else {
            return Err(Invalid::new("over a finite alphabet it needs symbols, and no ranges"));
        };
        table.check_state(*from).at("from")?;
        table.check_state(*to).at("to")?;
        symbols.iter().try_for_each(|symbol| table.add(*from, *to, ("symbols", symbol), None))
    })?;
    table.finish(labels.collect())
}
