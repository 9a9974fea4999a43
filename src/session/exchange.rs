//! One exchange: takes a client's answers and verdict, and hands out the next work.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tokio::time::{Instant, timeout_at};

use super::intake::Sender;
use super::leases::{Lease, SocketId, Worker};
use super::ledger::Entry;
use super::live::{Need, Session, State};
use super::{Result, ServiceError, compute, compute_if_large, now_milliseconds};
use crate::automata::Word;
use crate::formats::excerpt;
use crate::formats::json::{
    Exchange, ExchangeJson, Judgement, Reply, Source, TeacherJson, WordJson, parse, plain,
};

impl Session {
    /// Once `hangup` resolves, the request is still taken in, but no work is handed out.
    /// Its new answers are added to `counter`.
    pub async fn exchange(
        self: &Arc<Self>,
        message: impl AsRef<[u8]> + Send + 'static,
        socket: Option<SocketId>,
        counter: &AtomicU64,
        hangup: impl Future<Output = ()>,
    ) -> Result<Reply> {
        let (session, bytes) = (Arc::clone(self), message.as_ref().len());
        let read = move || Ok(parse::<ExchangeJson>(message.as_ref())?.read(&session.spec)?);
        let mut request = compute_if_large(bytes, read).await?;
        let source = Source { worker: request.worker.clone(), at: Some(now_milliseconds()) };
        let worker = request.worker.take().map_or(Worker::Nameless(socket), Worker::Named);

        let mut entry = Entry { source: source.into(), ..Entry::default() };
        if let Some(verdict) = request.verdict.take() {
            self.weigh(verdict, &request, &mut entry).await?;
        }
        entry.answers = std::mem::take(&mut request.answers);
        let sender = Sender {
            worker: worker.clone(),
            may_differ: request.may_differ,
            failures: std::mem::take(&mut request.failures),
        };
        let session = Arc::clone(self);
        // Before its answers can start the next batch.
        let mut taker = Taker::new(self, request.limit);
        let news = compute_if_large(bytes, move || session.take_in(entry, Some(&sender))).await?;

        // Saving is what notices another writer. With nothing to save, look.
        if news.is_none() {
            self.check_fresh().await?;
        }
        self.save().await?;
        counter.fetch_add(news.unwrap_or(0) as u64, Relaxed);
        tokio::select! {
        biased;
        () = hangup => Ok(Reply::Wait {}),
        reply = self.next_work(&request, worker, socket, &mut taker) => reply,
        }
    }

    /// Notes what a verdict means for the hypothesis that is current once the learner has caught up.
    async fn weigh(
        self: &Arc<Self>,
        verdict: Judgement,
        request: &Exchange,
        entry: &mut Entry,
    ) -> Result<()> {
        self.settled().await?;
        let judged =
            self.lock().current().filter(|shown| shown.id == verdict.hypothesis_id).cloned();
        let Some(word) = verdict.counterexample else {
            let was_asked = self.spec.teacher == TeacherJson::Full;
            entry.accepted.extend(judged.filter(|_| was_asked).map(|shown| shown.id.clone()));
            return Ok(());
        };
        let in_request = request.answers.iter().find(|(answered, _)| *answered == word);
        let known = self.lock().ledger.value(&word).or(in_request.map(|(_, value)| value)).cloned();
        let is_repeat = {
            // A word can refute one hypothesis after another, but a verdict sent twice is one.
            let state = self.lock();
            state.ledger.offered.contains(&word)
                && !(judged.is_some() && matches!(state.need, Need::Verdict { .. }))
        };
        if let (Some(shown), Some(value)) = (judged, known) {
            let words = [word.clone()];
            let predicted = compute(move || Ok(shown.model.values(&words))).await?;
            if predicted.is_ok_and(|values| self.spec.agree(&values[0], &value)) {
                // The answer may be what is wrong. Offered the word, the learner makes sure of it.
                let is_doubted = self.spec.repeats && {
                    let State { ledger, need, .. } = &*self.lock();
                    let is_checked = matches!(need, Need::Verdict { detail: Some(_) })
                        && ledger.offered.last() == Some(&word);
                    ledger.answers.contains_key(&word) && !ledger.is_given(&word) && !is_checked
                };
                if is_doubted && !is_repeat {
                    self.take_in(Entry { offered: vec![word.clone()], ..Entry::default() }, None)?;
                }
                return Err(ServiceError::FalseCounterexample {
                    is_doubted,
                    word: excerpt(WordJson::new(&self.spec.alphabet, &word)),
                    value: excerpt(plain(&value)),
                });
            }
        }
        entry.offered.extend((!is_repeat).then_some(word));
        Ok(())
    }

    async fn next_work(
        self: &Arc<Self>,
        request: &Exchange,
        worker: Worker,
        socket: Option<SocketId>,
        taker: &mut Taker<'_>,
    ) -> Result<Reply> {
        let deadline =
            Instant::now() + if request.limit == 0 { Default::default() } else { request.wait };
        loop {
            let changed = self.changed.notified();
            if self.spec.is_passive() && self.check(State::reopen)? {
                self.restart();
            }
            let wake_at = match self.check(|state| offer(state, request, &worker, socket, taker))? {
                Offer::Words { words, hypothesis_id, is_repeat } => {
                    // Others may have to wake earlier now, for the end of this lease.
                    self.changed.notify_waiters();
                    if is_repeat {
                        // Only the stored doubt makes the answers count after a restart.
                        self.save().await?;
                    }
                    return Ok(Reply::Membership {
                        repeat: is_repeat.then_some(true),
                        words: WordJson::all(&self.spec.alphabet, &words),
                        hypothesis_id,
                    });
                }
                Offer::Other(reply) => return Ok(reply),
                Offer::NotBefore(_) if Instant::now() >= deadline => return Ok(Reply::Wait {}),
                Offer::NotBefore(expiry) => expiry.map_or(deadline, |expiry| expiry.min(deadline)),
            };
            let _ = timeout_at(wake_at, changed).await;
        }
    }

    pub fn socket_closed(&self, socket: SocketId) {
        if let Need::Answers(batch) = &mut self.lock().need
            && batch.release(|_, lease| lease.socket == Some(socket))
        {
            self.changed.notify_waiters();
        }
    }
}

enum Offer {
    Words {
        words: Vec<Word>,
        hypothesis_id: Option<String>,
        is_repeat: bool,
    },
    Other(Reply),
    /// Nothing until the state changes or, at this time, a lease ends.
    NotBefore(Option<Instant>),
}

fn offer(
    state: &mut State,
    request: &Exchange,
    worker: &Worker,
    socket: Option<SocketId>,
    taker: &mut Taker<'_>,
) -> Offer {
    let shown = state.current().cloned();
    match (&mut state.need, shown) {
        (Need::Answers(batch), shown) => {
            let now = Instant::now();
            batch.expire(now);
            let words = batch.take(request.limit, state.takers);
            if words.is_empty() {
                return Offer::NotBefore(batch.next_expiry());
            }
            // At once, or the next taker would leave a share for this one.
            state.takers -= std::mem::take(&mut taker.count);
            batch.grant(
                worker.clone(),
                Lease { socket, until: now + request.lease, words: words.clone() },
            );
            if batch.is_repeat {
                let doubted = Vec::from_iter(
                    words.iter().filter(|&word| !state.ledger.awaited.contains(word)).cloned(),
                );
                state.ledger.add(Entry { doubted, ..Entry::default() });
            }
            Offer::Words {
                words,
                hypothesis_id: shown.map(|shown| shown.id.clone()),
                is_repeat: batch.is_repeat,
            }
        }
        (Need::Verdict { detail }, Some(shown)) => Offer::Other(Reply::Equivalence {
            hypothesis_id: shown.id.clone(),
            hypothesis: shown.json.clone(),
            detail: detail.clone(),
        }),
        (Need::Nothing(ending), _) => Offer::Other(ending.reply()),
        (Need::Computing | Need::Verdict { .. }, _) => Offer::NotBefore(None),
    }
}

/// Counts an exchange among those that share the next words, until it has its share.
struct Taker<'a> {
    session: &'a Session,
    count: usize,
}

impl<'a> Taker<'a> {
    fn new(session: &'a Session, limit: usize) -> Self {
        let count = usize::from(limit > 0);
        session.lock().takers += count;
        Self { session, count }
    }
}

impl Drop for Taker<'_> {
    fn drop(&mut self) {
        self.session.lock().takers -= self.count;
    }
}
