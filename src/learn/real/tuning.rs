//! The choices that a fit makes by itself, unless it is told.

use super::Norm;
use super::basis::{Basis, MAX_FITTED_DEGREE, extent};
use super::search::MAX_PARAMETERS;
use super::spectral::Mask;
use super::system::System;
use crate::automata::{Alphabet, GuardClass, Symbol, Word};

/// The most prefixes, or suffixes, in a mask.
const MAX_MASK_SIZE: usize = 100_000;

/// What is `None` is chosen on held-out data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuning {
    /// With `Piecewise` or `Intervals`, a black box is searched for borders. Default: polynomials.
    pub guards: Option<GuardClass>,
    /// The absolute error that an answer may have.
    pub tolerance: Option<f64>,
    /// How many the model has.
    pub states: Option<usize>,
    /// Of the guards.
    pub degree: Option<usize>,
    /// The strength of the ridge penalty; the weight τ of the norm in the thesis's completion; or
    /// the pseudo-count of a distribution.
    pub regularization: Option<f64>,
    /// The rows of the Hankel block. The empty word is added.
    pub prefixes: Option<Vec<Word>>,
    /// Its columns, likewise.
    pub suffixes: Option<Vec<Word>>,
    /// How many prefixes and suffixes are picked, where they are not given.
    pub mask_size: Option<usize>,
    /// The symbols σ at which guards are sampled.
    pub symbols: Option<Vec<Symbol>>,
    /// What completes a Hankel block with gaps. Default: the nuclear norm.
    pub norm: Option<Norm>,
}

impl Tuning {
    /// Fails with the name of a field that is out of its range, and the cause.
    pub fn check(&self) -> Result<(), (&'static str, String)> {
        let counts = [
            ("degree", self.degree, 0..=MAX_FITTED_DEGREE),
            ("mask_size", self.mask_size, 1..=MAX_MASK_SIZE),
            ("prefixes", self.prefixes.as_ref().map(Vec::len), 0..=MAX_MASK_SIZE),
            ("suffixes", self.suffixes.as_ref().map(Vec::len), 0..=MAX_MASK_SIZE),
            ("symbols", self.symbols.as_ref().map(Vec::len), 1..=MAX_MASK_SIZE),
        ];
        for (field, count, range) in counts {
            if let Some(count) = count.filter(|count| !range.contains(count)) {
                return Err((
                    field,
                    format!("{count} is not from {} to {}", range.start(), range.end()),
                ));
            }
        }
        match self.regularization.filter(|strength| !(0.0..=1e12).contains(strength)) {
            Some(strength) => {
                Err(("regularization", format!("{strength:?} is not from 0 to 1e12")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn fixes_mask(&self) -> bool {
        self.mask_size.is_some() || self.prefixes.is_some() || self.suffixes.is_some()
    }

    /// `own`, with each part replaced that was given.
    pub(super) fn mask(&self, own: Mask) -> Mask {
        Mask::new(
            self.prefixes.clone().unwrap_or(own.prefixes),
            self.suffixes.clone().unwrap_or(own.suffixes),
            self.symbols.clone().unwrap_or(own.symbols),
        )
    }
}

/// Refuses a shape with too many parameters. A fit that cannot start from a spectral solution has
/// to refine them all, which allows fewer.
pub fn check_size(alphabet: &Alphabet, tuning: &Tuning, must_refine: bool) -> Result<(), String> {
    const MAX_TERMS: usize = 500;
    const MAX_SPECTRAL_PARAMETERS: usize = 1 << 20;
    let functions = Basis::new(alphabet, extent(alphabet), 0).size_at(tuning.degree.unwrap_or(1));
    let (states, most) = (
        tuning.states.unwrap_or(1),
        if must_refine { MAX_PARAMETERS } else { MAX_SPECTRAL_PARAMETERS },
    );
    if alphabet.names() == 0 && functions > MAX_TERMS {
        return Err(format!(
            "a polynomial of this degree has {functions} terms, and at most {MAX_TERMS} can be fitted"
        ));
    }
    if System::size_of(states, functions) > most {
        return Err(format!(
            "{states} states with {functions} coefficients in each guard are more than the {most} parameters that can be fitted; \
             use fewer states or symbols, or a lower degree"
        ));
    }
    Ok(())
}
