//! Hopcroft's minimization (1971), in time proportional to transitions × log(states).

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{Input, Machine};

impl Machine {
    /// The equivalent machine with the fewest states, numbered breadth first.
    /// Equivalent machines over equal alphabets give equal results.
    pub fn minimized(&self) -> Self {
        let block_of = self.equivalent_states();
        let mut numbers = vec![None; self.states()];
        numbers[block_of[self.initial]] = Some(0);
        let (mut kept, mut place) = (vec![self.initial], 0);
        while let Some(&state) = kept.get(place) {
            for target in self.inputs().map(|input| self.target(state, input)) {
                numbers[block_of[target]].get_or_insert_with(|| {
                    kept.push(target);
                    kept.len() - 1
                });
            }
            place += 1;
        }
        let renumber = |state: usize| numbers[block_of[state]].expect("the search has reached it");
        self.rebuilt(&self.alphabet, &Vec::from_iter(self.inputs()), &kept, renumber).coarsened()
    }

    /// A number for each state that only equivalent states share.
    fn equivalent_states(&self) -> Vec<usize> {
        let width = if self.kind.labels_states() { 1 } else { self.inputs };
        let mut rows = IndexSet::<_, RandomState>::default();
        let mut partition =
            Partition::new(self.labels.chunks(width).map(|row| rows.insert_full(row).0).collect());
        let mut incoming: Vec<Vec<(u32, Input)>> = vec![Vec::new(); self.states()];
        for (state, input) in self.transitions() {
            incoming[self.target(state, input)].push((state as u32, input));
        }
        let (mut sources, mut used) = (vec![Vec::new(); self.inputs], Vec::new());
        // A split gives the new number to the smaller half, so each block is a splitter once.
        let mut splitter = 0;
        while let Some(block) = partition.blocks.get(splitter).cloned() {
            for &(source, input) in partition.states[block].iter().flat_map(|&q| &incoming[q]) {
                let sources = &mut sources[input as usize];
                used.extend(sources.is_empty().then_some(input as usize));
                sources.push(source as usize);
            }
            used.drain(..).for_each(|input| partition.split_off(sources[input].drain(..)));
            splitter += 1;
        }
        partition.block_of
    }
}

/// Each block is a range of `states`.
struct Partition {
    states: Vec<usize>,
    place_of: Vec<usize>,
    block_of: Vec<usize>,
    blocks: Vec<Range<usize>>,
    /// How many states at the start of each block are about to be split off.
    marked: Vec<usize>,
}

impl Partition {
    fn new(block_of: Vec<usize>) -> Self {
        let mut states: Vec<usize> = (0..block_of.len()).collect();
        states.sort_by_key(|&state| block_of[state]);
        let mut place_of = vec![0; states.len()];
        states.iter().enumerate().for_each(|(place, &state)| place_of[state] = place);
        let blocks = states.chunk_by(|&p, &q| block_of[p] == block_of[q]);
        let blocks = blocks.map(|block| place_of[block[0]]..place_of[block[0]] + block.len());
        Self { blocks: blocks.collect(), marked: vec![0; states.len()], states, place_of, block_of }
    }

    /// Separates these distinct states from the rest of their blocks.
    fn split_off(&mut self, chosen: impl Iterator<Item = usize>) {
        let mut touched = Vec::new();
        for state in chosen {
            let block = self.block_of[state];
            touched.extend((self.marked[block] == 0).then_some(block));
            let (from, to) = (self.place_of[state], self.blocks[block].start + self.marked[block]);
            self.states.swap(from, to);
            (self.place_of[self.states[from]], self.place_of[state]) = (from, to);
            self.marked[block] += 1;
        }
        for block in touched {
            let Range { start, end } = self.blocks[block];
            let middle = start + std::mem::take(&mut self.marked[block]);
            let mut halves = [start..middle, middle..end];
            halves.sort_by_key(Range::len);
            let [smaller, larger] = halves;
            if !smaller.is_empty() {
                for &state in &self.states[smaller.clone()] {
                    self.block_of[state] = self.blocks.len();
                }
                self.blocks[block] = larger;
                self.blocks.push(smaller);
            }
        }
    }
}
