//! Drives a session's learner: polls it off the async workers, and holds no thread while it waits.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use super::live::Session;
use super::teacher::Clients;
use super::{Result, compute};
use crate::algebra::{ExactField, Rationals, Reals};
use crate::automata::{Model, ModelType, Swfa, Weights};

use crate::learn::{
    BuiltIn, Outcome, Settings, Stop, fit_recordings, fit_sample, infer_machine, learn_machine,
    learn_real, learn_swfa,
};

type Learning = Pin<Box<dyn Future<Output = Outcome<Model>> + Send>>;

impl Session {
    pub fn start(self: &Arc<Self>) {
        self.spawn(false);
    }

    /// Learns anew after an ending, for a session whose need is already back at computing.
    pub fn restart(self: &Arc<Self>) {
        self.spawn(true);
    }

    fn spawn(self: &Arc<Self>, has_ended: bool) {
        let session = Arc::clone(self);
        tokio::spawn(async move {
            let run = async {
                if has_ended {
                    session.store.reopen_session(&session.id).await?;
                }
                session.run().await
            };
            if let Err(error) = run.await {
                session.fail(error);
            }
        });
    }

    async fn run(self: &Arc<Self>) -> Result<()> {
        loop {
            let outcome = self.drive(self.learning()).await?;
            match &outcome.halt {
                Some(halt) if halt.stop == Stop::Abandoned => return Ok(()),
                // An answer came in after the last check, and a finished model agrees with all.
                None if self.lock().ledger.answers.len() > outcome.facts => {
                    self.lock().refuted = true
                }
                _ => return self.end(outcome).await,
            }
        }
    }

    async fn drive(&self, mut learning: Learning) -> Result<Outcome<Model>> {
        loop {
            let polled = compute(move || {
                Ok(match learning.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Ready(outcome) => Ok(outcome),
                    Poll::Pending => Err(learning),
                })
            });
            match polled.await? {
                Ok(outcome) => return Ok(outcome),
                Err(waiting) => learning = waiting,
            }
            self.fed.notified().await;
        }
    }

    fn learning(self: &Arc<Self>) -> Learning {
        self.lock().history = Default::default();
        let (session, settings) = (Arc::clone(self), self.settings());
        match self.spec.model_type {
            ModelType::Swfa(Weights::Rational) => {
                Box::pin(learn_over(Rationals, settings, session))
            }
            ModelType::Swfa(Weights::Modular(field)) => {
                Box::pin(learn_over(field, settings, session))
            }
            ModelType::Swfa(_) => {
                Box::pin(async move { fit(settings, session).await.map(Model::from) })
            }
            ModelType::Machine(kind) if self.spec.is_passive() => Box::pin(async move {
                let examples = session.lock().ledger.values_from(0).collect();
                infer_machine(kind, &settings, examples, || session.proceed()).map(Model::from)
            }),
            ModelType::Machine(kind) => Box::pin(async move {
                learn_machine(kind, &settings, &mut Clients::new(session)).await.map(Model::from)
            }),
        }
    }

    fn settings(&self) -> Settings {
        let (spec, ledger) = (&self.spec, &self.lock().ledger);
        Settings {
            alphabet: spec.alphabet.clone(),
            algorithm: spec.algorithm.into(),
            effort: spec.testing(),
            state_bound: spec.state_bound,
            limits: spec.limits,
            seed: spec.seed,
            examples: ledger.example_words.clone(),
            counterexamples: ledger.wanted.clone(),
            given_facts: ledger.given,
            repeats: spec.repeats,
        }
    }
}

async fn learn_over<K: ExactField>(
    field: K,
    settings: Settings,
    session: Arc<Session>,
) -> Outcome<Model>
where
    Swfa<K>: Into<Model>,
{
    let guards = BuiltIn::new(session.spec.guards.expect("a weighted spec has guards"), &settings);
    learn_swfa(field, guards, &settings, &mut Clients::new(session)).await.map(Into::into)
}

async fn fit(settings: Settings, session: Arc<Session>) -> Outcome<Swfa<Reals>> {
    let (tuning, mut clients) =
        (&session.spec.tuning, Clients::<Option<f64>, _>::new(Arc::clone(&session)));
    let (recorded, sample) = {
        let ledger = &session.lock().ledger;
        (Arc::clone(&ledger.recorded), Arc::clone(&ledger.sample))
    };
    if !session.spec.is_passive() {
        return learn_real(&settings, tuning, &recorded, &mut clients).await;
    }
    let (runs, facts) = {
        let ledger = &session.lock().ledger;
        (ledger.runs(), ledger.answers.len())
    };

    let outcome = match sample.is_empty() {
        true => fit_recordings(&settings, tuning, runs, &mut clients),
        false => fit_sample(&settings, tuning, &sample, &mut clients),
    };
    Outcome { facts, ..outcome }
}
