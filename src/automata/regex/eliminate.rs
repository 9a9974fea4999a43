//! From a DFA to a regex, by eliminating its states. The order decides whether the result can be
//! read, so several are tried, on the DFA and on that of the reversed strings.

use std::collections::{BTreeMap, BTreeSet};

use super::nfa::Nfa;
use super::{CharSet, Regex};
use crate::automata::{Alphabet, Budget, Machine, OperationError};

/// About the most characters in a regex that is made from a DFA.
pub const MAX_REGEX_LENGTH: usize = 20_000;

/// The most levels of groups and repeats. Rust's engine takes 250.
pub const MAX_REGEX_DEPTH: usize = 200;

/// The characters that one order may build on its way.
const WORK: Budget = Budget(1 << 21);

#[derive(Clone, Copy)]
enum Order {
    /// The state whose removal adds the fewest characters (Delgado and Morais, 2004).
    Lightest,
    Farthest,
    Nearest,
}

impl Machine {
    /// A short regex for a DFA over text, checked to match the same strings.
    pub(crate) fn to_regex(&self) -> Result<Regex, OperationError> {
        if *self.alphabet() != Alphabet::Text {
            return Err(OperationError::NotText(
                self.kind().to_string(),
                self.alphabet().to_string(),
            ));
        }
        let is_right =
            |regex: &Regex| regex.to_dfa().is_ok_and(|dfa| dfa.difference(self) == Ok(None));
        if let Some(own) = self.regex().filter(|own| is_right(own)) {
            return Ok(own.clone());
        }
        let forward = self.minimized();
        let mut reversal = Nfa::reversal(&forward);
        reversal.budget.0 /= 8;
        let backward =
            reversal.determinized().ok().filter(|dfa| dfa.states() <= 2 * forward.states());
        let mut regexes = Vec::new();
        for order in [Order::Lightest, Order::Farthest, Order::Nearest] {
            regexes.extend(Graph::new(&forward).eliminate(order));
            regexes.extend(
                backward
                    .iter()
                    .filter_map(|dfa| Some(Graph::new(dfa).eliminate(order)?.reversed())),
            );
        }
        let mut regexes: Vec<Regex> =
            regexes.iter().map(|regex| regex.flattened().folded()).collect();
        regexes.sort_by_cached_key(Regex::clutter);
        regexes.into_iter().find(is_right).ok_or(OperationError::RegexTooLong)
    }

    /// The characters that lead from a state of a DFA over text to each of its targets.
    pub(crate) fn char_edges(&self, state: usize) -> impl Iterator<Item = (usize, CharSet)> {
        let character = |code: i64| char::from_u32(code as u32).expect("text holds scalar values");
        let edges = self.spans_by_target(state).into_iter();
        edges.map(move |(target, spans)| {
            (
                target,
                CharSet::from_ranges(
                    spans.iter().map(|span| (character(span.first), character(span.last))),
                ),
            )
        })
    }
}

/// The DFA's states, then a start and an end. Each edge has its regex's length beside it.
struct Graph {
    leaving: Vec<BTreeMap<usize, (Regex, usize)>>,
    entering: Vec<BTreeSet<usize>>,
    budget: Budget,
}

impl Graph {
    /// For a minimal DFA, which has at most one state that leads to no acceptance.
    fn new(dfa: &Machine) -> Self {
        let (start, end) = (dfa.states(), dfa.states() + 1);
        let mut graph = Self {
            leaving: vec![BTreeMap::new(); end + 1],
            entering: vec![BTreeSet::new(); end + 1],
            budget: WORK,
        };
        graph.set(start, dfa.initial(), Regex::empty());
        for state in 0..dfa.states() {
            let edges = dfa.char_edges(state).filter(|&(target, _)| !dfa.is_dead(target));
            edges.for_each(|(target, set)| graph.set(state, target, Regex::Set(set)));
            if dfa.accepts(state) {
                graph.set(state, end, Regex::empty());
            }
        }
        graph
    }

    fn set(&mut self, from: usize, to: usize, regex: Regex) {
        let length = regex.length();
        self.leaving[from].insert(to, (regex, length));
        self.entering[to].insert(from);
    }

    fn eliminate(mut self, order: Order) -> Option<Regex> {
        let (start, end) = (self.leaving.len() - 2, self.leaving.len() - 1);
        let rank = |graph: &Self, state: usize| match order {
            Order::Lightest => (graph.weight(state), start - state),
            Order::Farthest => (0, start - state),
            Order::Nearest => (0, state),
        };
        let mut ranks: Vec<_> = (0..start).map(|state| rank(&self, state)).collect();
        let mut queue: BTreeSet<_> = ranks.iter().copied().zip(0..).collect();
        while let Some((_, state)) = queue.pop_first() {
            for neighbour in self.remove(state)?.into_iter().filter(|&neighbour| neighbour < start)
            {
                queue.remove(&(ranks[neighbour], neighbour));
                ranks[neighbour] = rank(&self, neighbour);
                queue.insert((ranks[neighbour], neighbour));
            }
        }
        Some(self.leaving[start].remove(&end).map_or(Regex::nothing(), |edge| edge.0))
    }

    fn weight(&self, state: usize) -> usize {
        let others = |&other: &usize| other != state;
        let before = self.entering[state]
            .iter()
            .copied()
            .filter(others)
            .map(|from| self.leaving[from][&state].1);
        let after = self.leaving[state].iter().filter(|edge| others(edge.0)).map(|edge| edge.1.1);
        let (sources, targets) = (before.clone().count(), after.clone().count());
        let around = self.leaving[state].get(&state).map_or(0, |edge| edge.1);
        before.sum::<usize>() * targets.saturating_sub(1)
            + after.sum::<usize>() * sources.saturating_sub(1)
            + around * (sources * targets).saturating_sub(1)
    }

    /// Returns its neighbours, or `None` past a budget.
    fn remove(&mut self, state: usize) -> Option<Vec<usize>> {
        let (mut leaving, mut entering) =
            (std::mem::take(&mut self.leaving[state]), std::mem::take(&mut self.entering[state]));
        entering.remove(&state);
        let around = leaving.remove(&state).map_or(Regex::empty(), |edge| edge.0.repeat((0, None)));
        leaving.keys().for_each(|&to| _ = self.entering[to].remove(&state));
        for &from in &entering {
            let (before, _) = self.leaving[from].remove(&state)?;
            for (&to, (after, _)) in &leaving {
                let through = Regex::sequence([before.clone(), around.clone(), after.clone()]);
                let regex = match self.leaving[from].remove(&to) {
                    Some((direct, _)) => Regex::choice([direct, through]),
                    None => through,
                };
                let length = regex.length();
                if length > MAX_REGEX_LENGTH || regex.depth() > MAX_REGEX_DEPTH {
                    return None;
                }
                self.budget.spend(1 + length).ok()?;
                self.set(from, to, regex);
            }
        }
        Some(entering.into_iter().chain(leaving.into_keys()).collect())
    }
}
