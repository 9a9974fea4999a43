//! What an operator asks of the sessions as a whole.

use std::future::poll_fn;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;
use std::time::Duration;

use super::live::Need;
use super::{Result, ServiceError, Sessions};

/// How often a replica looks for the sessions of dead ones.
const TAKEOVER: Duration = Duration::from_secs(2);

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
        let mut receiver = self.is_closing.subscribe();
        let mut told = std::pin::pin!(receiver.wait_for(|&is_closing| is_closing));
        // Waiters are told one after another, and an earlier one may wake this task for another reason.
        poll_fn(|context| {
            if *self.is_closing.borrow() {
                Poll::Ready(())
            } else {
                told.as_mut().poll(context).map(drop)
            }
        })
        .await
    }

    pub async fn check_database(&self) -> Result<()> {
        Ok(self.store.check().await?)
    }

    /// For when other replicas may have taken them.
    pub fn drop_all(&self) {
        self.all_in_memory().iter().for_each(|session| session.fail(ServiceError::Overtaken));
    }

    /// Brings each running session up to date, one at a time, since some need no client to finish.
    /// Among replicas it goes on, to take over the sessions of those that die.
    pub async fn resume_unattended(&self) {
        loop {
            let unattended = self.store.unattended_sessions().await;
            for id in unattended
                .inspect_err(|error| tracing::warn!(%error, "no session resumed"))
                .unwrap_or_default()
            {
                match self.resume(&id).await {
                    Ok(()) | Err(ServiceError::Elsewhere(_)) => {}
                    Err(error) => tracing::warn!(session = id, %error, "not resumed"),
                }
            }
            if self.store.replica.is_none()
                || tokio::time::timeout(TAKEOVER, self.closing()).await.is_ok()
            {
                return;
            }
        }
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
