//! The sets that symbols come from.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{GuardClass, Span};

/// The symbols that words are made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// At least one name. A symbol is a position in this set.
    Finite(Arc<IndexSet<String>>),
    /// From `min` to `max`, inclusive.
    Integer { min: i64, max: i64 },
    /// All Unicode scalar values.
    Text,
}

impl Alphabet {
    pub fn finite<T: Into<String>>(names: impl IntoIterator<Item = T>) -> Self {
        Self::Finite(Arc::new(names.into_iter().map(Into::into).collect()))
    }

    /// All symbols, as numbers.
    pub fn span(&self) -> Span {
        match self {
            Self::Finite(names) => Span::integers(0, names.len() as i64 - 1),
            Self::Integer { min, max } => Span::integers(*min, *max),
            Self::Text => Span::TEXT,
        }
    }

    /// # Panics
    /// Unless the alphabet is finite and has this position.
    pub fn name_of(&self, position: i64) -> &str {
        let Self::Finite(names) = self else { panic!("only a finite alphabet names its symbols") };
        &names[position as usize]
    }

    /// The symbol with this name, in a finite alphabet.
    pub fn position_of(&self, name: &str) -> Option<i64> {
        let Self::Finite(names) = self else { return None };
        names.get_index_of(name).map(|position| position as i64)
    }

    /// The guard classes that mean something here. The first is the default.
    pub fn guard_classes(&self) -> &'static [GuardClass] {
        match self {
            Self::Finite(_) => &[GuardClass::Table],
            Self::Integer { .. } | Self::Text => {
                &[GuardClass::Piecewise, GuardClass::Polynomial, GuardClass::Intervals]
            }
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Finite(_) => "finite",
            Self::Integer { .. } => "integer",
            Self::Text => "text",
        }
    }
}
