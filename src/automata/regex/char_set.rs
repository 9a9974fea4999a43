//! Sets of Unicode scalar values.

use std::sync::Arc;

const END: u32 = char::MAX as u32 + 1;

/// The code points at which membership changes. None lies within the surrogates.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharSet(Arc<[u32]>);

impl CharSet {
    /// From inclusive ranges in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (char, char)>) -> Self {
        let after = |last: char| if last == '\u{D7FF}' { 0xE000 } else { u32::from(last) + 1 };
        let mut ranges: Vec<_> =
            ranges.into_iter().map(|(first, last)| (u32::from(first), after(last))).collect();
        ranges.sort_unstable();
        let mut borders: Vec<u32> = Vec::new();
        for (start, end) in ranges {
            match borders.last_mut() {
                Some(last) if start <= *last => *last = end.max(*last),
                _ => borders.extend([start, end]),
            }
        }
        Self(borders.into())
    }

    pub fn ranges(&self) -> impl ExactSizeIterator<Item = (char, char)> {
        let character = |code| char::from_u32(code).unwrap_or('\u{D7FF}');
        self.0.chunks(2).map(move |range| (character(range[0]), character(range[1] - 1)))
    }

    pub fn contains(&self, character: char) -> bool {
        self.0.partition_point(|&border| border <= u32::from(character)) % 2 == 1
    }

    pub fn size(&self) -> usize {
        self.0.chunks(2).map(|range| (range[1] - range[0]) as usize).sum()
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.ranges().chain(other.ranges()))
    }

    pub fn complement(&self) -> Self {
        let inner = self.0.iter().copied().filter(|&border| border != 0 && border != END);
        let [start, end] = [0, END].map(|border| (!self.0.contains(&border)).then_some(border));
        Self(start.into_iter().chain(inner).chain(end).collect())
    }

    pub(super) fn borders(&self) -> &[u32] {
        &self.0
    }

    /// About how many characters it takes to write.
    pub(super) fn length(&self) -> usize {
        let listed = |set: &Self| {
            set.0.chunks(2).map(|range| (range[1] - range[0]).min(3) as usize).sum::<usize>()
        };
        match self.size() {
            1 => 1,
            _ if self.contains(char::MAX) => 3 + listed(&self.complement()),
            _ => 2 + listed(self),
        }
    }
}

impl FromIterator<char> for CharSet {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        Self::from_ranges(characters.into_iter().map(|character| (character, character)))
    }
}
