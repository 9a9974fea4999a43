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
mod teacher;
mod testing;
mod trial;

pub use ballot::Ballot;
pub use guards::{
    BuiltIn, Cell, Entry, GuardLearner, GuardReport, MAX_DEGREE, MAX_PIECES, Parameters, Slices,
    Step,
};
pub use machine::{UNKNOWN_OUTPUT, infer_machine, learn_machine};
pub use outcome::{Halt, Limit, Outcome, Stop, Tally};
pub use real::{
    Fit, MAX_FITTED_DEGREE, MAX_MASK_SIZE, MIN_RECORDED_VALUES, Measure, Norm, Run, Tuning,
    Unwatched, Watcher, check_size, fit_recordings, fit_sample, learn_real, predictions,
};
pub use settings::{Algorithm, Effort, Limits, Settings};
pub use swfa::learn_swfa;
pub use teacher::{BlackBox, Event, TableReport, Teacher, Verdict, block_on};
