//! Ends a session: stores its model, with the evidence for it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::final_table::write_table;
use super::live::{Need, Session};
use super::models::model_row;
use super::{Result, compute};
use crate::automata::Model;
use crate::formats::json::{
    Evidence, Progress, Reply, Status, StopReason, TeacherJson, Verification, to_text, write_model,
};
use crate::learn::{Outcome, Stop};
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
            None if let Some(bound) = self.spec.state_bound => (
                Verification::Complete,
                StopReason::TestsPassed,
                format!(
                    "Right if the black box has at most {bound} states: it passed a test suite that is complete for that many. It agrees with all {facts} answers."
                ),
            ),
            None => {
                let advice = match &outcome.model {
                    Some(Model::Machine(machine)) if machine.states() == 1 => {
                        " No answer showed any memory: if some word does, give it as an example."
                    }
                    Some(model) if model.states() == 0 => {
                        " Every answer was 0: if some word has another value, give it as an example."
                    }
                    _ => "",
                };

                let summary = format!(
                    "Tested, not proven. It agrees with all {facts} answers, among them {} tests of up to {} symbols.{advice}",
                    tests.words, tests.longest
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
            state_bound: self.spec.state_bound.filter(|_| verification == Verification::Complete),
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
