//! This process among the others on one PostgreSQL database.
//!
//! A replica is alive while it holds the advisory lock of its number, which PostgreSQL frees when
//! its connection ends. A session belongs to the replica in its `runner` column, and to whoever
//! asks first once that one is dead. Messages between replicas go through a table.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sqlx::postgres::PgListener;
use sqlx::{AnyConnection, AnyPool};
use tokio::sync::{Mutex, mpsc};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::{PATIENCE, Result};

/// PostgreSQL drops a replica that is frozen or cut off after five of these.
const HEARTBEAT: Duration = Duration::from_secs(2);
const SILENCE: &str = "SET idle_session_timeout = '10s'";

/// The pause before a lost connection or a failed statement is tried again.
const PAUSE: Duration = Duration::from_millis(250);
const ATTEMPTS: usize = 40;

/// No message outlives its request, so the table needs no log and no migration.
const MESSAGES: &str = "BEGIN; SELECT pg_advisory_xact_lock(-1); CREATE UNLOGGED TABLE IF NOT EXISTS messages \
    (id BIGINT PRIMARY KEY, recipient BIGINT NOT NULL, body BYTEA NOT NULL); COMMIT";

/// Positive. It is 0 while a process is no replica.
pub type ReplicaId = i64;

pub enum Notice {
    /// For [`Replica::receive`].
    Message(i64),
    /// This process's sessions are free for others to take. It joins again under a new number.
    Dropped,
}

pub struct Replica {
    id: Arc<AtomicI64>,
    pool: AnyPool,
    notices: Mutex<mpsc::UnboundedReceiver<Notice>>,
}

fn random_id() -> i64 {
    rand::random_range(1..=i64::MAX)
}

impl Replica {
    pub(super) async fn join(
        url: String,
        writer: &mut AnyConnection,
        pool: AnyPool,
    ) -> Result<Self> {
        sqlx::raw_sql(MESSAGES).execute(writer).await?;
        let (id, (sender, notices)) = (Arc::default(), mpsc::unbounded_channel());
        let listener = register(&url, &id).await?;
        tokio::spawn(stay(url, listener, Arc::clone(&id), sender));
        Ok(Self { id, pool, notices: Mutex::new(notices) })
    }

    pub fn id(&self) -> Result<ReplicaId> {
        let lost = || sqlx::Error::Protocol("this replica has lost its connection".into()).into();
        Some(self.id.load(Relaxed)).filter(|&id| id != 0).ok_or_else(lost)
    }

    pub async fn notice(&self) -> Option<Notice> {
        self.notices.lock().await.recv().await
    }

    /// Takes the session unless a live replica has it, and otherwise says which.
    pub async fn claim(&self, session: &str) -> Result<Option<ReplicaId>> {
        let sql = "WITH taken AS (UPDATE sessions SET runner = $2 \
                WHERE id = $1 AND runner <> $2 AND pg_try_advisory_xact_lock_shared(runner) RETURNING runner) \
            SELECT COALESCE((SELECT runner FROM taken), runner) FROM sessions WHERE id = $1";
        let own = self.id()?;
        let runner = sqlx::query_scalar(sql)
            .bind(super::key(session))
            .bind(own)
            .fetch_optional(&self.pool)
            .await?;
        Ok(runner.filter(|&runner| runner != own))
    }

    pub async fn is_alive(&self, replica: ReplicaId) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT NOT pg_try_advisory_xact_lock_shared($1)");
        Ok(query.bind(replica).fetch_one(&self.pool).await?)
    }

    /// The running sessions of dead replicas. Messages to those are thrown away.
    pub(super) async fn orphans(&self) -> Result<Vec<String>> {
        let sql = "WITH unread AS (DELETE FROM messages WHERE pg_try_advisory_xact_lock_shared(recipient)) \
            SELECT id FROM sessions WHERE status = 'running' AND pg_try_advisory_xact_lock_shared(runner)";
        Ok(sqlx::query_scalar(sql).fetch_all(&self.pool).await?)
    }

    pub async fn send(&self, recipient: ReplicaId, body: &[u8]) -> Result<()> {
        let sql = "WITH sent AS (INSERT INTO messages VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id) \
            SELECT 1 FROM sent, pg_notify('swfa_' || $2, id::text)";
        let id = random_id();
        patiently(|| sqlx::query(sql).bind(id).bind(recipient).bind(body).execute(&self.pool))
            .await
            .map(drop)
    }

    pub async fn receive(&self, message: i64) -> Result<Option<Vec<u8>>> {
        let sql = "DELETE FROM messages WHERE id = $1 RETURNING body";
        patiently(|| sqlx::query_scalar(sql).bind(message).fetch_optional(&self.pool)).await
    }
}

/// Somebody waits for each message, and would not learn that it was lost.
async fn patiently<T, F: Future<Output = sqlx::Result<T>>>(statement: impl Fn() -> F) -> Result<T> {
    for _ in 1..ATTEMPTS {
        match statement().await {
            Ok(result) => return Ok(result),
            Err(_) => sleep(PAUSE).await,
        }
    }
    Ok(statement().await?)
}

async fn register(url: &str, id: &AtomicI64) -> Result<PgListener> {
    let (mut listener, new) = (PgListener::connect(url).await?, random_id());
    // A new connection would not have the lock.
    listener.eager_reconnect(false);
    sqlx::query(SILENCE).execute(&mut listener).await?;
    sqlx::query("SELECT pg_advisory_lock($1)").bind(new).execute(&mut listener).await?;
    listener.listen(&format!("swfa_{new}")).await?;
    id.store(new, Relaxed);
    Ok(listener)
}

async fn stay(
    url: String,
    mut listener: PgListener,
    id: Arc<AtomicI64>,
    notices: mpsc::UnboundedSender<Notice>,
) {
    loop {
        listen(listener, &notices).await;
        id.store(0, Relaxed);
        if notices.send(Notice::Dropped).is_err() {
            return;
        }
        tracing::warn!("lost the connection to PostgreSQL");
        listener = loop {
            match timeout(PATIENCE, register(&url, &id)).await {
                Ok(Ok(listener)) => break listener,
                _ => sleep(PAUSE).await,
            }
        };
        tracing::info!("connected to PostgreSQL again");
    }
}

/// Returns when the connection is lost.
async fn listen(mut listener: PgListener, notices: &mpsc::UnboundedSender<Notice>) -> Option<()> {
    while !notices.is_closed() {
        let due = Instant::now() + HEARTBEAT;
        while Instant::now() < due
            && let Ok(received) = timeout_at(due, listener.try_recv()).await
        {
            if let Ok(message) = received.ok()??.payload().parse() {
                notices.send(Notice::Message(message)).ok()?;
            }
        }
        timeout(PATIENCE, sqlx::query("SELECT 1").execute(&mut listener)).await.ok()?.ok()?;
    }
    None
}
