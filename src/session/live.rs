//! A session in memory: the state that its learner, its saver and its clients share.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashSet;
use sha2::{Digest, Sha256};
use tokio::sync::Notify;
use tokio::time::Instant;

use super::activity::Activity;
use super::ending::Ending;
use super::history::History;
use super::leases::{Batch, Worker};
use super::ledger::Ledger;
use super::tutor::Tutor;
use super::{Result, ServiceError};
use crate::automata::Model;
use crate::formats::json::{Progress, Spec, Written, write_model};
use crate::learn::{Stop, TableReport};
use crate::store::Store;

/// What the session is waiting for.
#[derive(Debug)]
pub enum Need {
    Computing,
    Answers(Box<Batch>),
    Verdict { detail: Option<String> },
    Nothing(Ending),
}

/// A hypothesis that clients may see.
#[derive(Debug)]
pub struct Shown {
    pub id: String,
    pub model: Model,
    pub json: Written,
}

impl Shown {
    pub fn new(model: Model) -> Self {
        let json = write_model(&model);
        Self { id: content_id(&json), model, json }
    }
}

pub fn content_id(json: &Written) -> String {
    Sha256::digest(json.text())[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Debug)]
pub struct State {
    pub ledger: Ledger,
    /// How many of the entries that were added to the ledger are on disk.
    pub saved: usize,
    /// The number of the next log entry, unless the saver is at work and holds it.
    pub next_sequence: Option<i64>,
    pub need: Need,
    /// Ends the learner's wait.
    pub stop: Option<Stop>,
    pub table: TableReport,
    /// With real weights: the states and the held-out error of the best fit so far.
    pub fitted: Option<(usize, f64)>,
    pub hypothesis: Option<Arc<Shown>>,
    pub refuted: bool,
    pub history: History,
    pub activity: Activity,
    /// The exchanges that are waiting for words.
    pub takers: usize,
    /// The workers whose last request was taken for an earlier one.
    pub resenders: HashSet<Worker>,
    pub last_used: Instant,
    /// Memory can no longer be trusted to match the database. The session must be loaded anew.
    pub failure: Option<ServiceError>,
}

impl State {
    /// The hypothesis that is shown and not yet refuted.
    pub fn current(&self) -> Option<&Arc<Shown>> {
        self.hypothesis.as_ref().filter(|_| !self.refuted)
    }

    /// Goes back to computing if there are answers that the ending has not seen.
    pub fn reopen(&mut self) -> bool {
        let is_outdated = matches!(&self.need, Need::Nothing(ending) if ending.answers < self.ledger.answers.len());
        if is_outdated {
            self.need = Need::Computing;
        }
        is_outdated
    }

    pub fn progress(&self) -> Progress {
        let (states, held_out_error) = self.fitted.unzip();
        Progress {
            held_out_error,
            ..self.ledger.progress(states.unwrap_or(self.table.prefixes.len()))
        }
    }
}

pub struct Session {
    pub id: String,
    pub created_at: i64,
    pub spec: Spec,
    pub revision: i64,
    pub store: Store,
    /// Set before the learner starts, if a stored model is the teacher.
    pub tutor: OnceLock<Tutor>,
    state: Mutex<State>,
    /// Wakes everybody who waits on the state.
    pub changed: Notify,
    /// Wakes the learner.
    pub fed: Notify,
    pub cancelled: AtomicBool,
    pub abandoned: AtomicBool,
}

impl Session {
    /// For a ledger that is wholly on disk, in `entries` rows.
    pub fn new(
        id: String,
        created_at: i64,
        (spec, revision): (Spec, i64),
        store: Store,
        ledger: Ledger,
        entries: i64,
    ) -> Self {
        let state = Mutex::new(State {
            saved: 0,
            ledger,
            next_sequence: Some(entries),
            need: Need::Computing,
            stop: None,
            table: TableReport::default(),
            fitted: None,
            hypothesis: None,
            refuted: false,
            history: History::default(),
            activity: Activity::default(),
            takers: 0,
            resenders: HashSet::default(),
            last_used: Instant::now(),
            failure: None,
        });
        let (tutor, changed, fed, cancelled, abandoned) = Default::default();
        Self {
            id,
            created_at,
            spec,
            revision,
            store,
            tutor,
            state,
            changed,
            fed,
            cancelled,
            abandoned,
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `ready` gives something, or the session fails.
    pub async fn until<T>(&self, mut ready: impl FnMut(&mut State) -> Option<T>) -> Result<T> {
        loop {
            let changed = self.changed.notified();
            if let Some(result) = self.check(&mut ready)? {
                return Ok(result);
            }
            changed.await;
        }
    }

    pub fn check<T>(&self, look: impl FnOnce(&mut State) -> T) -> Result<T> {
        let mut state = self.lock();
        match &state.failure {
            Some(failure) => Err(failure.clone()),
            None => Ok(look(&mut state)),
        }
    }

    /// Waits until the learner has caught up with the facts.
    pub async fn settled(&self) -> Result<()> {
        self.until(|state| (!matches!(state.need, Need::Computing)).then_some(())).await
    }

    /// Fails the session if another process has written to it, so that it is loaded anew.
    pub async fn check_fresh(&self) -> Result<()> {
        let (entries, has_ended) =
            self.store.extent(&self.id).await?.ok_or_else(|| ServiceError::no_session(&self.id))?;
        let is_behind = self.check(|state| {
            // While the learner computes, it may be this process that stores the ending.
            let is_waiting = matches!(state.need, Need::Answers(_) | Need::Verdict { .. });
            state.next_sequence.is_some_and(|next| next < entries) || (has_ended && is_waiting)
        })?;
        if is_behind {
            self.fail(ServiceError::Overtaken);
        }
        self.check(|_| ())
    }

    /// Stops the learner, and gives `failure` to whoever waits or asks later.
    pub fn fail(&self, failure: ServiceError) {
        self.lock().failure.get_or_insert_with(|| {
            if matches!(failure, ServiceError::Storage(_) | ServiceError::Internal(_)) {
                tracing::warn!(session = self.id, %failure, "dropped from memory");
            }
            failure
        });
        self.abandon();
        self.changed.notify_waiters();
    }

    pub fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
        self.fed.notify_one();
    }
}
