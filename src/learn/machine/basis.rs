//! The states that L# has found, and what is known of where their transitions lead.
//!
//! Over a finite alphabet a state has an edge for each input. Over a wide one it starts with a
//! single edge for all symbols, which is split as they turn out to differ.

use super::candidates::{Candidates, Sieve};
use super::draft::Draft;
use super::observer::Observer;
use super::tree::{Node, ROOT, Tree};
use crate::automata::{Alphabet, Input, Span, Value, Word};
use crate::learn::{Stop, TableReport, Teacher};

/// How many edges are worked on between two looks at whether the run is cancelled.
pub const STRETCH: usize = 256;

/// The most new edges, and the most open ones, that are asked about at once.
pub const LARGEST_BATCH: usize = 16_384;

pub struct Edge {
    pub source: usize,
    /// It stands for all symbols of the edge.
    pub input: Input,
    /// `None` until its label is known.
    pub node: Option<Node>,
    pub candidates: Candidates,
    /// The last state that was its only candidate.
    pub last_target: Option<u32>,
}

pub struct Basis {
    alphabet: Alphabet,
    pub states: Vec<Node>,
    access: Vec<Word>,
    pub edges: Vec<Edge>,
    /// Over a wide alphabet: each state's intervals in ascending order, with their edges.
    pub pieces: Vec<Vec<(Span, usize)>>,
    /// Edges with several candidates.
    pub open: Vec<usize>,
}

impl Basis {
    pub fn new(alphabet: Alphabet) -> Self {
        let (states, access, edges, pieces, open) = Default::default();
        Self { alphabet, states, access, edges, pieces, open }
    }

    pub fn edge(&self, state: usize, symbol: i64) -> usize {
        match self.pieces.get(state) {
            Some(pieces) => pieces[self.piece(state, symbol)].1,
            None => state * self.alphabet.names() + symbol as usize,
        }
    }

    pub fn piece(&self, state: usize, symbol: i64) -> usize {
        self.pieces[state].partition_point(|(span, _)| span.last < symbol)
    }

    pub fn add_edge(&mut self, source: usize, input: Input) -> usize {
        self.edges.push(Edge {
            source,
            input,
            node: None,
            candidates: Candidates::default(),
            last_target: None,
        });
        self.edges.len() - 1
    }

    /// Gives a part of one interval to another edge.
    pub fn assign(&mut self, state: usize, part: Span, edge: usize) {
        let place = self.piece(state, part.first);
        let (whole, old) = self.pieces[state][place];
        let parts = whole.split([Some(part.first), part.last.checked_add(1)].into_iter().flatten());
        self.pieces[state].splice(
            place..=place,
            parts.into_iter().map(|span| (span, if span == part { edge } else { old })),
        );
    }

    pub fn add_state(&mut self, tree: &Tree, node: Node) {
        let state = self.states.len();
        self.states.push(node);
        self.access.push(tree.word(&tree.path(ROOT, node)));
        if let Alphabet::Finite(_) = self.alphabet {
            (0..self.alphabet.names() as Input).for_each(|input| _ = self.add_edge(state, input));
        } else {
            let edge = self.add_edge(state, tree.plain);
            self.pieces.push(vec![(self.alphabet.span(), edge)]);
        }
    }

    /// As far as the transitions have been seen. It may disagree with the tree.
    pub fn best_guess(&self, tree: &Tree) -> Draft {
        let transition = |edge: &Edge| {
            let target = edge.last_target.or(edge.candidates.states.first().copied());
            Some((edge.node?, target.unwrap_or(u32::MAX)))
        };
        let mut starts: Vec<i64> =
            self.pieces.iter().flatten().map(|(span, _)| span.first).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut transitions = Vec::with_capacity(self.edges.len());
        if starts.is_empty() {
            transitions.extend(self.edges.iter().map_while(transition));
        } else {
            let steps = (0..self.states.len())
                .flat_map(|state| starts.iter().map(move |&start| (state, start)));
            transitions.extend(
                steps.map_while(|(state, start)| transition(&self.edges[self.edge(state, start)])),
            );
        }
        Draft::new(tree, starts, self.states.clone(), transitions)
    }

    pub fn report(&self) -> TableReport {
        TableReport { prefixes: self.access.clone(), ..TableReport::default() }
    }

    /// Brings the candidates of these edges up to date, and makes a state of each that has none.
    /// Returns whether any has lost the target that it had.
    pub fn sift<T: Teacher<Value = Value>>(
        &mut self,
        observer: &Observer<'_, T>,
        edges: impl IntoIterator<Item = usize>,
        is_stale: bool,
    ) -> Result<bool, Stop> {
        let tree = &observer.tree;
        let (mut sieve, mut has_changed) = (Sieve::new(tree, self.states.len()), false);
        for (count, place) in edges.into_iter().enumerate() {
            if count % STRETCH == 0 {
                observer.oracle.teacher.proceed()?;
            }
            let Some(node) = self.observed(tree, place) else { continue };
            let Edge { candidates, last_target, .. } = &mut self.edges[place];
            // A state is apart from all others, now and later.
            if last_target.is_some_and(|target| self.states[target as usize] == node) {
                continue;
            }
            sieve.update(&self.states, node, candidates, is_stale);
            has_changed |=
                last_target.is_some_and(|target| candidates.states.binary_search(&target).is_err());
            match candidates.states[..] {
                [only] => *last_target = Some(only),
                [_, _, ..] => self.open.push(place),
                [] => {
                    let state = self.states.len() as u32;
                    observer.check_room(self.states.len())?;
                    (candidates.states, *last_target) = ([state].into(), Some(state));
                    self.add_state(tree, node);
                }
            }
        }
        Ok(has_changed)
    }

    /// A batch of the open edges.
    pub fn take_open(&mut self) -> Vec<usize> {
        self.open.sort_unstable();
        self.open.dedup();
        self.open.drain(..self.open.len().min(LARGEST_BATCH)).collect()
    }

    /// An edge's node, once its label is known.
    pub fn observed(&mut self, tree: &Tree, edge: usize) -> Option<Node> {
        let Edge { source, input, node, .. } = &mut self.edges[edge];
        let known = || {
            tree.child(self.states[*source], *input).filter(|&child| tree.label(child).is_some())
        };
        *node = node.or_else(known);
        *node
    }
}
