//! Semirings, fields and linear algebra. Nothing here knows about automata.
//!
//! Elimination never runs on rationals. It runs modulo word-size primes ([`PrimeField`]),
//! and [`ExactField::lift`] recovers the rational result from those images.

mod echelon;
pub(crate) mod floats;
mod integers;
mod interpolation;
mod lift;
mod matrix;
mod prime_field;
mod rational;
mod semiring;
mod semirings;

pub(crate) use echelon::Echelon;
pub(crate) use integers::Integers;
pub(crate) use interpolation::horner;
pub use interpolation::{Interpolant, interpolate};
pub use lift::LiftBudget;
pub use matrix::Matrix;
pub use prime_field::PrimeField;
pub(crate) use prime_field::ProductSum;
pub use rational::{MAX_DIGITS, NumberError, Rational, Rationals};
pub use semiring::{ExactField, Field, Semiring};
pub use semirings::{Booleans, Naturals, Reals, Tropical};

/// The seeded generator behind every random choice. Its output is the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// An independent stream of random choices, named by `labels`.
pub fn random_stream(seed: u64, labels: &[u64]) -> Random {
    use rand::{Rng, SeedableRng};
    let start = Random::seed_from_u64(seed);
    labels.iter().fold(start, |mut random, label| Random::seed_from_u64(random.next_u64() ^ label))
}
