//! A stored model that answers a session's queries in place of its clients.
//!
//! Its answers and verdicts enter the ledger like anybody's, so the session can be inspected,
//! and resumes after a restart.

use std::sync::Arc;

use super::ledger::Entry;
use super::live::{Session, Shown};
use crate::automata::{Model, Word};
use crate::learn::{Stop, Verdict};

/// How many words are evaluated between two looks at whether the session is cancelled.
const CHUNK: usize = 1024;

/// The model, over the session's alphabet, or why there is none.
pub struct Tutor(pub Result<Model, String>);

fn failed(cause: impl std::fmt::Display) -> Stop {
    Stop::TeacherFailed(format!("The teacher model cannot answer: {cause}."))
}

impl Tutor {
    pub fn answer(&self, session: &Arc<Session>, words: &[Word]) -> Result<(), Stop> {
        let model = self.0.as_ref().map_err(failed)?;
        for chunk in words.chunks(CHUNK) {
            session.proceed()?;
            let values = model.values(chunk).map_err(failed)?;

            let entry =
                Entry { answers: chunk.iter().cloned().zip(values).collect(), ..Entry::default() };
            session.take_in(entry, None).map_err(failed)?;
        }
        Ok(())
    }

    pub fn judge(&self, session: &Arc<Session>, hypothesis: &Shown) -> Result<Verdict, Stop> {
        let word =
            self.0.as_ref().map_err(failed)?.difference(&hypothesis.model).map_err(failed)?;
        let accepted = word.is_none().then(|| hypothesis.id.clone());
        let entry = Entry {
            offered: word.iter().cloned().collect(),
            accepted: accepted.into_iter().collect(),
            ..Entry::default()
        };
        session.take_in(entry, None).map_err(failed)?;
        Ok(word.map_or(Verdict::Equivalent, Verdict::Counterexample))
    }
}
