//! The learners, the tester, and the interface through which they ask their questions.
//! Nothing here knows about clocks, runtimes, SQL or JSON.
//!
//! A learner is straight-line `async` code that awaits only its [`Teacher`]. With a teacher that
//! answers at once, [`block_on`] runs it to its end:
//!
//! ```
//! use swfa::algebra::{Rational, Rationals};
//! use swfa::automata::{Alphabet, Word};
//! use swfa::learn::{BlackBox, BuiltIn, Settings, block_on, learn_swfa};
//!
//! let settings = Settings::new(Alphabet::Integer { min: -100, max: 100 });
//! let mut squares = BlackBox::new(|word: &Word| {
//!     Rational::from(word.numbers().map(|x| x * x).sum::<i64>())
//! });
//! let guards = BuiltIn::default_for(&settings);
//! let outcome = block_on(learn_swfa(Rationals, guards, &settings, &mut squares));
//!
//! let model = outcome.model.unwrap();
//! assert_eq!(model.states(), 2);
//! assert_eq!(model.value(&Word::from_iter([3, 4])), Rational::from(25));
//! ```
//!
//! With real weights a black box gives `None` for a word without a value, and the outcome has the
//! error on words that the model was not fitted to:
//!
//! ```
//! use swfa::automata::{Alphabet, Interval, Word};
//! use swfa::learn::{BlackBox, Settings, Tuning, block_on, learn_real};
//!
//! let settings = Settings::for_reals(Alphabet::Real(Interval { min: -1.0, max: 1.0 }));
//! let mut filter = BlackBox::new(|word: &Word| Some(word.reals().fold(0.0, |y, x| 0.8 * y + x)));
//! let outcome = block_on(learn_real(&settings, &Tuning::default(), &[], &mut filter));
//!
//! assert_eq!(outcome.model.unwrap().states(), 2);
//! assert!(outcome.fit.unwrap().error < 1e-9);
//! ```

mod ballot;
mod diagnosis;
mod guards;
mod machine;
mod oracle;
mod outcome;
mod pattern;
mod real;
mod settings;
mod swfa;
mod symptoms;
mod teacher;
mod testing;
mod trial;

pub(crate) use ballot::Ballot;
pub use guards::{BuiltIn, Cell, Entry, GuardLearner, GuardReport, Parameters, Slices, Step};
pub(crate) use guards::{MAX_DEGREE, MAX_PIECES};
pub(crate) use machine::UNKNOWN_OUTPUT;
pub use machine::{infer_machine, learn_machine};
pub use outcome::{Halt, Limit, Outcome, Stop, Tally};
pub use real::{
    Fit, MIN_RECORDED_VALUES, Measure, Norm, Run, Tuning, Unwatched, Watcher, fit_recordings,
    fit_sample, learn_real,
};
pub(crate) use real::{check_size, predictions};
pub use settings::{Algorithm, Effort, Limits, Settings};
pub use swfa::learn_swfa;
pub use teacher::{BlackBox, Event, TableReport, Teacher, Verdict, block_on};
