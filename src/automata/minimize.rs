//! Minimization and equivalence, over an exact field.
//!
//! Over the rationals, ranks are decided modulo a random prime of 64 bits, and a minimized
//! automaton is checked against the original modulo another. A word that tells two automata apart is
//! proof. "Equivalent" is wrong with a chance below 2⁻⁴⁰.

use std::collections::BTreeMap;

use super::linear::{Image, Linear, Sparse};
use super::search::Search;
use super::{Budget, GuardAlgebra, OperationError, Swfa, Transition, Word};
use crate::algebra::{
    Echelon, ExactField, LiftBudget, Matrix, PrimeField, ProductSum, Random, Semiring,
    random_stream,
};

type Result<T> = std::result::Result<T, OperationError>;

impl<K: ExactField> Swfa<K> {
    /// A shortest word on which the two automata differ. They share an alphabet and a field.
    pub fn difference(&self, other: &Self) -> Result<Option<Word>> {
        let field = &self.semiring;
        // The operands exist already, so their sum needs no budget of its own.
        let gap = self.sum(&other.scaled(&field.neg(&field.one())), &mut Budget(usize::MAX))?;
        let image = working_image(field, &Linear::new(&gap)?, &mut fresh_random())?;
        let shows = |weights: &[u64]| image.field.dot(weights, &image.finals) != 0;
        let search = Search::forward(&image, shows);
        Ok(search
            .vectors
            .last()
            .filter(|last| shows(last))
            .map(|_| search.word(search.vectors.len() - 1)))
    }

    /// An equivalent automaton with the fewest states. Where states only have to be dropped or
    /// merged, the others keep their guards.
    pub fn minimized(&self) -> Result<Self> {
        let merged = self.merged(&mut Budget(usize::MAX))?;
        let (linear, mut random) = (Linear::new(&merged)?, fresh_random());
        loop {
            let image = working_image(&self.semiring, &linear, &mut random)?;
            let plan = Plan::new(&image);
            if plan.rows.len() == merged.states() {
                return Ok(merged);
            }
            let minimal = plan.carry_out(&merged, &linear, &image, &mut random)?;
            match merged.difference(&minimal) {
                Ok(Some(_)) => {}
                // Too large to compare is no evidence against it.
                Ok(None) | Err(_) => return Ok(minimal),
            }
        }
    }
}

/// The results do not depend on the primes, so nothing is gained by seeding them.
fn fresh_random() -> Random {
    random_stream(rand::random(), &[])
}

fn working_image<K: ExactField>(
    field: &K,
    linear: &Linear<K>,
    random: &mut Random,
) -> Result<Image> {
    loop {
        if let Some(image) = linear.image(field.working_field(random))? {
            return Ok(image);
        }
    }
}

/// With F the basis of reachable weights and B that of observable ones, a largest nonsingular
/// block H of F·Bᵀ gives the minimal automaton x ↦ F·Δ(x)·Bᵀ·H⁻¹.
struct Plan<'a> {
    forward: Search<'a>,
    backward: Search<'a>,
    /// The pivots of the rows of F and of B that make up H.
    rows: Vec<usize>,
    columns: Vec<usize>,
}

/// Matrix, row and column. The two matrices after the basis functions' hold the final weights in
/// their first column and the initial weights in their first row.
type Position = (usize, usize, usize);

impl<'a> Plan<'a> {
    fn new(image: &'a Image) -> Self {
        let (forward, backward) = (Search::forward(image, |_| false), Search::backward(image));
        let mut block = Echelon::new(image.field, backward.vectors.len());
        let products = |row: &[u64]| {
            sparse_products(image.field, row, backward.basis.rows().map(|(_, column)| column))
        };

        let is_trivial =
            [&forward, &backward].iter().all(|search| search.vectors.len() == image.initial.len());
        let independent =
            forward.basis.rows().filter(|(_, row)| is_trivial || block.insert(&products(row)));
        let rows = independent.map(|(pivot, _)| pivot).collect();
        let pivots: Vec<usize> = backward.basis.rows().map(|(pivot, _)| pivot).collect();
        let columns = block.rows().map(|(index, _)| pivots[index]).collect();
        Self { forward, backward, rows, columns }
    }

    fn carry_out<K: ExactField>(
        &self,
        swfa: &Swfa<K>,
        linear: &Linear<K>,
        image: &Image,
        random: &mut Random,
    ) -> Result<Swfa<K>> {
        let (field, states) = (&swfa.semiring, self.rows.len());
        let positions: Vec<Position> =
            self.weights(image)?.into_iter().flatten().map(|(at, _)| at).collect();
        let lifted = field.lift(LiftBudget::MODEL, random, |prime| {
            let Some(image) = linear.image(prime)? else { return Ok(None) };
            // Entries that vanish modulo one prime alone are too rare to plan for: the check of
            // the result catches them.
            let weights = self.weights(&image)?.filter(|weights| weights.len() == positions.len());
            Ok(weights.map(|weights| weights.into_iter().map(|(_, weight)| weight).collect()))
        })?;
        let [mut initial, mut finals] = [(); 2].map(|()| vec![field.zero(); states]);
        let mut guards = BTreeMap::<_, Vec<_>>::new();
        for ((index, from, to), weight) in
            positions.into_iter().zip(lifted.ok_or(OperationError::TooLarge)?)
        {
            match index.checked_sub(image.matrices.len()) {
                None => guards.entry((from, to)).or_default().push((index, weight)),
                Some(0) => finals[from] = weight,
                Some(_) => initial[to] = weight,
            }
        }
        let mut budget = Budget::MODEL;
        let transition = |((from, to), coordinates)| {
            let guard = linear.guard(coordinates)?;
            budget.spend(guard.size(field))?;
            Ok(Transition { from, to, guard })
        };
        let transitions = guards.into_iter().map(transition).collect::<Result<_>>()?;
        Ok(Swfa {
            semiring: field.clone(),
            alphabet: swfa.alphabet.clone(),
            initial,
            finals,
            transitions,
        })
    }

    /// The nonzero weights of the minimal automaton. `None` if the prime is unlucky.
    fn weights(&self, image: &Image) -> Result<Option<Vec<(Position, u64)>>> {
        let Some(sides) = self.sides(image) else { return Ok(None) };
        let mut weights = Vec::new();
        for (index, matrix) in image.matrices.iter().enumerate() {
            let product = sides.around(matrix).into_iter();
            weights.extend(product.map(|(row, column, weight)| ((index, row, column), weight)));
            Budget::MODEL.clone().spend(weights.len() * Budget::WEIGHT)?;
        }
        let last = image.matrices.len();
        let finals = sides
            .apply(&sides.left, &image.finals)
            .map(|(state, weight)| ((last, state, 0), weight));
        let initial = sides
            .apply(&sides.right, &image.initial)
            .map(|(state, weight)| ((last + 1, 0, state), weight));
        weights.extend(finals.chain(initial));
        Ok(Some(weights))
    }

    fn sides(&self, image: &Image) -> Option<Sides> {
        let (field, states) = (image.field, self.rows.len());
        let (forward, backward) = (self.forward.replay(image)?, self.backward.replay(image)?);
        let chosen = |search: &'_ Search<'_>, pivots: &[usize]| {
            let rows = search.basis.rows().filter(|(pivot, _)| pivots.binary_search(pivot).is_ok());
            Some(rows.map(|(_, row)| row.to_vec()).collect::<Vec<_>>())
                .filter(|rows| rows.len() == states)
        };
        let (rows, columns) = (chosen(&forward, &self.rows)?, chosen(&backward, &self.columns)?);
        let mut block = columns
            .iter()
            .flat_map(|column| sparse_products(field, column, rows.iter().map(Vec::as_slice)));
        let inverse = Matrix::take(states, &mut block).inverse(field)?;
        let solved = |column: Vec<u64>| {
            sparse_products(field, &column, (0..states).map(|row| inverse.row(row)))
        };

        let across = |vectors: &[Vec<u64>], old: usize| {
            vectors.iter().map(|vector| vector[old]).collect::<Vec<_>>()
        };
        let old_states = 0..image.initial.len();
        Some(Sides {
            field,
            states,
            left: old_states.clone().map(|old| nonzero(across(&rows, old)).collect()).collect(),
            right: old_states.map(|old| nonzero(solved(across(&columns, old))).collect()).collect(),
        })
    }
}

/// The dot product of `vector`, which is often mostly zeros, with each of `others`.
fn sparse_products<'a>(
    field: PrimeField,
    vector: &[u64],
    others: impl Iterator<Item = &'a [u64]>,
) -> Vec<u64> {
    let entries: Vec<_> = nonzero(vector.to_vec()).collect();
    let product = |other: &[u64]| {
        let mut sum = ProductSum::default();
        entries.iter().for_each(|&(index, weight)| sum.add(weight, other[index]));
        field.total(sum)
    };
    others.map(product).collect()
}

fn nonzero(vector: Vec<u64>) -> impl Iterator<Item = (usize, u64)> {
    vector.into_iter().enumerate().filter(|&(_, weight)| weight != 0)
}

/// For each old state, its nonzero weights in the new ones.
type Side = Vec<Vec<(usize, u64)>>;

/// F and Bᵀ·H⁻¹, which take a matrix on the old states to one on the new.
struct Sides {
    field: PrimeField,
    states: usize,
    left: Side,
    right: Side,
}

impl Sides {
    fn apply(&self, side: &Side, vector: &[u64]) -> impl Iterator<Item = (usize, u64)> + use<> {
        let mut sums = vec![ProductSum::default(); self.states];
        for (old, &weight) in vector.iter().enumerate().filter(|(_, weight)| **weight != 0) {
            side[old].iter().for_each(|&(new, factor)| sums[new].add(weight, factor));
        }
        nonzero(self.totals(&sums))
    }

    fn around(&self, matrix: &Sparse<u64>) -> Sparse<u64> {
        let mut rows = vec![Vec::new(); self.states];
        for &(from, to, weight) in matrix {
            for &(new, factor) in &self.left[from] {
                if rows[new].is_empty() {
                    rows[new] = vec![ProductSum::default(); self.left.len()];
                }
                rows[new][to].add(weight, factor);
            }
        }
        let touched = rows.iter().enumerate().filter(|(_, row)| !row.is_empty());
        touched
            .flat_map(|(i, row)| {
                self.apply(&self.right, &self.totals(row)).map(move |(j, weight)| (i, j, weight))
            })
            .collect()
    }

    fn totals(&self, sums: &[ProductSum]) -> Vec<u64> {
        sums.iter().map(|&sum| self.field.total(sum)).collect()
    }
}
