//! For a transition, the states that it may still lead to.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::tree::{Node, Tree};

/// So few states are quicker compared with a node one by one.
const FEW: usize = 12;

/// What is known further below a node is unlikely to be asked about again.
const SHARED_OBSERVATIONS: usize = 64;

/// States in ascending order.
pub type States = Arc<[u32]>;

#[derive(Clone, Default)]
pub struct Candidates {
    pub states: States,
    /// How many states there were when these were chosen.
    pub among: usize,
    /// The tree's time when they were all checked.
    checked: u32,
}

/// Many nodes show the same things, and so rule out the same states. Doing that once keeps a
/// large machine's time and memory far below states × transitions.
pub struct Sieve<'a> {
    tree: &'a Tree,
    /// How many states there were at the start.
    states: usize,
    /// The states from some number on.
    ranges: HashMap<usize, States>,
    /// By the address of a list and the hash of an observation: that list, and what is left of it.
    filtered: HashMap<(usize, u64), (States, States)>,
}

impl<'a> Sieve<'a> {
    pub fn new(tree: &'a Tree, states: usize) -> Self {
        Self { tree, states, ranges: HashMap::default(), filtered: HashMap::default() }
    }

    /// Adds the new `states` that are not apart from `node`, and with `is_stale` checks the old
    /// candidates again. States younger than the sieve are left for later, unless none is left.
    pub fn update(
        &mut self,
        states: &[Node],
        node: Node,
        candidates: &mut Candidates,
        is_stale: bool,
    ) {
        if is_stale || candidates.states.is_empty() {
            let since = std::mem::replace(&mut candidates.checked, self.tree.time);
            candidates.states = self.filter(states, node, &candidates.states, since);
        }
        let (tree, among, all) = (self.tree, candidates.among, self.states);
        if among + FEW < all {
            let range = self
                .ranges
                .entry(among)
                .or_insert_with(|| (among as u32..all as u32).collect())
                .clone();
            let new = self.filter(states, node, &range, 0);
            if candidates.states.is_empty() {
                candidates.states = new;
            } else {
                candidates.extend(new.iter().copied());
            }
            candidates.among = all;
        }
        for end in [all, states.len()] {
            if candidates.among < end && (end == all || candidates.states.is_empty()) {
                let new = std::mem::replace(&mut candidates.among, end) as u32..end as u32;
                candidates
                    .extend(new.filter(|&state| !tree.apart(node, states[state as usize], 0)));
            }
        }
    }

    /// Those of `list` that are not apart from `base`, as none was at the time `since`.
    fn filter(&mut self, states: &[Node], base: Node, list: &States, since: u32) -> States {
        let is_shared = list.len() > FEW && Arc::strong_count(list) > 1;
        let (tree, mut list) = (self.tree, list.clone());
        let (mut queue, mut place) = (Vec::new(), 0);
        queue.extend(is_shared.then_some((base, 0u64)));
        while is_shared && list.len() > FEW && place < SHARED_OBSERVATIONS {
            let Some(&(node, path_hash)) = queue.get(place) else { return list };
            if let Some(sight) = tree.sight(base, node) {
                let key = (address(&list), FixedState::default().hash_one((path_hash, sight)));
                let (_, left) = self.filtered.entry(key).or_insert_with(|| {
                    let word = tree.path(base, node);
                    let seen = |start| tree.sight(start, tree.follow(start, &word)?);
                    (
                        list.clone(),
                        retained(&list, |state| seen(states[state]).is_none_or(|own| own == sight)),
                    )
                });
                list = left.clone();
            }
            let hashed =
                |child| (child, FixedState::default().hash_one((path_hash, tree.input(child))));
            queue.extend(tree.children(node).map(hashed));
            place += 1;
        }
        retained(&list, |state| !tree.apart(base, states[state], since))
    }
}

impl Candidates {
    fn extend(&mut self, new: impl Iterator<Item = u32>) {
        let mut new = new.peekable();
        if new.peek().is_some() {
            self.states = self.states.iter().copied().chain(new).collect();
        }
    }
}

/// Tells a list from all others for as long as it lives.
pub fn address(list: &States) -> usize {
    list.as_ptr() as usize
}

/// The same list, and not a copy, if all stay.
fn retained(list: &States, stays: impl Fn(usize) -> bool) -> States {
    let stays = |state: &u32| stays(*state as usize);
    match list.iter().position(|state| !stays(state)) {
        None => list.clone(),
        Some(gone) => list[..gone]
            .iter()
            .copied()
            .chain(list[gone + 1..].iter().copied().filter(stays))
            .collect(),
    }
}
