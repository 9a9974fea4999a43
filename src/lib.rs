//! Learns symbolic weighted finite automata, state machines and regexes from black boxes.
//!
//! To learn a function in your own process, start at [`learn`]. To run the service, use the
//! `swfa` binary. Each module uses only those before it in this list:
//!
//! 1. [`algebra`]: semirings, fields and linear algebra
//! 2. [`automata`]: alphabets, guards, models and their operations
//! 3. [`learn`]: learners, and the tester for black boxes
//! 4. [`formats`]: JSON, expressions, regexes, data files, DOT, drawings and AT&T text
//! 5. `store`, `session`, `http`, `web`, `cli`: the service, its page and its command line

pub mod algebra;
pub mod automata;
#[doc(hidden)]
pub mod cli;
pub mod formats;
mod http;
pub mod learn;
mod session;
mod store;
mod web;
