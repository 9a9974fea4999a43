//! Ends a session: stores its model, with the evidence for it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::final_table::write_table;
use super::history::History;
use super::live::{Need, Session};
use super::models::model_row;
use super::{Result, compute};
use crate::automata::Model;
use crate::formats::json::{Dispute, Reply, Status, StopReason, WordJson, to_text, write_model};
use crate::learn::{Halt, Outcome};

use crate::store::SessionEnd;

/// How a session ended, as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub reason: StopReason,
    /// Only a halted session has one.
    pub detail: Option<String>,
    pub model_id: Option<String>,
    pub states: usize,
    /// How many it had seen.
    #[serde(default)]
    pub answers: usize,
    #[serde(default)]
    pub questions: Vec<WordJson>,
    #[serde(default)]
    pub conflict: Vec<Dispute>,
}

impl Ending {
    pub fn status(&self) -> Status {
        if self.detail.is_none() { Status::Done } else { Status::Halted }
    }

    pub fn reply(&self) -> Reply {
        match self.clone() {
            Self { detail: None, model_id: Some(model_id), questions, .. } => {
                Reply::Done { model_id, questions }
            }
            Self { reason, detail, model_id, conflict, .. } => Reply::Halted {
                code: reason,
                detail: detail.unwrap_or_default(),
                model_id,
                conflict,
            },
        }
    }
}

impl Session {
    pub async fn end(self: &Arc<Self>, outcome: Outcome<Model>) -> Result<()> {
        self.save().await?;
        let session = Arc::clone(self);
        let (ending, end, history) = compute(move || Ok(session.conclude(outcome))).await?;
        self.store.end_session(&self.id, end).await?;
        tracing::info!(session = self.id, reason = ?ending.reason, states = ending.states, "ended");
        let mut state = self.lock();
        (state.need, state.hypothesis, state.history) = (Need::Nothing(ending), None, history);
        self.changed.notify_waiters();
        Ok(())
    }

    fn conclude(&self, mut outcome: Outcome<Model>) -> (Ending, SessionEnd, History) {
        let (alphabet, mut conflict) = (&self.spec.alphabet, Vec::new());
        if let Some(Halt { detail, words, .. }) = &mut outcome.halt {
            let ledger = &self.lock().ledger;
            conflict.extend(words.iter().filter_map(|word| ledger.dispute(alphabet, word)));
            detail.extend(words.iter().map(|word| ledger.describe(alphabet, word)));
        }
        let (progress, table, shown, mut history) = {
            let state = self.lock();
            (state.progress(), state.table.clone(), state.current().cloned(), state.history.clone())
        };
        let evidence = self.evidence(&outcome, progress);
        let reason = evidence.stop_reason;
        let model = outcome.model.as_ref().map(|model| {
            let shown = shown.filter(|shown| shown.model == *model);
            history.end_with(model.states(), shown.is_some());
            let json = shown.map_or_else(|| write_model(model), |shown| shown.json.clone());
            model_row(self.spec.name.clone(), model, &json, evidence).1
        });
        let ending = Ending {
            reason,
            detail: outcome.halt.as_ref().map(|halt| halt.detail.clone()),
            model_id: model.as_ref().map(|row| row.id.clone()),
            states: outcome.model.as_ref().map_or(0, Model::states).max(if outcome.fit.is_some() {
                0
            } else {
                progress.states
            }),
            answers: outcome.facts,
            conflict,
            questions: WordJson::all(&self.spec.alphabet, &outcome.questions),
        };
        let (status, final_table) =
            (ending.status().name(), write_table(&self.spec.alphabet, &table, history.clone()));
        (
            ending.clone(),
            SessionEnd {
                revision: self.revision,
                status,
                ending: to_text(&ending),
                final_table,
                model,
            },
            history,
        )
    }
}
