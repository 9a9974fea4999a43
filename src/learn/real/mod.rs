//! Real weights: models that are fitted to floating-point answers, recorded values or a sample.
//!
//! ```
//! use swfa::automata::{Alphabet, Interval, Word};
//! use swfa::learn::{BlackBox, Settings, Tuning, block_on, learn_real};
//!
//! let settings = Settings::for_reals(Alphabet::Real(Interval { min: -1.0, max: 1.0 }));
//! let mut smoothed = BlackBox::new(|word: &Word| {
//!     Some(word.reals().fold(0.0, |level, x| 0.9 * level + 0.1 * x))
//! });
//! let outcome = block_on(learn_real(&settings, &Tuning::default(), &[], &mut smoothed));
//!
//! assert_eq!(outcome.model.unwrap().states(), 2);
//! assert!(outcome.fit.unwrap().error < 1e-12);
//! ```

mod active;
mod basis;
mod candidate;
mod data;
mod distribution;
mod gradients;
mod recorded;
mod refine;
mod report;
mod search;
mod spectral;
mod stability;
mod system;
mod thesis;

mod tuning;
mod validation;

pub use active::learn_real;
pub use basis::MAX_FITTED_DEGREE;
pub use data::{Run, predictions};
pub use distribution::fit_sample;
pub use recorded::{MIN_RECORDED_VALUES, fit_recordings};
pub use report::{Fit, Measure, Unwatched, Watcher};
pub use spectral::Norm;
pub use tuning::{MAX_MASK_SIZE, Tuning, check_size};
