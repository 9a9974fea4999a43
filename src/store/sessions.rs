//! The table of sessions.

use sqlx::Connection;

use super::{FactsRow, ModelRow, Page, Result, Store, facts, models};

macro_rules! select_sessions {
    ($rest:literal) => {
        concat!(
            "SELECT id, created_at, spec, ending, (SELECT progress FROM facts \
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
    pub status: &'static str,
    pub ending: String,
    pub final_table: String,
    pub model: Option<ModelRow>,
}

impl Store {
    pub async fn insert_session(&self, session: &NewSession) -> Result<()> {
        let mut writer = self.writer.lock().await;
        let mut transaction = writer.begin().await?;
        let sql = "INSERT INTO sessions (id, name, created_at, status, spec) VALUES ($1, $2, $3, 'running', $4)";
        let query = sqlx::query(sql).bind(&session.first_facts.session_id).bind(&session.name);
        query.bind(session.created_at).bind(&session.spec).execute(&mut *transaction).await?;
        facts::insert(&mut transaction, &[&session.first_facts]).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn session(&self, id: &str) -> Result<Option<SessionRow>> {
        let query = sqlx::query_as(select_sessions!("WHERE id = $1"));
        Ok(query.bind(id).fetch_optional(&self.readers).await?)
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
        let query = query.bind(page.before()).bind(filter.status).bind(&filter.name);
        Ok(query.bind(page.limit as i64).fetch_all(&self.readers).await?)
    }

    /// Stores the ending and the model together. Fails unless the session is still running.
    pub async fn end_session(&self, id: &str, end: &SessionEnd) -> Result<()> {
        let mut writer = self.writer.lock().await;
        let mut transaction = writer.begin().await?;
        let sql = "UPDATE sessions SET status = $2, ending = $3, final_table = $4 WHERE id = $1 AND ending IS NULL";
        let query =
            sqlx::query(sql).bind(id).bind(end.status).bind(&end.ending).bind(&end.final_table);
        if query.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Err(sqlx::Error::RowNotFound.into());
        }
        if let Some(model) = &end.model {
            models::insert(&mut transaction, model).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Takes back the ending. The model stays.
    pub async fn reopen_session(&self, id: &str) -> Result<()> {
        let sql = "UPDATE sessions SET status = 'running', ending = NULL, final_table = NULL WHERE id = $1";
        sqlx::query(sql).bind(id).execute(&mut *self.writer.lock().await).await?;
        Ok(())
    }

    /// Deletes its facts too, but not its model.
    pub async fn delete_session(&self, id: &str) -> Result<bool> {
        self.delete("DELETE FROM sessions WHERE id = $1", id).await
    }
}
