//! The ways to cut every string of a sample in two.

use std::collections::BTreeSet;

use super::candidate::Sample;
use super::classes::for_cuts;
use crate::automata::CharSet;

const MOST_SEPARATORS: usize = 4;

/// Fields do not usually end inside a run.
const INSIDE_A_RUN: f32 = 8.0;

#[derive(Clone)]
pub enum Cut {
    /// After the run of a class at the start, or before the one at the end.
    AfterRun(CharSet),
    BeforeRun(CharSet),
    /// Before the first or the last such character. Without one, at the end.
    BeforeFirst(char),
    BeforeLast(char),
    /// After the first or the last such character. Without one, at the start.
    AfterFirst(char),
    AfterLast(char),
    FromStart(usize),
    FromEnd(usize),
}

impl Cut {
    pub fn place(&self, text: &[char]) -> usize {
        let first = |wanted: &char| text.iter().position(|character| character == wanted);
        let last = |wanted: &char| text.iter().rposition(|character| character == wanted);
        match self {
            Self::AfterRun(class) => {
                text.iter().take_while(|&&character| class.contains(character)).count()
            }
            Self::BeforeRun(class) => {
                text.len()
                    - text.iter().rev().take_while(|&&character| class.contains(character)).count()
            }
            Self::BeforeFirst(separator) => first(separator).unwrap_or(text.len()),
            Self::BeforeLast(separator) => last(separator).unwrap_or(text.len()),
            Self::AfterFirst(separator) => first(separator).map_or(0, |place| place + 1),
            Self::AfterLast(separator) => last(separator).map_or(0, |place| place + 1),
            Self::FromStart(count) => text.len().min(*count),
            Self::FromEnd(count) => text.len().saturating_sub(*count),
        }
    }
}

/// The punctuation that is in the most valid strings.
pub fn separators(sample: &Sample) -> Vec<char> {
    let marks = sample
        .valid
        .iter()
        .flat_map(|piece| piece.iter().copied())
        .filter(|character| !character.is_alphanumeric());
    let mut marks = Vec::from_iter(BTreeSet::from_iter(marks));
    marks.sort_by_cached_key(|mark| {
        sample.valid.iter().filter(|piece| !piece.contains(mark)).count()
    });
    marks.truncate(MOST_SEPARATORS);
    marks
}

/// The punctuation that comes exactly once in every valid string. It is what a reader cuts at first.
pub fn landmarks(sample: &Sample) -> Vec<char> {
    let is_once = |mark: &char, piece: &[char]| {
        piece.iter().filter(|&character| character == mark).count() == 1
    };
    let marks = sample.valid[0].iter().copied().filter(|character| !character.is_alphanumeric());
    marks
        .take(64)
        .filter(|mark| sample.valid.iter().all(|piece| is_once(mark, piece)))
        .take(MOST_SEPARATORS)
        .collect()
}

/// Those that cut the valid strings differently, most natural first, each with its bits.
/// `may_count` allows a cut after a fixed number of characters.
pub fn cuts(sample: &Sample, may_count: bool) -> Vec<(Cut, f32)> {
    let at_landmarks = landmarks(sample)
        .into_iter()
        .flat_map(|mark| [Cut::BeforeFirst(mark), Cut::AfterFirst(mark)]);
    let mut cuts: Vec<(Cut, f32)> = at_landmarks.map(|cut| (cut, 0.0)).collect();
    if cuts.is_empty() {
        cuts = without_landmarks(sample, may_count);
    }
    let mut seen = BTreeSet::new();
    cuts.retain(|(cut, _)| {
        let places: Vec<usize> = sample.valid.iter().map(|piece| cut.place(piece)).collect();
        let cuts_one = places
            .iter()
            .zip(&sample.valid)
            .any(|(&place, piece)| 0 < place && place < piece.len());
        cuts_one && seen.insert(places)
    });
    cuts
}

fn without_landmarks(sample: &Sample, may_count: bool) -> Vec<(Cut, f32)> {
    let (valid, mut cuts) = (&sample.valid, Vec::new());

    for separator in separators(sample) {
        cuts.extend(
            [Cut::BeforeFirst, Cut::AfterFirst, Cut::BeforeLast, Cut::AfterLast]
                .map(|cut| (cut(separator), 0.0)),
        );
    }
    let starts = for_cuts(&valid.iter().filter_map(|piece| piece.first().copied()).collect());
    cuts.extend(starts.into_iter().map(|class| (Cut::AfterRun(class), 0.0)));
    let ends = for_cuts(&valid.iter().filter_map(|piece| piece.last().copied()).collect());
    cuts.extend(ends.into_iter().map(|class| (Cut::BeforeRun(class), 0.0)));

    let shortest = valid.iter().map(|piece| piece.len()).min().unwrap_or(0);
    let all_agree =
        |at: &dyn Fn(&[char]) -> char| valid.iter().all(|piece| at(piece) == at(valid[0]));
    let prefix = (0..shortest).take_while(|&place| all_agree(&|piece| piece[place])).count();
    let suffix =
        (1..=shortest).take_while(|&place| all_agree(&|piece| piece[piece.len() - place])).count();
    // Numbers that start or end alike are still whole numbers.
    let digits = |part: &mut dyn Iterator<Item = &char>| {
        part.take_while(|character| character.is_ascii_digit()).count()
    };
    let prefix = prefix - digits(&mut valid[0][..prefix].iter().rev());
    let suffix = suffix - digits(&mut valid[0][valid[0].len() - suffix..].iter());
    if valid.len() > 2 {
        cuts.extend([Cut::FromStart(prefix), Cut::FromEnd(suffix)].map(|cut| (cut, INSIDE_A_RUN)));
    }
    if may_count && !sample.invalid.is_empty() {
        cuts.extend([Cut::FromStart(1), Cut::FromEnd(1)].map(|cut| (cut, 2.0 * INSIDE_A_RUN)));
    }

    cuts
}
