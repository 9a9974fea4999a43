//! Real weights: models that are fitted to floating-point answers, recorded values or a sample.

mod active;
mod basis;
mod candidate;
mod data;
mod distribution;
mod encoded;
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

pub use data::{Run, predictions};
pub use distribution::fit_sample;
pub use recorded::{MIN_RECORDED_VALUES, fit_recordings};
pub use report::{Fit, Measure, Unwatched, Watcher};
pub use spectral::Norm;
pub use tuning::{Tuning, check_size};
