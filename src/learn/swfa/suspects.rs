//! Finds the answers that alone hold up a part of a hypothesis.
//!
//! A wrong answer raises the rank of the Hankel matrix. Its row is then one that no other row needs,
//! and so is its column: a *lone* state, which one word reaches. Any other wrong parameter spoils
//! many words, and tests find it. On a generic target nothing is lone.

use std::collections::BTreeSet;

use super::exact::Candidate;
use crate::algebra::Matrix;
use crate::automata::{Alphabet, Symbol, Word};
use crate::learn::{GuardLearner, GuardReport};

/// Further wrong answers make a lone row look needed. So many uses are still few, beside four times
/// as many of another.
const FEW_USES: usize = 4;

/// The words where a lone row meets a lone column. Some may never have been asked.
pub fn suspects<L: GuardLearner>(candidate: &Candidate<L>, alphabet: &Alphabet) -> Vec<Word> {
    let (hypothesis, table) = (&candidate.modular, candidate.learner.table());
    let field = hypothesis.semiring;
    let symbols = landmarks(candidate.learner.report().guards, alphabet);

    let mut uses = Uses::of(&hypothesis.initial);
    symbols.iter().for_each(|x| uses.add_rows(&hypothesis.matrix(x)));
    let rows = uses.lone();
    if rows.is_empty() {
        return Vec::new();
    }
    // Column by column, H⁻¹·Δ(x)·H writes the table's longer columns in terms of its own.
    let (mut uses, block) = (
        Uses::of(&table.inverse.times_column(field, &hypothesis.finals)),
        table.block.transposed(),
    );
    for x in &symbols {
        uses.add_rows(
            &block
                .times_transposed(field, &hypothesis.matrix(x))
                .times_transposed(field, &table.inverse),
        );
    }
    let columns = uses.lone();

    let mut words = Vec::new();
    for prefix in rows.into_iter().map(|row| &table.prefixes[row]) {
        words.push(prefix.clone());
        for suffix in columns.iter().map(|&column| &table.columns[column].suffix) {
            words.push(Word::join(prefix, suffix));
            words.extend(symbols.iter().map(|x| Word::around(prefix, x, suffix)));
        }
    }
    words
}

/// The sample symbols, and both ends of each piece.
fn landmarks(guards: GuardReport, alphabet: &Alphabet) -> BTreeSet<Symbol> {
    let pieces = guards.degree.map(|_| alphabet.span().split(guards.borders)).unwrap_or_default();
    let ends = pieces.into_iter().flat_map(|piece| [piece.first, piece.last]);
    ends.map(Symbol::from).chain(guards.samples).collect()
}

/// For each basis vector, how many other vectors have a share of it.
struct Uses(Vec<usize>);

impl Uses {
    fn of(vector: &[u64]) -> Self {
        Self(vector.iter().map(|&share| usize::from(share != 0)).collect())
    }

    fn add_rows(&mut self, matrix: &Matrix<u64>) {
        for row in 0..matrix.size() {
            let shares = self.0.iter_mut().zip(matrix.row(row));
            shares.for_each(|(uses, &share)| *uses += usize::from(share != 0));
        }
    }

    fn lone(&self) -> Vec<usize> {
        let few = (self.0.iter().max().unwrap_or(&0) / FEW_USES).clamp(1, FEW_USES);
        (0..self.0.len()).filter(|&place| self.0[place] <= few).collect()
    }
}
