//! Finds the states that a probabilistic automaton can do without.

use super::counts::{Counts, Scratch};
use super::tree::Tree;
use crate::algebra::floats::dot;

/// Joins the state `gone` with a lower one, or drops it.
#[derive(Clone, Copy)]
pub struct Merge {
    gone: usize,
    kept: Option<usize>,
    /// The log-likelihood that it is expected to cost.
    pub loss: f64,
}

impl Merge {
    /// All merges, the cheapest first. Each is tried at one node of the trees at a time (Petrov and
    /// others, 2006), where it costs nothing if the states have the same past or the same future.
    pub fn ranked(counts: &Counts, trees: &[Tree], words: f64, scratch: &mut Scratch) -> Vec<Self> {
        let (states, visits, model) =
            (counts.states, counts.visits(), counts.normalized(0.0, super::training::FLOOR));
        // Close to x − ln(1 + x), for a probability that changes by the share x.
        let cost = |share: f64| share * share / (2.0 + share.max(-1.0)).max(share.abs());
        let mut losses = vec![0.0; states * states];
        for tree in trees {
            model.expect(std::slice::from_ref(tree), scratch);
            let vectors =
                scratch.forward.chunks_exact(states).zip(scratch.backward.chunks_exact(states));
            for ((past, future), scale) in vectors.zip(&scratch.scales) {
                let whole = dot(past, future);
                let is_likely =
                    |state: usize| past[state] > 0.01 || past[state] * future[state] > 0.01 * whole;
                for a in (0..states).filter(|&a| is_likely(a)) {
                    losses[a * states + a] += whole / scale * cost(-past[a] * future[a] / whole);
                    for b in (0..states).filter(|&b| b < a || (b > a && !is_likely(b))) {
                        let shift = (visits[a] * past[b] - visits[b] * past[a])
                            / (visits[a] + visits[b] + 1e-9);
                        losses[a.max(b) * states + a.min(b)] +=
                            whole / scale * cost(shift * (future[a] - future[b]) / whole);
                    }
                }
            }
        }
        let share = trees.iter().map(|tree| tree.words).sum::<f64>() / words;
        let pairs = (0..states).flat_map(|gone| (0..=gone).map(move |kept| (gone, kept)));
        let merge = |(gone, kept): (usize, usize)| Self {
            gone,
            kept: (kept < gone).then_some(kept),
            loss: losses[gone * states + kept] / share,
        };
        let mut merges = Vec::from_iter(pairs.map(merge));
        merges.sort_by(|a, b| a.loss.total_cmp(&b.loss));
        merges
    }

    /// The first merges that share no state.
    pub fn disjoint<'a>(merges: impl Iterator<Item = &'a Self>) -> Vec<Self> {
        let mut used = foldhash::HashSet::default();
        let is_apart = |merge: &Self| {
            let own = [merge.gone, merge.kept.unwrap_or(merge.gone)];
            let is_apart = !own.iter().any(|state| used.contains(state));
            used.extend(own.into_iter().filter(|_| is_apart));
            is_apart
        };
        merges.copied().filter(is_apart).collect()
    }

    /// The counts after disjoint merges. One state is always left.
    pub fn apply(counts: &Counts, merges: &[Self]) -> Counts {
        let merges = &merges[..merges.len().min(counts.states - 1)];
        let renamed = |state: usize| {
            let state = merges
                .iter()
                .find(|merge| merge.gone == state)
                .map_or(Some(state), |merge| merge.kept)?;
            Some(state - merges.iter().filter(|merge| merge.gone < state).count())
        };
        let names = Vec::from_iter((0..counts.states).filter_map(|old| Some((old, renamed(old)?))));
        let mut merged = Counts::zeros(counts.states - merges.len(), counts.symbols);
        for &(old, from) in &names {
            merged.numbers[from] += counts.starts()[old];
            merged.numbers[merged.states + from] += counts.stops()[old];
            for symbol in 0..counts.symbols {
                let (start, row) = (merged.place(symbol, from, 0), counts.row(symbol, old));
                names.iter().for_each(|&(old, to)| merged.numbers[start + to] += row[old]);
            }
        }
        merged
    }
}
