//! The observation tree: the answers that the learner builds on, with common prefixes stored once.

mod apartness;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::codes::Codes;
use crate::automata::{Alphabet, Input, MachineKind, Output, Value, Word};

/// Counts from the root, and is larger than its parent.
pub type Node = u32;

/// What is known at a node: whether a DFA accepts, the last output of a Moore or Mealy machine,
/// or a transducer's whole output so far.
pub type Label = u32;

pub const ROOT: Node = 0;

const NONE: u32 = u32::MAX;

/// A node gets a table of its children once it has this many, and they fill a sixteenth of it.
const WIDE: usize = 3;

#[derive(Clone, Copy)]
struct Entry {
    parent: Node,
    input: Input,
    label: Label,
    newest_child: Node,
    older_sibling: Node,
    /// Where its table starts.
    table: u32,
    /// The [time](Tree::time) of the latest answer at or below it.
    stamp: u32,
}

/// The node whose earlier answer cannot be true together with a new one.
pub struct Clash(pub Node);

pub struct Tree {
    pub kind: MachineKind,
    entries: Vec<Entry>,
    /// How many answers there are.
    pub time: u32,
    pub codes: Codes,
    /// The input that stands for all of a wide alphabet, until some symbols turn out to differ.
    pub plain: Input,
    tables: Vec<Node>,
    /// The children whose inputs are too large for a table.
    far: HashMap<(Node, Input), Node>,
    names: IndexSet<Output, RandomState>,
    /// A transducer's labels, each an earlier one and one more output. Label 0 has no output.
    traces: IndexSet<(Label, u32), RandomState>,
}

impl Tree {
    pub fn new(kind: MachineKind, alphabet: &Alphabet) -> Self {
        let mut codes = Codes::new(alphabet);
        let plain = codes.input(if *alphabet == Alphabet::Text {
            '~' as i64
        } else {
            alphabet.span().clamp(0)
        });
        let label = if kind.labels_states() { NONE } else { 0 };
        let traces = IndexSet::from_iter([(NONE, NONE)]);
        let entries = vec![Entry { label, ..Entry::leaf(NONE, NONE, NONE) }];
        Self {
            kind,
            entries,
            time: 0,
            codes,
            plain,
            far: HashMap::default(),
            tables: Vec::new(),
            names: IndexSet::default(),
            traces,
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn entry(&self, node: Node) -> &Entry {
        &self.entries[node as usize]
    }

    pub fn parent(&self, node: Node) -> Node {
        self.entry(node).parent
    }

    /// The input that leads to a node other than the root.
    pub fn input(&self, node: Node) -> Input {
        self.entry(node).input
    }

    pub fn label(&self, node: Node) -> Option<Label> {
        some(self.entry(node).label)
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        let newest = some(self.entry(node).newest_child);
        std::iter::successors(newest, |&child| some(self.entry(child).older_sibling))
    }

    #[inline]
    pub fn child(&self, node: Node, input: Input) -> Option<Node> {
        match some(self.entry(node).table) {
            _ if input as usize >= self.codes.direct => self.far.get(&(node, input)).copied(),
            Some(start) => some(self.tables[start as usize + input as usize]),
            None => self.children(node).find(|&child| self.input(child) == input),
        }
    }

    #[inline]
    pub fn follow(&self, node: Node, word: &[Input]) -> Option<Node> {
        word.iter().try_fold(node, |node, &input| self.child(node, input))
    }

    /// The node of a word whose value is known.
    pub fn known(&self, word: &[Input]) -> Option<Node> {
        self.follow(ROOT, word).filter(|&node| self.label(node).is_some())
    }

    /// The nodes below `base` on the way to `node`, which comes first.
    pub fn ascent(&self, base: Node, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| Some(self.parent(node)).filter(|&up| up != NONE))
            .take_while(move |&node| node != base)
    }

    pub fn path(&self, base: Node, node: Node) -> Vec<Input> {
        reversed(self.ascent(base, node).map(|node| self.input(node)))
    }

    pub fn word(&self, inputs: &[Input]) -> Word {
        inputs.iter().map(|&input| self.codes.symbol(input)).collect()
    }

    /// `value` must have the right shape for `word`. After a clash the tree is as good as before.
    pub fn insert(&mut self, word: &[Input], value: &Value) -> Result<(), Clash> {
        self.time += 1;
        if !self.kind.answers_prefixes() {
            let node = word.iter().fold(ROOT, |node, &input| self.grow(node, input));
            self.entries[node as usize].label = match value {
                Value::Boolean(accepts) => Label::from(*accepts),
                _ => self.trace(node, value.outputs())?,
            };
            return Ok(());
        }
        let (first, rest) = value.outputs().split_at(self.kind.labels_states().into());
        first.iter().try_for_each(|output| self.set_output(ROOT, output))?;
        let mut node = ROOT;
        for (&input, output) in word.iter().zip(rest) {
            node = self.grow(node, input);
            self.set_output(node, output)?;
        }
        Ok(())
    }

    fn grow(&mut self, parent: Node, input: Input) -> Node {
        if let Some(child) = self.child(parent, input) {
            self.entries[child as usize].stamp = self.time;
            return child;
        }
        let child = self.len() as Node;
        let sibling = std::mem::replace(&mut self.entries[parent as usize].newest_child, child);
        self.entries.push(Entry { stamp: self.time, ..Entry::leaf(parent, input, sibling) });
        let direct = self.codes.direct;
        if input as usize >= direct {
            self.far.insert((parent, input), child);
        } else if let Some(start) = some(self.entry(parent).table) {
            self.tables[start as usize + input as usize] = child;
        } else if self.children(parent).count() >= WIDE.max(direct / 16) {
            let mut table = vec![NONE; direct];
            let near = self.children(parent).filter(|&child| (self.input(child) as usize) < direct);
            near.for_each(|child| table[self.input(child) as usize] = child);

            self.entries[parent as usize].table = self.tables.len() as u32;
            self.tables.extend(table);
        }
        child
    }

    fn name(&mut self, output: &Output) -> u32 {
        let known = self.names.get_index_of(output);
        known.unwrap_or_else(|| self.names.insert_full(output.clone()).0) as u32
    }

    fn set_output(&mut self, node: Node, output: &Output) -> Result<(), Clash> {
        match self.label(node) {
            Some(label) if self.names[label as usize] != *output => return Err(Clash(node)),
            Some(_) => {}
            None => self.entries[node as usize].label = self.name(output),
        }
        Ok(())
    }

    /// The label of a transducer's output, which must extend those above and begin those below.
    fn trace(&mut self, node: Node, outputs: &[Output]) -> Result<Label, Clash> {
        let label = outputs.iter().fold(0, |label, output| {
            let step = (label, self.name(output));
            self.traces.insert_full(step).0 as Label
        });
        let begins = |short, long| self.shortenings(long).any(|label| label == short);
        let above = self.ascent(ROOT, node).find_map(|up| Some((up, self.label(up)?)));
        if let Some((up, _)) = above.filter(|&(_, earlier)| !begins(earlier, label)) {
            return Err(Clash(up));
        }
        let mut below: Vec<Node> = self.children(node).collect();
        while let Some(down) = below.pop() {
            match self.label(down) {
                Some(later) if !begins(label, later) => return Err(Clash(down)),
                Some(_) => {}
                None => below.extend(self.children(down)),
            }
        }
        Ok(label)
    }

    /// A transducer's label, and then those of its prefixes.
    fn shortenings(&self, label: Label) -> impl Iterator<Item = Label> {
        std::iter::successors(Some(label), |&label| some(self.traces[label as usize].0))
    }

    /// What a transducer adds between two nodes with labels, last output first.
    pub fn added(&self, base: Node, node: Node) -> impl Iterator<Item = u32> {
        let start = self.entry(base).label;
        let labels = self.shortenings(self.entry(node).label);
        labels.take_while(move |&label| label != start).map(|label| self.traces[label as usize].1)
    }

    /// The label of a transducer's longer output, if any answer begins with that.
    pub fn extended(&self, label: Label, output: u32) -> Option<Label> {
        self.traces.get_index_of(&(label, output)).map(|label| label as Label)
    }

    /// The value of the word from `base` to `node`, if `base` were the root. Both have labels.
    pub fn value(&self, base: Node, node: Node) -> Value {
        let label = |node| self.entry(node).label;
        let names = match self.kind {
            MachineKind::Dfa => return Value::Boolean(label(node) == 1),
            MachineKind::Transducer => reversed(self.added(base, node)),
            MachineKind::Mealy => reversed(self.ascent(base, node).map(label)),
            MachineKind::Moore => reversed(self.ascent(base, node).chain([base]).map(label)),
        };
        Value::from_outputs(names.into_iter().map(|name| self.names[name as usize].clone()))
    }
}

impl Entry {
    fn leaf(parent: Node, input: Input, older_sibling: Node) -> Self {
        Self {
            parent,
            input,
            label: NONE,
            newest_child: NONE,
            older_sibling,
            table: NONE,
            stamp: 0,
        }
    }
}

fn some(number: u32) -> Option<u32> {
    (number != NONE).then_some(number)
}

pub fn reversed(items: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut list = Vec::with_capacity(16);
    list.extend(items);
    list.reverse();
    list
}
