//! Finds the transition that a counterexample is about (Rivest and Schapire, 1993).

use super::draft::Draft;
use super::observer::Observer;
use super::tree::ROOT;
use crate::automata::{Input, Value};
use crate::learn::{Stop, Teacher};

/// Lets prefixes of a word give way to the access words of their states, while the draft stays
/// wrong on it. The [exit](Draft::exit) of the result is apart from its target.
pub async fn narrowed<T: Teacher<Value = Value>>(
    observer: &mut Observer<'_, T>,
    draft: &Draft,
    mut word: Vec<Input>,
) -> Result<Vec<Input>, Stop> {
    let by_construction = usize::from(!observer.tree.kind.labels_states());
    // With this many inputs kept at the end, the draft is right.
    let mut harmless = by_construction;
    loop {
        let (_, inside) = draft.exit(&observer.tree, &word);
        let harmful = word.len() - inside;
        if harmful <= harmless + 1 {
            return Ok(word);
        }
        // A short suffix is cheaper now, and in every query that it will be part of.
        let kept = harmless.midpoint(harmful).min(2 * harmless.max(1));
        let (prefix, suffix) = word.split_at(word.len() - kept);
        let access = observer
            .tree
            .path(ROOT, draft.states[draft.state_after(&observer.tree, prefix) as usize]);
        let shorter = [&access, suffix].concat();
        observer.ask(vec![shorter.clone()]).await?;
        match draft.wrong_prefix(&observer.tree, &shorter) {
            None => harmless = kept,
            Some(wrong) => {
                if wrong.len() < shorter.len() {
                    harmless = by_construction;
                }
                word = wrong.to_vec();
            }
        }
    }
}
