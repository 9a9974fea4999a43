//! The sets that symbols come from.

use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{GuardClass, OperationError, Span, Symbol, Value, Word};

/// The symbols that words are made of.
#[derive(Clone, Debug)]
pub enum Alphabet {
    /// At least one name. A symbol is a position in this set.
    Finite(Arc<IndexSet<String, RandomState>>),
    /// A range of integers.
    Integer {
        /// The lowest.
        min: i64,
        /// The highest.
        max: i64,
    },
    /// All Unicode scalar values.
    Text,
    /// Floats. The weights must be real too.
    Real(Interval),
    /// One float for each channel. The weights must be real too.
    Vector(Arc<[Interval]>),
    /// Each symbol is a whole word over another alphabet, and each guard an automaton.
    Word(Arc<Alphabet>),
}

/// The finite floats from `min` to `max`, inclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lowest.
    pub min: f64,
    /// The highest.
    pub max: f64,
}

impl Interval {
    /// False for NaN.
    pub fn contains(self, x: f64) -> bool {
        (self.min..=self.max).contains(&x)
    }

    pub(crate) fn centre(self) -> f64 {
        self.min.midpoint(self.max)
    }

    pub(crate) fn radius(self) -> f64 {
        self.max.midpoint(-self.min)
    }

    /// The smallest interval that holds them all.
    pub(crate) fn around(numbers: impl IntoIterator<Item = f64>) -> Option<Self> {
        let points = numbers.into_iter().map(|x| Self { min: x, max: x });
        points.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// With a tenth of its width added at each end: the inputs that are like those seen.
    pub(crate) fn widened(self) -> Self {
        let margin = self.radius() / 5.0;
        Self { min: (self.min - margin).max(f64::MIN), max: (self.max + margin).min(f64::MAX) }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {} to {}", Value::Real(self.min), Value::Real(self.max))
    }
}

impl Alphabet {
    /// Each name counts once, at its first place.
    pub fn finite<T: Into<String>>(names: impl IntoIterator<Item = T>) -> Self {
        Self::Finite(Arc::new(names.into_iter().map(Into::into).collect()))
    }

    /// The alphabet whose symbols are the words of `inner`.
    pub fn words_of(inner: Self) -> Self {
        Self::Word(Arc::new(inner))
    }

    /// All symbols, as numbers.
    ///
    /// # Panics
    /// If the symbols are words or vectors.
    pub fn span(&self) -> Span {
        match self {
            Self::Finite(names) => Span::integers(0, names.len() as i64 - 1),
            Self::Integer { min, max } => Span::integers(*min, *max),
            Self::Text => Span::TEXT,
            Self::Real(Interval { min, max }) => {
                Span::integers(Symbol::from_real(*min).number(), Symbol::from_real(*max).number())
            }
            Self::Vector(_) | Self::Word(_) => panic!("words and vectors are not numbers"),
        }
    }

    /// Whether its words hold floats, at any depth.
    pub(crate) fn has_reals(&self) -> bool {
        match self {
            Self::Word(inner) => inner.has_reals(),
            _ => matches!(self, Self::Real(_) | Self::Vector(_)),
        }
    }

    /// The first `count` symbols, or all that there are, simplest first.
    pub fn simplest(&self, count: usize) -> Vec<Symbol> {
        let Self::Word(inner) = self else {
            return self.span().simplest().take(count).map(Symbol::from).collect();
        };
        let singles = inner.simplest(count).into_iter().map(|x| Word::from_iter([x]));
        [Word::default()].into_iter().chain(singles).take(count).map(Symbol::from).collect()
    }

    /// # Panics
    /// Unless the alphabet is finite and has this position.
    pub fn name_of(&self, position: i64) -> &str {
        let Self::Finite(names) = self else { panic!("only a finite alphabet names its symbols") };
        &names[position as usize]
    }

    /// How many names it takes to write the alphabet down.
    pub fn names(&self) -> usize {
        match self {
            Self::Finite(names) => names.len(),
            Self::Word(inner) => inner.names(),
            _ => 0,
        }
    }

    /// The symbol with this name, in a finite alphabet.
    pub fn position_of(&self, name: &str) -> Option<i64> {
        let Self::Finite(names) = self else { return None };
        names.get_index_of(name).map(|position| position as i64)
    }

    /// Refuses an alphabet with other symbols. A finite one may list the same in another order.
    pub(crate) fn check_symbols_of(&self, other: &Self) -> Result<(), OperationError> {
        let differ = || OperationError::AlphabetsDiffer(other.to_string(), self.to_string());
        self.has_symbols_of(other).then_some(()).ok_or_else(differ)
    }

    fn has_symbols_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => a == b,
            (Self::Word(a), Self::Word(b)) => a.has_symbols_of(b),
            _ => self == other,
        }
    }

    /// The guard classes that mean something here. The first is the default.
    pub fn guard_classes(&self) -> &'static [GuardClass] {
        match self {
            Self::Finite(_) => &[GuardClass::Table],
            Self::Integer { .. } | Self::Text => {
                &[GuardClass::Piecewise, GuardClass::Polynomial, GuardClass::Intervals]
            }
            Self::Real(_) => {
                &[GuardClass::Polynomial, GuardClass::Piecewise, GuardClass::Intervals]
            }
            Self::Vector(_) => &[GuardClass::Polynomial],
            Self::Word(_) => &[GuardClass::Swfa],
        }
    }
}

/// Equal alphabets give every symbol the same meaning, so the order of names counts.
impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => Arc::ptr_eq(a, b) || a.as_slice() == b.as_slice(),
            (Self::Integer { .. }, Self::Integer { .. }) => self.span() == other.span(),
            (Self::Text, Self::Text) => true,
            (Self::Real(a), Self::Real(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) => a == b,
            (Self::Word(a), Self::Word(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Alphabet {}

impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        match self {
            Self::Finite(names) => {
                let shown: Vec<String> = names
                    .iter()
                    .take(SHOWN)
                    .map(|name| format!("{:?}", &name[..name.floor_char_boundary(32)]))
                    .collect();
                write!(f, "the symbols {}", shown.join(", "))?;
                if names.len() > SHOWN {
                    write!(f, " and {} more", names.len() - SHOWN)
                } else {
                    Ok(())
                }
            }
            Self::Integer { min, max } => write!(f, "the integers from {min} to {max}"),
            Self::Text => f.write_str("text"),
            Self::Real(interval) => write!(f, "the reals {interval}"),
            Self::Vector(channels) => {
                let shown = Vec::from_iter(channels.iter().take(SHOWN).map(Interval::to_string));
                let rest = if channels.len() > SHOWN { ", …" } else { "" };
                write!(f, "vectors of {} reals ({}{rest})", channels.len(), shown.join(", "))
            }
            Self::Word(inner) => write!(f, "words of {inner}"),
        }
    }
}
