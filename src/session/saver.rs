//! Writes a session's new facts to its log.
//!
//! Facts enter memory first, so that the learner computes while the disk syncs, but no reply
//! leaves before they are saved. What arrives during one commit goes into the next.

use std::sync::Arc;

use super::ledger::Entry;
use super::live::Session;
use super::{Result, compute_if_large};
use crate::formats::json::to_text;
use crate::store::FactsRow;

impl Session {
    /// Starts saving, in a task of its own so that a client who hangs up cannot interrupt it.
    pub fn start_saving(self: &Arc<Self>) {
        let mut state = self.lock();
        if state.saved == state.ledger.added {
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
        let added = self.lock().ledger.added;
        self.start_saving();
        self.until(|state| (state.saved >= added).then_some(())).await
    }

    async fn save_from(self: &Arc<Self>, mut sequence: i64) -> Result<()> {
        loop {
            let (added, entries, progress) = {
                let mut state = self.lock();
                if state.saved == state.ledger.added {
                    state.next_sequence = Some(sequence);
                    return Ok(());
                }
                (
                    state.ledger.added,
                    std::mem::take(&mut state.ledger.unsaved),
                    to_text(&state.progress()),
                )
            };
            let (session, bytes) = (Arc::clone(self), entries.iter().map(Entry::bytes).sum());
            let entry =
                compute_if_large(bytes, move || Ok(Entry::write_all(&entries, &session.spec)))
                    .await?;
            self.store
                .append_facts(FactsRow { session_id: self.id.clone(), sequence, progress, entry })
                .await?;
            sequence += 1;
            self.lock().saved = added;
            self.changed.notify_waiters();
        }
    }
}
