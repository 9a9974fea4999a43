//! A recurrent network with one layer and random weights, over one real input.

use rand::RngExt;
use swfa::algebra::Random;
use swfa::automata::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Lstm,
    Gru,
}

/// Its value is the mean of its hidden units after the last input.
pub struct Network {
    cell: Cell,
    units: usize,
    /// A weight for each gate of each unit: from the input, from the constant, and from each unit.
    weights: Vec<Vec<f64>>,
}

pub fn normal(random: &mut Random) -> f64 {
    let (radius, turn): (f64, f64) = (1.0 - random.random::<f64>(), random.random());
    (-2.0 * radius.ln()).sqrt() * (std::f64::consts::TAU * turn).cos()
}

impl Network {
    pub fn new(cell: Cell, units: usize, deviation: f64, random: &mut Random) -> Self {
        let gates = units * if cell == Cell::Lstm { 4 } else { 3 };
        let mut row = |_| (0..gates).map(|_| deviation * normal(random)).collect();
        Self { cell, units, weights: (0..units + 2).map(&mut row).collect() }
    }

    pub fn value(&self, word: &Word) -> f64 {
        let (units, sigmoid) = (self.units, |z: f64| 1.0 / (1.0 + (-z).exp()));
        let (mut hidden, mut memory, mut fed_back) =
            (vec![0.0; units], vec![0.0; units], self.weights[0].clone());
        for x in word.reals() {
            fed_back.fill(0.0);
            for (activity, row) in hidden.iter().zip(&self.weights[2..]) {
                fed_back.iter_mut().zip(row).for_each(|(sum, weight)| *sum += activity * weight);
            }
            for unit in 0..units {
                let outer = |gate: usize| {
                    x * self.weights[0][gate * units + unit] + self.weights[1][gate * units + unit]
                };
                let inner = |gate: usize| fed_back[gate * units + unit];
                let [first, keep] = [0, 1].map(|gate| sigmoid(outer(gate) + inner(gate)));
                hidden[unit] = match self.cell {
                    Cell::Lstm => {
                        memory[unit] = keep * memory[unit] + first * (outer(2) + inner(2)).tanh();
                        sigmoid(outer(3) + inner(3)) * memory[unit].tanh()
                    }
                    Cell::Gru => {
                        keep * hidden[unit] + (1.0 - keep) * (outer(2) + first * inner(2)).tanh()
                    }
                };
            }
        }
        hidden.iter().sum::<f64>() / units as f64
    }
}
