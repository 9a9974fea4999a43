//! The exchange over a WebSocket.

use std::collections::VecDeque;

use axum::Extension;
use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, WebSocketUpgrade, close_code};
use axum::extract::{Path, State};
use axum::response::Response;
use serde::Serialize;
use tracing::Instrument;
use utoipa::ToSchema;

use super::Service;
use super::access::SOCKET_PROTOCOL;
use super::problem::{Code, Problem};
use super::relay::Call;
use super::server::Seat;
use crate::formats::json::{Reply, to_text};
use crate::session::Socket;

/// How many messages may wait their turn before the socket is no longer read.
const READ_AHEAD: usize = 8;

/// What the service sends over a WebSocket, one for each message that it receives.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the socket")]
pub enum SocketReply {
    Reply(Reply),
    Error(SocketError),
}

/// A refusal over a WebSocket. The socket stays open.
#[derive(Serialize, ToSchema)]
pub struct SocketError {
    #[serde(rename = "type")]
    #[schema(inline)]
    tag: ErrorTag,
    #[serde(flatten)]
    problem: Problem,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ErrorTag {
    Error,
}

/// Exchange over a WebSocket
///
/// The client speaks first. Each text message is an `ExchangeRequest`, and gets one `SocketReply`:
/// an `ExchangeReply` or a `SocketError`. Closing the socket frees the words that it holds.
///
/// A browser cannot set `Authorization` here. It offers two subprotocols instead: `swfa`, and
/// `swfa.token.` followed by the token in hexadecimal.
#[utoipa::path(get, path = "/v1/sessions/{id}/ws", tag = "sessions",
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")),
    extensions(("x-websocket" = json!({
        "client": {"$ref": "#/components/schemas/ExchangeRequest"},
        "server": {"$ref": "#/components/schemas/SocketReply"},
    }))))]
pub async fn open_socket(
    State(service): State<Service>,
    Path(id): Path<String>,
    seat: Option<Extension<Seat>>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Problem> {
    service.sessions.check_exists(&id).await?;
    let upgrade = upgrade
        .protocols([SOCKET_PROTOCOL])
        .max_message_size(service.max_body)
        .max_frame_size(service.max_body)
        .read_buffer_size(16 << 10);
    let span = tracing::Span::current();
    Ok(upgrade.on_upgrade(move |socket| {
        async move {
            let link = Socket::open();
            Peer { socket, inbox: VecDeque::new(), is_open: true, service: &service }
                .serve(&id, &link)
                .await;
            closed(&service, &id, &link).await;
            drop(seat);
        }
        .instrument(span)
    }))
}

async fn exchange(
    service: &Service,
    session: &str,
    link: &Socket,
    message: Result<Bytes, Problem>,
) -> Utf8Bytes {
    let message = match message {
        Ok(message) => message,
        Err(problem) => return to_text(&SocketError { tag: ErrorTag::Error, problem }).into(),
    };
    let here = || service.sessions.exchange(session, message.clone(), Some(link));
    let call = || Call {
        method: "POST".into(),
        uri: format!("/v1/sessions/{session}/exchange"),
        socket: Some((session.into(), link.id)),
    };
    let (status, mut json) = service.anywhere(here, call, &message).await;
    if let Some(fields) = json.strip_prefix(b"{").filter(|_| !status.is_success()) {
        json = [br#"{"type":"error","#, fields].concat().into();
    }
    json.try_into().unwrap_or_default()
}

async fn closed(service: &Service, session: &str, link: &Socket) {
    service.sessions.socket_closed(session, link);
    if let Some(relay) = &service.relay {
        relay.socket_closed(session, link.id).await;
    }
}

struct Peer<'a> {
    socket: WebSocket,
    inbox: VecDeque<Result<Bytes, Problem>>,
    is_open: bool,
    service: &'a Service,
}

impl Peer<'_> {
    async fn serve(mut self, session: &str, link: &Socket) {
        while self.is_open || !self.inbox.is_empty() {
            let sessions = &self.service.sessions;
            let Some(message) = self.inbox.pop_front() else {
                // A client that polls without a pause must not keep the service from stopping.
                tokio::select! { biased; () = sessions.closing() => break, () = self.receive() => continue }
            };
            if !self.is_open {
                sessions.socket_closed(session, link);
            }
            let service = self.service;
            let mut exchange = std::pin::pin!(exchange(service, session, link, message));
            // Reading on is what answers pings during a long wait.
            let reply = loop {
                tokio::select! {
                    biased;
                    reply = &mut exchange => break reply,
                    () = self.receive(), if self.is_open && self.inbox.len() < READ_AHEAD => {
                        if !self.is_open {
                            closed(service, session, link).await;
                        }
                    }
                }
            };
            self.is_open &= self.socket.send(Message::text(reply)).await.is_ok();
        }
        if self.is_open {
            let restart =
                CloseFrame { code: close_code::RESTART, reason: "the service is stopping".into() };
            let _ = self.socket.send(Message::Close(Some(restart))).await;
        }
    }

    async fn receive(&mut self) {
        match self.socket.recv().await {
            Some(Ok(Message::Text(text))) => self.inbox.push_back(Ok(text.into())),
            Some(Ok(Message::Binary(_))) => {
                self.inbox.push_back(Err(Problem::new(
                    Code::BadRequest,
                    "send JSON as text, not as a binary message",
                )));
            }
            // After a close message, the next read answers it and ends.
            Some(Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_))) => {}
            Some(Err(error)) => {
                self.inbox.push_back(Err(Problem::new(
                    Code::BadRequest,
                    format!("the socket is closing: {error}"),
                )));
                self.is_open = false;
            }
            None => self.is_open = false,
        }
    }
}
