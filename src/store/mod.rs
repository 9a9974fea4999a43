//! All SQL. Rows go in and come out as text; nothing here knows how learning works.

mod database;
mod facts;
mod models;
mod replica;
mod sessions;
mod shortcut;

use std::sync::Arc;
use std::time::Duration;

pub use database::Database;
pub use facts::FactsRow;
pub use models::ModelRow;
pub use replica::{Notice, Replica, ReplicaId};
pub use sessions::{NewSession, Revision, SessionEnd, SessionFilter, SessionRow};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection};
use tokio::sync::{Mutex, MutexGuard, mpsc};
use tokio::time::timeout;

/// How long a server may take to show that it is there.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoreError(Arc<sqlx::Error>);

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self(Arc::new(error))
    }
}

type Result<T> = std::result::Result<T, StoreError>;

/// The rows before the id `after`, newest first.
#[derive(Clone, Debug)]
pub struct Page {
    pub after: Option<String>,
    pub limit: usize,
}

/// A migrated database. A write has reached the disk when its method returns.
#[derive(Clone)]
pub struct Store {
    readers: AnyPool,
    writer: Arc<Writer>,
    appends: mpsc::UnboundedSender<facts::Append>,
    /// Only on PostgreSQL.
    pub replica: Option<Arc<Replica>>,
}

/// SQLite has one writer at a time, and queueing here is faster than its own polling. On either
/// database, the queue is what lets sessions share a commit.
struct Writer {
    database: Database,
    connection: Mutex<AnyConnection>,
}

impl Writer {
    async fn lock(&self) -> Result<MutexGuard<'_, AnyConnection>> {
        let mut connection = self.connection.lock().await;
        if let Database::Postgres(_) = self.database
            && !matches!(timeout(PATIENCE, connection.ping()).await, Ok(Ok(())))
        {
            let fresh = timeout(PATIENCE, self.database.connect_to_write()).await;
            *connection = fresh.map_err(|elapsed| sqlx::Error::Io(elapsed.into()))??;
        }
        Ok(connection)
    }
}

impl Store {
    /// Creates an SQLite file if it is missing.
    pub async fn open(database: &Database) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let mut writer = database.connect_to_write().await?;
        sqlx::migrate!().run_direct(None, &mut writer, false).await.map_err(sqlx::Error::from)?;
        let readers = match database {
            Database::Sqlite(_) => {
                AnyPoolOptions::new().max_connections(4).test_before_acquire(false)
            }
            Database::Postgres(_) => {
                AnyPoolOptions::new().max_connections(8).acquire_timeout(PATIENCE)
            }
        };
        let readers = readers.connect_lazy(&database.url()?)?;
        let replica = match database {
            Database::Sqlite(_) => None,
            Database::Postgres(url) => {
                Some(Replica::join(url.clone(), &mut writer, readers.clone()).await?.into())
            }
        };
        let writer =
            Arc::new(Writer { database: database.clone(), connection: Mutex::new(writer) });
        let (appends, queue) = mpsc::unbounded_channel();
        let shortcut = shortcut::Shortcut::open(database);
        tokio::spawn(facts::commit_in_groups(Arc::clone(&writer), shortcut, queue));
        Ok(Self { readers, writer, appends, replica })
    }

    pub async fn check(&self) -> Result<()> {
        self.runner()?;
        self.has_model("").await.map(drop)
    }

    /// What this process puts into the `runner` column.
    fn runner(&self) -> Result<ReplicaId> {
        self.replica.as_ref().map_or(Ok(0), |replica| replica.id())
    }

    /// Moves SQLite's write-ahead log into the database file, so that the file alone is complete.
    pub async fn checkpoint(&self) -> Result<()> {
        if self.replica.is_none() {
            sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                .execute(&mut *self.writer.lock().await?)
                .await?;
        }
        Ok(())
    }

    /// Writes a consistent copy of an SQLite database to a new file, while other processes go on.
    pub async fn back_up(&self, file: &str) -> Result<()> {
        sqlx::query("VACUUM INTO $1").bind(file).execute(&self.readers).await?;
        Ok(())
    }

    /// Runs a `DELETE` by id, and says whether there was such a row.
    async fn delete(&self, sql: &'static str, id: &str) -> Result<bool> {
        let mut writer = self.writer.lock().await?;
        Ok(sqlx::query(sql).bind(key(id)).execute(&mut *writer).await?.rows_affected() > 0)
    }
}

impl Page {
    /// Every id sorts before this one.
    fn before(&self) -> &str {
        self.after.as_deref().map_or("z", key)
    }
}

/// A client's text to look for. PostgreSQL refuses a NUL, which no id or name has.
fn key(text: &str) -> &str {
    if text.contains('\0') { "\n" } else { text }
}
