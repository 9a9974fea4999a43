//! Recovers a vector of fractions from its images modulo many primes.
//!
//! One random combination of the entries is reconstructed as a fraction (Wang's half-way
//! Euclid). That gives the common denominator and the size of the numerators, so every other
//! entry costs one Chinese remaindering. Each step is quadratic in the length of the numbers.

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rand::Rng;

use super::integers::LongSum;
use super::{Field, PrimeField, Random, Rational, Semiring};

/// Keeps every lifted number under the limit on a number's size.
const MAX_PRIMES: usize = 4096;

/// A result is believed once it is this many bits shorter than a random one would be.
const MARGIN_BITS: usize = 64;

/// The most residues (entries times primes) that a lift may compute.
#[derive(Clone, Copy, Debug)]
pub struct LiftBudget(pub usize);

impl LiftBudget {
    /// Room for a dense model of about 170 states with quadratic guards.
    pub const MODEL: Self = Self(32 << 20);
}

struct Image {
    field: PrimeField,
    residues: Vec<u64>,
}

pub(super) fn rationals<E>(
    budget: LiftBudget,
    random: &mut Random,
    mut image: impl FnMut(PrimeField) -> Result<Option<Vec<u64>>, E>,
) -> Result<Option<Vec<Rational>>, E> {
    let mut images: Vec<Image> = Vec::new();
    let mut mixer: Vec<u64> = Vec::new();
    let (mut mixture, mut modulus) = (UBig::ZERO, UBig::ONE);
    let mut next_attempt = 3;
    for _ in 0..MAX_PRIMES {
        let field = PrimeField::random(random);
        let Some(scale) = field.inverse(&(&modulus % field.modulus())) else { continue };
        let Some(residues) = image(field)? else { continue };
        mixer.resize_with(residues.len(), || random.next_u64() >> 44 | 1);
        let missing = field.sub(&field.dot(&mixer, &residues), &(&mixture % field.modulus()));
        mixture += &modulus * field.mul(&missing, &scale);
        modulus *= field.modulus();
        images.push(Image { field, residues });

        let exhausted = images.len() * mixer.len() > budget.0 || images.len() == MAX_PRIMES;
        if images.len() >= next_attempt || exhausted {
            next_attempt = images.len() + images.len().div_ceil(10);
            let lifted = fraction(&mixture, &modulus)
                .and_then(|(above, below)| entries(&images, above.bit_len(), below));
            if lifted.is_some() || exhausted {
                return Ok(lifted);
            }
        }
    }
    Ok(None)
}

/// The fraction with this residue whose two parts together are clearly shorter than the modulus.
fn fraction(residue: &UBig, modulus: &UBig) -> Option<(IBig, UBig)> {
    let (mut previous, mut remainder) = (modulus.clone(), residue.clone());
    let (mut previous_factor, mut factor) = (IBig::ZERO, IBig::ONE);
    while remainder.bit_len() + factor.bit_len() + MARGIN_BITS > modulus.bit_len() {
        if remainder.is_zero() {
            return None;
        }
        let (quotient, rest) = previous.div_rem(&remainder);
        let next_factor = previous_factor - IBig::from(quotient) * &factor;
        (previous, remainder) = (remainder, rest);
        (previous_factor, factor) = (factor, next_factor);
    }
    let (sign, denominator) = factor.into_parts();
    Some((IBig::from_parts(sign, remainder), denominator))
}

/// All entries, given the size of their mixture's numerator and its denominator.
fn entries(images: &[Image], mut bits: usize, mut denominator: UBig) -> Option<Vec<Rational>> {
    'denominators: loop {
        let needed = (bits + 2 * MARGIN_BITS).div_ceil(63).min(images.len());
        let remainders = Remainders::new(&images[..needed], &denominator);
        let mut numerators = Vec::with_capacity(images[0].residues.len());
        for index in 0..images[0].residues.len() {
            if let Some(numerator) = remainders.integer(index) {
                numerators.push(numerator);
                continue;
            }
            // A small factor of the denominator cancelled in the mixture.
            let all = Remainders::new(images, &denominator);
            let (above, factor) = fraction(&all.residue(index), &all.modulus)?;
            bits = (bits + factor.bit_len()).max(above.bit_len());
            denominator *= factor;
            continue 'denominators;
        }
        return Some(lowest_terms(numerators, &denominator));
    }
}

/// Chinese remaindering of the entries, each multiplied by a fixed number.
struct Remainders<'a> {
    images: &'a [Image],
    modulus: UBig,
    /// For each prime, the product of the others, and the multiplier divided by that product.
    terms: Vec<(UBig, u64)>,
}

impl<'a> Remainders<'a> {
    fn new(images: &'a [Image], multiplier: &UBig) -> Self {
        let modulus: UBig = images.iter().map(|image| UBig::from(image.field.modulus())).product();
        let term = |Image { field, .. }: &Image| {
            let others = &modulus / field.modulus();
            let scale = field.div(&(multiplier % field.modulus()), &(&others % field.modulus()));
            (others, scale.expect("the primes are distinct"))
        };
        Self { images, terms: images.iter().map(term).collect(), modulus }
    }

    fn residue(&self, index: usize) -> UBig {
        let mut sum = LongSum::default();
        for (image, (others, scale)) in self.images.iter().zip(&self.terms) {
            sum.add(others.as_words(), &[image.field.mul(&image.residues[index], scale)]);
        }
        sum.total() % &self.modulus
    }

    fn integer(&self, index: usize) -> Option<IBig> {
        let is_short = |bits: usize| bits + MARGIN_BITS - 2 <= self.modulus.bit_len();
        let residue = self.residue(index);
        if is_short(residue.bit_len()) {
            return Some(residue.into());
        }
        let magnitude = &self.modulus - residue;
        is_short(magnitude.bit_len()).then(|| -IBig::from(magnitude))
    }
}

/// One long gcd for each group of numerators finds the few factors that any of them can cancel.
fn lowest_terms(numerators: Vec<IBig>, denominator: &UBig) -> Vec<Rational> {
    let mut fractions = Vec::with_capacity(numerators.len());
    for group in numerators.chunks(16) {
        let remainders: Vec<UBig> = group.iter().map(|n| n.unsigned_abs() % denominator).collect();
        let nonzero = remainders.iter().filter(|remainder| !remainder.is_zero());
        let product = nonzero.fold(UBig::ONE, |product, factor| product * factor % denominator);
        let cancellable = product.gcd(denominator);
        for (numerator, remainder) in group.iter().zip(remainders) {
            let common =
                if remainder.is_zero() { denominator.clone() } else { remainder.gcd(&cancellable) };
            let below = IBig::from(denominator / &common);
            fractions.push(Rational::in_lowest_terms(numerator / IBig::from(common), below));
        }
    }
    fractions
}
