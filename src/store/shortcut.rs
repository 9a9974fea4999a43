//! Commits one short row to SQLite on the caller's own thread.
//!
//! sqlx runs SQLite on another thread. Waking that and being woken by it take nearly as long as a
//! fast disk's sync. But this blocks an async worker, so it is only for commits that are quick.

use std::time::{Duration, Instant};

use sqlx::AnyConnection;

use super::database::{Database, SQLITE_SETTINGS};
use super::facts::{insert, insertion};
use super::{FactsRow, Result};

const SHORT_BYTES: usize = 8192;
const QUICK: Duration = Duration::from_millis(1);
/// One commit in this many goes the usual way, and so takes care of checkpoints.
const CYCLE: usize = 128;

pub(super) struct Shortcut {
    connection: rusqlite::Connection,
    sql: String,
    commits: usize,
    /// A running mean over short commits, by either way. The disk has to prove quick first.
    duration: Duration,
}

impl Shortcut {
    pub fn open(database: &Database) -> Option<Self> {
        let Database::Sqlite(path) = database else { return None };
        let connection = rusqlite::Connection::open(std::path::absolute(path).ok()?).ok()?;
        connection.execute_batch(SQLITE_SETTINGS).ok()?;
        connection.execute_batch("PRAGMA busy_timeout = 0; PRAGMA wal_autocheckpoint = 0").ok()?;
        Some(Self { connection, sql: insertion(1), commits: 0, duration: 2 * QUICK })
    }

    /// What fails here is left to the `usual` way, which can wait for a lock, and reports errors.
    pub async fn insert(&mut self, usual: &mut AnyConnection, rows: &[&FactsRow]) -> Result<()> {
        let ([row], started) = (rows, Instant::now()) else { return insert(usual, rows).await };
        if row.entry.len() > SHORT_BYTES {
            return insert(usual, rows).await;
        }
        self.commits += 1;
        let is_open = self.duration <= QUICK && !self.commits.is_multiple_of(CYCLE);
        if !is_open || self.insert_here(row).is_err() {
            insert(usual, rows).await?;
        }
        self.duration = (self.duration * 7 + started.elapsed()) / 8;
        Ok(())
    }

    fn insert_here(&self, row: &FactsRow) -> rusqlite::Result<usize> {
        let FactsRow { session_id, sequence, progress, entry } = row;
        self.connection.prepare_cached(&self.sql)?.execute((session_id, sequence, progress, entry))
    }
}
