//! Shares one batch of words among workers.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::{HashMap, HashSet};
use tokio::sync::watch;
use tokio::time::Instant;

use crate::automata::Word;

/// Tells WebSocket connections apart.
pub type SocketId = u64;

/// One WebSocket connection, as far as its exchanges need to know it.
pub struct Socket {
    pub(super) id: SocketId,
    is_closed: watch::Sender<bool>,
}

impl Socket {
    pub fn open() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), is_closed: watch::Sender::new(false) }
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

#[derive(Debug)]
pub struct Batch {
    unanswered: HashSet<Word>,
    /// Words that nobody holds. Some may have been answered since they were put here.
    free: VecDeque<Word>,
    leases: HashMap<Worker, Lease>,
}

impl Batch {
    pub fn new(words: Vec<Word>) -> Self {
        Self {
            unanswered: words.iter().cloned().collect(),
            free: words.into(),
            leases: HashMap::default(),
        }
    }

    pub fn pending(&self) -> usize {
        self.unanswered.len()
    }

    pub fn answered(&mut self, word: &Word) {
        self.unanswered.remove(word);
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
        self.leases.values().map(|lease| lease.until).min()
    }
}
