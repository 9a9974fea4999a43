//! The vote among the answers to one word.

/// Past this many losing answers, a word is taken to have no value.
const MOST_LOSING: usize = 9;

/// What each losing answer adds to the lead that the winner needs.
const PENALTY: usize = 2;

/// The values that a word was given, each with its count, in order of first arrival.
#[derive(Clone, Debug)]
pub struct Ballot<V>(Vec<(V, usize)>);

impl<V: PartialEq> Ballot<V> {
    pub fn new(first: V) -> Self {
        Self(vec![(first, 1)])
    }

    pub fn add(&mut self, value: V) {
        match self.0.iter_mut().find(|(known, _)| *known == value) {
            Some((_, count)) => *count += 1,
            None => self.0.push((value, 1)),
        }
    }

    fn top(&self) -> &(V, usize) {
        self.0.iter().rev().max_by_key(|(_, count)| count).expect("a ballot starts with an answer")
    }

    /// The most frequent value, and the earliest of those.
    pub fn leader(&self) -> &V {
        &self.top().0
    }

    pub fn losing(&self) -> usize {
        self.0.iter().map(|(_, count)| count).sum::<usize>() - self.top().1
    }

    /// `lead` is how many equal answers settle a word that has no others.
    pub(super) fn is_settled(&self, lead: usize) -> bool {
        self.top().1 >= lead + PENALTY * self.losing()
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.losing() > MOST_LOSING
    }
}
