//! Guesses a matrix from a similar one and a few of its rows and columns.
//!
//! At a border only some guards jump, so the two sides differ by a matrix of low rank. One row
//! and one column through an entry that differs (a *cross*) remove one rank of the difference.
//! The entries inferred that way are guesses, never facts.

use super::{Cell, Entry, Slices};
use crate::algebra::{Field, Matrix, PrimeField};
use crate::learn::Stop;

/// Whether one agreeing entry is good evidence that two matrices like this one are equal.
/// It is not where entries are zero, or equal, by structure or by chance.
pub fn is_worth_guessing(field: PrimeField, reference: &Matrix<u64>) -> bool {
    reference.size() >= 4 && field.modulus() > 1 << 15 && !reference.entries().contains(&0)
}

/// For each pivot, its row and then its column.
pub fn crosses(x: i64, size: usize, pivots: &[Entry]) -> impl Iterator<Item = Cell> {
    pivots.iter().flat_map(move |&(row, column)| {
        let across = (0..size).map(move |k| Cell::new(x, (row, k)));
        across.chain((0..size).map(move |k| Cell::new(x, (k, column))))
    })
}

/// Makes `guess` agree with the values of one cross. `None` if its pivot already agrees.
pub fn absorb(
    field: PrimeField,
    guess: &mut Matrix<u64>,
    (row, column): Entry,
    values: &[u64],
) -> Option<()> {
    let size = guess.size();
    let across: Vec<u64> = (0..size).map(|k| field.sub(&values[k], &guess[(row, k)])).collect();
    let down: Vec<u64> =
        (0..size).map(|k| field.sub(&values[size + k], &guess[(k, column)])).collect();
    guess.add_outer(field, field.inverse(&across[column])?, &down, &across);
    Some(())
}

/// Absorbs crosses at symbol `x` until `guess` is right on all `checked` entries and on one that
/// no cross went through. Returns their pivots.
pub async fn complete(
    slices: &mut dyn Slices,
    x: i64,
    guess: &mut Matrix<u64>,
    checked: &[Entry],
) -> Result<Vec<Entry>, Stop> {
    let size = guess.size();
    let mut pivots: Vec<Entry> = Vec::new();
    loop {
        let is_free = |&(row, column): &Entry| pivots.iter().all(|p| p.0 != row && p.1 != column);
        let mut entries: Vec<Entry> = checked.iter().copied().filter(is_free).collect();
        if entries.is_empty() {
            entries.extend((0..size * size).rev().map(|at| (at / size, at % size)).find(is_free));
        }
        let values = slices.ask(entries.iter().map(|&entry| Cell::new(x, entry)).collect()).await?;
        let Some((pivot, _)) = entries.into_iter().zip(values).find(|&(e, y)| guess[e] != y) else {
            return Ok(pivots);
        };
        let values = slices.ask(crosses(x, size, &[pivot]).collect()).await?;
        absorb(slices.field(), guess, pivot, &values).expect("the pivot differs");
        pivots.push(pivot);
    }
}
