//! Two nodes are *apart* if some word is known to show different things after each of them.
//! Nodes that are apart cannot be the same state.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{NONE, Node, Tree};
use crate::automata::{Input, MachineKind};

impl Tree {
    /// Stands for what `node` shows about the state of `base`, a labelled node at or above it.
    #[inline]
    pub fn sight(&self, base: Node, node: Node) -> Option<u64> {
        let label = self.label(node)?;
        match self.kind {
            MachineKind::Mealy if base == node => Some(0),
            MachineKind::Transducer => Some(self.hash_of_added(base, node)),
            _ => Some(label.into()),
        }
    }

    #[inline(never)]
    fn hash_of_added(&self, base: Node, node: Node) -> u64 {
        self.added(base, node).fold(0, |hash, name| FixedState::default().hash_one((hash, name)))
    }

    #[inline]
    fn differ(&self, bases: (Node, Node), nodes: (Node, Node)) -> bool {
        match (self.label(nodes.0), self.label(nodes.1)) {
            (Some(_), Some(_)) if self.kind == MachineKind::Transducer => {
                self.sight(bases.0, nodes.0) != self.sight(bases.1, nodes.1)
            }
            (Some(first), Some(second)) => first != second,
            _ => false,
        }
    }

    /// For nodes with labels that were not apart at the time `since`, which may be 0. It is
    /// quickest if `first` has the smaller subtree.
    pub fn apart(&self, first: Node, second: Node, since: u32) -> bool {
        let bases = (first, second);
        if self.kind.labels_states() && self.differ(bases, bases) {
            return true;
        }
        let (mut ours, mut theirs, mut next) = (first, second, self.entry(first).newest_child);
        while next != NONE || ours != first {
            if next == NONE {
                next = self.entry(ours).older_sibling;
                (ours, theirs) = (self.parent(ours), self.parent(theirs));
                continue;
            }
            let has_news =
                |&twin: &Node| self.entry(next).stamp.max(self.entry(twin).stamp) > since;
            match self.child(theirs, self.input(next)).filter(has_news) {
                None => next = self.entry(next).older_sibling,
                Some(twin) if self.differ(bases, (next, twin)) => return true,
                Some(twin) => (ours, theirs, next) = (next, twin, self.entry(next).newest_child),
            }
        }
        false
    }

    /// A shortest word, not the empty one, on which `nodes` differ as seen from `bases`.
    pub fn witness(&self, bases: (Node, Node), nodes: (Node, Node)) -> Option<Vec<Input>> {
        let (mut queue, mut place) = (Vec::with_capacity(64), 0);
        queue.push(nodes);
        while let Some(&(ours, theirs)) = queue.get(place) {
            for child in self.children(ours) {
                let Some(twin) = self.child(theirs, self.input(child)) else { continue };
                if self.differ(bases, (child, twin)) {
                    return Some(self.path(nodes.0, child));
                }
                queue.push((child, twin));
            }
            place += 1;
        }
        None
    }
}
