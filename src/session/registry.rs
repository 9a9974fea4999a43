//! The sessions of one database: creates them, loads them on demand, and drops idle ones.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::{OnceCell, watch};
use tokio::time::Instant;

use super::activity::Activity;
use super::ending::Ending;
use super::error::stored;
use super::final_table::read_table;
use super::leases::Socket;
use super::ledger::{Entry, Ledger};
use super::live::{Need, Session};
use super::tutor::Tutor;
use super::{Models, Result, ServiceError, compute, new_id, now_milliseconds};
use crate::formats::json::{Reply, SessionView, SpecJson, parse, to_text};
use crate::store::{FactsRow, NewSession, Store};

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

type Slots = Mutex<HashMap<String, Arc<Slot>>>;

#[derive(Clone)]
pub struct Sessions {
    pub(super) store: Store,
    pub(super) models: Models,
    slots: Arc<Slots>,
    most_in_memory: usize,
    pub(super) is_closing: watch::Sender<bool>,
    /// The new answers that exchanges have brought.
    pub(super) answers: Arc<AtomicU64>,
}

/// How many sessions stay in memory, and for how long after their last use.
#[derive(Clone, Copy)]
pub struct Residence {
    pub most: usize,
    pub idle: Duration,
}

impl Sessions {
    pub fn new(store: Store, models: Models, Residence { most, idle }: Residence) -> Self {
        let (slots, is_closing, answers) = Default::default();
        tokio::spawn(evict_idle(Arc::downgrade(&slots), idle));
        Self { store, models, slots, most_in_memory: most, is_closing, answers }
    }

    /// Takes the JSON of a spec.
    pub async fn create(&self, spec: impl AsRef<[u8]> + Send + 'static) -> Result<SessionView> {
        self.create_from(compute(move || Ok(parse(spec.as_ref())?)).await?).await
    }

    pub(super) async fn create_from(&self, spec: SpecJson) -> Result<SessionView> {
        self.make_room(None)?;
        let teacher = match &spec.teacher_model {
            Some(id) => Some(self.models.operand("teacher_model", id).await?.model),
            None => None,
        };
        let store = self.store.clone();
        let (session, row) = compute(move || {
            // Every JSON reader keeps a seed of 53 bits exact.
            let (spec, given) = spec.read(rand::random::<u64>() >> 11, teacher.as_deref())?;
            spec.check_fit(&given)?;

            let entries = Entry::all_of(given);
            let (ledger, written) =
                (Ledger::new(&spec, &entries)?, Entry::write_all(&entries, &spec));
            let (id, created_at, progress) =
                (new_id(), now_milliseconds(), to_text(&ledger.progress(0)));
            let first_facts =
                FactsRow { session_id: id.clone(), sequence: 0, progress, entry: written };
            let row = NewSession {
                name: spec.name.clone(),
                created_at,
                spec: to_text(&SpecJson::from(&spec)),
                first_facts,
            };
            Ok((Arc::new(Session::new(id, created_at, (spec, 0), store, ledger, 1)), row))
        })
        .await?;
        self.engage_tutor(&session).await?;
        self.store.insert_session(&row).await?;
        tracing::info!(session = session.id, "created");
        let slot = Arc::clone(lock(&self.slots).entry(session.id.clone()).or_default());
        if slot.0.set(Arc::clone(&session)).is_ok() {
            session.start();
        }
        Ok(session.view())
    }

    /// Takes the JSON of a request. `socket` is the WebSocket that it came over, if any.
    pub async fn exchange(
        &self,
        id: &str,
        message: impl AsRef<[u8]> + Clone + Send + 'static,
        socket: Option<&Socket>,
    ) -> Result<Reply> {
        let attempt = async |message| {
            let session = self.hold(id).await?;
            let hangup = async {
                match socket {
                    Some(socket) => {
                        tokio::select! { () = socket.closed() => {}, () = self.closing() => {} }
                    }
                    None => self.closing().await,
                }
            };
            let reply = session
                .exchange(message, socket.map(|socket| socket.id), &self.answers, hangup)
                .await;
            session.lock().last_used = Instant::now();
            reply
        };
        match attempt(message.clone()).await {
            // Memory may just have been behind the database, and is now loaded anew.
            Err(ServiceError::Storage(_) | ServiceError::Overtaken) => attempt(message).await,
            result => result,
        }
    }

    pub async fn check_exists(&self, id: &str) -> Result<()> {
        match self.hold(id).await {
            Err(ServiceError::Elsewhere(_)) => Ok(()),
            result => result.map(drop),
        }
    }

    /// Ends the socket's wait for work, and frees the words that were handed out over it.
    pub fn socket_closed(&self, id: &str, socket: &Socket) {
        socket.close();
        self.in_memory(id).inspect(|session| session.socket_closed(socket.id));
    }

    /// Halts a running session, with its best model so far. Leaves an ended one as it is.
    pub async fn cancel(&self, id: &str) -> Result<SessionView> {
        let session = self.hold_caught_up(id).await?;
        session.cancelled.store(true, Relaxed);
        session.fed.notify_one();
        session.until(|state| matches!(state.need, Need::Nothing(_)).then_some(())).await?;
        Ok(session.view())
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        self.claim(id).await?;
        let stop = || self.in_memory(id).map(|session| session.fail(ServiceError::no_session(id)));
        // Before, so that its own writes fail quietly; and after, in case it was loaded meanwhile.
        stop();
        let existed = self.store.delete_session(id).await?;
        stop();
        lock(&self.slots).remove(id);
        if existed { Ok(()) } else { Err(ServiceError::no_session(id)) }
    }

    /// Lets the learner catch up, and keeps the session in memory only if it is then in use.
    pub(super) async fn resume(&self, id: &str) -> Result<()> {
        self.hold(id).await?.settled().await?;
        let mut slots = lock(&self.slots);
        if slots.get(id).is_some_and(|slot| is_idle(slot, Duration::ZERO)) {
            slots.remove(id);
        }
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
    fn make_room(&self, id: Option<&str>) -> Result<()> {
        let mut slots = lock(&self.slots);
        if slots.len() < self.most_in_memory || id.is_some_and(|id| slots.contains_key(id)) {
            return Ok(());
        }
        let idle = slots.iter().filter(|(_, slot)| is_idle(slot, Duration::ZERO));
        let stalest = idle
            .min_by_key(|(_, slot)| slot.0.get().map(|session| session.lock().last_used))
            .map(|(id, _)| id.clone());
        let evicted = slots.remove(&stalest.ok_or(ServiceError::Full(self.most_in_memory))?);
        tokio::task::spawn_blocking(|| drop(evicted));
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

    async fn hold(&self, id: &str) -> Result<Held> {
        if self.in_memory(id).is_some_and(|session| session.lock().failure.is_some()) {
            lock(&self.slots).retain(|key, slot| {
                key != id || slot.0.get().is_none_or(|s| s.lock().failure.is_none())
            });
        }
        self.claim(id).await?;
        self.make_room(Some(id))?;
        let slot = Arc::clone(lock(&self.slots).entry(id.to_owned()).or_default());
        match slot.0.get_or_try_init(|| self.load(id)).await {
            Ok(session) => session.lock().last_used = Instant::now(),
            Err(error) => {
                let mut slots = lock(&self.slots);
                // Only the map and this call know the slot, so nobody else is loading into it.
                if slots.get(id).is_some_and(|held| Arc::ptr_eq(held, &slot))
                    && Arc::strong_count(&slot) == 2
                {
                    slots.remove(id);
                }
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

    async fn engage_tutor(&self, session: &Session) -> Result<()> {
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

async fn evict_idle(slots: Weak<Slots>, idle: Duration) {
    loop {
        tokio::time::sleep((idle / 4).max(Duration::from_millis(50))).await;
        let Some(slots) = slots.upgrade() else { return };
        let evicted: Vec<_> = lock(&slots).extract_if(|_, slot| is_idle(slot, idle)).collect();
        // Freeing a million facts takes a while.
        if !evicted.is_empty() {
            tokio::task::spawn_blocking(|| drop(evicted));
        }
    }
}
