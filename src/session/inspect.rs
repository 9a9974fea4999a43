//! Looks at sessions. Nothing here hands out a query or takes a lease.

use std::ops::Range;

use super::ending::Ending;
use super::error::stored;
use super::history::Step;
use super::live::{Need, Session, State, content_id};
use super::{Result, ServiceError, Sessions, compute, next_cursor, timestamp};
use crate::automata::Word;
use crate::formats::json::{
    AnswerJson, AnswerPage, DisputePage, GuardsView, HypothesisView, ModelSummary, Phase, Progress,
    SessionPage, SessionView, Snapshot, SpecJson, Status, StepView, TableView, TeacherJson,
    ValueJson, Verification, WordJson, Written, read_model, write_borders,
};
use crate::formats::{Comparison, Invalid};
use crate::store::{Page, SessionFilter, SessionRow};

impl Session {
    pub fn view(&self) -> SessionView {
        let state = self.lock();
        let is_testing = state.current().is_some() && self.spec.teacher == TeacherJson::Membership;
        let (phase, pending, ending) = match &state.need {
            Need::Computing => (Phase::Computing, 0, None),
            Need::Answers(batch) if is_testing => (Phase::Testing, batch.pending(), None),
            Need::Answers(batch) => (Phase::Asking, batch.pending(), None),
            Need::Verdict { .. } => (Phase::Judging, 0, None),
            Need::Nothing(ending) => (Phase::Ended, 0, Some(ending.clone())),
        };
        let view =
            view(self.id.clone(), self.created_at, (&self.spec).into(), state.progress(), ending);
        SessionView { phase, pending, ..view }
    }
}

fn view(
    id: String,
    created_at: i64,
    spec: SpecJson,
    progress: Progress,
    ending: Option<Ending>,
) -> SessionView {
    SessionView {
        id,
        created_at: timestamp(created_at),
        status: ending.as_ref().map_or(Status::Running, Ending::status),
        phase: if ending.is_some() { Phase::Ended } else { Phase::Idle },
        progress: Progress {
            states: ending.as_ref().map_or(progress.states, |end| end.states),
            ..progress
        },
        pending: 0,
        spec,
        stop_reason: ending.as_ref().map(|ending| ending.reason),
        model_id: ending.as_ref().and_then(|ending| ending.model_id.clone()),
        conflict: ending.as_ref().map(|ending| ending.conflict.clone()).unwrap_or_default(),
        detail: ending.and_then(|ending| ending.detail),
    }
}

fn stored_view(row: SessionRow) -> Result<SessionView> {
    let ending = row.ending.as_deref().map(stored).transpose()?;
    Ok(view(row.id, row.created_at, stored(&row.spec)?, stored(&row.progress)?, ending))
}

impl Sessions {
    pub async fn view(&self, id: &str) -> Result<SessionView> {
        match self.store.session(id).await?.ok_or_else(|| ServiceError::no_session(id))? {
            row if row.ending.is_some() => stored_view(row),
            _ => Ok(self.hold_caught_up(id).await?.view()),
        }
    }

    /// Loads none of them.
    pub async fn list(
        &self,
        status: Option<Status>,
        name: Option<String>,
        page: Page,
    ) -> Result<SessionPage> {
        let (filter, limit) =
            (SessionFilter { status: status.map(Status::name), name }, page.limit);
        let mut rows = self.store.sessions(&filter, &Page { limit: limit + 1, ..page }).await?;
        let next = next_cursor(&mut rows, limit, |row| &row.id);
        let views = rows.into_iter().map(|row| match self.in_memory(&row.id) {
            Some(session) if row.ending.is_none() => Ok(session.view()),
            _ => stored_view(row),
        });
        Ok(SessionPage { sessions: views.collect::<Result<_>>()?, next })
    }

    pub async fn answers(&self, id: &str, places: Range<usize>) -> Result<AnswerPage> {
        let session = self.hold_fresh(id).await?;
        compute(move || {
            let (answers, total): (Vec<_>, _) = session.check(|state| {
                (
                    state.ledger.values_from(places.start).take(places.len()).collect(),
                    state.ledger.answers.len(),
                )
            })?;

            let answers = answers
                .iter()
                .map(|(word, value)| AnswerJson::new(&session.spec.alphabet, word, value));
            Ok(AnswerPage {
                answers: answers.collect(),
                total,
                next: (places.end < total).then(|| places.end.to_string()),
            })
        })
        .await
    }

    pub async fn disputes(&self, id: &str, places: Range<usize>) -> Result<DisputePage> {
        let session = self.hold_fresh(id).await?;
        compute(move || {
            session.check(|State { ledger, .. }| {
                let (words, total) = (
                    ledger.disputed().skip(places.start).take(places.len()),
                    ledger.disputed().count(),
                );
                DisputePage {
                    disputes: words
                        .filter_map(|word| ledger.dispute(&session.spec.alphabet, word))
                        .collect(),
                    total,
                    next: (places.end < total).then(|| places.end.to_string()),
                }
            })
        })
        .await
    }

    /// The latest hypothesis that was shown or, once the session has ended, its model.
    pub async fn hypothesis(&self, id: &str) -> Result<HypothesisView> {
        let session = self.hold_caught_up(id).await?;
        let (shown, refuted) = session.check(|state| (state.hypothesis.clone(), state.refuted))?;
        if let Some(shown) = shown {
            return Ok(HypothesisView {
                hypothesis_id: shown.id.clone(),
                hypothesis: shown.json.clone(),
                refuted,
            });
        }
        let model_id =
            session.view().model_id.ok_or_else(|| ServiceError::NoHypothesis(id.into()))?;
        let row =
            self.store.model(&model_id).await?.ok_or_else(|| ServiceError::no_model(&model_id))?;
        compute(move || {
            // A finished fit may miss values too.
            let evidence = stored::<ModelSummary>(&row.summary)?.evidence;
            let refuted =
                evidence.verification == Verification::Unverified && evidence.disagreements > 0;
            let hypothesis = Written::from_text(row.model).map_err(ServiceError::unreadable)?;
            Ok(HypothesisView { hypothesis_id: content_id(&hypothesis), hypothesis, refuted })
        })
        .await
    }

    /// Everything that a front end follows.
    pub async fn snapshot(&self, id: &str) -> Result<Snapshot> {
        let session = self.hold_caught_up(id).await?;
        let view = session.view();
        session.check(|State { activity, history, need, .. }| Snapshot {
            session: view,
            workers: activity.workers(|worker| {
                if let Need::Answers(batch) = &need { batch.held_by(worker) } else { 0 }
            }),
            curve: activity.curve(),
            hypotheses: history.len(),
        })
    }

    /// The hypotheses are numbered from 1.
    pub async fn step(&self, id: &str, number: usize) -> Result<StepView> {
        let session = self.hold_caught_up(id).await?;
        let (step, is_last) = session
            .check(|state| (state.history.get(number).cloned(), number == state.history.len()))?;
        let Step { states, mut json, counterexample } =
            step.ok_or_else(|| ServiceError::no_step(number))?;
        if json.is_none() && is_last && counterexample.is_none() {
            json = Some(self.hypothesis(id).await?.hypothesis);
        }
        compute(move || {
            let word = counterexample
                .as_ref()
                .map(|word| word.read(&session.spec.alphabet))
                .transpose()?;
            let answer = word
                .as_ref()
                .and_then(|word| session.lock().ledger.value(word).map(ValueJson::new));
            let value = |(word, json): (Word, &Written)| {
                read_model(json.text().as_bytes())
                    .ok()?
                    .values(&[word])
                    .ok()?
                    .first()
                    .map(ValueJson::new)
            };
            let predicted = word.zip(json.as_ref()).and_then(value);
            Ok(StepView { number, states, hypothesis: json, counterexample, answer, predicted })
        })
        .await
    }

    /// The session's values beside those of its model.
    pub async fn comparison(&self, id: &str) -> Result<Comparison> {
        let session = self.hold_fresh(id).await?;
        let model_id =
            session.view().model_id.ok_or_else(|| ServiceError::NoHypothesis(id.into()))?;
        let model = self.models.parsed(&model_id).await?.model;
        compute(move || {
            let (runs, sample) =
                session.check(|state| (state.ledger.runs(), state.ledger.sample.clone()))?;
            Ok(Comparison::new(&model, &runs, &sample)?.thinned())
        })
        .await
    }

    pub async fn table(&self, id: &str) -> Result<TableView> {
        let session = self.hold_caught_up(id).await?;
        compute(move || {
            let table = session.check(|state| state.table.clone())?;
            let row = |(place, prefix): (usize, &Word)| match table.rows.get(place) {
                Some(row) => row.iter().map(ValueJson::new).collect(),
                None => {
                    let ledger = &session.lock().ledger;
                    let cell = |suffix: &Word| {
                        ValueJson::new(
                            ledger.value(&Word::join(prefix, suffix)).expect("a cell is an answer"),
                        )
                    };
                    table.suffixes.iter().map(cell).collect()
                }
            };

            Ok(TableView {
                prefixes: WordJson::all(&session.spec.alphabet, &table.prefixes),
                suffixes: WordJson::all(&session.spec.alphabet, &table.suffixes),
                hankel: table.prefixes.iter().enumerate().map(row).collect(),
            })
        })
        .await
    }

    pub async fn guards(&self, id: &str) -> Result<GuardsView> {
        let session = self.hold_caught_up(id).await?;
        let Some(guards) = session.spec.guards else {
            let cause =
                format!("session {id} learns a {}, which has no guards", session.spec.model_type);
            return Err(Invalid::new(cause).into());
        };
        let report = session.check(|state| state.table.guards.clone())?;
        Ok(GuardsView {
            guards: guards.into(),
            samples: WordJson::new(&session.spec.alphabet, &report.samples),
            degree: report.degree,
            borders: write_borders(&session.spec.alphabet, &report.borders),
        })
    }
}
