//! Turns an automaton into an expression by state elimination (Brzozowski and McCluskey, 1963),
//! taking first the state whose removal adds the least text (Delgado and Morais, 2004).

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::MAX_DEPTH;
use super::formula::{formula, quoted, scaled, sum};
use crate::automata::{Alphabet, Budget, Guard, Swfa};
use crate::formats::Notation;

/// Some text, and how deep its brackets go.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub text: String,
    depth: usize,
}

impl Part {
    pub fn flat(text: String) -> Self {
        Self { text, depth: 0 }
    }

    fn within(self, open: char, close: char) -> Self {
        Self { text: format!("{open}{}{close}", self.text), depth: self.depth + 1 }
    }
}

/// A weight times a product of factors.
#[derive(Clone)]
struct Term<W> {
    weight: W,
    factors: Vec<Rc<Part>>,
}

/// The sum of the paths from one state to another, with roughly the length of its text.
#[derive(Clone)]
struct Edge<W> {
    terms: Vec<Term<W>>,
    length: usize,
}

struct Graph<'a, S: Notation> {
    semiring: &'a S,
    leaving: Vec<BTreeMap<usize, Edge<S::Weight>>>,
    entering: Vec<BTreeSet<usize>>,
    limit: usize,
    /// All edges end up in the result, so their total length is about a lower bound on its own.
    total_length: usize,
}

/// `None` if the expression would be longer than `limit` bytes, or nested too deeply to be read.
pub fn expression<S: Notation>(swfa: &Swfa<S>, limit: usize) -> Option<Part> {
    let swfa = swfa.merged(&mut Budget(usize::MAX)).ok()?;
    let (semiring, states) = (&swfa.semiring, swfa.states());
    let (start, end) = (states, states + 1);
    let (leaving, entering) =
        (vec![BTreeMap::new(); states + 2], vec![BTreeSet::new(); states + 2]);
    let mut graph = Graph { semiring, leaving, entering, limit, total_length: 0 };
    for state in 0..states {
        graph.add(
            start,
            state,
            Term { weight: swfa.initial[state].clone(), factors: Vec::new() },
        )?;
        graph.add(state, end, Term { weight: swfa.finals[state].clone(), factors: Vec::new() })?;
    }
    for transition in &swfa.transitions {
        graph.add(
            transition.from,
            transition.to,
            monomial(semiring, &swfa.alphabet, &transition.guard, limit)?,
        )?;
    }
    let mut costs: Vec<usize> = (0..states).map(|state| graph.cost(state)).collect();
    let mut queue: BTreeSet<(usize, usize)> = costs.iter().copied().zip(0..).collect();
    while let Some((_, state)) = queue.pop_first() {
        for neighbour in graph.eliminate(state)?.into_iter().filter(|&neighbour| neighbour < states)
        {
            queue.remove(&(costs[neighbour], neighbour));
            costs[neighbour] = graph.cost(neighbour);
            queue.insert((costs[neighbour], neighbour));
        }
    }
    let terms = graph.remove(start, end).unwrap_or_default();
    let whole = graph.written(&terms);
    // A guard's own brackets may go around this one.
    (whole.text.len() <= limit && whole.depth < MAX_DEPTH).then_some(whole)
}

fn monomial<S: Notation>(
    semiring: &S,
    alphabet: &Alphabet,
    guard: &Guard<S>,
    limit: usize,
) -> Option<Term<S::Weight>> {
    let any = || Part::flat(".".into());
    let (weight, factor) = match guard {
        _ if *guard == Guard::any(semiring, alphabet) => (semiring.one(), any()),
        Guard::Pieces(pieces) if pieces.borders.is_empty() && pieces.degree() == 0 => {
            (pieces.polynomials[0][0].clone(), any())
        }
        Guard::Table(values) if values.len() == 1 => {
            let (&x, weight) = values.first_key_value()?;
            (weight.clone(), Part::flat(quoted(alphabet.name_of(x))))
        }
        _ => (semiring.one(), formula(semiring, alphabet, guard, limit)?.within('[', ']')),
    };
    Some(Term { weight, factors: vec![Rc::new(factor)] })
}

impl<S: Notation> Graph<'_, S> {
    fn add(&mut self, from: usize, to: usize, term: Term<S::Weight>) -> Option<()> {
        if self.semiring.is_zero(&term.weight) {
            return Some(());
        }
        let mut terms = self.remove(from, to).unwrap_or_default();
        match terms.iter().position(|other| other.factors == term.factors) {
            Some(like) => terms[like].weight = self.semiring.add(&terms[like].weight, &term.weight),
            None => terms.push(term),
        }
        terms.retain(|term| !self.semiring.is_zero(&term.weight));
        let length_of = |term: &Term<_>| {
            self.semiring.bits(&term.weight) / 4
                + term.factors.iter().map(|f| f.text.len()).sum::<usize>()
        };
        let length = terms.iter().map(length_of).sum();
        self.total_length += length;
        let fits = terms.iter().all(|term| self.semiring.fits(&term.weight));
        if !terms.is_empty() {
            self.leaving[from].insert(to, Edge { terms, length });
            self.entering[to].insert(from);
        }
        (fits && self.total_length <= self.limit).then_some(())
    }

    fn remove(&mut self, from: usize, to: usize) -> Option<Vec<Term<S::Weight>>> {
        let edge = self.leaving[from].remove(&to)?;
        self.entering[to].remove(&from);
        self.total_length -= edge.length;
        Some(edge.terms)
    }

    /// How much text eliminating the state adds and, to break ties, how much it moves.
    fn cost(&self, state: usize) -> usize {
        let length =
            |from: usize, to: usize| self.leaving[from].get(&to).map_or(0, |edge| edge.length);
        let ins: Vec<usize> = self.entering[state]
            .iter()
            .filter(|&&from| from != state)
            .map(|&from| length(from, state))
            .collect();
        let outs: Vec<usize> = self.leaving[state]
            .keys()
            .filter(|&&to| to != state)
            .map(|&to| length(state, to))
            .collect();
        let (entering, leaving) = (ins.iter().sum::<usize>(), outs.iter().sum::<usize>());
        let added = entering * outs.len().saturating_sub(1)
            + leaving * ins.len().saturating_sub(1)
            + length(state, state) * (ins.len() * outs.len()).saturating_sub(1);
        added.saturating_mul(self.limit + 1).saturating_add(entering + leaving)
    }

    /// Replaces each path through the state by an edge around it. Returns its neighbours.
    fn eliminate(&mut self, state: usize) -> Option<BTreeSet<usize>> {
        let star = self.remove(state, state).map(|terms| Rc::new(self.starred(&terms)));
        let (sources, targets) =
            (self.entering[state].clone(), Vec::from_iter(self.leaving[state].keys().copied()));
        let mut detach = |from, to| self.remove(from, to).map(|terms| self.as_one_term(terms));
        let ins: Vec<_> = sources.iter().map(|&from| detach(from, state)).collect::<Option<_>>()?;
        let outs: Vec<_> = targets.iter().map(|&to| detach(state, to)).collect::<Option<_>>()?;
        for (&from, before) in sources.iter().zip(&ins) {
            for (&to, after) in targets.iter().zip(&outs) {
                let factors =
                    before.factors.iter().chain(&star).chain(&after.factors).cloned().collect();
                self.add(
                    from,
                    to,
                    Term { weight: self.semiring.mul(&before.weight, &after.weight), factors },
                )?;
            }
        }
        Some(sources.into_iter().chain(targets).collect())
    }

    /// Pulls the factors that all terms start or end with out of the brackets.
    fn as_one_term(&self, mut terms: Vec<Term<S::Weight>>) -> Term<S::Weight> {
        if terms.len() == 1 {
            return terms.remove(0);
        }
        let front = shared_factors(&terms, |factors, k| factors.get(k));

        let mut factors = terms[0].factors[..front].to_vec();
        terms.iter_mut().for_each(|term| drop(term.factors.drain(..front)));
        let back = shared_factors(&terms, |factors, k| factors.iter().rev().nth(k));
        let tails: Vec<_> = terms
            .iter_mut()
            .map(|term| term.factors.split_off(term.factors.len() - back))
            .collect();
        factors.push(Rc::new(self.joined(&terms).within('(', ')')));
        factors.extend(tails.into_iter().next().unwrap_or_default());
        Term { weight: self.semiring.one(), factors }
    }

    fn starred(&self, terms: &[Term<S::Weight>]) -> Part {
        let Part { text, depth } = match terms {
            [Term { weight, factors }] if *weight == self.semiring.one() && factors.len() == 1 => {
                Part::clone(&factors[0])
            }
            _ => self.written(terms).within('(', ')'),
        };
        Part { text: text + "*", depth }
    }

    fn written(&self, terms: &[Term<S::Weight>]) -> Part {
        let plain = self.joined(terms);
        let factored = (terms.len() > 1).then(|| self.joined(&[self.as_one_term(terms.to_vec())]));
        factored.filter(|factored| factored.text.len() < plain.text.len()).unwrap_or(plain)
    }

    fn joined(&self, terms: &[Term<S::Weight>]) -> Part {
        let written = terms.iter().map(|Term { weight, factors }| {
            let runs =
                factors.chunk_by(|a, b| a == b && !a.text.ends_with('*')).map(|run| {
                    match run.len() {
                        count @ 3.. => format!("{}{{{count}}}", run[0].text),
                        count => vec![run[0].text.as_str(); count].join(" "),
                    }
                });
            match factors.is_empty() {
                true => self.semiring.display(weight),
                false => scaled(self.semiring, weight, " ", &runs.collect::<Vec<_>>().join(" ")),
            }
        });
        let depth = terms.iter().flat_map(|term| &term.factors).map(|factor| factor.depth).max();
        Part { text: sum(self.semiring, written), depth: depth.unwrap_or(0) }
    }
}

/// How many factors all terms have in common, counting in the way that `nth` does.
fn shared_factors<W>(
    terms: &[Term<W>],
    nth: impl Fn(&[Rc<Part>], usize) -> Option<&Rc<Part>>,
) -> usize {
    let is_shared = |&k: &usize| {
        let first = nth(&terms[0].factors, k);
        first.is_some() && terms.iter().all(|term| nth(&term.factors, k) == first)
    };
    (0..).take_while(is_shared).count()
}
