//! Expected counts of a probabilistic automaton's moves, and one step of Baum and Welch's method.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

use super::tree::Tree;
use crate::algebra::floats::{add_multiple, dot};

/// A number for each start, stop and move: probabilities, or how often each is expected to be used.
#[derive(Clone, Debug)]
pub struct Counts {
    pub states: usize,
    pub symbols: usize,
    /// The starts, the stops, and then each symbol's matrix row by row.
    pub numbers: Vec<f64>,
}

/// The vectors of a tree's nodes, kept from one pass to the next.
#[derive(Default)]
pub struct Scratch {
    /// The belief about the state.
    pub forward: Vec<f64>,
    /// Times `forward` and divided by the scale, it is how often each state is expected there.
    pub backward: Vec<f64>,
    pub scales: Vec<f64>,
    logs: Vec<f64>,
    gathered: Vec<f64>,
}

impl Counts {
    pub fn zeros(states: usize, symbols: usize) -> Self {
        Self { states, symbols, numbers: vec![0.0; states * (2 + states * symbols)] }
    }

    pub fn starts(&self) -> &[f64] {
        &self.numbers[..self.states]
    }

    pub fn stops(&self) -> &[f64] {
        &self.numbers[self.states..2 * self.states]
    }

    pub fn place(&self, symbol: usize, from: usize, to: usize) -> usize {
        (2 + symbol * self.states + from) * self.states + to
    }

    /// The moves on one symbol from one state.
    pub fn row(&self, symbol: usize, from: usize) -> &[f64] {
        &self.numbers[self.place(symbol, from, 0)..][..self.states]
    }

    /// How often each state is visited.
    pub fn visits(&self) -> Vec<f64> {
        let leaving =
            |from| (0..self.symbols).flat_map(|symbol| self.row(symbol, from)).sum::<f64>();
        (0..self.states).map(|from| self.stops()[from] + leaving(from)).collect()
    }

    /// The probabilities, after `discount` is taken from each count. Every start, stop and symbol
    /// then gets `floor` more, so that no word is impossible.
    pub fn normalized(&self, discount: f64, floor: f64) -> Self {
        let (states, mut model) = (self.states, self.clone());
        for (index, number) in model.numbers.iter_mut().enumerate() {
            // Smooth near zero, so that a rare move fades and is not cut off.
            let kept =
                if discount > 0.0 { *number * *number / (*number + discount) } else { *number };
            *number = kept
                + if (states..2 * states).contains(&index) { floor } else { floor / states as f64 };
        }
        model.rescale();
        model
    }

    pub fn rescale(&mut self) {
        let (states, visits, started) =
            (self.states, self.visits(), self.starts().iter().sum::<f64>());
        let (starts, rest) = self.numbers.split_at_mut(states);
        let (stops, moves) = rest.split_at_mut(states);
        starts.iter_mut().for_each(|start| *start /= started);
        stops.iter_mut().zip(&visits).for_each(|(stop, visits)| *stop /= visits);
        for (row, visits) in moves.chunks_exact_mut(states).zip(visits.iter().cycle()) {
            row.iter_mut().for_each(|number| *number /= visits);
        }
    }

    fn matrix(&self, symbol: usize) -> MatRef<'_, f64> {
        rows(&self.numbers[self.place(symbol, 0, 0)..self.place(symbol + 1, 0, 0)], self.states)
    }

    /// The log-probability of the words that end at each node. The numbers are probabilities.
    pub fn log_probabilities<'a>(
        &'a self,
        tree: &'a Tree,
        scratch: &'a mut Scratch,
    ) -> impl Iterator<Item = (f64, f64)> {
        let (n, nodes, Scratch { forward, scales, logs, gathered, .. }) =
            (self.states, tree.parents.len(), scratch);
        forward.resize(nodes * n, 0.0);
        scales.resize(nodes, 1.0);
        logs.resize(nodes, 0.0);
        forward[..n].copy_from_slice(self.starts());
        for (symbol, group) in &tree.groups {
            gather(forward, &tree.parents[group.clone()], n, gathered);
            let own = rows_mut(&mut forward[group.start * n..group.end * n], n);
            matmul(own, Accum::Replace, rows(gathered, n), self.matrix(*symbol), 1.0, Par::Seq);
            // Each vector is scaled to sum to 1, or long words would underflow.
            for node in group.clone() {
                let vector = &mut forward[node * n..][..n];
                let sum: f64 = vector.iter().sum();
                (scales[node], logs[node]) =
                    (sum.recip(), logs[tree.parents[node] as usize] + sum.ln());
                vector.iter_mut().for_each(|weight| *weight *= scales[node]);
            }
        }
        let ending = tree.ends.iter().enumerate().filter(|(_, count)| **count > 0.0);
        ending.map(move |(node, &count)| {
            (count, logs[node] + dot(&forward[node * n..][..n], self.stops()).ln())
        })
    }

    pub fn log_likelihood(&self, trees: &[Tree], scratch: &mut Scratch) -> f64 {
        trees
            .iter()
            .map(|tree| {
                self.log_probabilities(tree, scratch).map(|(count, log)| count * log).sum::<f64>()
            })
            .sum()
    }

    /// The expected counts and the log-likelihood, under these probabilities.
    pub fn expect(&self, trees: &[Tree], scratch: &mut Scratch) -> (Self, f64) {
        let (n, mut slopes, mut likelihood) =
            (self.states, Self::zeros(self.states, self.symbols), 0.0);
        for tree in trees {
            likelihood += self.log_likelihood(std::slice::from_ref(tree), scratch);
            let Scratch { forward, backward, scales, gathered, .. } = scratch;
            backward.clear();
            backward.resize(forward.len(), 0.0);
            for (node, &count) in tree.ends.iter().enumerate().filter(|(_, count)| **count > 0.0) {
                let vector = &forward[node * n..][..n];
                let weight = count / dot(vector, self.stops());
                add_multiple(&mut backward[node * n..], weight, self.stops());
                add_multiple(&mut slopes.numbers[n..], weight, vector);
            }
            for (symbol, group) in tree.groups.iter().rev() {
                let (earlier, own) = backward[..group.end * n].split_at_mut(group.start * n);
                for (vector, scale) in own.chunks_exact_mut(n).zip(&scales[group.clone()]) {
                    vector.iter_mut().for_each(|weight| *weight *= scale);
                }
                gather(forward, &tree.parents[group.clone()], n, gathered);
                let sums = rows_mut(
                    &mut slopes.numbers[self.place(*symbol, 0, 0)..self.place(symbol + 1, 0, 0)],
                    n,
                );
                matmul(
                    sums,
                    Accum::Add,
                    rows(gathered, n).transpose(),
                    rows(own, n),
                    1.0,
                    Par::Seq,
                );
                matmul(
                    rows_mut(gathered, n),
                    Accum::Replace,
                    rows(own, n),
                    self.matrix(*symbol).transpose(),
                    1.0,
                    Par::Seq,
                );
                for (vector, &parent) in gathered.chunks_exact(n).zip(&tree.parents[group.clone()])
                {
                    add_multiple(&mut earlier[parent as usize * n..], 1.0, vector);
                }
            }
            add_multiple(&mut slopes.numbers, 1.0, &backward[..n]);
        }
        slopes
            .numbers
            .iter_mut()
            .zip(&self.numbers)
            .for_each(|(slope, probability)| *slope *= probability);
        (slopes, likelihood)
    }
}

fn gather(vectors: &[f64], nodes: &[u32], states: usize, gathered: &mut Vec<f64>) {
    gathered.clear();
    nodes
        .iter()
        .for_each(|&node| gathered.extend_from_slice(&vectors[node as usize * states..][..states]));
}

fn rows(numbers: &[f64], width: usize) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(numbers, numbers.len() / width, width)
}

fn rows_mut(numbers: &mut [f64], width: usize) -> MatMut<'_, f64> {
    let height = numbers.len() / width;
    MatMut::from_row_major_slice_mut(numbers, height, width)
}
