//! The stored models.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::error::stored;
use super::{Result, ServiceError, compute, new_id, next_cursor, now_milliseconds, timestamp};
use crate::automata::Model;
use crate::formats::Invalid;
use crate::formats::json::{
    Evidence, ModelPage, ModelSummary, StoredModel, Written, read_model, to_text, write_model,
};
use crate::store::{ModelRow, Page, Store};

/// The models used last stay parsed, up to this many and this much JSON.
const CACHED_MODELS: usize = 32;
const CACHED_BYTES: usize = 128 << 20;

#[derive(Clone)]
pub struct Parsed {
    id: String,
    pub model: Arc<Model>,
    pub evidence: Evidence,
    bytes: usize,
}

/// A stored model never changes.
#[derive(Clone)]
pub struct Models {
    store: Store,
    recent: Arc<Mutex<VecDeque<Parsed>>>,
}

pub(super) fn model_row(
    name: Option<String>,
    model: &Model,
    json: &Written,
    evidence: Evidence,
) -> (ModelSummary, ModelRow) {
    let (id, created_at) = (new_id(), timestamp(now_milliseconds()));
    let summary = ModelSummary {
        id: id.clone(),
        name,
        created_at,
        kind: model.model_type().into(),
        states: model.states(),
        evidence,
    };
    let row = ModelRow { id, summary: to_text(&summary), model: json.text().to_owned() };
    (summary, row)
}

impl Models {
    pub fn new(store: Store) -> Self {
        Self { store, recent: Arc::default() }
    }

    pub async fn insert(
        &self,
        name: Option<String>,
        model: Model,
        evidence: Evidence,
    ) -> Result<StoredModel> {
        let (stored, row, model) = compute(move || {
            let json = write_model(&model);
            let (summary, row) = model_row(name, &model, &json, evidence);
            Ok((StoredModel { summary, model: json }, row, Arc::new(model)))
        })
        .await?;
        let (id, bytes) = (row.id.clone(), row.model.len());
        self.store.insert_model(row).await?;
        self.remember(Parsed { id, model, evidence: stored.summary.evidence.clone(), bytes });
        Ok(stored)
    }

    pub async fn get(&self, id: &str) -> Result<StoredModel> {
        let row = self.row(id).await?;
        compute(move || {
            let model = Written::from_text(row.model).map_err(ServiceError::unreadable)?;
            Ok(StoredModel { summary: stored(&row.summary)?, model })
        })
        .await
    }

    /// A model that a request names in `field`, so that its absence is the request's fault.
    pub async fn operand(&self, field: &str, id: &str) -> Result<Parsed> {
        self.parsed(id).await.map_err(|error| match error {
            ServiceError::NotFound { .. } => Invalid::new(error).at(field).into(),
            _ => error,
        })
    }

    pub async fn parsed(&self, id: &str) -> Result<Parsed> {
        let cached = self.recent().iter().find(|parsed| parsed.id == id).cloned();
        let parsed = match cached {
            // Another process may have deleted it.
            Some(parsed) if self.store.has_model(id).await? => parsed,
            _ => {
                let ModelRow { id, model: json, summary } = self.row(id).await?;
                compute(move || {
                    let model = read_model(json.as_bytes()).map_err(ServiceError::unreadable)?;
                    let evidence = stored::<ModelSummary>(&summary)?.evidence;
                    Ok(Parsed { id, model: Arc::new(model), evidence, bytes: json.len() })
                })
                .await?
            }
        };
        self.remember(parsed.clone());
        Ok(parsed)
    }

    pub async fn list(&self, page: Page) -> Result<ModelPage> {
        let limit = page.limit;
        let rows = self.store.model_summaries(&Page { limit: limit + 1, ..page }).await?;
        let mut models: Vec<ModelSummary> =
            rows.iter().map(|row| stored(row)).collect::<Result<_>>()?;
        Ok(ModelPage { next: next_cursor(&mut models, limit, |model| &model.id), models })
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        self.recent().retain(|parsed| parsed.id != id);
        if self.store.delete_model(id).await? { Ok(()) } else { Err(ServiceError::no_model(id)) }
    }

    async fn row(&self, id: &str) -> Result<ModelRow> {
        self.store.model(id).await?.ok_or_else(|| ServiceError::no_model(id))
    }

    fn recent(&self) -> MutexGuard<'_, VecDeque<Parsed>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn remember(&self, parsed: Parsed) {
        let mut recent = self.recent();
        recent.retain(|other| other.id != parsed.id);
        recent.push_front(parsed);
        while recent.len() > CACHED_MODELS
            || recent.iter().map(|parsed| parsed.bytes).sum::<usize>() > CACHED_BYTES
        {
            recent.pop_back();
        }
    }
}
