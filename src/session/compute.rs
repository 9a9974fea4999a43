//! Keeps computing off the async workers, and from crowding them out.

use std::sync::LazyLock;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::{Result, ServiceError};

/// A job that runs longer than this lets the next one start beside it.
const TURN: Duration = Duration::from_millis(100);

/// Hundreds of busy threads would get no more done, but would leave no time for a health check.
static CORES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)));

/// Runs `work` on a thread of its own.
pub async fn compute<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let core = CORES.acquire().await;
    let mut job = tokio::task::spawn_blocking(work);
    let in_turn = tokio::time::timeout(TURN, &mut job).await;
    drop(core);
    let result = match in_turn {
        Ok(result) => result,
        Err(_) => job.await,
    };
    result.map_err(|panic| ServiceError::Internal(panic.to_string()))?
}

/// The same, unless the work handles so few `bytes` that changing threads would cost more.
pub(super) async fn compute_if_large<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if bytes < 8192 { work() } else { compute(work).await }
}
