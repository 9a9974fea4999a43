//! What a tester needs to know of a hypothesis: how to reach each state, and how to recognize it.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::automata::{Input, Machine};

/// A place in the table of states and inputs.
pub type Transition = u32;

pub struct Map<'a> {
    pub machine: &'a Machine,
    pub inputs: usize,
    /// A shortest word to each state.
    pub access: Vec<Vec<Input>>,
    /// For each state, words that tell it from all others. Any two states share one that tells
    /// them apart.
    pub identifiers: Vec<Vec<usize>>,
    pub separators: Vec<Vec<Input>>,
    /// The only state of a hypothesis does not count: all that it lacks lies behind that one.
    pub is_sink: Vec<bool>,
}

impl<'a> Map<'a> {
    /// For a minimal machine whose initial state is 0.
    pub fn new(machine: &'a Machine) -> Self {
        let states = machine.states();
        let mut map = Self {
            machine,
            inputs: machine.inputs().len(),
            access: vec![Vec::new(); states],
            identifiers: vec![Vec::new(); states],
            separators: Vec::new(),
            is_sink: (0..states).map(|state| states > 1 && machine.is_sink(state)).collect(),
        };
        map.find_access();
        map.find_identifiers();
        map
    }

    pub fn transition(&self, state: usize, input: Input) -> Transition {
        (state * self.inputs) as Transition + input
    }

    pub fn source_and_input(&self, transition: Transition) -> (usize, Input) {
        (transition as usize / self.inputs, transition % self.inputs as Input)
    }

    pub fn target(&self, transition: Transition) -> usize {
        let (state, input) = self.source_and_input(transition);
        self.machine.target(state, input)
    }

    fn find_access(&mut self) {
        let (mut queue, mut place) = (vec![0], 0);
        while let Some(&state) = queue.get(place) {
            for input in self.machine.inputs() {
                let target = self.machine.target(state, input);
                if target != 0 && self.access[target].is_empty() {
                    self.access[target] = [&self.access[state][..], &[input]].concat();
                    queue.push(target);
                }
            }
            place += 1;
        }
    }

    fn find_identifiers(&mut self) {
        let mut blocks = vec![Vec::from_iter(0..self.machine.states())];
        while let Some(block) = blocks.pop() {
            let [first, .., last] = block[..] else { continue };
            let word = self.machine.separator(first, last).expect("the hypothesis is minimal");
            let mut parts = IndexMap::<_, Vec<usize>, RandomState>::default();
            for state in block {
                self.identifiers[state].push(self.separators.len());
                parts
                    .entry(self.machine.value_from(state, word.iter().copied()))
                    .or_default()
                    .push(state);
            }
            self.separators.push(word);
            blocks.extend(parts.into_values());
        }
    }
}
