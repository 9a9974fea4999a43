//! Drawings of a model, as DOT and as SVG. Guards are formulas, and parallel edges are merged.

mod canvas;
mod machine;

use canvas::{CELL, Canvas, spaced};
use indexmap::IndexSet;
use layout::core::base::Orientation;
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::render::get_shape_size;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

pub use machine::{grouped, outputs};
use serde::Deserialize;

use super::expression::label;
use super::readable::with_short_weights;
use super::{Invalid, Notation, excerpt};
use crate::automata::{Budget, Model, Swfa, Transition, with_swfa};

/// Past these, laying out is slow and the picture is a tangle.
const MAX_SVG_STATES: usize = 100;
const MAX_SVG_EDGES: usize = 300;

/// The search for fewer crossings takes seconds on more.
const MAX_UNTANGLED_EDGES: usize = 80;

/// Many states lead to a sink or to the start, and all of them would be no neighbourhood.
const MAX_PREDECESSORS: usize = 6;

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

/// What a drawing shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// What is left out.
    pub hidden: Vec<Hide>,
    /// Only this state, the states that it leads to, and a few that lead to it.
    pub around: Option<usize>,
    /// If a weight is long, all keep four digits.
    pub is_rounded: bool,
}

#[derive(Clone)]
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
    /// The states are listed from left to right.
    is_ordered: bool,
}

impl Drawing {
    fn new(model: &Model, Look { hidden, around, is_rounded }: &Look) -> Result<Self, Invalid> {
        if let Some(state) = around.filter(|&state| state >= model.states()) {
            return Err(Invalid::new(format!(
                "there is no state {state} among the {} states",
                model.states()
            ))
            .at("around"));
        }
        let short = is_rounded.then(|| with_short_weights(model)).flatten();
        let mut drawing = with_swfa!(short.as_ref().unwrap_or(model),
            swfa => Self::of_swfa(swfa)?,
            machine => Self::of_machine(machine, hidden.contains(&Hide::Sink), *around));
        drawing.edges.retain(|(from, to, _)| from != to || !hidden.contains(&Hide::SelfLoops));
        let centre = around.and_then(|centre| {
            drawing.states.iter().position(|state| state.name == format!("q{centre}"))
        });
        Ok(match centre {
            Some(centre) => drawing.around(centre),
            None => drawing,
        })
    }

    fn around(self, centre: usize) -> Self {
        let (leaving, others): (Vec<_>, Vec<_>) =
            self.edges.into_iter().partition(|edge| edge.0 == centre);
        let entering = Vec::from_iter(
            others.into_iter().filter(|edge| edge.1 == centre).take(MAX_PREDECESSORS),
        );
        let sources = entering
            .iter()
            .map(|edge| edge.0)
            .filter(|&source| leaving.iter().all(|edge| edge.1 != source));
        let mut kept = IndexSet::<usize>::from_iter(sources.chain([centre]));
        let renumbered =
            |(from, to, label)| (kept.insert_full(from).0, kept.insert_full(to).0, label);
        let edges = leaving.into_iter().chain(entering).map(renumbered).collect();
        Self {
            states: kept.iter().map(|&state| self.states[state].clone()).collect(),
            edges,
            is_ordered: true,
        }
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
            is_ordered: false,
        })
    }
}

impl State {
    fn label(&self) -> String {
        format!("{}\n{}", self.name, self.note).trim_end().into()
    }
}

/// Breaks at a blank where there is one, or where one comes soon.
fn wrapped(text: &str) -> String {
    let (mut lines, mut rest) = (Vec::new(), text);
    while let Some((end, _)) = rest.char_indices().nth(LINE_LENGTH) {
        let blank =
            rest[..end].rfind(", ").map(|comma| comma + 1).or_else(|| rest[..end].rfind(' '));
        let soon = || {
            Some(rest[end..].find(' ').unwrap_or(rest.len() - end))
                .filter(|&more| more < LINE_LENGTH / 2)
                .map(|more| end + more)
        };
        let (line, after) = rest.split_at(blank.filter(|&at| at > 0).or_else(soon).unwrap_or(end));
        lines.push(line);
        rest = after.strip_prefix(' ').unwrap_or(after);
    }
    lines.extend(Some(rest).filter(|rest| !rest.is_empty()));
    lines.join("\n")
}

pub fn dot(model: &Model, look: &Look) -> Result<String, Invalid> {
    // Graphviz reads backslash escapes and character entities in a label.
    let quote = |text: &str| {
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
    };
    let drawing = Drawing::new(model, look)?;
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

pub fn svg(model: &Model, look: &Look) -> Result<String, Invalid> {
    let Drawing { states, mut edges, is_ordered } = Drawing::new(model, look)?;
    if states.len() > MAX_SVG_STATES || edges.len() > MAX_SVG_EDGES {
        return Err(Invalid::new(format!(
            "{} states and {} transitions are past the size budget of an SVG ({MAX_SVG_STATES} and {MAX_SVG_EDGES}); hide the sink and self-loops, draw around one state, or export DOT instead",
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
        let node = graph.add_node(element(shape(&spaced(&state.label())), None));
        if let Some(weight) = &state.initial {
            let start = graph.add_node(element(ShapeKind::new_circle(""), Some(Point::splat(3.0))));

            graph.add_edge(arrow(weight), start, node);
        }
        nodes.push(node);
    }
    let keeps_crossings = edges.len() > MAX_UNTANGLED_EDGES;
    let order =
        if is_ordered { (0..states.len()).collect() } else { search_order(&states, &edges) };
    edges.sort_by_key(|&(from, to, _)| order.get_index_of(&from).min(order.get_index_of(&to)));
    for (from, to, label) in edges {
        let arrow = arrow(&label);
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

fn style() -> StyleAttr {
    StyleAttr { font_size: CELL, ..StyleAttr::simple() }
}

fn arrow(label: &str) -> Arrow {
    Arrow { look: style(), ..Arrow::simple(&spaced(label)) }
}

fn element(shape: ShapeKind, size: Option<Point>) -> Element {
    const GAP: f64 = 30.0;
    let size =
        size.unwrap_or_else(|| get_shape_size(Orientation::LeftToRight, &shape, CELL + 2, true));
    let pos = Position::new(Point::zero(), size, Point::zero(), Point::splat(GAP));
    Element { pos, ..Element::create(shape, style(), Orientation::LeftToRight, size) }
}
