//! Which sessions are in memory: loads them on demand, and drops idle ones.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::activity::Activity;
use super::ending::Ending;
use super::error::stored;
use super::final_table::read_table;
use super::ledger::Ledger;
use super::live::{Need, Session};
use super::tutor::Tutor;
use super::{Result, ServiceError, Sessions, compute};
use crate::formats::json::SpecJson;

/// How many sessions stay in memory, and for how long after their last use.
#[derive(Clone, Copy)]
pub struct Residence {
    pub most: usize,
    pub idle: Duration,
}

/// Holds a session in memory. When the last holder lets go, the learner stops.
#[derive(Default)]
pub(super) struct Slot(OnceCell<Arc<Session>>);

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.get().inspect(|session| session.abandon());
    }
}

/// A loaded session that cannot leave memory while this lives.
pub(super) struct Held(Arc<Slot>);

impl Deref for Held {
    type Target = Arc<Session>;

    fn deref(&self) -> &Arc<Session> {
        self.0.0.get().expect("a held session is loaded")
    }
}

pub(super) type Slots = Mutex<HashMap<String, Arc<Slot>>>;

impl Sessions {
    /// Starts a session that was just created, unless somebody has loaded it meanwhile.
    pub(super) fn admit(&self, session: &Arc<Session>) {
        let slot = Arc::clone(lock(&self.slots).entry(session.id.clone()).or_default());
        if slot.0.set(Arc::clone(session)).is_ok() {
            session.start();
        }
    }

    pub(super) fn forget(&self, id: &str) {
        self.forget_if(id, |_| true);
    }

    fn forget_if(&self, id: &str, goes: impl FnOnce(&Arc<Slot>) -> bool) {
        let mut slots = lock(&self.slots);
        if slots.get(id).is_some_and(goes) {
            discard(slots.remove(id));
        }
    }

    /// Lets the learner catch up, and keeps the session in memory only if it is then in use.
    pub(super) async fn resume(&self, id: &str) -> Result<()> {
        self.hold(id).await?.settled().await?;
        self.forget_if(id, |slot| is_idle(slot, Duration::ZERO));
        Ok(())
    }

    /// Makes the session this replica's, unless a live one has it.
    pub async fn claim(&self, id: &str) -> Result<()> {
        let is_loaded =
            || self.in_memory(id).is_some_and(|session| session.lock().failure.is_none());
        let Some(replica) = self.store.replica.as_ref().filter(|_| !is_loaded()) else {
            return Ok(());
        };
        replica.claim(id).await?.map_or(Ok(()), |runner| Err(ServiceError::Elsewhere(runner)))
    }

    pub(super) fn in_memory(&self, id: &str) -> Option<Arc<Session>> {
        lock(&self.slots).get(id)?.0.get().cloned()
    }

    pub(super) fn all_in_memory(&self) -> Vec<Arc<Session>> {
        lock(&self.slots).values().filter_map(|slot| slot.0.get().cloned()).collect()
    }

    /// At the limit, the idle session that was used longest ago gives way to a new one, or to `id`.
    pub(super) fn make_room(&self, id: Option<&str>) -> Result<()> {
        let mut slots = lock(&self.slots);
        if slots.len() < self.most_in_memory || id.is_some_and(|id| slots.contains_key(id)) {
            return Ok(());
        }
        let idle = slots.iter().filter(|(_, slot)| is_idle(slot, Duration::ZERO));
        let stalest = idle
            .min_by_key(|(_, slot)| slot.0.get().map(|session| session.lock().last_used))
            .map(|(id, _)| id.clone());
        discard(slots.remove(&stalest.ok_or(ServiceError::Full(self.most_in_memory))?));
        Ok(())
    }

    /// Gives a learner that is computing, or replaying its facts, a moment to catch up.
    pub(super) async fn hold_caught_up(&self, id: &str) -> Result<Held> {
        let before = self.in_memory(id);
        let session = self.hold_fresh(id).await?;
        let was_loaded = before.is_some_and(|before| Arc::ptr_eq(&before, &session));
        let patience = Duration::from_millis(if was_loaded { 50 } else { 5000 });
        match tokio::time::timeout(patience, session.settled()).await.unwrap_or(Ok(())) {
            Err(ServiceError::Overtaken) => self.hold(id).await,
            result => result.map(|()| session),
        }
    }

    /// Also notices what another process has written.
    pub(super) async fn hold_fresh(&self, id: &str) -> Result<Held> {
        let session = self.hold(id).await?;
        match session.check_fresh().await {
            Err(ServiceError::Overtaken) => self.hold(id).await,
            result => result.map(|()| session),
        }
    }

    pub(super) async fn hold(&self, id: &str) -> Result<Held> {
        self.forget_if(id, |slot| {
            slot.0.get().is_some_and(|session| session.lock().failure.is_some())
        });
        self.claim(id).await?;
        self.make_room(Some(id))?;
        let slot = Arc::clone(lock(&self.slots).entry(id.to_owned()).or_default());
        match slot.0.get_or_try_init(|| self.load(id)).await {
            Ok(session) => session.lock().last_used = Instant::now(),
            Err(error) => {
                // Only the map and this call know the slot, so nobody else is loading into it.
                self.forget_if(id, |held| {
                    Arc::ptr_eq(held, &slot) && Arc::strong_count(&slot) == 2
                });
                return Err(error);
            }
        }
        Ok(Held(slot))
    }

    async fn load(&self, id: &str) -> Result<Arc<Session>> {
        let row = self.store.session(id).await?.ok_or_else(|| ServiceError::no_session(id))?;
        let (facts, table) = (self.store.facts(id).await?, self.store.final_table(id).await?);
        let (store, is_running) = (self.store.clone(), row.ending.is_none());
        let session = compute(move || {
            let (spec, _) =
                stored::<SpecJson>(&row.spec)?.read(0, None).map_err(ServiceError::unreadable)?;
            let ledger = Ledger::load(&spec, &facts)?;
            let session = Session::new(
                row.id,
                row.created_at,
                (spec, row.revision),
                store,
                ledger,
                facts.len() as i64,
            );
            session.lock().activity = Activity::of_log(&facts)?;
            if let (Some(ending), Some(table)) = (row.ending, table) {
                let mut state = session.lock();
                state.need = Need::Nothing(stored::<Ending>(&ending)?);
                (state.table, state.history) = read_table(&session.spec, &table)?;
            }
            Ok(Arc::new(session))
        })
        .await?;
        if is_running {
            self.engage_tutor(&session).await?;
            session.start();
        }
        Ok(session)
    }

    pub(super) async fn engage_tutor(&self, session: &Session) -> Result<()> {
        let Some(id) = &session.spec.teacher_model else { return Ok(()) };
        let alphabet = session.spec.alphabet.clone();
        let model = match self.models.parsed(id).await {
            Ok(parsed) => {
                compute(move || Ok(parsed.model.over(&alphabet).map_err(|error| error.to_string())))
                    .await?
            }
            Err(gone @ ServiceError::NotFound { .. }) => Err(gone.to_string()),
            Err(error) => return Err(error),
        };
        session.tutor.get_or_init(|| Tutor(model));
        Ok(())
    }
}

fn lock(slots: &Slots) -> MutexGuard<'_, HashMap<String, Arc<Slot>>> {
    slots.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Nobody holds it, and memory has nothing that the database lacks: no unsaved fact, no lease.
fn is_idle(slot: &Arc<Slot>, idle: Duration) -> bool {
    let is_quiet = |session: &Arc<Session>| {
        let (mut state, now) = (session.lock(), Instant::now());
        let is_busy = match &mut state.need {
            Need::Computing => true,
            Need::Answers(batch) => {
                batch.expire(now);
                batch.next_expiry().is_some()
            }
            Need::Verdict { .. } | Need::Nothing(_) => false,
        };
        state.failure.is_some()
            || (!is_busy && state.next_sequence.is_some() && state.last_used + idle <= now)
    };
    Arc::strong_count(slot) == 1 && slot.0.get().is_none_or(is_quiet)
}

pub(super) async fn evict_idle(slots: Weak<Slots>, idle: Duration) {
    loop {
        tokio::time::sleep((idle / 4).max(Duration::from_millis(50))).await;
        let Some(slots) = slots.upgrade() else { return };
        let evicted: Vec<_> = lock(&slots).extract_if(|_, slot| is_idle(slot, idle)).collect();
        if !evicted.is_empty() {
            discard(evicted);
        }
    }
}

/// Freeing a million facts takes a while.
fn discard(gone: impl Send + 'static) {
    tokio::task::spawn_blocking(|| drop(gone));
}
