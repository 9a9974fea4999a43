//! A hypothesis in terms of the tree, where it is quick to check against every answer.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::tree::{Label, Node, ROOT, Tree, reversed};
use crate::automata::{Alphabet, Input, Machine, MachineKind};

/// Stands for a transducer's output that no answer begins with.
const NO_TRACE: Label = Label::MAX;

#[derive(Clone, Default)]
pub struct Draft {
    pub inputs: usize,
    /// Over a wide alphabet: the first symbol of each input, and the input of each code so far.
    pub starts: Vec<i64>,
    columns: Vec<u32>,
    /// The node of each state. The first is the root.
    pub states: Vec<Node>,
    /// For each state and input, the child of the state's node, and the state that it stands for.
    pub transitions: Vec<(Node, u32)>,
}

/// The draft's state after a word, and the label that it expects there.
type Position = (u32, Label);

impl Draft {
    pub fn new(
        tree: &Tree,
        starts: Vec<i64>,
        states: Vec<Node>,
        transitions: Vec<(Node, u32)>,
    ) -> Self {
        let (inputs, codes) = if starts.is_empty() {
            (tree.codes.direct, 0)
        } else {
            (starts.len(), tree.codes.len())
        };
        let draft = Self { inputs, starts, columns: Vec::new(), states, transitions };
        Self {
            columns: (0..codes as Input)
                .map(|code| draft.column(tree.codes.symbol(code)) as u32)
                .collect(),
            ..draft
        }
    }

    /// For a wide alphabet.
    pub fn column(&self, symbol: i64) -> usize {
        self.starts.partition_point(|&start| start <= symbol).saturating_sub(1)
    }

    /// Keeps the states that have all their transitions. A way to another becomes a self-loop.
    pub fn cut_short(mut self) -> Option<Self> {
        let kept = self.transitions.len().checked_div(self.inputs).filter(|&kept| kept > 0)?;
        self.states.truncate(kept);
        self.transitions.truncate(kept * self.inputs);
        for (source, row) in (0..).zip(self.transitions.chunks_mut(self.inputs)) {
            row.iter_mut()
                .filter(|(_, target)| *target as usize >= kept)
                .for_each(|step| step.1 = source);
        }
        Some(self)
    }

    #[inline]
    fn transition(&self, tree: &Tree, state: u32, input: Input) -> (Node, u32) {
        let column = match self.columns.get(input as usize) {
            _ if self.starts.is_empty() => input as usize,
            Some(&column) => column as usize,
            None => self.column(tree.codes.symbol(input)),
        };
        self.transitions[state as usize * self.inputs + column]
    }

    pub fn state_after(&self, tree: &Tree, word: &[Input]) -> u32 {
        word.iter().fold(0, |state, &input| self.transition(tree, state, input).1)
    }

    /// Where a word on which the draft is wrong leaves the access words: the state, and how many
    /// inputs lead there.
    pub fn exit(&self, tree: &Tree, word: &[Input]) -> (usize, usize) {
        let mut state = 0;
        for (inside, &input) in word.iter().enumerate() {
            let (node, target) = self.transition(tree, state, input);
            if self.states[target as usize] != node || tree.input(node) != input {
                return (state as usize, inside);
            }
            state = target;
        }
        unreachable!("a draft is right about its own states")
    }

    #[inline(always)]
    fn step(&self, tree: &Tree, (state, trace): Position, input: Input) -> Position {
        let (edge, target) = self.transition(tree, state, input);
        let label = match tree.kind {
            MachineKind::Dfa | MachineKind::Moore => tree.label(self.states[target as usize]),
            MachineKind::Mealy => tree.label(edge),
            MachineKind::Transducer => extended(tree, trace, edge),
        };
        (target, label.unwrap_or(NO_TRACE))
    }

    /// The words of the oldest `most` nodes on which the draft is wrong, shortest first.
    pub fn errors(&self, tree: &Tree, most: usize) -> Vec<Vec<Input>> {
        let (mut positions, mut errors) = (vec![(0, 0); tree.len()], Vec::new());
        for node in 1..tree.len() as Node {
            let position = self.step(tree, positions[tree.parent(node) as usize], tree.input(node));
            positions[node as usize] = position;
            if tree.label(node).is_some_and(|label| label != position.1) {
                errors.push(tree.path(ROOT, node));
                if errors.len() == most {
                    break;
                }
            }
        }
        errors.sort_by_key(Vec::len);
        errors
    }

    /// If the draft is wrong on a known word: the shortest prefix that its answer shows to be wrong.
    pub fn wrong_prefix<'a>(&self, tree: &Tree, word: &'a [Input]) -> Option<&'a [Input]> {
        let (mut node, mut position) = (ROOT, (0, 0));
        for (&input, length) in word.iter().zip(1..) {
            node = tree.child(node, input).expect("the word is known");
            position = self.step(tree, position, input);
            let is_answered = tree.kind.answers_prefixes() || length == word.len();
            if is_answered && tree.label(node) != Some(position.1) {
                return Some(&word[..length]);
            }
        }
        None
    }

    pub fn machine(&self, tree: &Tree, alphabet: &Alphabet) -> Machine {
        let targets = self.transitions.iter().map(|&(_, target)| target).collect();
        let mut values = IndexMap::<_, _, RandomState>::default();
        let mut number = |base, node| {
            let entry = values.entry(tree.sight(base, node));
            let number = entry.index() as u32;
            entry.or_insert_with(|| tree.value(base, node));
            number
        };
        let labels = match tree.kind.labels_states() {
            true => self.states.iter().map(|&node| number(node, node)).collect(),
            false => {
                self.transitions.iter().map(|&(node, _)| number(tree.parent(node), node)).collect()
            }
        };
        let inputs = (alphabet.clone(), self.starts.clone());
        Machine::numbered(tree.kind, inputs, 0, targets, (labels, values.into_values().collect()))
    }
}

/// A transducer's label, once the outputs of the transition to `edge` are added.
fn extended(tree: &Tree, trace: Label, edge: Node) -> Option<Label> {
    let added = reversed(tree.added(tree.parent(edge), edge));
    added.into_iter().try_fold(trace, |trace, output| tree.extended(trace, output))
}
