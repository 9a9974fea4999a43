//! Ends a session: stores its model, with the evidence for it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::stored;
use super::live::{Need, Session};
use super::models::model_row;
use super::{Result, ServiceError, compute};
use crate::automata::{Alphabet, Model};
use crate::formats::Invalid;
use crate::formats::json::{
    Evidence, Progress, Reply, Status, StopReason, TeacherJson, Verification, WordJson, to_text,
    write_model,
};
use crate::learn::{GuardReport, Outcome, Stop, TableReport};
use crate::store::SessionEnd;

/// How a session ended, as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub reason: StopReason,
    /// Only a halted session has one.
    pub detail: Option<String>,
    pub model_id: Option<String>,
    pub states: usize,
}

impl Ending {
    pub fn status(&self) -> Status {
        if self.detail.is_none() { Status::Done } else { Status::Halted }
    }

    pub fn reply(&self) -> Reply {
        match self.clone() {
            Self { detail: None, model_id: Some(model_id), .. } => Reply::Done { model_id },
            Self { reason, detail, model_id, .. } => {
                Reply::Halted { code: reason, detail: detail.unwrap_or_default(), model_id }
            }
        }
    }
}

pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Running => "running",
        Status::Done => "done",
        Status::Halted => "halted",
    }
}

impl Session {
    pub async fn end(self: &Arc<Self>, outcome: Outcome<Model>) -> Result<()> {
        self.save().await?;
        let session = Arc::clone(self);
        let (ending, end) = compute(move || Ok(session.conclude(&outcome))).await?;
        self.store.end_session(&self.id, &end).await?;
        tracing::info!(session = self.id, reason = ?ending.reason, states = ending.states, "ended");
        let mut state = self.lock();
        (state.need, state.hypothesis) = (Need::Nothing(ending), None);
        self.changed.notify_waiters();
        Ok(())
    }

    fn conclude(&self, outcome: &Outcome<Model>) -> (Ending, SessionEnd) {
        let (progress, table, shown) = {
            let state = self.lock();
            (state.progress(), state.table.clone(), state.current().cloned())
        };
        let evidence = self.evidence(outcome, progress);
        let reason = evidence.stop_reason;
        let model = outcome.model.as_ref().map(|model| {
            let shown = shown.filter(|shown| shown.model == *model);
            let json = shown.map_or_else(|| write_model(model), |shown| shown.json.clone());
            model_row(self.spec.name.clone(), model, &json, evidence).1
        });
        let ending = Ending {
            reason,
            detail: outcome.halt.as_ref().map(|halt| halt.detail.clone()),
            model_id: model.as_ref().map(|row| row.id.clone()),
            states: progress.states,
        };
        let (status, final_table) =
            (status_name(ending.status()), write_table(&self.spec.alphabet, &table));
        (ending.clone(), SessionEnd { status, ending: to_text(&ending), final_table, model })
    }

    fn evidence(&self, outcome: &Outcome<Model>, progress: Progress) -> Evidence {
        let Outcome { tests, facts, disagreements, .. } = *outcome;
        let is_tested = self.spec.teacher == TeacherJson::Membership;
        let (verification, stop_reason, summary) = match &outcome.halt {
            None if !is_tested => (
                Verification::Confirmed,
                StopReason::TeacherConfirmed,
                format!("Confirmed by the teacher. It agrees with all {facts} answers."),
            ),
            None => {
                let is_zero = outcome.model.as_ref().is_some_and(|model| model.states() == 0);
                let advice =
                    " Every answer was 0: if some word has another value, give it as an example.";
                let summary = format!(
                    "Tested, not proven. It agrees with all {facts} answers, among them {} tests of up to {} symbols.{}",
                    tests.words,
                    tests.longest,
                    if is_zero { advice } else { "" }
                );
                (Verification::Tested, StopReason::TestsPassed, summary)
            }
            Some(halt) => {
                let reason = match halt.stop {
                    Stop::Limit(_) => StopReason::LimitReached,
                    Stop::Cancelled | Stop::Abandoned => StopReason::Cancelled,
                    Stop::TeacherFailed(_) => StopReason::TeacherFailed,
                    Stop::Contradiction(_) | Stop::UnluckyPrime => StopReason::Contradiction,
                };
                let summary = format!(
                    "Unfinished: only the best model so far. It is wrong on {disagreements} of {facts} answers. {}",
                    halt.detail
                );
                (Verification::Unverified, reason, summary)
            }
        };
        Evidence {
            verification,
            stop_reason,
            summary,
            session_id: Some(self.id.clone()),
            effort: is_tested.then_some(self.spec.effort),
            tests: tests.words,
            test_symbols: tests.symbols,
            longest_test: tests.longest,
            membership_queries: progress.membership_queries,
            equivalence_queries: progress.equivalence_queries,
            round_trips: progress.round_trips,
            answers: facts,
            disagreements,
        }
    }
}

/// The last table is kept for inspection only. No learner resumes from it.
#[derive(Serialize, Deserialize)]
struct TableJson {
    prefixes: Vec<WordJson>,
    suffixes: Vec<WordJson>,
    samples: WordJson,
    degree: Option<usize>,
    borders: Vec<i64>,
}

fn write_table(
    alphabet: &Alphabet,
    TableReport { prefixes, suffixes, guards }: &TableReport,
) -> String {
    to_text(&TableJson {
        prefixes: WordJson::all(alphabet, prefixes),
        suffixes: WordJson::all(alphabet, suffixes),
        samples: WordJson::new(alphabet, &guards.samples),
        degree: guards.degree,
        borders: guards.borders.clone(),
    })
}

pub fn read_table(alphabet: &Alphabet, json: &str) -> Result<TableReport> {
    let TableJson { prefixes, suffixes, samples, degree, borders } = stored(json)?;
    let table = || {
        Ok::<_, Invalid>(TableReport {
            prefixes: WordJson::read_all("prefixes", &prefixes, alphabet)?,
            suffixes: WordJson::read_all("suffixes", &suffixes, alphabet)?,
            guards: GuardReport { samples: samples.read(alphabet)?.to_vec(), degree, borders },
        })
    };
    table().map_err(ServiceError::unreadable)
}
