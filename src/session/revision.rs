//! Changes a session's facts or spec and lets it go on, or copies it.

use std::sync::Arc;

use super::ending::Ending;
use super::ledger::Entry;
use super::live::{Need, Session};
use super::{Result, ServiceError, Sessions, compute, now_milliseconds};
use crate::automata::{Model, Word};
use crate::formats::json::{
    AnswerJson, ContinueJson, ForkJson, SessionView, Source, SpecJson, Status, WordJson, each,
    parse, plain, to_text,
};
use crate::formats::{Invalid, excerpt};
use crate::store::Revision;

impl Sessions {
    /// Takes the JSON of a request. The learner starts over from the facts, so no answer is asked twice.
    pub async fn revise(
        &self,
        id: &str,
        request: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<SessionView> {
        let request: ContinueJson = compute(move || Ok(parse(request.as_ref())?)).await?;
        let held = self.hold_fresh(id).await?;
        let model = match held.view().model_id.filter(|_| !request.counterexamples.is_empty()) {
            Some(id) => self.models.parsed(&id).await.ok().map(|parsed| parsed.model),
            None => None,
        };
        let session = Arc::clone(&held);
        if let Some(revision) =
            compute(move || session.revision(&request, model.as_deref())).await?
        {
            held.save().await?;
            let is_stored = self.store.revise_session(id, &revision).await?;
            // It may have been loaded anew meanwhile.
            self.in_memory(id).inspect(|session| session.fail(ServiceError::Overtaken));
            if !is_stored {
                return Err(ServiceError::Overtaken);
            }
            tracing::info!(session = id, "continued");
        }
        drop(held);
        Ok(self.hold_fresh(id).await?.view())
    }

    pub async fn export(&self, id: &str) -> Result<SpecJson> {
        let session = self.hold_fresh(id).await?;
        compute(move || session.check(|state| state.ledger.export(&session.spec))).await
    }

    /// Takes the JSON of a request.
    pub async fn fork(
        &self,
        id: &str,
        request: impl AsRef<[u8]> + Send + 'static,
    ) -> Result<SessionView> {
        let changes: ForkJson = compute(move || Ok(parse(request.as_ref())?)).await?;
        self.create_from(changes.applied_to(SpecJson { name: None, ..self.export(id).await? }))
            .await
    }
}

impl Session {
    /// `None` if there is nothing to do. `model` is the one that the session ended with.
    fn revision(&self, request: &ContinueJson, model: Option<&Model>) -> Result<Option<Revision>> {
        let (spec, alphabet) =
            (to_text(&SpecJson::from(&request.spec(&self.spec)?)), &self.spec.alphabet);
        let mut entry = Entry {
            source: Source { worker: None, at: Some(now_milliseconds()) }.into(),
            retracted: WordJson::read_all("retract", &request.retract, alphabet)?,
            corrected: AnswerJson::read_all("correct", &request.correct, &self.spec)?,
            wanted: WordJson::read_all("counterexamples", &request.counterexamples, alphabet)?,
            ..Entry::default()
        };
        self.check_revision(&entry, model)?;
        let state = self.lock();
        let halt = match &state.need {
            Need::Nothing(ending) if ending.status() == Status::Halted => Some(ending),
            _ => None,
        };
        // Whatever made the answers conflict is taken to be mended, unless the request says which is true.
        if let Some(Ending { conflict, .. }) =
            halt.filter(|_| entry.retracted.is_empty() && entry.corrected.is_empty())
        {
            let words = conflict.iter().filter_map(|dispute| dispute.word.read(alphabet).ok());
            entry.retracted = words
                .filter(|word| !state.ledger.is_given(word) && !self.spec.is_passive())
                .collect();
        }
        let changes = entry.retracted.len() + entry.corrected.len() + entry.wanted.len();
        let is_needed =
            halt.is_some() || changes > 0 || spec != to_text(&SpecJson::from(&self.spec));
        Ok(is_needed.then(|| Revision {
            replaces: self.revision,
            spec,
            progress: to_text(&state.progress()),
            entry: Entry::write_all(&[entry], &self.spec),
        }))
    }

    fn check_revision(&self, entry: &Entry, model: Option<&Model>) -> Result<()> {
        let value = |word: &Word| self.lock().ledger.value(word).cloned();
        let quoted = |word: &Word| excerpt(WordJson::new(&self.spec.alphabet, word));
        self.lock().ledger.check_takes(&entry.corrected)?;
        each("retract", &entry.retracted, |word| {
            value(word).ok_or_else(|| Invalid::new(format!("{} has no answer", quoted(word))))
        })?;
        each("counterexamples", &entry.wanted, |word| {
            if self.spec.is_passive() {
                return Err(Invalid::new(
                    "there is nobody to ask for its value, so give it in `correct`",
                ));
            }
            let known = value(word).filter(|_| !entry.retracted.contains(word));
            let predicted = model.and_then(|model| model.values(std::slice::from_ref(word)).ok());
            match known.zip(predicted) {
                Some((known, predicted)) if self.spec.agree(&predicted[0], &known) => {
                    Err(Invalid::new(format!(
                        "the model agrees with the answer {} to {}; if that is wrong, retract or correct it",
                        excerpt(plain(&known)),
                        quoted(word)
                    )))
                }
                _ => Ok(()),
            }
        })?;
        Ok(())
    }
}
