//! Drawings of a model, as DOT and as SVG. Guards are formulas, and parallel edges are merged.

mod canvas;
mod machine;

use canvas::Canvas;
use indexmap::IndexSet;
use layout::core::base::Orientation;
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::render::get_shape_size;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

pub use machine::{grouped, outputs};
use serde::Deserialize;

use super::expression::label;
use super::{Invalid, Notation, excerpt};
use crate::automata::{Budget, Model, Swfa, Transition, with_swfa};

/// Past these, laying out is slow and the picture is a tangle.
const MAX_SVG_STATES: usize = 100;
const MAX_SVG_EDGES: usize = 300;

/// The search for fewer crossings takes seconds on more.
const MAX_UNTANGLED_EDGES: usize = 80;

/// A label's lines are about this long.
const LINE_LENGTH: usize = 32;

/// What a drawing can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Hide {
    /// A machine's states that no input leaves, unless they accept
    Sink,
    /// Transitions from a state to itself
    SelfLoops,
}

struct State {
    name: String,
    /// Stands under the name.
    note: String,
    /// `None` for a weight of zero, and empty for a weight of one.
    initial: Option<String>,
    is_final: bool,
}

struct Drawing {
    states: Vec<State>,
    edges: Vec<(usize, usize, String)>,
}

impl Drawing {
    fn new(model: &Model, hidden: &[Hide]) -> Result<Self, Invalid> {
        let mut drawing = with_swfa!(model,
            swfa => Self::of_swfa(swfa)?,
            machine => Self::of_machine(machine, hidden.contains(&Hide::Sink)));
        drawing.edges.retain(|(from, to, _)| from != to || !hidden.contains(&Hide::SelfLoops));
        Ok(drawing)
    }

    fn of_swfa<S: Notation>(swfa: &Swfa<S>) -> Result<Self, Invalid> {
        let semiring = &swfa.semiring;
        let end = |weight: &S::Weight| match weight {
            _ if semiring.is_zero(weight) => None,
            _ if *weight == semiring.one() => Some(String::new()),
            _ => Some(wrapped(&excerpt(semiring.display(weight)))),
        };
        let state = |q| State {
            name: format!("q{q}"),
            initial: end(&swfa.initial[q]),
            note: end(&swfa.finals[q]).unwrap_or_default(),
            is_final: !semiring.is_zero(&swfa.finals[q]),
        };
        let merged = swfa.merged_guards(&mut Budget::MODEL.clone()).map_err(Invalid::new)?;
        let edge =
            |t: &Transition<_>| (t.from, t.to, wrapped(&label(semiring, &swfa.alphabet, &t.guard)));
        Ok(Self {
            states: (0..swfa.states()).map(state).collect(),
            edges: merged.iter().map(edge).collect(),
        })
    }
}

impl State {
    fn label(&self) -> String {
        format!("{}\n{}", self.name, self.note).trim_end().into()
    }
}

/// Breaks at a blank where there is one.
fn wrapped(text: &str) -> String {
    let (mut lines, mut rest) = (Vec::new(), text);
    while let Some((end, _)) = rest.char_indices().nth(LINE_LENGTH) {
        let blank =
            rest[..end].rfind(", ").map(|comma| comma + 1).or_else(|| rest[..end].rfind(' '));
        let (line, after) = rest.split_at(blank.filter(|&at| at > 0).unwrap_or(end));
        lines.push(line);
        rest = after.strip_prefix(' ').unwrap_or(after);
    }
    lines.push(rest);
    lines.join("\n")
}

pub fn dot(model: &Model, hidden: &[Hide]) -> Result<String, Invalid> {
    // Graphviz reads backslash escapes and character entities in a label.
    let quote = |text: &str| {
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
    };
    let drawing = Drawing::new(model, hidden)?;
    let mut lines = vec!["digraph swfa {\n  kind=drawing;\n  rankdir=LR;".to_owned()];
    for state in &drawing.states {
        let (name, shape) = (&state.name, if state.is_final { "doublecircle" } else { "circle" });
        lines.push(format!("  {name} [shape={shape}, label=\"{}\"];", quote(&state.label())));
        if let Some(weight) = &state.initial {
            lines.push(format!("  start_{name} [shape=point];"));
            lines.push(format!("  start_{name} -> {name} [label=\"{}\"];", quote(weight)));
        }
    }
    for (from, to, label) in &drawing.edges {
        let [from, to] = [from, to].map(|&state| &drawing.states[state].name);
        lines.push(format!("  {from} -> {to} [label=\"{}\"];", quote(label)));
    }

    Ok(lines.join("\n") + "\n}\n")
}

pub fn svg(model: &Model, hidden: &[Hide]) -> Result<String, Invalid> {
    let Drawing { states, mut edges } = Drawing::new(model, hidden)?;
    if states.len() > MAX_SVG_STATES || edges.len() > MAX_SVG_EDGES {
        return Err(Invalid::new(format!(
            "{} states and {} transitions are past the size budget of an SVG ({MAX_SVG_STATES} and {MAX_SVG_EDGES}); hide the sink and self-loops, or export DOT instead",
            states.len(),
            edges.len()
        )));
    }
    let mut graph = VisualGraph::new(Orientation::LeftToRight);
    // The library's search for cycles takes exponential time. It has nothing to search if its
    // checks are off, and edges all point one way and come in the order of their tails.
    graph.dag.set_validate(false);
    let mut nodes = Vec::new();
    for state in &states {
        let shape =
            if state.is_final { ShapeKind::new_double_circle } else { ShapeKind::new_circle };
        let node = graph.add_node(element(shape(&state.label())));
        if let Some(weight) = &state.initial {
            let dot = Element::create(
                ShapeKind::new_circle(""),
                StyleAttr::simple(),
                Orientation::LeftToRight,
                Point::splat(3.0),
            );
            let start = graph.add_node(dot);
            graph.add_edge(Arrow::simple(weight), start, node);
        }
        nodes.push(node);
    }
    let keeps_crossings = edges.len() > MAX_UNTANGLED_EDGES;
    let order = search_order(&states, &edges);
    edges.sort_by_key(|&(from, to, _)| order.get_index_of(&from).min(order.get_index_of(&to)));
    for (from, to, label) in edges {
        let arrow = Arrow::simple(&label);
        if order.get_index_of(&from) <= order.get_index_of(&to) {
            graph.add_edge(arrow, nodes[from], nodes[to]);
        } else {
            graph.add_edge(arrow.reverse(), nodes[to], nodes[from]);
        }
    }

    let mut canvas = Canvas::default();
    if !states.is_empty() {
        graph.do_it(false, keeps_crossings, false, &mut canvas);
    }
    Ok(canvas.finish())
}

/// All states, breadth first from the initial ones.
fn search_order(states: &[State], edges: &[(usize, usize, String)]) -> IndexSet<usize> {
    let mut order: IndexSet<usize> =
        (0..states.len()).filter(|&q| states[q].initial.is_some()).collect();
    for next in 0..states.len() {
        let Some(&from) = order.get_index(next) else { break };
        order.extend(edges.iter().filter(|edge| edge.0 == from).map(|edge| edge.1));
    }
    order.extend(0..states.len());
    order
}

fn element(shape: ShapeKind) -> Element {
    let style = StyleAttr::simple();
    let size = get_shape_size(Orientation::LeftToRight, &shape, style.font_size, true);
    Element::create(shape, style, Orientation::LeftToRight, size)
}
