//! Builds a choice, with what its options share factored out.

use super::Regex;

impl Regex {
    pub fn choice(options: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        options.into_iter().for_each(|option| option.list_options(&mut flat));
        flat.sort();
        flat.dedup();
        regroup(&mut flat);
        let before = flat.len();
        flat.retain(|option| *option != Self::empty());
        let least = u32::from(flat.len() == before);

        let mut merged: Vec<Self> = Vec::new();
        for mut option in flat {
            while let Some((place, both)) = merged
                .iter()
                .enumerate()
                .find_map(|(place, other)| Some((place, joined(other, &option)?)))
            {
                merged.remove(place);
                option = both;
            }
            merged.push(option);
        }
        let whole = match merged.len() {
            0 => Self::nothing(),
            1 => merged.remove(0),
            _ => Self::Choice(merged.into()),
        };
        whole.repeat((least, Some(1)))
    }

    fn list_options(&self, list: &mut Vec<Self>) {
        match self {
            Self::Choice(options) => options.iter().for_each(|option| option.list_options(list)),
            Self::Repeat(base, (0, most)) => {
                list.push(Self::empty());
                match most {
                    Some(1) => base.list_options(list),
                    _ => list.push(Self::Repeat(base.clone(), (1, *most))),
                }
            }
            _ if *self == Self::nothing() => {}
            _ => list.push(self.clone()),
        }
    }
}

/// In `ab?|b|` the last two are the `b?` of the first, which makes it `a?b?`.
fn regroup(options: &mut Vec<Regex>) {
    let ends = options.iter().filter_map(|option| match option.items() {
        [first, .., last] => Some([last.clone(), first.clone()]),
        _ => None,
    });
    for end in ends.flatten().collect::<Vec<_>>() {
        let mut parts = Vec::new();
        end.list_options(&mut parts);
        if parts.len() > 1 && parts.iter().all(|part| options.contains(part)) {
            options.retain(|option| !parts.contains(option));
            options.push(end);
        }
    }
}

/// Both options as one, if they have anything in common.
fn joined(first: &Regex, second: &Regex) -> Option<Regex> {
    if let (Regex::Set(first), Regex::Set(second)) = (first, second) {
        return Some(Regex::Set(first.union(second)));
    }
    let ((base, (a, a_most)), (other_base, (b, b_most))) = (first.counted(), second.counted());
    if base == other_base {
        let reaches =
            |most: Option<u32>, least: u32| most.is_none_or(|most| most.saturating_add(1) >= least);
        let counts = (a.min(b), a_most.zip(b_most).map(|(a, b)| a.max(b)));
        return (reaches(a_most, b) && reaches(b_most, a)).then(|| base.clone().repeat(counts));
    }
    let (first, second) = (first.items(), second.items());
    let shares = |a: Option<&Regex>, b: Option<&Regex>| {
        a.zip(b).is_some_and(|(a, b)| shared(a, b).is_some())
    };
    if !shares(first.first(), second.first()) && !shares(first.last(), second.last()) {
        return None;
    }
    let mut rests = [first, second].map(|items| Vec::from_iter(items.iter().rev().cloned()));
    let prefix = take_shared_end(&mut rests);
    rests.iter_mut().for_each(|rest| rest.reverse());
    let suffix = take_shared_end(&mut rests);
    let middle = Regex::choice(rests.map(Regex::sequence));
    Some(Regex::sequence(prefix.into_iter().chain([middle]).chain(suffix.into_iter().rev())))
}

/// What two items have in common, and what is left of each.
fn shared(first: &Regex, second: &Regex) -> Option<(Regex, [Regex; 2])> {
    if first == second {
        return Some((first.clone(), [Regex::empty(), Regex::empty()]));
    }
    let ((base, a), (other_base, b)) = (first.counted(), second.counted());
    let count = a.0.min(b.0);
    (base == other_base && count > 0).then(|| {
        let rest = |(least, most): super::Counts| {
            base.clone().repeat((least - count, most.map(|most| most - count)))
        };
        (base.clone().repeat((count, Some(count))), [rest(a), rest(b)])
    })
}

/// Returns the items that it takes, last one first.
fn take_shared_end(sequences: &mut [Vec<Regex>; 2]) -> Vec<Regex> {
    let mut taken = Vec::new();
    while let Some((common, rests)) =
        sequences[0].last().zip(sequences[1].last()).and_then(|(a, b)| shared(a, b))
    {
        taken.push(common);
        for (sequence, rest) in sequences.iter_mut().zip(rests) {
            sequence.pop();
            sequence.extend_from_slice(rest.items());
        }
    }
    taken
}
