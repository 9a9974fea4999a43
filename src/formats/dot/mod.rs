//! Machines in the DOT dialects that learning tools write.

mod dialect;
mod graph;
mod label;
mod read;
mod scanner;
mod write;

pub use read::read;
pub use write::write;

use super::invalid::fault;
use scanner::Scanner;

/// Whether the text starts as a graph does.
pub fn is_dot(text: &str) -> bool {
    let first = Scanner::new(text).next();
    first
        .is_ok_and(|token| ["digraph", "strict", "graph"].iter().any(|word| token.is_keyword(word)))
}
