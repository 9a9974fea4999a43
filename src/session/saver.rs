//! Writes a session's new facts to its log.
//!
//! Facts enter memory first, so that the learner computes while the disk syncs, but no reply
//! leaves before they are saved. What arrives during one commit goes into the next.

use std::sync::Arc;

use super::live::Session;
use super::{Result, compute_if_large};
use crate::formats::json::to_text;
use crate::store::FactsRow;

impl Session {
    /// Starts saving, in a task of its own so that a client who hangs up cannot interrupt it.
    pub fn start_saving(self: &Arc<Self>) {
        let mut state = self.lock();
        if state.saved == state.ledger.mark() {
            return;
        }
        if let Some(sequence) = state.next_sequence.take() {
            let session = Arc::clone(self);
            tokio::spawn(async move {
                if let Err(error) = session.save_from(sequence).await {
                    session.fail(error);
                }
            });
        }
    }

    /// Returns once everything that is now in the ledger is on disk.
    pub async fn save(self: &Arc<Self>) -> Result<()> {
        let mark = self.lock().ledger.mark();
        self.start_saving();
        self.until(|state| state.saved.covers(mark).then_some(())).await
    }

    async fn save_from(self: &Arc<Self>, mut sequence: i64) -> Result<()> {
        loop {
            let (mark, entry, progress) = {
                let mut state = self.lock();
                if state.saved == state.ledger.mark() {
                    state.next_sequence = Some(sequence);
                    return Ok(());
                }
                (state.ledger.mark(), state.ledger.since(state.saved), to_text(&state.progress()))
            };
            let session = Arc::clone(self);
            let entry =
                compute_if_large(entry.bytes(), move || Ok(entry.write(&session.spec))).await?;
            self.store
                .append_facts(FactsRow { session_id: self.id.clone(), sequence, progress, entry })
                .await?;
            sequence += 1;
            self.lock().saved = mark;
            self.changed.notify_waiters();
        }
    }
}
