//! The table of sessions.

use sqlx::Connection;

use super::{FactsRow, ModelRow, Page, Result, Store, facts, key, models};

macro_rules! select_sessions {
    ($rest:literal) => {
        concat!(
            "SELECT id, created_at, spec, revision, ending, (SELECT progress FROM facts \
                WHERE session_id = sessions.id ORDER BY sequence DESC LIMIT 1) AS progress \
            FROM sessions ",
            $rest
        )
    };
}

#[derive(Clone, Debug)]
pub struct NewSession {
    pub name: Option<String>,
    pub created_at: i64,
    pub spec: String,
    /// Its `session_id` is the new session's id.
    pub first_facts: FactsRow,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct SessionRow {
    pub id: String,
    pub created_at: i64,
    pub spec: String,
    pub revision: i64,
    pub ending: Option<String>,
    /// As of the latest facts.
    pub progress: String,
}

#[derive(Clone, Debug, Default)]
pub struct SessionFilter {
    pub status: Option<&'static str>,
    pub name: Option<String>,
}

#[derive(Clone, Debug)]
pub struct SessionEnd {
    /// The revision that has ended.
    pub revision: i64,
    pub status: &'static str,
    pub ending: String,
    pub final_table: String,
    pub model: Option<ModelRow>,
}

/// A new spec and one more row for the log.
#[derive(Clone, Debug)]
pub struct Revision {
    /// The revision that it was made from.
    pub replaces: i64,
    pub spec: String,
    pub progress: String,
    pub entry: String,
}

impl Store {
    pub async fn insert_session(&self, session: &NewSession) -> Result<()> {
        let mut writer = self.writer.lock().await?;
        let mut transaction = writer.begin().await?;
        let sql = "INSERT INTO sessions (id, name, created_at, status, spec, runner) \
            VALUES ($1, $2, $3, 'running', $4, $5)";
        let query = sqlx::query(sql).bind(&session.first_facts.session_id).bind(&session.name);
        query
            .bind(session.created_at)
            .bind(&session.spec)
            .bind(self.runner()?)
            .execute(&mut *transaction)
            .await?;
        facts::insert(&mut transaction, &[&session.first_facts]).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn session(&self, id: &str) -> Result<Option<SessionRow>> {
        let query = sqlx::query_as(select_sessions!("WHERE id = $1"));
        Ok(query.bind(key(id)).fetch_optional(&self.readers).await?)
    }

    /// How many entries the session's log has, and whether the session has ended.
    pub async fn extent(&self, id: &str) -> Result<Option<(i64, bool)>> {
        let sql = "SELECT (SELECT MAX(sequence) + 1 FROM facts WHERE session_id = $1), status \
            FROM sessions WHERE id = $1";
        let row: Option<(i64, String)> =
            sqlx::query_as(sql).bind(id).fetch_optional(&self.readers).await?;
        Ok(row.map(|(entries, status)| (entries, status != "running")))
    }

    pub async fn final_table(&self, id: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT final_table FROM sessions WHERE id = $1");
        Ok(query.bind(id).fetch_optional(&self.readers).await?.flatten())
    }

    pub async fn sessions(&self, filter: &SessionFilter, page: &Page) -> Result<Vec<SessionRow>> {
        let query = sqlx::query_as(select_sessions!(
            "WHERE id < $1 AND ($2 IS NULL OR status = $2) AND ($3 IS NULL OR name = $3) \
            ORDER BY id DESC LIMIT $4"
        ));
        let query =
            query.bind(page.before()).bind(filter.status).bind(filter.name.as_deref().map(key));
        Ok(query.bind(page.limit as i64).fetch_all(&self.readers).await?)
    }

    /// Stores the ending and the model together. Fails unless the session is still running.
    pub async fn end_session(&self, id: &str, end: SessionEnd) -> Result<()> {
        let mut writer = self.writer.lock().await?;
        let mut transaction = writer.begin().await?;
        let sql = "UPDATE sessions SET status = $2, ending = $3, final_table = $4 \
            WHERE id = $1 AND ending IS NULL AND revision = $5";
        let query =
            sqlx::query(sql).bind(id).bind(end.status).bind(end.ending).bind(end.final_table);
        if query.bind(end.revision).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(sqlx::Error::RowNotFound.into());
        }
        if let Some(model) = end.model {
            models::insert(&mut transaction, model).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Takes back any ending too. Returns false if another revision came first.
    pub async fn revise_session(&self, id: &str, revision: &Revision) -> Result<bool> {
        let mut writer = self.writer.lock().await?;
        let mut transaction = writer.begin().await?;
        let sql = "UPDATE sessions SET status = 'running', ending = NULL, final_table = NULL, \
            spec = $2, revision = $3 + 1 WHERE id = $1 AND revision = $3";
        let query = sqlx::query(sql).bind(id).bind(&revision.spec).bind(revision.replaces);
        if query.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let sql = "INSERT INTO facts (session_id, sequence, progress, entry) \
            SELECT $1, MAX(sequence) + 1, $2, $3 FROM facts WHERE session_id = $1";
        let query = sqlx::query(sql).bind(id).bind(&revision.progress).bind(&revision.entry);
        query.execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// The running sessions that no replica runs. Without replicas, that is all of them.
    pub async fn unattended_sessions(&self) -> Result<Vec<String>> {
        let all =
            sqlx::query_scalar("SELECT id FROM sessions WHERE status = 'running' ORDER BY id DESC");
        match &self.replica {
            Some(replica) => replica.orphans().await,
            None => Ok(all.fetch_all(&self.readers).await?),
        }
    }

    /// Takes back the ending. The model stays.
    pub async fn reopen_session(&self, id: &str) -> Result<()> {
        let sql = "UPDATE sessions SET status = 'running', ending = NULL, final_table = NULL WHERE id = $1";
        sqlx::query(sql).bind(id).execute(&mut *self.writer.lock().await?).await?;
        Ok(())
    }

    /// Deletes its facts too, but not its model.
    pub async fn delete_session(&self, id: &str) -> Result<bool> {
        self.delete("DELETE FROM sessions WHERE id = $1", id).await
    }
}
