//! The sessions of one database, and what a client can do to one.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tokio::sync::watch;
use tokio::time::Instant;

use super::leases::Socket;
use super::ledger::{Entry, Ledger};
use super::live::{Need, Session};
use super::residence::{Residence, Slots, evict_idle};
use super::{Models, Result, ServiceError, compute, new_id, now_milliseconds};
use crate::formats::json::{Reply, SessionView, SpecJson, parse, to_text};
use crate::store::{FactsRow, NewSession, Store};

#[derive(Clone)]
pub struct Sessions {
    pub(super) store: Store,
    pub(super) models: Models,
    pub(super) slots: Arc<Slots>,
    pub(super) most_in_memory: usize,
    pub(super) is_closing: watch::Sender<bool>,
    /// The new answers that exchanges have brought.
    pub(super) answers: Arc<AtomicU64>,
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
        self.admit(&session);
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
        // It may have ended without a look at this, and a new answer may start it again.
        session.cancelled.store(false, Relaxed);
        Ok(session.view())
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        self.claim(id).await?;
        let stop = || self.in_memory(id).map(|session| session.fail(ServiceError::no_session(id)));
        // Before, so that its own writes fail quietly; and after, in case it was loaded meanwhile.
        stop();
        let existed = self.store.delete_session(id).await?;
        stop();
        self.forget(id);
        if existed { Ok(()) } else { Err(ServiceError::no_session(id)) }
    }
}
