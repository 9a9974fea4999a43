//! The symbols of a sample as classes: one for each that was drawn, and one for all the others.

use std::collections::BTreeMap;

use super::counts::Counts;
use crate::algebra::Reals;
use crate::automata::{Alphabet, Guard, Pieces, Swfa, Transition, Word};

pub struct Classes {
    alphabet: Alphabet,
    /// In order.
    pub seen: Vec<i64>,
}

impl Classes {
    pub fn new<'a>(alphabet: &Alphabet, words: impl Iterator<Item = &'a Word>) -> Self {
        let mut seen = Vec::from_iter(foldhash::HashSet::from_iter(words.flat_map(Word::numbers)));
        seen.sort_unstable();
        Self { alphabet: alphabet.clone(), seen }
    }

    fn unseen(&self) -> usize {
        self.alphabet.span().size() - self.seen.len()
    }

    pub fn count(&self) -> usize {
        self.seen.len() + usize::from(self.unseen() > 0)
    }

    pub fn encode(&self, word: &Word) -> Vec<u32> {
        word.numbers()
            .map(|x| self.seen.binary_search(&x).unwrap_or(self.seen.len()) as u32)
            .collect()
    }

    /// From a weight for each class. The unseen symbols share theirs.
    pub fn guard(&self, weights: &[f64]) -> Guard<Reals> {
        let other =
            weights.get(self.seen.len()).map_or(0.0, |weight| weight / self.unseen() as f64);
        let own = self.seen.iter().copied().zip(weights.iter().copied());
        if let Alphabet::Finite(names) = &self.alphabet {
            let others = (0..names.len() as i64)
                .take_while(|_| other != 0.0)
                .filter(|x| self.seen.binary_search(x).is_err());
            return Guard::table(&Reals, own.chain(others.map(|x| (x, other))));
        }
        let mut starts = BTreeMap::from([(i64::MIN, vec![other])]);
        for (x, weight) in own {
            starts.extend(
                [(x, vec![weight])]
                    .into_iter()
                    .chain(x.checked_add(1).map(|next| (next, vec![other]))),
            );
        }
        Guard::Pieces(Pieces::new(&Reals, starts))
    }

    pub fn automaton(&self, model: &Counts) -> Swfa<Reals> {
        let pairs = (0..model.states).flat_map(|from| (0..model.states).map(move |to| (from, to)));
        let transition = |(from, to)| {
            let weights =
                Vec::from_iter((0..model.symbols).map(|symbol| model.row(symbol, from)[to]));
            weights.iter().any(|&weight| weight != 0.0).then(|| Transition {
                from,
                to,
                guard: self.guard(&weights),
            })
        };
        let (initial, finals) = (model.starts().to_vec(), model.stops().to_vec());
        Swfa {
            semiring: Reals,
            alphabet: self.alphabet.clone(),
            initial,
            finals,
            transitions: pairs.filter_map(transition).collect(),
        }
    }
}
