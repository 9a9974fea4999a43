//! Finds the machine in a graph.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::graph::{Edge, Graph, Node, parse};
use super::label::{EMPTY_OUTPUT, NO_OUTPUT, items, name, parts};
use super::scanner::{Form, Text};
use super::{dialect, fault};
use crate::automata::{Machine, MachineKind, Value};
use crate::formats::json::finite_alphabet;
use crate::formats::{Invalid, excerpt};

/// A label counts once for each node, edge or input that shares it.
const MAX_LABEL_BYTES: usize = 1 << 28;

fn too_many_labels() -> Invalid {
    Invalid::new(format!("the labels are past the limit of {MAX_LABEL_BYTES} bytes"))
}

fn check_labels(bytes: usize) -> Result<(), Invalid> {
    if bytes > MAX_LABEL_BYTES { Err(too_many_labels()) } else { Ok(()) }
}

/// `kind` settles what the graph leaves open.
pub fn read(text: &str, kind: Option<MachineKind>) -> Result<Machine, Invalid> {
    let graph = parse(text)?;
    let of_nodes = graph.nodes.values().flat_map(|node| &node.attributes.label);
    let labels = graph.edges.iter().flat_map(|edge| &edge.label).chain(of_nodes);
    check_labels(labels.map(|label| label.text.len()).sum())?;
    let (states, initial) = dialect::states(&graph)?;
    let edges: Vec<&Edge> = graph.edges.iter().filter(|edge| states.contains(&edge.from)).collect();
    let declared = dialect::declared_kind(&graph, kind)?;
    let kind =
        declared.or(kind).map_or_else(|| dialect::infer_kind(&graph, &states, &edges), Ok)?;
    let is_spaced =
        |edge: &&Edge| edge.label.as_ref().is_some_and(|label| label.text.contains(" / "));
    let slash = if declared.is_none() && edges.iter().all(is_spaced) { " / " } else { "/" };
    let reader =
        Reader { graph: &graph, states, initial, kind, slash, is_declared: declared.is_some() };

    // Tools write whole Mealy machines, with commas in their names. People write lists.
    let whole = reader.transitions(&edges, false)?;
    let is_complete = whole.table.len() == reader.states.len() * whole.inputs.len();
    if declared.is_some() || whole.inputs.iter().all(|input| items(input).len() == 1) {
        return reader.machine(whole);
    }
    let is_by_hand = kind.labels_states() || whole.inputs.len() == 1 || !is_complete;
    match reader.transitions(&edges, true) {
        Ok(listed) if is_by_hand => reader.machine(listed),
        Err(invalid) if !is_complete || (is_by_hand && invalid == too_many_labels()) => {
            Err(invalid)
        }
        _ => reader.machine(whole),
    }
}

struct Reader<'a> {
    graph: &'a Graph,
    /// The nodes that are states.
    states: IndexSet<usize>,
    initial: usize,
    kind: MachineKind,
    /// What stands between an input and its output.
    slash: &'a str,
    is_declared: bool,
}

#[derive(Default)]
struct Transitions {
    inputs: IndexSet<String, RandomState>,
    /// By state and input: the target, the label, and the line.
    table: HashMap<(usize, usize), (usize, Option<Value>, usize)>,
}

/// Inputs, and the output that they share.
type Step = (Vec<String>, Option<String>);

impl Reader<'_> {
    fn node(&self, state: usize) -> (String, &Node) {
        let (id, node) = self.graph.nodes.get_index(self.states[state]).expect("a state is a node");
        (excerpt(id), node)
    }

    fn transitions(&self, edges: &[&Edge], has_lists: bool) -> Result<Transitions, Invalid> {
        let (mut found, mut output_bytes) = (Transitions::default(), 0);
        for edge in edges {
            let state =
                |node| self.states.get_index_of(&node).expect("no edge enters a start mark");
            let (from, to) = (state(edge.from), state(edge.to));
            let label = edge
                .label
                .as_ref()
                .filter(|label| self.is_declared || !label.text.trim().is_empty());
            let label = label.ok_or_else(|| fault(edge.line, "the transition has no label"))?;
            for (inputs, output) in self.steps(label).map_err(|cause| fault(edge.line, cause))? {
                let inputs = Vec::from_iter(
                    inputs
                        .iter()
                        .flat_map(|text| if has_lists { items(text) } else { vec![&**text] }),
                );
                output_bytes += inputs.len() * output.as_ref().map_or(0, String::len);
                check_labels(output_bytes)?;
                let output = output.map(|output| self.outputs(&output));
                for input in inputs {
                    if !self.is_declared && name(input) == NO_OUTPUT {
                        return Err(fault(
                            edge.line,
                            "a deterministic machine has no ε-transition",
                        ));
                    }
                    let input = found.inputs.insert_full(name(input)).0;
                    Machine::check_size(self.states.len(), input + 1)
                        .map_err(|cause| fault(edge.line, cause))?;
                    match found.table.entry((from, input)) {
                        Entry::Vacant(entry) => drop(entry.insert((to, output.clone(), edge.line))),
                        Entry::Occupied(entry)
                            if (entry.get().0, &entry.get().1) == (to, &output) => {}
                        Entry::Occupied(entry) => {
                            let (state, input) = (self.node(from).0, excerpt(&found.inputs[input]));
                            let first = entry.get().2;
                            let cause = format!(
                                "state {state} already has another transition on {input:?}, on line {first}"
                            );
                            return Err(fault(edge.line, cause));
                        }
                    }
                }
            }
        }
        Ok(found)
    }

    fn steps(&self, label: &Text) -> Result<Vec<Step>, String> {
        let mut lines = parts(label);
        let has_outputs = !self.kind.labels_states();
        let are_steps = lines.iter().all(|line| line.contains('/'));
        if label.form == Form::Html && ((lines.len() > 1 && !are_steps) || !has_outputs) {
            let output = match (&lines[1..], has_outputs) {
                ([], false) => None,
                ([output], true) => Some(output),
                ([slash, output], true) if slash.trim() == "/" => Some(output),
                _ => {
                    return Err(format!(
                        "the label has {} lines or cells, which no {} has",
                        lines.len(),
                        self.kind
                    ));
                }
            };
            return Ok(vec![(lines[0].split(" | ").map(String::from).collect(), output.cloned())]);
        }
        if !has_outputs {
            return Ok(vec![(lines, None)]);
        }
        if !lines.iter().all(|line| line.contains(self.slash)) {
            lines = vec![lines.join(" ")];
        }
        let listed = lines.iter().flat_map(|line| {
            Some(items(line))
                .filter(|items| {
                    !self.is_declared && items.iter().all(|item| item.contains(self.slash))
                })
                .unwrap_or(vec![line])
        });
        let step = |line: &str| match line.split_once(self.slash) {
            Some((input, output)) => Ok((vec![input.to_owned()], Some(output.to_owned()))),
            None => {
                Err(format!("the label {:?} has no `/` between input and output", excerpt(line)))
            }
        };
        listed.map(step).collect()
    }

    fn outputs(&self, text: &str) -> Value {
        if self.kind != MachineKind::Transducer {
            return Value::from_outputs([name(text)]);
        }
        let outputs =
            text.split_whitespace().filter(|&output| output != NO_OUTPUT && output != "&epsilon;");
        Value::from_outputs(
            outputs.map(|output| if output == EMPTY_OUTPUT { String::new() } else { name(output) }),
        )
    }

    fn machine(&self, Transitions { inputs, mut table }: Transitions) -> Result<Machine, Invalid> {
        if inputs.is_empty() {
            return Err(Invalid::new("the graph has no transitions"));
        }
        let (states, mut targets, mut labels) = (self.states.len(), Vec::new(), Vec::new());
        for state in 0..states {
            let (id, node) = self.node(state);
            for (input, symbol) in inputs.iter().enumerate() {
                match table.remove(&(state, input)) {
                    Some((target, output, _)) => {
                        targets.push(Some(target));
                        labels.extend(output);
                    }
                    None if self.kind == MachineKind::Dfa => targets.push(None),
                    None => {
                        let cause = format!(
                            "state {id} has no transition on {:?}, but a {} needs one for each input",
                            excerpt(symbol),
                            self.kind
                        );
                        return Err(fault(node.line, cause));
                    }
                }
            }
            match self.kind {
                MachineKind::Dfa => labels.push(Value::Boolean(dialect::accepts(node))),
                MachineKind::Moore => {
                    let missing = || {
                        fault(
                            node.line,
                            format_args!("state {id} has no label of the form name|output"),
                        )
                    };
                    labels.push(self.outputs(&dialect::state_output(node).ok_or_else(missing)?));
                }
                MachineKind::Mealy | MachineKind::Transducer => {}
            }
        }
        let alphabet = finite_alphabet(inputs.into_iter().collect())
            .map_err(|invalid| Invalid::new(invalid.cause))?;
        Machine::with_gaps(self.kind, alphabet, self.initial, targets, labels).map_err(Invalid::new)
    }
}
