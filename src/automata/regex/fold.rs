//! Turns a group that is written out several times into one with a count.

use super::Regex;

/// The most items in a group.
const LONGEST_GROUP: usize = 32;

impl Regex {
    /// The same strings, built with the constructors that simplify, and folded.
    pub fn tidied(&self) -> Self {
        fn simplified(regex: &Regex) -> Regex {
            match regex {
                // Words are easier to read whole.
                Regex::Choice(options)
                    if options.iter().all(|option| {
                        option.items().len() > 2
                            && option.items().iter().all(|item| item.length() == 1)
                    }) =>
                {
                    regex.clone()
                }
                Regex::Choice(options) => Regex::choice(options.iter().map(simplified)),
                _ => regex.rebuilt(simplified),
            }
        }
        simplified(self).flattened().folded()
    }

    /// The same strings, as short as a few rules make it.
    pub(super) fn folded(&self) -> Self {
        let mut best = self.rebuilt(Self::folded);
        while let Some(shorter) = best.fold_once() {
            best = shorter;
        }
        best
    }

    fn fold_once(&self) -> Option<Self> {
        let items = self.items();
        let folds = (0..items.len()).flat_map(|start| {
            let repeated = match items[start].counted().0 {
                Self::Sequence(group) => Some(&group[..]),
                _ => None,
            };
            let written =
                (2..=LONGEST_GROUP).filter_map(move |length| items.get(start..start + length));
            written.chain(repeated).filter_map(move |group| run_of(items, start, group))
        });
        let gain = |(run, folded): &(std::ops::Range<usize>, Self)| {
            items[run.clone()]
                .iter()
                .map(Self::clutter)
                .sum::<usize>()
                .saturating_sub(folded.clutter())
        };
        let (run, folded) =
            folds.filter(|fold| gain(fold) > 0).min_by_key(|fold| std::cmp::Reverse(gain(fold)))?;
        let (before, after) =
            (items[..run.start].iter().cloned(), items[run.end..].iter().cloned());
        Some(Self::sequence(before.chain([folded]).chain(after)))
    }
}

/// The items from `start` on that are copies or repeats of `group`, and all of them as one.
fn run_of(
    items: &[Regex],
    start: usize,
    group: &[Regex],
) -> Option<(std::ops::Range<usize>, Regex)> {
    let (mut end, mut parts, mut least, mut most) = (start, 0, 0u32, Some(0u32));
    while let Some(item) = items.get(end) {
        let (length, counts) = match item {
            Regex::Repeat(base, counts) if base.items() == group => (1, *counts),
            _ if items[end..].starts_with(group) => (group.len(), (1, Some(1))),
            _ => break,
        };
        (end, parts, least) = (end + length, parts + 1, least.saturating_add(counts.0));
        most = most.zip(counts.1).map(|(a, b)| a.saturating_add(b));
    }
    (parts > 1).then(|| (start..end, Regex::Sequence(group.into()).repeat((least, most))))
}
