//! What an operator asks of the sessions as a whole.

use std::sync::atomic::Ordering::Relaxed;

use super::live::Need;
use super::{Result, Sessions};

#[derive(Default)]
pub struct Usage {
    /// Since the service started.
    pub answers: u64,
    pub in_memory: usize,
    pub computing: usize,
    pub pending: usize,
}

impl Sessions {
    /// From now on, exchanges take answers in, and hand no work out.
    pub fn close(&self) {
        self.is_closing.send_replace(true);
    }

    pub async fn closing(&self) {
        let _ = self.is_closing.subscribe().wait_for(|&is_closing| is_closing).await;
    }

    pub async fn check_database(&self) -> Result<()> {
        Ok(self.store.has_model("").await.map(drop)?)
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage { answers: self.answers.load(Relaxed), ..Usage::default() };
        for session in self.all_in_memory() {
            usage.in_memory += 1;
            match &session.lock().need {
                Need::Computing => usage.computing += 1,
                Need::Answers(batch) => usage.pending += batch.pending(),
                Need::Verdict { .. } | Need::Nothing(_) => {}
            }
        }
        usage
    }
}
