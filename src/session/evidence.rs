//! Says how far a session's model can be trusted.

use super::fit_evidence::errors;
use super::live::Session;
use crate::automata::{Alphabet, Machine, Model};
use crate::formats::json::{Evidence, Progress, StopReason, TeacherJson, Verification};
use crate::learn::{Outcome, Stop, UNKNOWN_OUTPUT};

/// A model with more intervals beyond ASCII than this has probably missed some.
const FEW_FOREIGN_INTERVALS: usize = 8;

impl Session {
    pub(super) fn evidence(&self, outcome: &Outcome<Model>, progress: Progress) -> Evidence {
        let Outcome { tests, facts, disagreements, .. } = *outcome;
        let recorded = {
            let ledger = &self.lock().ledger;
            ledger.sample.len() + ledger.recorded.iter().map(|run| run.values.len()).sum::<usize>()
        };
        let is_tested = self.spec.teacher == TeacherJson::Membership;
        let is_inferred = self.spec.is_passive();
        let advice =
            outcome.model.as_ref().map(|model| advice(model, is_inferred)).unwrap_or_default();
        let (verification, stop_reason, summary) = match &outcome.halt {
            None if let Some(fit) = &outcome.fit => self.verdict_on(fit, tests),
            None if is_inferred => (
                Verification::Inferred,
                StopReason::ExamplesFitted,
                format!(
                    "Inferred, not tested. It agrees with all {facts} examples, and is a guess beyond them.{advice}"
                ),
            ),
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
                let summary = format!(
                    "Tested, not proven. It agrees with all {facts} answers, among them {} tests of up to {} symbols.{advice}",
                    tests.words, tests.longest
                );
                (Verification::Tested, StopReason::TestsPassed, summary)
            }
            Some(halt) => {
                let reason = match halt.stop {
                    Stop::Diverged => StopReason::Diverged,
                    Stop::Limit(_) | Stop::Unfit => StopReason::LimitReached,
                    Stop::NeedsExample => StopReason::NeedsExample,
                    Stop::Cancelled | Stop::Abandoned => StopReason::Cancelled,
                    Stop::TeacherFailed(_) => StopReason::TeacherFailed,
                    Stop::Contradiction(_) | Stop::UnluckyPrime | Stop::Revised => {
                        StopReason::Contradiction
                    }
                };
                let wrong = || format!("It is wrong on {disagreements} of {facts} answers.");
                let summary = format!(
                    "Unfinished: only the best model so far. {} {}",
                    outcome.fit.as_ref().map_or_else(wrong, errors),
                    halt.detail
                );
                (Verification::Unverified, reason, summary)
            }
        };
        let flaws = match progress.outvoted {
            count @ 1.. if outcome.halt.is_none() => {
                format!(" Other answers, {count} in all, were outvoted or corrected.")
            }
            _ => String::new(),
        };
        Evidence {
            verification,
            stop_reason,
            summary: summary + &flaws,
            session_id: Some(self.id.clone()),
            effort: is_tested.then_some(self.spec.effort),
            state_bound: self.spec.state_bound.filter(|_| verification == Verification::Complete),
            tests: tests.words,
            test_symbols: tests.symbols,
            longest_test: tests.longest,
            membership_queries: progress.membership_queries,
            repeats: progress.repeats,
            outvoted: progress.outvoted,
            equivalence_queries: progress.equivalence_queries,
            round_trips: progress.round_trips,
            answers: facts + recorded,
            disagreements,
            fit: outcome.fit.as_ref().map(Into::into),
        }
    }
}

/// What the user should know about this model in particular.
fn advice(model: &Model, is_inferred: bool) -> String {
    let Model::Machine(machine) = model else {
        let advice = " Every answer was 0: if some word has another value, give it as an example.";
        return if model.states() == 0 { advice.into() } else { String::new() };
    };
    let is_unknown = |&(state, input): &_| {
        machine.label(state, input).outputs().iter().any(|output| **output == *UNKNOWN_OUTPUT)
    };
    match machine.transitions().filter(is_unknown).count() {
    count @ 1.. if is_inferred => format!(" No example takes {count} of its transitions, which give {UNKNOWN_OUTPUT:?}."),
    _ if is_inferred => String::new(),
    _ if machine.states() == 1 => " No answer showed any memory: if some word does, give it as an example.".into(),
    _ if foreign_intervals(machine) > FEW_FOREIGN_INTERVALS => {
      " The black box tells many characters beyond ASCII apart. Those were only sampled, so expect errors there.".into()
    }
    _ => String::new(),
  }
}

fn foreign_intervals(machine: &Machine) -> usize {
    let is_text = *machine.alphabet() == Alphabet::Text;
    machine.inputs().filter(|&input| is_text && machine.span_of(input).first > 0x7F).count()
}
