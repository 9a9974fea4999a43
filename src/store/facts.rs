//! The log of each session's facts, and group commit.

use std::sync::Arc;

use sqlx::{AnyConnection, AssertSqlSafe};
use tokio::sync::{mpsc, oneshot};

use super::shortcut::Shortcut;
use super::{Result, Store, Writer};

/// The most rows in one commit.
const GROUP: usize = 64;

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct FactsRow {
    pub session_id: String,
    /// Counts from 0 within the session.
    pub sequence: i64,
    pub progress: String,
    pub entry: String,
}

pub(super) struct Append {
    row: FactsRow,
    done: oneshot::Sender<Result<()>>,
}

impl Store {
    /// Rows that arrive during one commit share the next.
    pub async fn append_facts(&self, row: FactsRow) -> Result<()> {
        let (done, result) = oneshot::channel();
        self.appends.send(Append { row, done }).map_err(|_| sqlx::Error::PoolClosed)?;
        result.await.map_err(|_| sqlx::Error::PoolClosed)?
    }

    pub async fn facts(&self, session_id: &str) -> Result<Vec<FactsRow>> {
        let sql = "SELECT session_id, sequence, progress, entry FROM facts \
            WHERE session_id = $1 ORDER BY sequence";
        Ok(sqlx::query_as(sql).bind(session_id).fetch_all(&self.readers).await?)
    }
}

pub(super) async fn commit_in_groups(
    writer: Arc<Writer>,
    mut shortcut: Option<Shortcut>,
    mut queue: mpsc::UnboundedReceiver<Append>,
) {
    let mut group = Vec::new();
    while queue.recv_many(&mut group, GROUP).await > 0 {
        // Learners that these facts have woken start first, and rows that are on their way join.
        tokio::task::yield_now().await;
        group.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(GROUP - group.len()));
        let mut writer = match writer.lock().await {
            Ok(writer) => writer,
            Err(error) => {
                group.drain(..).for_each(|append: Append| _ = append.done.send(Err(error.clone())));
                continue;
            }
        };
        let rows: Vec<&FactsRow> = group.iter().map(|append| &append.row).collect();
        let together = match &mut shortcut {
            Some(shortcut) => shortcut.insert(&mut writer, &rows).await,
            None => insert(&mut writer, &rows).await,
        };
        let is_alone = group.len() == 1;
        for Append { row, done } in group.drain(..) {
            // One bad row, such as a deleted session's, must not fail the others.
            let result = match &together {
                Err(_) if !is_alone => insert(&mut writer, &[&row]).await,
                result => result.clone(),
            };
            let _ = done.send(result);
        }
    }
}

/// One statement, and so one transaction.
pub(super) fn insertion(rows: usize) -> String {
    let places = (0..rows).map(|row| 4 * row);
    let values: Vec<String> =
        places.map(|n| format!("(${}, ${}, ${}, ${})", n + 1, n + 2, n + 3, n + 4)).collect();
    format!(
        "INSERT INTO facts (session_id, sequence, progress, entry) VALUES {}",
        values.join(", ")
    )
}

pub(super) async fn insert(connection: &mut AnyConnection, rows: &[&FactsRow]) -> Result<()> {
    let query =
        rows.iter().fold(sqlx::query(AssertSqlSafe(insertion(rows.len()))), |query, row| {
            query.bind(&row.session_id).bind(row.sequence).bind(&row.progress).bind(&row.entry)
        });
    query.execute(connection).await?;
    Ok(())
}
