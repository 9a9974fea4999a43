//! Writes a deeply nested choice among short strings as a flat list, as in `25[0-5]|2[0-4][0-9]|…`.

use super::{CharSet, Regex};

/// Strings of one length, with a set for each place.
type Product = Vec<CharSet>;

const MOST_PRODUCTS: usize = 128;
const LONGEST_PRODUCT: usize = 12;

/// What a group costs a reader, in characters, for each level that it lies in.
const GROUP_COST: usize = 5;

impl Regex {
    /// Its length, with more for groups and far more for groups within groups.
    pub(super) fn clutter(&self) -> usize {
        self.length() + GROUP_COST * self.groups(1)
    }

    fn groups(&self, level: usize) -> usize {
        match self {
            Self::Set(_) => 0,
            Self::Sequence(items) => items.iter().map(|item| item.groups(level)).sum(),
            Self::Choice(options) => {
                level + options.iter().map(|option| option.groups(level + 1)).sum::<usize>()
            }
            Self::Repeat(base, _) if matches!(**base, Self::Set(_) | Self::Choice(_)) => {
                base.groups(level)
            }
            Self::Repeat(base, _) => level + base.groups(level + 1),
        }
    }

    pub(super) fn flattened(&self) -> Self {
        let nested = self.rebuilt(Self::flattened);
        let flat = (matches!(self, Self::Choice(_)) && self.groups(1) > 1)
            .then(|| self.products())
            .flatten()
            .map(listed);
        flat.filter(|flat| flat.clutter() < nested.clutter()).unwrap_or(nested)
    }

    /// `None` if there are many, or long ones.
    fn products(&self) -> Option<Vec<Product>> {
        let times = |before: Vec<Product>, after: &[Product]| {
            let all = before
                .iter()
                .flat_map(|first| after.iter().map(move |second| [&first[..], second].concat()));
            let all: Vec<Product> = all.take(MOST_PRODUCTS + 1).collect();
            all.iter().all(|product| product.len() <= LONGEST_PRODUCT).then_some(all)
        };
        let products = match self {
            Self::Set(set) => vec![vec![set.clone()]],
            Self::Sequence(items) => items
                .iter()
                .try_fold(vec![Vec::new()], |before, item| times(before, &item.products()?))?,
            Self::Choice(options) => {
                options.iter().map(Self::products).collect::<Option<Vec<_>>>()?.concat()
            }
            Self::Repeat(base, (least, most)) => {
                let (once, mut power, mut all) = (base.products()?, vec![Vec::new()], Vec::new());
                for count in 0..=most.filter(|&most| most as usize <= LONGEST_PRODUCT)? {
                    power = if count == 0 { power } else { times(power, &once)? };
                    all.extend(power.iter().filter(|_| count >= *least).cloned());
                }
                all
            }
        };
        (products.len() <= MOST_PRODUCTS).then_some(products)
    }
}

fn listed(mut products: Vec<Product>) -> Regex {
    // Two that differ in one place are one.
    for place in (0..LONGEST_PRODUCT).rev().chain(0..LONGEST_PRODUCT) {
        let others = |product: &Product| {
            let sets =
                product.iter().enumerate().filter(|set| set.0 != place).map(|set| set.1.clone());
            (product.len(), sets.collect::<Product>())
        };
        products.sort_by_cached_key(others);
        products.dedup_by(|next, kept| {
            let is_twin = others(next) == others(kept);
            if is_twin && place < kept.len() {
                kept[place] = kept[place].union(&next[place]);
            }
            is_twin
        });
    }
    products.sort_by_key(|product| (product.len(), product.clone()));
    let least = u32::from(products.first().is_none_or(|first| !first.is_empty()));
    let mut options: Vec<Regex> = Vec::new();
    for product in products.into_iter().filter(|product| !product.is_empty()) {
        let option = Regex::sequence(product.into_iter().map(Regex::Set));
        let join = |other: &Regex| {
            Some(Regex::choice([other.clone(), option.clone()])).filter(|both| both.groups(1) == 0)
        };
        match options.iter().enumerate().find_map(|(place, other)| Some((place, join(other)?))) {
            Some((place, both)) => options[place] = both,
            None => options.push(option),
        }
    }
    (if options.len() == 1 { options.remove(0) } else { Regex::Choice(options.into()) })
        .repeat((least, Some(1)))
}
