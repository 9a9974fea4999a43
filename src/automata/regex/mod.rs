//! Regular expressions over text, and the ways between them and DFAs.

mod char_set;
mod choice;
mod eliminate;
mod flatten;
mod fold;
mod nfa;

use std::sync::Arc;

pub use char_set::CharSet;
pub use eliminate::{MAX_REGEX_DEPTH, MAX_REGEX_LENGTH};

/// How often a part comes: at least, and at most.
pub type Counts = (u32, Option<u32>);

/// Matches whole strings. The constructors simplify, and the variants do not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Regex {
    Set(CharSet),
    Sequence(Arc<[Regex]>),
    Choice(Arc<[Regex]>),
    Repeat(Arc<Regex>, Counts),
}

impl Regex {
    /// Matches the empty string only.
    pub fn empty() -> Self {
        Self::Sequence(Arc::default())
    }

    /// Matches no string.
    pub fn nothing() -> Self {
        Self::Set(CharSet::default())
    }

    pub fn literal(text: impl IntoIterator<Item = char>) -> Self {
        Self::sequence(text.into_iter().map(|character| Self::Set(CharSet::from_iter([character]))))
    }

    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut items: Vec<Self> = Vec::new();
        for part in parts {
            if part == Self::nothing() {
                return part;
            }
            for item in part.items() {
                let (base, (least, most)) = item.counted();
                match items.last_mut() {
                    Some(last) if last.counted().0 == base => {
                        let (before, limit) = last.counted().1;
                        let most = limit.zip(most).map(|(a, b)| a.saturating_add(b));
                        *last =
                            Self::Repeat(base.clone().into(), (before.saturating_add(least), most));
                    }
                    _ => items.push(item.clone()),
                }
            }
        }
        if items.len() == 1 { items.remove(0) } else { Self::Sequence(items.into()) }
    }

    pub fn repeat(self, (least, most): Counts) -> Self {
        if most == Some(0) || self == Self::empty() || (least == 0 && self == Self::nothing()) {
            return Self::empty();
        }
        if (least, most) == (1, Some(1))
            || self == Self::nothing()
            || (most == Some(1) && self.is_nullable())
        {
            return self;
        }
        // Counts multiply, unless that leaves gaps as in (a{2})?.
        match self.counted() {
            (base, (inner, limit)) if inner <= 1 || most == Some(least) => {
                let most = limit.zip(most).map(|(a, b)| a.saturating_mul(b));
                Self::Repeat(base.clone().into(), (inner.saturating_mul(least), most))
            }
            _ => Self::Repeat(self.into(), (least, most)),
        }
    }

    /// As a sequence, which may have one item.
    pub fn items(&self) -> &[Self] {
        if let Self::Sequence(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// As a repeat, which may be of exactly one.
    fn counted(&self) -> (&Self, Counts) {
        if let Self::Repeat(base, counts) = self { (base, *counts) } else { (self, (1, Some(1))) }
    }

    fn is_nullable(&self) -> bool {
        match self {
            Self::Set(_) => false,
            Self::Sequence(items) => items.iter().all(Self::is_nullable),
            Self::Choice(options) => options.iter().any(Self::is_nullable),
            Self::Repeat(base, (least, _)) => *least == 0 || base.is_nullable(),
        }
    }

    /// About how many characters it takes to write.
    pub fn length(&self) -> usize {
        match self {
            Self::Set(set) => set.length(),
            Self::Sequence(items) => items.iter().map(Self::length).sum(),
            Self::Choice(options) => {
                1 + options.iter().map(|option| 1 + option.length()).sum::<usize>()
            }
            Self::Repeat(base, (least, most)) => {
                let brackets = if matches!(**base, Self::Set(_) | Self::Choice(_)) { 0 } else { 2 };
                let counts = match (least, most) {
                    (0, Some(1)) | (0 | 1, None) => 1,
                    _ if *most == Some(*least) => 3,
                    _ => 5,
                };
                base.length() + brackets + counts
            }
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Set(_) => 0,
            Self::Sequence(parts) | Self::Choice(parts) => {
                1 + parts.iter().map(Self::depth).max().unwrap_or(0)
            }
            Self::Repeat(base, _) => 1 + base.depth(),
        }
    }

    /// The same with `change` applied to each direct part.
    fn rebuilt(&self, change: impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Set(_) => self.clone(),
            Self::Sequence(items) => Self::sequence(items.iter().map(change)),
            Self::Choice(options) => Self::Choice(options.iter().map(change).collect()),
            Self::Repeat(base, counts) => change(base).repeat(*counts),
        }
    }

    /// Matches the same strings backward.
    fn reversed(&self) -> Self {
        match self {
            Self::Sequence(items) => Self::sequence(items.iter().rev().map(Self::reversed)),
            _ => self.rebuilt(Self::reversed),
        }
    }
}
