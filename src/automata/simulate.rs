//! Runs an automaton with real weights over a signal.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{Alphabet, Guard, Swfa, Symbol};
use crate::algebra::floats::add_multiple;
use crate::algebra::{Reals, Semiring};

/// Dense matrices are used while they hold at most this many entries for each coefficient.
const MOST_PADDING: usize = 16;

/// Evaluates real weights quickly: polynomial guards become one dense matrix for each term.
pub struct Simulator<'a> {
    swfa: &'a Swfa<Reals>,
    /// The powers of each term, with its matrix row by row. `None` for other guards.
    terms: Option<Terms>,
    matrix: Vec<f64>,
    state: Vec<f64>,
    next: Vec<f64>,
}

type Terms = IndexMap<Box<[u16]>, Vec<f64>, RandomState>;

impl<'a> Simulator<'a> {
    /// Setting it up costs about as much as one step.
    pub fn new(swfa: &'a Swfa<Reals>) -> Self {
        let (matrix, state, next) = Default::default();
        Self { swfa, terms: dense_terms(swfa), matrix, state, next }
    }

    /// Not finite if it overflows.
    pub fn value(&mut self, word: &[Symbol]) -> f64 {
        self.state.clone_from(&self.swfa.initial);
        word.iter().for_each(|symbol| self.step(symbol));
        Reals.dot(&self.state, &self.swfa.finals)
    }

    /// The value after each symbol.
    pub fn trace(&mut self, word: &[Symbol]) -> impl Iterator<Item = f64> {
        self.state.clone_from(&self.swfa.initial);
        word.iter().map(|symbol| {
            self.step(symbol);
            Reals.dot(&self.state, &self.swfa.finals)
        })
    }

    fn step(&mut self, symbol: &Symbol) {
        let Some(terms) = &self.terms else {
            self.state = self.swfa.step(&self.state, symbol);
            return;
        };
        let states = self.state.len();
        let channels = match symbol {
            Symbol::Word(channels) => &channels[..],
            Symbol::Number(_) => std::slice::from_ref(symbol),
        };
        self.matrix.clear();
        self.matrix.resize(states * states, 0.0);
        for (powers, matrix) in terms {
            let factors =
                channels.iter().zip(powers).map(|(x, &power)| x.real().powi(power.into()));
            add_multiple(&mut self.matrix, factors.product(), matrix);
        }
        self.next.clear();
        self.next.resize(states, 0.0);
        for (&weight, row) in self.state.iter().zip(self.matrix.chunks_exact(states)) {
            add_multiple(&mut self.next, weight, row);
        }
        std::mem::swap(&mut self.state, &mut self.next);
    }
}

fn dense_terms(swfa: &Swfa<Reals>) -> Option<Terms> {
    let (states, mut terms) = (swfa.states(), Terms::default());
    if states == 0 || !matches!(swfa.alphabet, Alphabet::Real(_) | Alphabet::Vector(_)) {
        return None;
    }
    let most_terms = MOST_PADDING * swfa.weights().count() / (states * states);
    for transition in &swfa.transitions {
        let own: Vec<(Box<[u16]>, f64)> = match &transition.guard {
            Guard::Terms(terms) => terms.clone().into_iter().collect(),
            Guard::RealPieces(pieces) if pieces.borders.is_empty() => {
                (0..).map(|power| [power].into()).zip(pieces.polynomials[0].clone()).collect()
            }
            _ => return None,
        };
        for (powers, weight) in own {
            if !terms.contains_key(&powers) && terms.len() >= most_terms {
                return None;
            }
            let matrix = terms.entry(powers).or_insert_with(|| vec![0.0; states * states]);
            matrix[transition.from * states + transition.to] += weight;
        }
    }
    Some(terms)
}
