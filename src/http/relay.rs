//! Carries a request to the replica that runs its session, and the reply back.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio::time::sleep;
use tower::ServiceExt;

use super::Service;
use super::problem::{Code, Problem};
use crate::formats::json::to_text;
use crate::session::{ServiceError, Sessions, Socket, SocketId};
use crate::store::{Notice, Replica, ReplicaId};

/// How often the replicas that this one waits for are checked for life.
const WATCH: Duration = Duration::from_millis(250);

/// How often a session may move during one request.
const MOST_MOVES: usize = 8;

/// How long a replica that is stopping still waits for another.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// Longer than any wait for work. Only a lost message takes this long.
const LONGEST_WAIT: Duration = Duration::from_mins(15);

/// Marks the response of a route that has found its session with another replica.
#[derive(Clone, Copy, Debug)]
pub struct Elsewhere(pub ReplicaId);

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub method: String,
    pub uri: String,
    /// For an exchange over a WebSocket: the session, and the socket.
    pub socket: Option<(String, SocketId)>,
}

/// The first line of a message. The body of the request or the response follows it.
#[derive(Serialize, Deserialize)]
enum Head {
    Call {
        number: u64,
        from: ReplicaId,
        call: Call,
    },
    Reply {
        number: u64,
        status: u16,
        headers: Vec<(String, String)>,
    },
    /// The recipient no longer runs the session.
    Moved {
        number: u64,
    },
    SocketClosed {
        socket: SocketId,
    },
}

/// Another replica's WebSocket.
struct Guest {
    from: ReplicaId,
    session: String,
    socket: Arc<Socket>,
}

pub struct Relay {
    replica: Arc<Replica>,
    sessions: Sessions,
    calls: AtomicU64,
    /// Dropping a sender tells its caller to look for the session anew.
    waiting: Mutex<HashMap<u64, (ReplicaId, oneshot::Sender<Response>)>>,
    guests: Mutex<HashMap<SocketId, Guest>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Middleware: runs a session's route here, or else where the session is.
pub async fn reach_session(
    State(relay): State<Arc<Relay>>,
    request: Request,
    next: Next,
) -> Response {
    if !request.uri().path().starts_with("/v1/sessions/") {
        return next.run(request).await;
    }
    let (parts, body) = request.into_parts();
    let body = match Bytes::from_request(Request::from_parts(parts.clone(), body), &()).await {
        Ok(body) => body,
        Err(rejection) => return rejection.into_response(),
    };
    let uri = parts.uri.path_and_query().map(ToString::to_string).unwrap_or_default();
    let here = || next.clone().run(Request::from_parts(parts.clone(), body.clone().into()));
    relay.reach(here, Call { method: parts.method.to_string(), uri, socket: None }, &body).await
}

impl Service {
    /// The status and the text of `here`, or of the same call where the session is.
    pub(super) async fn anywhere<T: IntoResponse, F: Future<Output = Result<T, ServiceError>>>(
        &self,
        here: impl Fn() -> F,
        call: impl FnOnce() -> Call,
        body: &[u8],
    ) -> (StatusCode, Bytes) {
        let here = || async { here().await.map_err(Problem::from).into_response() };
        let response = match &self.relay {
            Some(relay) => relay.reach(here, call(), body).await,
            None => here().await,
        };
        (response.status(), bytes_of(response.into_body()).await)
    }
}

async fn bytes_of(body: Body) -> Bytes {
    axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default()
}

impl Relay {
    pub fn new(replica: Arc<Replica>, sessions: Sessions) -> Self {
        let (calls, waiting, guests) = Default::default();
        Self { replica, sessions, calls, waiting, guests }
    }

    async fn reach<F: Future<Output = Response>>(
        &self,
        here: impl Fn() -> F,
        call: Call,
        body: &[u8],
    ) -> Response {
        let unavailable = |detail| {
            Problem::new(Code::DatabaseUnavailable, format!("{detail}, so send the request again"))
                .into_response()
        };
        for _ in 0..MOST_MOVES {
            let response = here().await;
            let Some(&Elsewhere(runner)) = response.extensions().get() else { return response };
            let stopped = async {
                self.sessions.closing().await;
                sleep(LAST_WAIT).await;
            };
            tokio::select! {
                reply = self.call(runner, call.clone(), body) => match reply {
                    Ok(Some(response)) => return response,
                    Ok(None) => {}
                    Err(error) => return Problem::from(error).into_response(),
                },
                () = stopped => return unavailable("this replica is stopping"),
            }
        }
        unavailable("the session keeps moving between replicas")
    }

    async fn call(
        &self,
        runner: ReplicaId,
        call: Call,
        body: &[u8],
    ) -> Result<Option<Response>, ServiceError> {
        let (number, (sender, reply)) = (self.calls.fetch_add(1, Relaxed), oneshot::channel());
        lock(&self.waiting).insert(number, (runner, sender));
        self.send(runner, &Head::Call { number, from: self.replica.id()?, call }, body).await?;
        Ok(tokio::time::timeout(LONGEST_WAIT, reply).await.ok().and_then(Result::ok))
    }

    async fn send(
        &self,
        recipient: ReplicaId,
        head: &Head,
        body: &[u8],
    ) -> Result<(), ServiceError> {
        Ok(self.replica.send(recipient, &[to_text(head).as_bytes(), b"\n", body].concat()).await?)
    }

    /// Tells the session's replica, if that is another.
    pub async fn socket_closed(&self, session: &str, socket: SocketId) {
        if let Err(ServiceError::Elsewhere(runner)) = self.sessions.claim(session).await {
            let _ = self.send(runner, &Head::SocketClosed { socket }, &[]).await;
        }
    }

    /// Answers the other replicas with `routes`, for as long as the process runs.
    pub async fn attend(self: Arc<Self>, routes: Router) {
        tokio::spawn(Arc::clone(&self).watch());
        while let Some(notice) = self.replica.notice().await {
            let Notice::Message(message) = notice else {
                self.sessions.drop_all();
                self.forget(|_| true);
                continue;
            };
            let (relay, routes) = (Arc::clone(&self), routes.clone());
            tokio::spawn(async move {
                if let Err(error) = relay.handle(message, routes).await {
                    tracing::warn!(%error, "a message between replicas is lost");
                }
            });
        }
    }

    async fn handle(&self, message: i64, routes: Router) -> anyhow::Result<()> {
        let Some(message) = self.replica.receive(message).await?.map(Bytes::from) else {
            return Ok(());
        };
        let end = message.iter().position(|&byte| byte == b'\n').unwrap_or(0);
        let (head, body) =
            (serde_json::from_slice(&message[..end])?, Body::from(message.slice(end + 1..)));
        match head {
            Head::Call { number, from, call } => {
                let mut request =
                    Request::builder().method(&*call.method).uri(call.uri).body(body)?;
                if let Some((session, socket)) = call.socket {
                    let guest = || Guest { from, session, socket: Socket::open().into() };
                    request.extensions_mut().insert(Arc::clone(
                        &lock(&self.guests).entry(socket).or_insert_with(guest).socket,
                    ));
                }
                let (parts, body) = routes.oneshot(request).await?.into_parts();
                let headers = parts.headers.iter().filter_map(|(name, value)| {
                    Some((name.to_string(), value.to_str().ok()?.into()))
                });
                let head = match parts.extensions.get::<Elsewhere>() {
                    Some(_) => Head::Moved { number },
                    None => Head::Reply {
                        number,
                        status: parts.status.as_u16(),
                        headers: headers.collect(),
                    },
                };
                self.send(from, &head, &bytes_of(body).await).await?;
            }
            Head::Reply { number, status, headers } => {
                let mut response = (StatusCode::from_u16(status)?, body).into_response();
                for (name, value) in headers {
                    response
                        .headers_mut()
                        .append(HeaderName::try_from(name)?, HeaderValue::try_from(value)?);
                }
                lock(&self.waiting).remove(&number).map(|(_, caller)| caller.send(response));
            }
            Head::Moved { number } => drop(lock(&self.waiting).remove(&number)),
            Head::SocketClosed { socket } => self.dismiss(lock(&self.guests).remove(&socket)),
        }
        Ok(())
    }

    async fn watch(self: Arc<Self>) {
        loop {
            sleep(WATCH).await;
            lock(&self.waiting).retain(|_, (_, caller)| !caller.is_closed());
            let mut others: HashSet<ReplicaId> =
                lock(&self.guests).values().map(|guest| guest.from).collect();
            others.extend(lock(&self.waiting).values().map(|&(runner, _)| runner));
            for other in others {
                if let Ok(false) = self.replica.is_alive(other).await {
                    self.forget(|replica| replica == other);
                }
            }
        }
    }

    fn forget(&self, is_gone: impl Fn(ReplicaId) -> bool) {
        lock(&self.waiting).retain(|_, (runner, _)| !is_gone(*runner));
        self.dismiss(
            lock(&self.guests).extract_if(|_, guest| is_gone(guest.from)).map(|(_, guest)| guest),
        );
    }

    fn dismiss(&self, guests: impl IntoIterator<Item = Guest>) {
        guests
            .into_iter()
            .for_each(|guest| self.sessions.socket_closed(&guest.session, &guest.socket));
    }
}
