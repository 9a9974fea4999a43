//! What the tools that write DOT leave to convention: the states, the start, and the kind.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::fault;
use super::graph::{Edge, Graph, Node, is_any};
use super::label::parts;
use super::scanner::{Form, Text};
use crate::automata::MachineKind;
use crate::formats::{Invalid, excerpt};

/// The values of the graph attribute `kind`.
pub const KINDS: [(&str, MachineKind); 4] = [
    ("dfa", MachineKind::Dfa),
    ("moore", MachineKind::Moore),
    ("mealy", MachineKind::Mealy),
    ("transducer", MachineKind::Transducer),
];

/// The nodes that are states, and the place of the initial one among them.
pub fn states(graph: &Graph) -> Result<(IndexSet<usize>, usize), Invalid> {
    let entered: HashSet<usize> = graph.edges.iter().map(|edge| edge.to).collect();
    let mut leaving = vec![Vec::new(); graph.nodes.len()];
    graph.edges.iter().for_each(|edge| leaving[edge.from].push(edge));
    let is_state = |&place: &usize| {
        let (id, node) = graph.nodes.get_index(place).expect("it is a node");
        entered.contains(&place) || !is_decoration(id, node, &leaving[place])
    };
    let states: IndexSet<usize> = (0..graph.nodes.len()).filter(is_state).collect();

    let arrows = graph.edges.iter().filter(|edge| !states.contains(&edge.from));
    let mut starts: Vec<(usize, usize)> = arrows.map(|edge| (edge.to, edge.line)).collect();
    if starts.is_empty() {
        let red =
            states.iter().filter(|&&node| is_any(&graph.nodes[node].attributes.color, &["red"]));
        starts = red.map(|&node| (node, graph.nodes[node].line)).collect();
    }
    let Some(&(first, first_line)) = starts.first() else {
        return check_first_reaches_all(graph, &states, &leaving).map(|()| (states, 0));
    };
    if let Some(&(_, line)) = starts.iter().find(|&&(node, _)| node != first) {
        return Err(fault(
            line,
            format_args!("a second state is marked as initial, after the one on line {first_line}"),
        ));
    }
    let initial = states.get_index_of(&first).expect("an entered node is a state");
    Ok((states, initial))
}

/// For a node that no edge enters: whether it only marks the start, or stands alone as a legend.
fn is_decoration(id: &str, node: &Node, leaving: &[&Edge]) -> bool {
    let is_blank = |label: &Text| label.text.trim().is_empty();
    let Node { attributes, .. } = node;
    let is_unseen = is_any(&attributes.shape, &["none", "point", "plain", "plaintext"])
        || is_any(&attributes.style, &["invis"])
        || attributes.label.as_ref().is_some_and(is_blank);
    let id = id.to_ascii_lowercase();
    let is_named_so =
        ["", "i", "qi"].contains(&&*id) || id.contains("start") || id.contains("init");
    match leaving {
        _ if id.starts_with("__start") => true,
        [] => !is_any(&attributes.color, &["red"]),
        [edge] => is_unseen || (is_named_so && edge.label.as_ref().is_none_or(is_blank)),
        _ => false,
    }
}

/// Without a mark the first state is the initial one, unless that is plainly wrong.
fn check_first_reaches_all(
    graph: &Graph,
    states: &IndexSet<usize>,
    leaving: &[Vec<&Edge>],
) -> Result<(), Invalid> {
    let (mut reached, mut place) = (IndexSet::<usize>::from_iter(states.first().copied()), 0);
    while let Some(&node) = reached.get_index(place) {
        reached.extend(leaving[node].iter().map(|edge| edge.to));
        place += 1;
    }
    let Some(&missed) = states.difference(&reached).next() else { return Ok(()) };
    let [first, missed] =
        [states[0], missed].map(|node| graph.nodes.get_index(node).expect("it is a node"));
    let (name, other) = (excerpt(first.0), excerpt(missed.0));
    Err(fault(
        first.1.line,
        format_args!(
            "no initial state is marked, and the first one, {name}, does not reach {other}; add an edge from __start0"
        ),
    ))
}

/// The graph's own word on its kind, which must agree with the user's.
pub fn declared_kind(
    graph: &Graph,
    wanted: Option<MachineKind>,
) -> Result<Option<MachineKind>, Invalid> {
    let declared = &graph.attributes.kind;
    if is_any(declared, &["drawing"]) {
        return Err(Invalid::new(
            "this is a drawing, which does not hold the whole model; export JSON, or a machine's DOT with nothing hidden",
        ));
    }
    let declared =
        KINDS.into_iter().find(|(name, _)| is_any(declared, &[name])).map(|(_, kind)| kind);
    match declared.zip(wanted) {
        Some((own, wanted)) if own != wanted => {
            Err(Invalid::new(format!("the graph is a {own}, not a {wanted}")))
        }
        _ => Ok(declared),
    }
}

pub fn infer_kind(
    graph: &Graph,
    states: &IndexSet<usize>,
    edges: &[&Edge],
) -> Result<MachineKind, Invalid> {
    let mut nodes = states.iter().map(|&node| &graph.nodes[node]);
    let has_output = |edge: &&&Edge| {
        edge.label.as_ref().is_some_and(|label| {
            let parts = parts(label);
            (label.form == Form::Html && parts.len() > 1)
                || parts.iter().any(|part| part.contains('/'))
        })
    };
    let with_outputs = edges.iter().filter(has_output).count();
    let accepting = nodes.clone().find(|node| accepts(node));
    let is_moore = nodes.all(|node| state_output(node).is_some());
    match accepting {
        Some(node) if with_outputs == edges.len() && !edges.is_empty() => Err(fault(
            node.line,
            "this state accepts as in a DFA, but every transition has an output as in a Mealy machine; say which kind it is",
        )),
        Some(_) => Ok(MachineKind::Dfa),
        None if is_moore && with_outputs < edges.len() => Ok(MachineKind::Moore),
        None if with_outputs > 0 || edges.is_empty() => Ok(MachineKind::Mealy),
        None => {
            let label =
                edges[0].label.as_ref().map(|label| excerpt(&label.text)).unwrap_or_default();
            let cause = format!(
                "the label {label:?} has no output, and no state has one or accepts; if this is a DFA, say so"
            );
            Err(fault(edges[0].line, cause))
        }
    }
}

pub fn accepts(node: &Node) -> bool {
    is_any(&node.attributes.shape, &["doublecircle", "doubleoctagon"])
        || is_any(&node.attributes.peripheries, &["2"])
}

/// From a label `name|output`, `{name|output}` or `name / output`.
pub fn state_output(node: &Node) -> Option<String> {
    let label = parts(node.attributes.label.as_ref()?).join(" ");
    let label = label.trim();
    let label = label.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).unwrap_or(label);
    let output = label.split_once(['|', '/'])?.1.trim();
    let after_port =
        output.strip_prefix('<').and_then(|rest| rest.split_once('>')).map(|(_, rest)| rest);
    Some(
        after_port
            .filter(|_| is_any(&node.attributes.shape, &["record", "Mrecord"]))
            .unwrap_or(output)
            .to_owned(),
    )
}
