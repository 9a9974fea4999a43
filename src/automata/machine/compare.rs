//! Shortest words that tell states apart: the union-find search of Hopcroft and Karp (1971),
//! breadth first, in time near linear in the two machines.

use foldhash::HashMap;

use super::{Input, Machine};
use crate::automata::{OperationError, Span, Word};

impl Machine {
    /// A shortest word, over this machine's alphabet, on which the two differ.
    pub fn difference(&self, other: &Self) -> Result<Option<Word>, OperationError> {
        if self.kind != other.kind {
            return Err(OperationError::KindsDiffer(self.kind.to_string(), other.kind.to_string()));
        }
        let [ours, theirs] = self.aligned_with(other)?;
        let own: HashMap<_, _> = ours.distinct_labels.iter().zip(0..).collect();
        let translated: Vec<Option<usize>> =
            theirs.distinct_labels.iter().map(|label| own.get(label).copied()).collect();
        let is_same = |ours, theirs: usize| translated[theirs] == Some(ours);
        let word = ours.search(&theirs, (ours.initial, theirs.initial), ours.states(), is_same);
        Ok(word
            .map(|inputs| inputs.into_iter().map(|x| Span::plainest(&[ours.span_of(x)])).collect()))
    }

    /// A shortest word whose value from one state is not its value from the other.
    pub(crate) fn separator(&self, first: usize, second: usize) -> Option<Vec<Input>> {
        self.search(self, (first, second), 0, |ours, theirs| ours == theirs)
    }

    /// `offset` is added to the other machine's states to keep them distinct from these.
    fn search(
        &self,
        other: &Self,
        start: (usize, usize),
        offset: usize,
        is_same: impl Fn(usize, usize) -> bool,
    ) -> Option<Vec<Input>> {
        if self.state_label(start.0) != other.state_label(start.1) {
            return Some(Vec::new());
        }
        let mut classes = Classes::default();
        classes.join(start.0, start.1 + offset);
        // Each pair, with the place of the pair before it and the input between them.
        let mut queue = vec![(start, 0, 0)];
        let mut place = 0;
        while let Some(&((p, q), ..)) = queue.get(place) {
            let differs = |&x: &Input| !is_same(self.label_number(p, x), other.label_number(q, x));
            if let Some(last) = self.inputs().find(differs) {
                let mut word = vec![last];
                while place > 0 {
                    word.push(queue[place].2);
                    place = queue[place].1;
                }
                word.reverse();
                return Some(word);
            }
            for input in self.inputs() {
                let pair = (self.target(p, input), other.target(q, input));
                if classes.join(pair.0, pair.1 + offset) {
                    queue.push((pair, place, input));
                }
            }
            place += 1;
        }
        None
    }
}

/// Disjoint sets that cost nothing for the states that a search never meets.
#[derive(Default)]
struct Classes {
    parents: HashMap<usize, usize>,
}

impl Classes {
    fn root(&mut self, mut state: usize) -> usize {
        while let Some(&parent) = self.parents.get(&state) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(state, grandparent);
            state = grandparent;
        }
        state
    }

    /// Returns whether they were in different classes.
    fn join(&mut self, first: usize, second: usize) -> bool {
        let (first, second) = (self.root(first), self.root(second));
        first != second && self.parents.insert(first, second).is_none()
    }
}
