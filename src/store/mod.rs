//! All SQL. Rows go in and come out as text; nothing here knows how learning works.

mod facts;
mod models;
mod sessions;

use std::path::Path;
use std::sync::Arc;

pub use facts::FactsRow;
pub use models::ModelRow;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
pub use sessions::{NewSession, SessionEnd, SessionFilter, SessionRow};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection};
use tokio::sync::{Mutex, mpsc};

/// `FULL` syncs the log at every commit, which is what survives a power cut. macOS needs
/// `fullfsync` for the same.
const PRAGMAS: &str = "PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; \
    PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;";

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
    /// SQLite has one writer at a time. Queueing here is faster than its own polling.
    writer: Arc<Mutex<AnyConnection>>,
    appends: mpsc::UnboundedSender<facts::Append>,
}

impl Store {
    /// Creates the file if it is missing.
    pub async fn open(path: &Path) -> Result<Self> {
        sqlx::any::install_default_drivers();
        // An absolute path cannot be mistaken for `:memory:` or a `file:` URI.
        let path = std::path::absolute(path).map_err(sqlx::Error::Io)?;
        let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let url = format!("sqlite:{path}?mode=rwc");
        let mut writer = AnyConnection::connect(&url).await?;
        sqlx::raw_sql(PRAGMAS).execute(&mut writer).await?;
        sqlx::migrate!().run_direct(None, &mut writer, false).await.map_err(sqlx::Error::from)?;
        let writer = Arc::new(Mutex::new(writer));
        let readers = AnyPoolOptions::new().max_connections(4).test_before_acquire(false);
        let (appends, queue) = mpsc::unbounded_channel();
        tokio::spawn(facts::commit_in_groups(Arc::clone(&writer), queue));
        Ok(Self { readers: readers.connect_lazy(&url)?, writer, appends })
    }

    /// Moves the write-ahead log into the database file, so that the file alone is complete.
    pub async fn checkpoint(&self) -> Result<()> {
        let mut writer = self.writer.lock().await;
        sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut *writer).await?;
        Ok(())
    }

    /// Writes a consistent copy to a new file, while other processes go on.
    pub async fn back_up(&self, file: &str) -> Result<()> {
        sqlx::query("VACUUM INTO $1").bind(file).execute(&self.readers).await?;
        Ok(())
    }

    /// Runs a `DELETE` by id, and says whether there was such a row.
    async fn delete(&self, sql: &'static str, id: &str) -> Result<bool> {
        let mut writer = self.writer.lock().await;
        Ok(sqlx::query(sql).bind(id).execute(&mut *writer).await?.rows_affected() > 0)
    }
}

impl Page {
    /// Every id sorts before this one.
    fn before(&self) -> &str {
        self.after.as_deref().unwrap_or("z")
    }
}
