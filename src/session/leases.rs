//! Shares one batch of words among workers.

use std::collections::VecDeque;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::automata::Word;

/// The pause after each failure of a word. One more is too many.
const PAUSES_MS: [u64; 4] = [0, 250, 1000, 4000];

/// Tells WebSocket connections apart, among all replicas.
pub type SocketId = u64;

/// One WebSocket connection, as far as its exchanges need to know it.
pub struct Socket {
    pub id: SocketId,
    is_closed: watch::Sender<bool>,
}

impl Socket {
    pub fn open() -> Self {
        Self { id: rand::random(), is_closed: watch::Sender::new(false) }
    }

    pub(super) fn close(&self) {
        self.is_closed.send_replace(true);
    }

    pub(super) async fn closed(&self) {
        let _ = self.is_closed.subscribe().wait_for(|&is_closed| is_closed).await;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Worker {
    Named(String),
    /// All exchanges without a name over one socket, or over none.
    Nameless(Option<SocketId>),
}

#[derive(Debug)]
pub struct Lease {
    pub socket: Option<SocketId>,
    pub until: Instant,
    pub words: Vec<Word>,
}

#[derive(Debug, Default)]
pub struct Batch {
    unanswered: HashSet<Word>,
    /// Words that nobody holds. Some may have been answered since they were put here.
    free: VecDeque<Word>,
    leases: HashMap<Worker, Lease>,
    failures: HashMap<Word, usize>,
    /// Words that have failed, and when they are free again.
    resting: HashMap<Word, Instant>,
    /// The words were answered before.
    pub is_repeat: bool,
}

impl Batch {
    pub fn new(words: Vec<Word>, is_repeat: bool) -> Self {
        Self {
            unanswered: words.iter().cloned().collect(),
            free: words.into(),
            is_repeat,
            ..Self::default()
        }
    }

    pub fn pending(&self) -> usize {
        self.unanswered.len()
    }

    /// Swaps in the learner's copy of the word, so that memory holds it once.
    pub fn answered(&mut self, word: &mut Word) {
        if let Some(asked) = self.unanswered.take(word) {
            *word = asked;
        }
    }

    /// Rests the words. Returns a failure that is one too many, with their number.
    pub fn fail<'a>(
        &mut self,
        failures: &'a [(Word, String)],
    ) -> Option<(&'a (Word, String), usize)> {
        for failure @ (word, _) in failures {
            if self.unanswered.contains(word) && !self.resting.contains_key(word) {
                let count = self.failures.entry(word.clone()).or_default();
                let Some(&pause) = PAUSES_MS.get(*count) else {
                    return Some((failure, *count + 1));
                };
                *count += 1;
                self.resting.insert(word.clone(), Instant::now() + Duration::from_millis(pause));
            }
        }
        if !failures.is_empty() {
            self.free.retain(|word| !self.resting.contains_key(word));
            self.leases
                .values_mut()
                .for_each(|lease| lease.words.retain(|word| !self.resting.contains_key(word)));
        }
        None
    }

    /// Ends the leases and the rests whose time is up.
    pub fn expire(&mut self, now: Instant) {
        self.release(|_, lease| lease.until <= now);
        self.resting
            .extract_if(|_, until| *until <= now)
            .for_each(|(word, _)| self.free.push_front(word));
    }

    /// Ends the chosen leases. Returns whether that freed any word.
    pub fn release(&mut self, mut ends: impl FnMut(&Worker, &Lease) -> bool) -> bool {
        let before = self.free.len();
        for (_, lease) in self.leases.extract_if(|worker, lease| ends(worker, lease)) {
            let open = lease.words.into_iter().rev().filter(|word| self.unanswered.contains(word));
            open.for_each(|word| self.free.push_front(word));
        }
        self.free.len() > before
    }

    /// Up to `limit` free words, and no more than an equal share among `takers`.
    pub fn take(&mut self, limit: usize, takers: usize) -> Vec<Word> {
        let share = limit.min(self.free.len().div_ceil(takers.max(1)));
        let free = std::iter::from_fn(|| self.free.pop_front());
        free.filter(|word| self.unanswered.contains(word)).take(share).collect()
    }

    pub fn grant(&mut self, worker: Worker, lease: Lease) {
        self.release(|holder, _| *holder == worker);
        self.leases.insert(worker, lease);
    }

    /// How many open words the worker holds.
    pub fn held_by(&self, worker: &Worker) -> usize {
        let words = self.leases.get(worker).into_iter().flat_map(|lease| &lease.words);
        words.filter(|&word| self.unanswered.contains(word)).count()
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.leases.values().map(|lease| lease.until).chain(self.resting.values().copied()).min()
    }
}
