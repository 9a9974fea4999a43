//! A probabilistic automaton as a source of words.

use rand::RngExt;

use super::{Guard, MAX_WORD_LENGTH, OperationError, Span, Swfa, Symbol, Word};
use crate::algebra::{Random, Reals, Semiring};

type Result<T> = std::result::Result<T, OperationError>;

/// How far from 1 a sum of probabilities may be.
const SLACK: f64 = 1e-6;

/// The most symbols that one call draws.
const MAX_DRAWN_SYMBOLS: usize = 1 << 24;

/// Each symbol of `span` leads to the state `to` with this probability.
#[derive(Clone, Copy)]
struct Move {
    span: Span,
    to: usize,
    probability: f64,
}

/// An automaton whose states each stop or move on, with probabilities that sum to 1.
pub struct Distribution {
    initial: Vec<f64>,
    stops: Vec<f64>,
    /// For each state, in the order of their first symbols.
    moves: Vec<Vec<Move>>,
    /// For each state: the chance of each move or an earlier one.
    cumulative: Vec<Vec<f64>>,
}

/// What follows a prefix.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The probability that the word ends here.
    pub end: f64,
    /// Disjoint spans in order, with the probability of each single symbol in them.
    pub symbols: Vec<(Span, f64)>,
}

impl Distribution {
    /// Refuses an automaton whose weights are no probabilities.
    pub fn new(swfa: &Swfa<Reals>) -> Result<Self> {
        let refuse = |cause: String| Err(OperationError::NotProbabilistic(cause));
        if swfa.weights().any(|&weight| weight < 0.0) {
            return refuse("it has a negative weight".into());
        }
        let mut moves = vec![Vec::new(); swfa.states()];
        for transition in &swfa.transitions {
            let spans: Vec<(Span, f64)> = match &transition.guard {
                Guard::Table(values) => {
                    values.iter().map(|(&x, &w)| (Span::integers(x, x), w)).collect()
                }
                Guard::Pieces(pieces) if pieces.degree() == 0 => {
                    let spans = swfa.alphabet.span().split(pieces.borders.iter().copied());
                    let weighed =
                        |span: Span| Some((span, *pieces.polynomial_at(span.first).first()?));
                    spans.into_iter().filter_map(weighed).collect()
                }
                _ => {
                    return refuse(
                        "its guards are neither tables nor intervals of integers or text".into(),
                    );
                }
            };
            let possible = spans.into_iter().filter(|&(_, probability)| probability > 0.0);
            moves[transition.from].extend(possible.map(|(span, probability)| Move {
                span,
                to: transition.to,
                probability,
            }));
        }
        moves.iter_mut().for_each(|moves| moves.sort_by_key(|step| step.span.first));
        let chances = |moves: &Vec<Move>| {
            running_sums(moves.iter().map(|step| step.probability * step.span.size() as f64))
        };
        let cumulative: Vec<Vec<f64>> = moves.iter().map(chances).collect();

        let start: f64 = swfa.initial.iter().sum();
        if (start - 1.0).abs() > SLACK {
            return refuse(format!("its initial weights sum to {start}, not to 1"));
        }
        for (state, (stop, chances)) in swfa.finals.iter().zip(&cumulative).enumerate() {
            let total = stop + chances.last().unwrap_or(&0.0);
            if (total - 1.0).abs() > SLACK {
                return refuse(format!(
                    "the weights that leave state {state} sum to {total}, not to 1"
                ));
            }
        }
        Ok(Self { initial: swfa.initial.clone(), stops: swfa.finals.clone(), moves, cumulative })
    }

    /// Independent words.
    pub fn draw(&self, count: usize, random: &mut Random) -> Result<Vec<Word>> {
        let (starts, mut room) = (running_sums(self.initial.iter().copied()), MAX_DRAWN_SYMBOLS);
        let pick = |sums: &[f64], chance: f64| sums.partition_point(|&sum| sum <= chance);
        let word = |_| {
            let mut state = pick(&starts, random.random::<f64>() * starts[starts.len() - 1]);
            let mut word = Vec::new();
            while let Some(step) =
                self.moves[state].get(pick(&self.cumulative[state], random.random()))
            {
                if word.len() == MAX_WORD_LENGTH {
                    return Err(OperationError::DrawnTooMuch(MAX_WORD_LENGTH));
                }
                room =
                    room.checked_sub(1).ok_or(OperationError::DrawnTooMuch(MAX_DRAWN_SYMBOLS))?;
                word.push(step.span.draw(random));
                state = step.to;
            }
            Ok(Word::from_iter(word))
        };
        (0..count).map(word).collect()
    }

    /// What follows a prefix.
    pub fn after(&self, prefix: &[Symbol]) -> Result<Prediction> {
        let mut belief = self.initial.clone();
        for x in prefix.iter().map(Symbol::number) {
            let mut next = vec![0.0; belief.len()];
            for (weight, step) in self.weighed(&belief).filter(|(_, step)| step.span.contains(x)) {
                next[step.to] += weight;
            }
            // Dividing at each step keeps a long prefix from underflowing.
            let total: f64 = next.iter().sum();
            if total == 0.0 {
                return Err(OperationError::Impossible);
            }
            belief = next.into_iter().map(|weight| weight / total).collect();
        }
        let mut borders: Vec<i64> = (self.moves.iter().flatten())
            .flat_map(|step| [step.span.first, step.span.last.saturating_add(1)])
            .collect();
        borders.sort_unstable();
        borders.dedup();
        let mut symbols = std::collections::BTreeMap::new();
        for (weight, step) in self.weighed(&belief) {
            let inner = borders.partition_point(|&border| border <= step.span.first)
                ..borders.partition_point(|&border| border <= step.span.last);
            for span in step.span.split(borders[inner].iter().copied()) {
                symbols.entry(span.first).or_insert((span, 0.0)).1 += weight;
            }
        }
        Ok(Prediction {
            end: Reals.dot(&belief, &self.stops),
            symbols: symbols.into_values().collect(),
        })
    }

    /// Each move that is possible under a belief about the state, with its probability.
    fn weighed(&self, belief: &[f64]) -> impl Iterator<Item = (f64, Move)> {
        let possible = belief.iter().zip(&self.moves).filter(|(weight, _)| **weight > 0.0);
        possible.flat_map(|(weight, moves)| {
            moves.iter().map(move |step| (weight * step.probability, *step))
        })
    }
}

fn running_sums(chances: impl Iterator<Item = f64>) -> Vec<f64> {
    chances
        .scan(0.0, |sum, chance| {
            *sum += chance;
            Some(*sum)
        })
        .collect()
}
