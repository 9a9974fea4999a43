//! What a tester needs to know of a symbolic DFA: the ways to each state, and from it to acceptance.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::automata::{Alphabet, Machine, Span, Word};

pub struct Chart<'a> {
    pub dfa: &'a Machine,
    /// The states from which some word is accepted or, if there are none, the initial one.
    pub live: Vec<usize>,
    /// For each state, its targets that are live, each with the symbols that lead there.
    pub edges: Vec<Vec<(usize, Vec<Span>)>>,
    pub access: Vec<Vec<i64>>,
    /// A shortest word that each state accepts, or else the empty one.
    pub completions: Vec<Vec<i64>>,
    /// One symbol of each class that leads somewhere.
    pub classes: Vec<i64>,
    /// The examples that are accepted.
    pub examples: Vec<Vec<i64>>,
}

impl<'a> Chart<'a> {
    /// For a minimal DFA. `access` comes from the learner, so that it stays the same.
    pub fn new(dfa: &'a Machine, access: &[Word], examples: &[Word]) -> Self {
        let states = 0..dfa.states();
        let is_live: Vec<bool> = states.clone().map(|state| !dfa.is_dead(state)).collect();
        let edges = states.clone().map(|state| {
            dfa.spans_by_target(state).into_iter().filter(|edge| is_live[edge.0]).collect()
        });
        let accepted =
            examples.iter().filter(|word| dfa.value(word) == crate::automata::Value::Boolean(true));
        let mut chart = Self {
            dfa,
            live: states.clone().filter(|&state| is_live[state] || state == 0).collect(),
            edges: edges.collect(),
            access: access.iter().map(|word| word.numbers().collect()).collect(),
            completions: vec![Vec::new(); dfa.states()],
            classes: Vec::new(),
            examples: accepted.map(|word| word.numbers().collect()).collect(),
        };
        chart.find_completions();
        chart.find_classes();
        chart
    }

    fn find_completions(&mut self) {
        let mut entering = vec![Vec::new(); self.edges.len()];
        for (state, edges) in self.edges.iter().enumerate() {
            edges
                .iter()
                .for_each(|(target, spans)| entering[*target].push((state, Span::plainest(spans))));
        }
        let mut done: IndexSet<usize, RandomState> =
            (0..self.edges.len()).filter(|&state| self.dfa.accepts(state)).collect();
        let mut place = 0;
        while let Some(&state) = done.get_index(place) {
            for &(source, symbol) in &entering[state] {
                if done.insert(source) {
                    self.completions[source] = [&[symbol][..], &self.completions[state]].concat();
                }
            }
            place += 1;
        }
    }

    fn find_classes(&mut self) {
        let dfa = self.dfa;
        let mut classes = indexmap::IndexMap::<_, Vec<Span>, RandomState>::default();
        for input in dfa.inputs() {
            let behaviour: Vec<usize> =
                (0..dfa.states()).map(|state| dfa.target(state, input)).collect();
            classes.entry(behaviour).or_default().push(dfa.span_of(input));
        }
        classes.retain(|behaviour, _| behaviour.iter().any(|&target| !dfa.is_dead(target)));
        self.classes = classes.values().map(|spans| Span::plainest(spans)).collect();
        if self.classes.is_empty() {
            let span = dfa.alphabet().span();
            self.classes = if self.is_text() {
                b"a1A".map(i64::from).into()
            } else {
                span.simplest().take(3).collect()
            };
        }
    }

    pub fn is_text(&self) -> bool {
        *self.dfa.alphabet() == Alphabet::Text
    }

    pub fn target(&self, state: usize, symbol: i64) -> usize {
        self.dfa.target(state, self.dfa.input_of(symbol))
    }

    /// How a word may end after an unforeseen symbol in this state, likeliest first: as if the
    /// symbol were one of the state's own, had no effect, came last, or started a new word.
    pub fn endings(&self, state: usize) -> Vec<&[i64]> {
        let alike = self.edges[state].iter().map(|edge| &self.completions[edge.0][..]);
        let endings = alike.chain([&self.completions[state][..], &[], &self.completions[0]]);
        endings.collect::<IndexSet<_, RandomState>>().into_iter().collect()
    }
}
