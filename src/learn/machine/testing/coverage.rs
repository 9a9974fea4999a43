//! Counts which transitions have been seen after which, to tell how much a test would add.

use super::map::{Map, Transition};
use super::prospects::Prospect;
use crate::learn::machine::tree::{Node, ROOT, Tree};

/// How many steps apart two transitions may be.
const REACH: usize = 8;

/// A missing state sometimes lasts whatever happens, as a buffered message does.
const ALWAYS_CARRIED: f32 = 0.02;

/// What an exact run of transitions counts, beside the pair of its ends.
const RUN_WEIGHT: f32 = 0.4;

/// The most counters. Pairs that share one only look less new than they are.
const MAX_COUNTERS: usize = 1 << 22;

/// In a larger tree, the older answers are not counted.
const COUNTED_NODES: usize = 1 << 20;

pub struct Coverage {
    counts: Vec<u8>,
    /// What a pair is worth after it has been seen so many times.
    worth: [f32; 256],
}

impl Coverage {
    /// Starts from the answers so far, as the hypothesis sees them.
    pub fn new(map: &Map, prospects: &[Prospect], tree: &Tree) -> Self {
        let counters =
            (16 * prospects.len().pow(2)).clamp(1 << 14, MAX_COUNTERS).next_power_of_two();
        let worth = std::array::from_fn(|count| (1.0 + count as f32).powi(-3));
        let mut coverage = Self { counts: vec![0; counters], worth };
        let (mut taken, mut trail) = (vec![0], Vec::new());
        for node in 1..tree.len() as Node {
            let parent = tree.parent(node);
            let state = if parent == ROOT { 0 } else { map.target(taken[parent as usize]) };
            taken.push(map.transition(state, tree.input(node)));
            if tree.label(node).is_some() && node as usize + COUNTED_NODES >= tree.len() {
                trail.clear();
                trail.extend(tree.ascent(ROOT, node).take(REACH + 1).map(|up| taken[up as usize]));
                trail.reverse();
                coverage.count(prospects, &trail);
            }
        }
        coverage
    }

    /// What the last step of `trail` adds.
    pub fn gain(&self, prospects: &[Prospect], trail: &[Transition]) -> f32 {
        let (mut gain, mask) = (0.0, self.counts.len() - 1);
        pairs(prospects, trail, |key, weight| {
            gain += weight * self.worth[usize::from(self.counts[key & mask])]
        });
        gain
    }

    /// Notes the last step of `trail`.
    pub fn count(&mut self, prospects: &[Prospect], trail: &[Transition]) {
        let mask = self.counts.len() - 1;
        pairs(prospects, trail, |key, _| {
            self.counts[key & mask] = self.counts[key & mask].saturating_add(1)
        });
    }
}

/// Visits a key for the last transition with each earlier one, and with the two and the three
/// before it. Its weight is the chance that this finds a missing state.
fn pairs(prospects: &[Prospect], trail: &[Transition], mut visit: impl FnMut(usize, f32)) {
    let Some((&last, earlier)) = trail.split_last() else { return };
    let (start, shows) = (mix(1, last.into()), prospects[last as usize].shows);
    let (mut run, mut carried) = (start, 1.0);
    for (distance, &transition) in earlier.iter().rev().take(REACH).enumerate() {
        let Prospect { hides, carries, .. } = prospects[transition as usize];
        let placed = u64::from(transition) << 1;
        visit(mix(start, placed) as usize, hides * (carried + ALWAYS_CARRIED) * shows);
        run = mix(run, placed | 1);
        if distance == 1 || distance == 2 {
            visit(run as usize, hides * carried * shows * RUN_WEIGHT);
        }
        carried *= carries;
    }
}

/// The same on every platform, so that a seed gives the same tests everywhere.
fn mix(hash: u64, number: u64) -> u64 {
    let product = (hash ^ number).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ (product >> 32)
}
