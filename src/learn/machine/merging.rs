//! State merging driven by evidence (Lang, Pearlmutter and Price, 1998).
//!
//! The examples start as a tree. Red nodes are states for good, and their other children are
//! blue. A blue node is folded into the red one with which the most labels agree, or turns red
//! if it clashes with all.

use foldhash::HashMap;

use super::tree::{Label, Node, ROOT, Tree};
use crate::automata::Input;
use crate::learn::Stop;

const NONE: u32 = u32::MAX;

/// With this many more agreeing labels than any other red node, the heaviest blue one is merged
/// at once. Otherwise the next heaviest are weighed too.
const DECISIVE: usize = 12;
const WEIGHED_BLUES: usize = 64;

/// After this many steps of folding, only the heaviest blue node is weighed.
const LEISURE: usize = 1 << 26;

/// A node, and the edge that led to it in the tree.
#[derive(Clone, Copy)]
struct Place {
    /// The node whose label this one has taken, if states have labels.
    labelled: Node,
    first_edge: Node,
    next_edge: Node,
    target: Node,
}

pub struct Merger<'a> {
    tree: &'a Tree,
    places: Vec<Place>,
    /// How many labels lie at and below each node.
    weights: Vec<u32>,
    pub reds: Vec<Node>,
    /// For a blue node: the red ones that it may fit, among the first so many.
    fitting: HashMap<Node, (Vec<Node>, usize)>,
    /// The places that a trial has changed, as they were.
    undo: Vec<(Node, Place)>,
    pairs: Vec<(Node, Node)>,
    work: usize,
}

impl<'a> Merger<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let place = |node| Place {
            labelled: if tree.kind.labels_states() && tree.label(node).is_some() {
                node
            } else {
                NONE
            },
            first_edge: NONE,
            next_edge: NONE,
            target: node,
        };
        let nodes = 0..tree.len() as Node;
        let mut places: Vec<Place> = nodes.clone().map(place).collect();
        let mut weights: Vec<u32> =
            nodes.clone().map(|node| tree.label(node).is_some().into()).collect();
        for node in nodes.skip(1).rev() {
            let parent = tree.parent(node) as usize;
            places[node as usize].next_edge =
                std::mem::replace(&mut places[parent].first_edge, node);
            weights[parent] += weights[node as usize];
        }
        let (fitting, undo, pairs) = Default::default();
        Self { tree, places, weights, reds: vec![ROOT], fitting, undo, pairs, work: 0 }
    }

    /// The edges that leave a node, each as the node of the tree that it led to.
    pub fn edges(&self, node: Node) -> impl Iterator<Item = Node> {
        let some = |edge: Node| (edge != NONE).then_some(edge);
        std::iter::successors(some(self.places[node as usize].first_edge), move |&edge| {
            some(self.places[edge as usize].next_edge)
        })
    }

    pub fn edge(&self, node: Node, input: Input) -> Option<Node> {
        self.edges(node).find(|&edge| self.tree.input(edge) == input)
    }

    pub fn target(&self, edge: Node) -> Node {
        self.places[edge as usize].target
    }

    /// A node of the tree that has this one's label.
    pub fn labelled(&self, node: Node) -> Option<Node> {
        Some(self.places[node as usize].labelled).filter(|&node| node != NONE)
    }

    fn label(&self, node: Node) -> Option<Label> {
        self.tree.label(self.labelled(node)?)
    }

    /// Merges until all nodes are red. `allows` is asked before each step, with the red nodes' count.
    pub fn run(&mut self, mut allows: impl FnMut(usize) -> Result<(), Stop>) -> Result<(), Stop> {
        let mut is_red = vec![false; self.places.len()];
        loop {
            allows(self.reds.len())?;
            is_red[self.reds[self.reds.len() - 1] as usize] = true;
            let mut blues: Vec<Node> = self.reds.iter().flat_map(|&red| self.edges(red)).collect();
            blues.retain(|&edge| !is_red[self.target(edge) as usize]);
            blues.sort_by_key(|&edge| std::cmp::Reverse(self.weights[self.target(edge) as usize]));
            blues.truncate(if self.work < LEISURE { WEIGHED_BLUES } else { 1 });
            match self.choose(&blues) {
                None => return Ok(()),
                Some((edge, None)) => self.reds.push(self.target(edge)),
                Some((edge, Some(red))) => {
                    self.fold(edge, red);
                    self.undo.clear();
                    for &(kept, gone) in &self.pairs {
                        self.weights[kept as usize] =
                            self.weights[kept as usize].saturating_add(self.weights[gone as usize]);
                    }
                }
            }
        }
    }

    /// An edge to a blue node, and the red node to lead it to, if any fits.
    fn choose(&mut self, blues: &[Node]) -> Option<(Node, Option<Node>)> {
        let mut best = None;
        for (rank, &edge) in blues.iter().enumerate() {
            let blue = self.target(edge);
            let (mut reds, among) = self.fitting.remove(&blue).unwrap_or_default();
            reds.extend(&self.reds[among..]);
            let mut scores: Vec<(usize, Node)> =
                reds.into_iter().filter_map(|red| Some((self.try_fold(edge, red)?, red))).collect();
            self.fitting
                .insert(blue, (scores.iter().map(|&(_, red)| red).collect(), self.reds.len()));
            scores.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
            let Some(&(score, red)) = scores.first() else { return Some((edge, None)) };
            if rank == 0 && score >= DECISIVE + scores.get(1).map_or(0, |second| second.0) {
                return Some((edge, Some(red)));
            }
            if best.is_none_or(|(most, _, _)| score > most) {
                best = Some((score, edge, red));
            }
        }
        best.map(|(_, edge, red)| (edge, Some(red)))
    }

    fn try_fold(&mut self, edge: Node, red: Node) -> Option<usize> {
        let score = self.fold(edge, red);
        for (node, place) in self.undo.drain(..).rev() {
            self.places[node as usize] = place;
        }
        self.work += self.pairs.len();
        score
    }

    fn change(&mut self, node: Node) -> &mut Place {
        self.undo.push((node, self.places[node as usize]));
        &mut self.places[node as usize]
    }

    /// Leads `edge` to `red`, and folds in what was below it. Returns how many labels agree, or
    /// `None` at the first that does not.
    fn fold(&mut self, edge: Node, red: Node) -> Option<usize> {
        let (blue, labels_edges) = (self.target(edge), !self.tree.kind.labels_states());
        self.change(edge).target = red;
        self.pairs.clear();
        self.pairs.push((red, blue));
        let (mut score, mut done) = (0, 0);
        while let Some(&(kept, gone)) = self.pairs.get(done) {
            match (self.label(kept), self.label(gone)) {
                (Some(ours), Some(theirs)) => score += (ours == theirs).then_some(1)?,
                (None, Some(_)) => self.change(kept).labelled = self.places[gone as usize].labelled,
                (_, None) => {}
            }
            let mut next = self.places[gone as usize].first_edge;
            while next != NONE {
                let moved = next;
                next = self.places[moved as usize].next_edge;
                match self.edge(kept, self.tree.input(moved)) {
                    Some(twin)
                        if labels_edges && self.tree.label(twin) != self.tree.label(moved) =>
                    {
                        return None;
                    }
                    Some(twin) => {
                        score += usize::from(labels_edges);
                        self.pairs.push((self.target(twin), self.target(moved)));
                    }
                    None => {
                        self.change(moved).next_edge =
                            std::mem::replace(&mut self.change(kept).first_edge, moved)
                    }
                }
            }
            done += 1;
        }
        Some(score)
    }
}
