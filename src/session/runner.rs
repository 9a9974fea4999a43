//! Drives a session's learner: polls it off the async workers, and holds no thread while it waits.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use super::live::Session;
use super::teacher::Clients;
use super::{Result, compute};
use crate::algebra::{ExactField, Rationals};
use crate::automata::{Model, Swfa, Weights};
use crate::learn::{BuiltIn, Outcome, Settings, Stop, learn_swfa};

type Learning = Pin<Box<dyn Future<Output = Outcome<Model>> + Send>>;

impl Session {
    pub fn start(self: &Arc<Self>) {
        let session = Arc::clone(self);
        tokio::spawn(async move {
            if let Err(error) = session.run().await {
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
        match self.spec.weights {
            Weights::Rational => Box::pin(learn_over(Rationals, Arc::clone(self))),
            Weights::Modular(field) => Box::pin(learn_over(field, Arc::clone(self))),
            _ => unreachable!("a spec has exact weights"),
        }
    }
}

async fn learn_over<K: ExactField>(field: K, session: Arc<Session>) -> Outcome<Model>
where
    Swfa<K>: Into<Model>,
{
    let spec = &session.spec;
    let (examples, given_facts) = {
        let ledger = &session.lock().ledger;
        (ledger.example_words.clone(), ledger.given)
    };
    let (alphabet, limits, seed) = (spec.alphabet.clone(), spec.limits, spec.seed);
    let settings = Settings {
        alphabet,
        algorithm: spec.algorithm.into(),
        effort: spec.testing(),
        limits,
        seed,
        examples,
        given_facts,
    };
    let guards = BuiltIn::new(spec.guards, &settings);
    let Outcome { model, halt, tests, facts, disagreements } =
        learn_swfa(field, guards, &settings, &mut Clients::new(Arc::clone(&session))).await;
    Outcome { model: model.map(Into::into), halt, tests, facts, disagreements }
}
