//! Carries words from a session to one copy of the program, and answers back.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::sync::watch;

use super::program::{OutOfStep, Program};
use crate::cli::client::Client;
use crate::formats::json::{AnswerJson, ExchangeJson, FailureJson, ValueJson, WordJson};

/// Answers are handed in at least this often, so that a crash of this process loses next to none.
const HAND_IN_AFTER: Duration = Duration::from_millis(250);

const MAX_BATCH: usize = 1000;

/// What the workers of one command share.
pub struct Crew<'a> {
    pub client: &'a Client,
    pub path: &'a str,
    /// How long one word may be expected to take.
    pub timeout: Duration,
    /// Set on Ctrl-C, or when any worker fails.
    pub stop: watch::Sender<bool>,
}

#[derive(Deserialize)]
struct Work {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    words: Vec<WordJson>,
}

impl Work {
    fn is_over(&self) -> bool {
        self.kind == "done" || self.kind == "halted"
    }
}

impl Crew<'_> {
    /// Runs until the session ends or the crew stops. Whatever was answered is handed in.
    pub async fn work(&self, mut program: Program<'_>) -> Result<()> {
        let mut request = ExchangeJson {
            worker: Some(format!("swfa-learn-{:016x}", rand::random::<u64>())),
            limit: Some(1),
            may_differ: Some(true),
            lease_ms: Some((self.timeout + Duration::from_secs(5)).as_millis() as u64),
            ..ExchangeJson::default()
        };
        let mut stop = self.stop.subscribe();
        let result = tokio::select! {
            result = self.exchange_until_the_end(&mut program, &mut request) => result,
            _ = stop.wait_for(|&stop| stop) => Ok(()),
        };
        self.stop.send_replace(true);

        if result.as_ref().is_err_and(anyhow::Error::is::<OutOfStep>) {
            request.answers.clear();
        }
        request.limit = Some(0);
        let handed_in =
            self.client.post::<IgnoredAny>(&format!("{}/exchange", self.path), &request).await;
        program.finish().await;
        result.and(handed_in.map(drop))
    }

    /// Waits for a session that needs no answers.
    pub async fn watch(&self) -> Result<()> {
        let (path, mut stop) = (format!("{}/exchange", self.path), self.stop.subscribe());
        let ended = async {
            while !self
                .client
                .post_patiently::<Work>(&path, &ExchangeJson::default())
                .await?
                .is_over()
            {}
            Ok(())
        };
        tokio::select! { result = ended => result, _ = stop.wait_for(|&stop| stop) => Ok(()) }
    }

    /// `request` always holds the answers that are not yet acknowledged.
    async fn exchange_until_the_end(
        &self,
        program: &mut Program<'_>,
        request: &mut ExchangeJson,
    ) -> Result<()> {
        let (path, mut has_answered) = (format!("{}/exchange", self.path), false);
        loop {
            let work: Work = self.client.post_patiently(&path, request).await?;
            (request.answers, request.failures) = Default::default();
            if work.is_over() {
                return Ok(());
            }
            let started = Instant::now();
            for word in work.words {
                match program.answer(&word).await {
                    Ok(value) => {
                        request.answers.push(AnswerJson { word, value: ValueJson::new(&value) })
                    }
                    // A program that has never answered is broken, not flaky.
                    Err(error) if !has_answered || error.is::<OutOfStep>() => return Err(error),
                    Err(error) => {
                        eprintln!("swfa: {error:#}. The word will be tried again.");
                        request.failures.push(FailureJson { word, error: format!("{error:#}") });
                        break;
                    }
                }
                has_answered = true;
                if started.elapsed() > HAND_IN_AFTER {
                    break;
                }
            }
            // Take no more than fits in the time, so that other workers get the rest.
            if !request.answers.is_empty() {
                let fitting = HAND_IN_AFTER.div_duration_f64(started.elapsed())
                    * request.answers.len() as f64;
                request.limit = Some((fitting as usize).clamp(1, MAX_BATCH));
                program.check_in_step().await?;
            }
        }
    }
}
