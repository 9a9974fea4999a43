//! One exchange: takes a client's answers and verdict, and hands out the next work.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use tokio::time::{Instant, timeout_at};

use super::leases::{Lease, SocketId, Worker};
use super::ledger::{Entry, Ledger};
use super::live::{Need, Session, State};
use super::{Result, ServiceError, compute, compute_if_large};
use crate::automata::Word;
use crate::formats::excerpt;
use crate::formats::json::{
    Exchange, ExchangeJson, Judgement, Reply, TeacherJson, WordJson, parse, plain,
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
        let worker = request.worker.take().map_or(Worker::Nameless(socket), Worker::Named);

        let mut entry = Entry::default();
        if let Some(verdict) = request.verdict.take() {
            self.weigh(verdict, &request, &mut entry).await?;
        }
        entry.answers = std::mem::take(&mut request.answers);
        let (session, sender) = (Arc::clone(self), worker.clone());
        let news = compute_if_large(bytes, move || session.take_in(entry, Some(&sender))).await?;

        let _taker = Taker::new(self, request.limit);
        // Saving is what notices another writer. With nothing to save, look.
        if news.is_none() {
            self.check_fresh().await?;
        }
        self.save().await?;
        counter.fetch_add(news.unwrap_or(0) as u64, Relaxed);
        tokio::select! {
        biased;
        () = hangup => Ok(Reply::Wait {}),
        reply = self.next_work(&request, worker, socket) => reply,
        }
    }

    /// Notes what a verdict means for the hypothesis that is current once the learner has caught up.
    async fn weigh(&self, verdict: Judgement, request: &Exchange, entry: &mut Entry) -> Result<()> {
        self.settled().await?;
        let judged =
            self.lock().current().filter(|shown| shown.id == verdict.hypothesis_id).cloned();
        let Some(word) = verdict.counterexample else {
            let was_asked = self.spec.teacher == TeacherJson::Full;
            entry.accepted.extend(judged.filter(|_| was_asked).map(|shown| shown.id.clone()));
            return Ok(());
        };
        let in_request = request.answers.iter().find(|(answered, _)| *answered == word);
        let known =
            self.lock().ledger.answers.get(&word).or(in_request.map(|(_, value)| value)).cloned();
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
                let word = excerpt(WordJson::new(&self.spec.alphabet, &word));
                return Err(ServiceError::FalseCounterexample {
                    word,
                    value: excerpt(plain(&value)),
                });
            }
        }
        entry.offered.extend((!is_repeat).then_some(word));
        Ok(())
    }

    /// Adds the entry to the ledger, frees the worker's other words, and wakes the learner if it
    /// now has what it was waiting for. If anything was new, returns how many answers were.
    pub fn take_in(
        self: &Arc<Self>,
        entry: Entry,
        worker: Option<&Worker>,
    ) -> Result<Option<usize>> {
        let news = self.check(|state| {
            let progress = state.progress();
            let State { ledger, need, activity, .. } = state;
            let verdicts = |ledger: &Ledger| ledger.offered.len() + ledger.accepted.len();
            let (mark, known, judged) = (ledger.mark(), ledger.answers.len(), verdicts(ledger));
            ledger.add(&self.spec, entry)?;
            let is_news = ledger.mark() != mark;
            // A learner that is catching up with its facts has had more states before.
            if worker.is_none() || !matches!(need, Need::Computing) {
                activity.passed(progress.membership_queries, progress.states);
            }
            worker.inspect(|worker| activity.heard(worker, ledger.answers.len() - known));
            ledger.round_trips += usize::from(is_news);
            ledger.verdicts += verdicts(ledger) - judged;
            let is_met = match need {
                Need::Answers(batch) => {
                    ledger.answers[known..].keys().for_each(|word| batch.answered(word));
                    if batch.release(|holder, _| Some(holder) == worker) {
                        self.changed.notify_waiters();
                    }
                    batch.pending() == 0
                }
                Need::Verdict { .. } => is_news,
                Need::Computing | Need::Nothing(_) => false,
            };
            if is_met {
                *need = Need::Computing;
                self.fed.notify_one();
            }
            Ok::<_, ServiceError>(is_news.then_some(ledger.answers.len() - known))
        })??;
        self.start_saving();
        Ok(news)
    }

    async fn next_work(
        self: &Arc<Self>,
        request: &Exchange,
        worker: Worker,
        socket: Option<SocketId>,
    ) -> Result<Reply> {
        let deadline =
            Instant::now() + if request.limit == 0 { Default::default() } else { request.wait };
        loop {
            let changed = self.changed.notified();
            if self.spec.teacher == TeacherJson::None && self.check(State::reopen)? {
                self.restart();
            }
            let wake_at = match self.check(|state| offer(state, request, &worker, socket))? {
                Offer::Words(words, hypothesis_id) => {
                    // Others may have to wake earlier now, for the end of this lease.
                    self.changed.notify_waiters();
                    return Ok(Reply::Membership {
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
    Words(Vec<Word>, Option<String>),
    Other(Reply),
    /// Nothing until the state changes or, at this time, a lease ends.
    NotBefore(Option<Instant>),
}

fn offer(
    state: &mut State,
    request: &Exchange,
    worker: &Worker,
    socket: Option<SocketId>,
) -> Offer {
    let shown = state.current().cloned();
    match (&mut state.need, shown) {
        (Need::Answers(batch), shown) => {
            let now = Instant::now();
            batch.release(|_, lease| lease.until <= now);
            let words = batch.take(request.limit, state.takers);
            if words.is_empty() {
                return Offer::NotBefore(batch.next_expiry());
            }
            batch.grant(
                worker.clone(),
                Lease { socket, until: now + request.lease, words: words.clone() },
            );
            Offer::Words(words, shown.map(|shown| shown.id.clone()))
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

/// Counts an exchange among those that share the next words, for as long as it lasts.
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
