//! A stretch of consecutive symbols. In text it steps over the surrogates.

use std::ops::RangeInclusive;

use rand::RngExt;

use crate::algebra::{PrimeField, Random, Semiring};

const SURROGATES: RangeInclusive<i64> = 0xD800..=0xDFFF;

/// The symbols from `first` to `last`, both of which belong to the alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The lowest.
    pub first: i64,
    /// The highest.
    pub last: i64,
    is_text: bool,
}

impl Span {
    /// All Unicode scalar values.
    pub const TEXT: Self = Self { first: 0, last: char::MAX as i64, is_text: true };

    /// Both ends are included.
    pub fn integers(first: i64, last: i64) -> Self {
        Self { first, last, is_text: false }
    }

    /// Text holds no surrogate.
    pub fn contains(&self, x: i64) -> bool {
        (self.first..=self.last).contains(&x) && !self.skips(x)
    }

    /// The part from `low` to `high`, if it holds any symbol.
    pub(crate) fn within(&self, low: i64, high: i64) -> Option<Self> {
        let first = if self.skips(low) { SURROGATES.end() + 1 } else { low }.max(self.first);
        let last = if self.skips(high) { SURROGATES.start() - 1 } else { high }.min(self.last);
        (first <= last).then_some(Self { first, last, ..*self })
    }

    /// The part strictly between `low` and `high`, if it holds any symbol.
    pub fn between(&self, low: i64, high: i64) -> Option<Self> {
        self.within(low.checked_add(1)?, high.checked_sub(1)?)
    }

    /// The parts that increasing `borders` cut it into. Each border starts a part.
    pub fn split(&self, borders: impl IntoIterator<Item = i64>) -> Vec<Self> {
        let (mut parts, mut low) = (Vec::new(), self.first);
        for border in borders {
            parts.extend(border.checked_sub(1).and_then(|high| self.within(low, high)));
            low = border;
        }
        parts.extend(self.within(low, self.last));
        parts
    }

    /// The number of symbols, or `usize::MAX` if there are more.
    pub fn size(&self) -> usize {
        let width = usize::try_from(self.last.abs_diff(self.first)).unwrap_or(usize::MAX);
        let has_gap = self.is_text && (self.first..self.last).contains(SURROGATES.start());
        width.saturating_add(1) - if has_gap { SURROGATES.count() } else { 0 }
    }

    /// The symbol that keeps numbers small and programs happy: 0, or `a` in text.
    pub(crate) fn centre(&self) -> i64 {
        if self.is_text { 'a' as i64 } else { 0 }
    }

    /// Every symbol, outward from the centre: 0, 1, −1, 2, …
    pub fn simplest(self) -> impl Iterator<Item = i64> {
        let start = self.centre().clamp(self.first, self.last);
        let reach = start.abs_diff(self.first).max(start.abs_diff(self.last));
        let around = (1..=reach)
            .flat_map(move |d| [start.checked_add_unsigned(d), start.checked_sub_unsigned(d)]);
        std::iter::once(start).chain(around.flatten()).filter(move |&x| self.contains(x))
    }

    /// The plainest of these symbols. It stays the same while they are split up further.
    pub(crate) fn plainest(spans: &[Self]) -> i64 {
        let plainest = spans.iter().flat_map(|span| {
            [span.clamp(span.centre()), span.clamp(if span.is_text { '1' as i64 } else { 0 })]
        });
        let is_text = spans[0].is_text;
        let oddness = |&symbol: &i64| match u8::try_from(symbol) {
            Ok(byte) if is_text => (
                u8::from(!byte.is_ascii_alphanumeric()) + u8::from(!byte.is_ascii_graphic()),
                u64::from(byte),
            ),
            _ => (3, symbol.unsigned_abs()),
        };
        plainest.min_by_key(oddness).expect("there is a span")
    }

    /// The `count` simplest symbols with distinct residues, or all that there are. Their values
    /// determine a polynomial of a degree below `count` on the whole span.
    pub(crate) fn nodes(self, field: PrimeField, count: usize) -> Vec<i64> {
        let count = count.min(usize::try_from(field.modulus()).unwrap_or(usize::MAX));
        let mut residues = foldhash::HashSet::default();
        self.simplest().filter(|&x| residues.insert(field.integer(x))).take(count).collect()
    }

    /// The symbol of the alphabet that is nearest to `x`, or the next one above it.
    pub fn clamp(&self, x: i64) -> i64 {
        self.within(x, self.last).map_or(self.last, |rest| rest.first)
    }

    /// A uniform one.
    pub fn draw(&self, random: &mut Random) -> i64 {
        loop {
            let x = random.random_range(self.first..=self.last);
            if !self.skips(x) {
                return x;
            }
        }
    }

    fn skips(&self, x: i64) -> bool {
        self.is_text && SURROGATES.contains(&x)
    }
}
