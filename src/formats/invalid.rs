//! The error for input that cannot be used.

use std::fmt::{self, Display};

/// Names the field and the cause: `answers[2].word[0]: 40000 is outside the alphabet`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Invalid {
    /// The path to the offending value. Empty for the input as a whole.
    pub field: String,
    /// What is wrong with it.
    pub cause: String,
    /// The input is not even JSON.
    pub malformed: bool,
}

impl Invalid {
    /// For the input as a whole.
    pub fn new(cause: impl Display) -> Self {
        Self { field: String::new(), cause: cause.to_string(), malformed: false }
    }

    /// The same error, seen from the value that holds `field`.
    pub(crate) fn at(mut self, field: impl Display) -> Self {
        let dot = if self.field.is_empty() || self.field.starts_with('[') { "" } else { "." };
        self.field = format!("{field}{dot}{}", self.field);
        self
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.cause),
            field => write!(f, "{field}: {}", self.cause),
        }
    }
}

/// Builds up the path of an error as it travels outward.
pub trait Located {
    fn at(self, field: impl Display) -> Self;
}

impl<T> Located for Result<T, Invalid> {
    fn at(self, field: impl Display) -> Self {
        self.map_err(|invalid| invalid.at(field))
    }
}

/// `text` if it is short enough to quote, else its two ends.
pub fn excerpt(text: impl Display) -> String {
    const KEPT: usize = 120;
    let text = text.to_string();
    if text.len() <= 2 * KEPT {
        return text;
    }
    let (head, tail) = (text.floor_char_boundary(KEPT), text.ceil_char_boundary(text.len() - KEPT));
    format!("{}…{}", &text[..head], &text[tail..])
}

/// An error in one line of a file.
pub(super) fn fault(line: usize, cause: impl Display) -> Invalid {
    Invalid::new(format!("line {line}: {cause}"))
}
