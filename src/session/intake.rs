//! Adds what an exchange or a stored teacher brings to a session's facts.

use std::sync::Arc;

use foldhash::HashSet;

use super::Result;
use super::leases::Worker;
use super::ledger::{Entry, Ledger};
use super::live::{Need, Session, State};
use crate::automata::Word;
use crate::formats::excerpt;
use crate::formats::json::WordJson;
use crate::learn::Stop;

/// What a request brings beside facts.
pub struct Sender {
    pub worker: Worker,
    pub may_differ: bool,
    pub failures: Vec<(Word, String)>,
}

impl Session {
    /// Adds the entry to the ledger, frees the worker's other words, and wakes the learner if it
    /// now has what it was waiting for. If anything was new, returns how many answers were.
    pub fn take_in(
        self: &Arc<Self>,
        entry: Entry,
        sender: Option<&Sender>,
    ) -> Result<Option<usize>> {
        let news = self.check(|state| self.add(state, entry, sender))??;
        self.start_saving();
        Ok(news)
    }

    fn add(
        &self,
        state: &mut State,
        mut entry: Entry,
        sender: Option<&Sender>,
    ) -> Result<Option<usize>> {
        let (progress, worker) = (state.progress(), sender.map(|sender| &sender.worker));
        let State { ledger, need, activity, stop, resenders, .. } = state;
        let is_resent = worker.is_some_and(|worker| is_resent(&entry, ledger, resenders, worker));
        let may_differ = sender.is_some_and(|sender| sender.may_differ);
        entry.answers = ledger.sift(&self.spec, entry.answers, is_resent, may_differ)?;
        entry.accepted.retain(|id| !ledger.accepted.contains(id));
        let (answers, verdicts) = (entry.answers.len(), entry.offered.len() + entry.accepted.len());
        let is_news = answers + verdicts > 0;

        // A learner that is catching up with its facts has had more states before.
        if worker.is_none() || !matches!(need, Need::Computing) {
            activity.passed(progress.membership_queries, progress.states);
        }
        worker.inspect(|worker| activity.heard(worker, answers));
        let is_met = match need {
            Need::Answers(batch) => {
                entry.answers.iter_mut().for_each(|(word, _)| batch.answered(word));
                let failures = sender.map_or(&[][..], |sender| &sender.failures);
                *stop = batch.fail(failures).map(|(failure, count)| self.give_up(failure, count));
                if batch.release(|holder, _| Some(holder) == worker) || !failures.is_empty() {
                    self.changed.notify_waiters();
                }
                batch.pending() == 0 || stop.is_some()
            }
            Need::Verdict { .. } => is_news,
            Need::Computing | Need::Nothing(_) => false,
        };
        if is_news {
            (ledger.round_trips, ledger.verdicts) =
                (ledger.round_trips + 1, ledger.verdicts + verdicts);
            ledger.add(entry);
        }
        if is_met {
            *need = Need::Computing;
            self.fed.notify_one();
        }
        Ok(is_news.then_some(answers))
    }

    fn give_up(&self, (word, error): &(Word, String), count: usize) -> Stop {
        let word = excerpt(WordJson::new(&self.spec.alphabet, word));
        Stop::TeacherFailed(format!(
            "The word {word} has failed {count} times, last with {error:?}. To go on, mend the black box \
             and continue, or give the word's value as a correction."
        ))
    }
}

/// A request that is sent again, after its reply was lost, must not pass for the answers to that
/// reply's repeats. It shows by answers that are known and were not asked again. A client that
/// always sends those along is taken at its word the second time.
fn is_resent(
    entry: &Entry,
    ledger: &Ledger,
    resenders: &mut HashSet<Worker>,
    worker: &Worker,
) -> bool {
    let words = || entry.answers.iter().map(|(word, _)| word);
    let is_stale =
        |word: &Word| ledger.answers.contains_key(word) && !ledger.awaited.contains(word);
    let is_suspect = !ledger.awaited.is_empty()
        && words().any(|word| ledger.awaited.contains(word))
        && words().any(is_stale);
    !resenders.remove(worker) && is_suspect && resenders.insert(worker.clone())
}
