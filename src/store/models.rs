//! The table of models.

use sqlx::AnyConnection;

use super::{Page, Result, Store, key};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct ModelRow {
    pub id: String,
    pub summary: String,
    pub model: String,
}

impl Store {
    pub async fn insert_model(&self, model: ModelRow) -> Result<()> {
        insert(&mut *self.writer.lock().await?, model).await
    }

    pub async fn model(&self, id: &str) -> Result<Option<ModelRow>> {
        let query = sqlx::query_as("SELECT id, summary, model FROM models WHERE id = $1");
        Ok(query.bind(key(id)).fetch_optional(&self.readers).await?)
    }

    pub async fn has_model(&self, id: &str) -> Result<bool> {
        let query = sqlx::query("SELECT id FROM models WHERE id = $1");
        Ok(query.bind(key(id)).fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn model_summaries(&self, page: &Page) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT summary FROM models WHERE id < $1 ORDER BY id DESC LIMIT $2",
        );
        Ok(query.bind(page.before()).bind(page.limit as i64).fetch_all(&self.readers).await?)
    }

    pub async fn delete_model(&self, id: &str) -> Result<bool> {
        self.delete("DELETE FROM models WHERE id = $1", id).await
    }
}

pub(super) async fn insert(connection: &mut AnyConnection, model: ModelRow) -> Result<()> {
    let query = sqlx::query("INSERT INTO models (id, summary, model) VALUES ($1, $2, $3)");
    query.bind(model.id).bind(model.summary).bind(model.model).execute(connection).await?;
    Ok(())
}
