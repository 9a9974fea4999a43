//! The terminal during a run: a progress bar, and the signals that end it.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::client::Client;
use crate::formats::json::{Phase, SessionView};
use crate::formats::rounded;

/// The programs are in groups of their own, so they would outlive a closed terminal.
pub fn interruption_or_hangup() -> Result<impl Future<Output = ()>> {
    let interruption = crate::cli::interruption()?;
    #[cfg(unix)]
    let interruption = {
        let mut hangup = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
        // Under `nohup` or in a pipeline there is no terminal to close.
        let has_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        async move {
            tokio::select! { () = interruption => {}, _ = hangup.recv(), if has_terminal => {} }
        }
    };
    Ok(interruption)
}

/// Draws on a terminal only. The bar is the current batch, since nobody knows the total.
pub async fn show_progress(client: &Client, path: &str) -> std::convert::Infallible {
    let style = ProgressStyle::with_template("{spinner} {elapsed} [{bar:20}] {msg}")
        .expect("a valid template");
    let bar = ProgressBar::new(1).with_style(style.progress_chars("=> "));
    let mut batch = 0;
    while !bar.is_hidden() {
        if let Ok(SessionView { phase, progress, pending, .. }) = client.get(path).await {
            batch = if pending as u64 > batch - bar.position().min(batch) {
                pending as u64
            } else {
                batch
            };
            bar.set_length(batch);
            bar.set_position(batch - pending as u64);
            let doing = if phase == Phase::Testing { "testing" } else { "learning" };
            let queries = Some(progress.membership_queries + progress.repeats)
                .filter(|&count| count > 0)
                .map(|count| format!(", {count} queries"));
            let error =
                progress.held_out_error.map(|error| format!(", held-out error {}", rounded(error)));
            bar.set_message(format!(
                "{doing}: {} states{}{}",
                progress.states,
                queries.unwrap_or_default(),
                error.unwrap_or_default()
            ));
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    std::future::pending().await
}
