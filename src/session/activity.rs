//! Who has been answering, and how the states grew with the queries.

use indexmap::IndexMap;

use super::error::stored;
use super::leases::Worker;
use super::{Result, now_milliseconds, timestamp};
use crate::formats::json::{CurvePoint, Progress, WorkerView};
use crate::store::FactsRow;

const MOST_WORKERS: usize = 64;
const MOST_POINTS: usize = 200;

#[derive(Debug, Default)]
pub struct Activity {
    /// The answers of each, and when it was last heard from.
    workers: IndexMap<Worker, (usize, i64)>,
    curve: Vec<CurvePoint>,
}

impl Activity {
    /// Each row of the log has the progress at its time.
    pub fn of_log(rows: &[FactsRow]) -> Result<Self> {
        let mut activity = Self::default();
        for pair in rows.windows(2).step_by(rows.len().div_ceil(10 * MOST_POINTS).max(1)) {
            let (before, after): (Progress, Progress) =
                (stored(&pair[0].progress)?, stored(&pair[1].progress)?);
            activity.passed(before.membership_queries, after.states);
        }
        Ok(activity)
    }

    pub fn passed(&mut self, queries: usize, states: usize) {
        if states > 0 && self.curve.last().is_none_or(|last| last.states != states) {
            self.curve.push(CurvePoint { queries, states });
        }
    }

    pub fn heard(&mut self, worker: &Worker, answers: usize) {
        let (total, last_seen) = self.workers.entry(worker.clone()).or_default();
        (*total, *last_seen) = (*total + answers, now_milliseconds());
        if self.workers.len() > MOST_WORKERS {
            let stalest = (0..MOST_WORKERS).min_by_key(|&place| self.workers[place].1);
            self.workers.shift_remove_index(stalest.unwrap_or(0));
        }
    }

    pub fn workers(&self, holds: impl Fn(&Worker) -> usize) -> Vec<WorkerView> {
        let view = |(worker, &(answers, last_seen)): (&Worker, _)| WorkerView {
            name: if let Worker::Named(name) = worker { Some(name.clone()) } else { None },
            answers,
            holds: holds(worker),
            last_seen: timestamp(last_seen),
        };
        self.workers.iter().map(view).collect()
    }

    pub fn curve(&self) -> Vec<CurvePoint> {
        self.curve.iter().step_by(self.curve.len().div_ceil(MOST_POINTS).max(1)).copied().collect()
    }
}
