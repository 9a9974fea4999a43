//! Guesses where a transition leads, from where the same input leads in other states.

use super::basis::{Basis, Edge};
use super::tree::Tree;

/// How many other states are consulted.
const VOTERS: usize = 16;

/// The votes of a state that gives another output, and those kept back for no guess at all.
const UNLIKE_VOTE: f32 = 0.25;
const DOUBT: f32 = 2.0;

/// The vote for the target that a transition had before that state was split.
const FORMER_TARGET: f32 = 5.0;

/// Chances are counted in this many shares, so that equal plans are made once.
pub const SHARES: f32 = 16.0;

/// A state, and its shares of the chance to be the target.
pub type Favourite = (u32, u8);

/// The likeliest targets first. A machine with no pattern in it gives none.
pub fn favourites(basis: &Basis, tree: &Tree, own: &Edge) -> Vec<Favourite> {
    let (source, symbol) = (own.source, tree.codes.symbol(own.input));
    let output = |edge: &Edge| edge.node.and_then(|node| tree.sight(tree.parent(node), node));
    let mut votes: Vec<(u32, f32)> = Vec::new();
    let mut vote = |state: u32, weight: f32| {
        if own.node.is_none() || own.candidates.states.binary_search(&state).is_ok() {
            match votes.iter_mut().find(|(other, _)| *other == state) {
                Some((_, total)) => *total += weight,
                None => votes.push((state, weight)),
            }
        }
    };
    let (own_output, states) = (output(own), basis.states.len());
    for voter in (0..states).step_by(states.div_ceil(VOTERS)) {
        let theirs = &basis.edges[basis.edge(voter, symbol)];
        let Some(target) = theirs.last_target else { continue };
        let is_alike = own_output.is_none() || own_output == output(theirs);
        let weight = if is_alike { 1.0 } else { UNLIKE_VOTE };
        // A self-loop there speaks as much for a self-loop here as for a way to there.
        vote(if target as usize == voter { source as u32 } else { target }, weight / 2.0);
        vote(target, weight / 2.0);
    }
    vote(source as u32, 1.0);
    own.last_target.into_iter().for_each(|target| vote(target, FORMER_TARGET));

    let total = DOUBT + votes.iter().map(|(_, weight)| weight).sum::<f32>();
    votes.retain(|&(_, weight)| weight > 1.0);
    votes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let shares = votes.into_iter().map(|(state, weight)| (state, (SHARES * weight / total) as u8));
    shares.take_while(|&(_, shares)| shares > 1).collect()
}
