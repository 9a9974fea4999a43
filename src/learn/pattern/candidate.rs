//! What is to be described, and the descriptions that are worth keeping.

use crate::automata::Regex;

/// A bit for each invalid string.
pub type Mask = u128;

/// How many descriptions are kept because none is both shorter and stricter, and how many others.
const BEST: usize = 8;
const RUNNERS_UP: usize = 8;

/// The same part of each string.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Sample<'a> {
    /// Sorted, with repeats.
    pub valid: Vec<&'a [char]>,
    /// Sorted, each with the invalid strings that it is part of.
    pub invalid: Vec<(&'a [char], Mask)>,
}

impl<'a> Sample<'a> {
    pub fn of(strings: impl Iterator<Item = (&'a [char], bool)> + Clone) -> Self {
        let those = |wanted: bool| {
            strings.clone().filter(move |string| string.1 == wanted).map(|string| string.0)
        };
        Self::new(those(true), those(false).zip((0..Mask::BITS).map(|bit| 1 << bit)))
    }

    pub fn new(
        valid: impl Iterator<Item = &'a [char]>,
        invalid: impl Iterator<Item = (&'a [char], Mask)>,
    ) -> Self {
        let (mut valid, mut invalid): (Vec<_>, Vec<_>) = (valid.collect(), invalid.collect());
        valid.sort_unstable();
        invalid.sort_unstable();
        invalid.dedup_by(|next, kept| {
            next.0 == kept.0 && {
                kept.1 |= next.1;
                true
            }
        });
        // What is valid here cannot be rejected here.
        invalid.retain(|(piece, _)| valid.binary_search(piece).is_err());
        Self { valid, invalid }
    }

    /// The sample of any number of parts from each string.
    pub fn map<I: IntoIterator<Item = &'a [char]>>(&self, parts: impl Fn(&'a [char]) -> I) -> Self {
        let invalid = self
            .invalid
            .iter()
            .flat_map(|&(piece, mask)| parts(piece).into_iter().map(move |part| (part, mask)));
        Self::new(self.valid.iter().flat_map(|&piece| parts(piece)), invalid)
    }

    /// The invalid strings with a part that is not `allowed`.
    pub fn rejected(&self, allowed: impl Fn(&'a [char]) -> bool) -> Mask {
        self.invalid
            .iter()
            .filter(|(piece, _)| !allowed(piece))
            .fold(0, |all, (_, mask)| all | mask)
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub regex: Regex,
    pub bits: f32,
    /// The invalid strings that it rejects, if they are cut as the valid ones are.
    pub rejects: Mask,
    /// It names strings that came only once.
    pub is_a_list: bool,
}

/// Whether a part rejects some invalid string is a choice between bits and strictness that only
/// the whole regex can make, so a part keeps several descriptions.
#[derive(Default)]
pub struct Shortlist {
    /// Both shortest first.
    best: Vec<Candidate>,
    runners_up: Vec<Candidate>,
}

impl Shortlist {
    /// `build` is called only if the candidate may be kept.
    pub fn offer(
        &mut self,
        bits: f32,
        rejects: Mask,
        is_a_list: bool,
        build: impl FnOnce() -> Regex,
    ) {
        let is_beaten =
            self.best.iter().any(|kept| kept.bits <= bits && rejects & !kept.rejects == 0);
        if is_beaten && self.runners_up.get(RUNNERS_UP - 1).is_some_and(|last| last.bits <= bits) {
            return;
        }
        let candidate = Candidate { regex: build(), bits, rejects, is_a_list };
        if is_beaten {
            return self.keep_runner_up(candidate);
        }
        let beaten: Vec<_> = self
            .best
            .extract_if(.., |kept| bits <= kept.bits && kept.rejects & !rejects == 0)
            .collect();
        self.best.insert(self.best.partition_point(|kept| kept.bits <= bits), candidate);
        beaten.into_iter().for_each(|candidate| self.keep_runner_up(candidate));
        if self.best.len() > BEST {
            // The shortest stays. Of the others, the one that pays most for each rejection goes.
            let first = (self.best[0].bits, self.best[0].rejects);
            let strictest = self.best.iter().map(|kept| kept.rejects.count_ones()).max();
            let price = |kept: &Candidate| match strictest == Some(kept.rejects.count_ones()) {
                true => -1.0 / (1.0 + kept.bits),
                false => {
                    (kept.bits - first.0) / (kept.rejects & !first.1).count_ones().max(1) as f32
                }
            };
            let dearest = (1..self.best.len())
                .max_by(|&a, &b| price(&self.best[a]).total_cmp(&price(&self.best[b])));
            self.best.remove(dearest.expect("there are several"));
        }
    }

    pub fn shortest(&self) -> f32 {
        self.best.first().map_or(0.0, |best| best.bits)
    }

    fn keep_runner_up(&mut self, candidate: Candidate) {
        let mut kept = self.best.iter().chain(&self.runners_up);
        // Many ways of cutting lead to one regex, at about the same cost.
        if kept
            .all(|kept| (kept.bits - candidate.bits).abs() > 0.01 && kept.regex != candidate.regex)
        {
            let place = self.runners_up.partition_point(|kept| kept.bits <= candidate.bits);
            self.runners_up.insert(place, candidate);
            self.runners_up.truncate(RUNNERS_UP);
        }
    }

    /// Shortest first.
    pub fn finish(mut self) -> Vec<Candidate> {
        self.best.append(&mut self.runners_up);
        self.best.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        self.best
    }
}
