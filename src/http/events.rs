//! A session's state as a stream of server-sent events.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::Service;
use super::problem::{PROBLEM_JSON, Problem};
use super::relay::Call;
use crate::formats::json::{Snapshot, Status, parse};

pub const LAST_EVENT_ID: HeaderName = HeaderName::from_static("last-event-id");

/// However fast a session changes, its watchers cost it one look in this time.
const INTERVAL: Duration = Duration::from_millis(150);

/// The fields of one server-sent event.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it only describes the stream")]
struct SessionEvent {
    id: String,
    /// A `SessionState`.
    #[schema(content_media_type = "application/json")]
    data: String,
}

struct Watch {
    service: Service,
    session: String,
    /// The id of the last event that the client has.
    seen: String,
    has_ended: bool,
}

impl Watch {
    /// The status and the text of the session's state.
    async fn look(&self) -> (StatusCode, Bytes) {
        let uri = format!("/v1/sessions/{}/state", self.session);
        let call = || Call { method: "GET".into(), uri, socket: None };
        let here = || async { self.service.sessions.snapshot(&self.session).await.map(Json) };
        self.service.anywhere(here, call, &[]).await
    }

    /// `None` if the client has this state already.
    fn event(&mut self, state: &[u8]) -> Option<Event> {
        #[derive(Deserialize)]
        struct State {
            session: Session,
        }
        #[derive(Deserialize)]
        struct Session {
            status: Status,
        }
        let mut hasher = DefaultHasher::new();
        state.hash(&mut hasher);
        let id = format!("{:016x}", hasher.finish());

        self.has_ended =
            !parse::<State>(state).is_ok_and(|state| state.session.status == Status::Running);
        (std::mem::replace(&mut self.seen, id) != self.seen)
            .then(|| Event::default().id(&self.seen).data(String::from_utf8_lossy(state)))
    }

    /// An error ends the stream, and a client learns of it when it connects again.
    async fn next(mut self) -> Option<(Event, Self)> {
        while !self.has_ended {
            tokio::time::timeout(INTERVAL, self.service.sessions.closing()).await.err()?;
            let (status, state) = self.look().await;
            status.is_success().then_some(())?;
            if let Some(event) = self.event(&state) {
                return Some((event, self));
            }
        }
        None
    }
}

/// Read all that an event of the stream holds
#[utoipa::path(get, path = "/v1/sessions/{id}/state", tag = "inspection",
    responses((status = OK, description = "The session, its workers and its growth", body = Snapshot)))]
pub async fn get_state(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Result<Json<Snapshot>, Problem> {
    Ok(Json(service.sessions.snapshot(&id).await?))
}

/// Follow a session
///
/// The data of each event is a whole `SessionState`: one at once, and one after each change, until
/// the session has ended. After a disconnect, connect again; with `Last-Event-ID`, a state that you
/// have is not sent twice. `EventSource` cannot send a token, so then read the stream with `fetch`.
#[utoipa::path(get, path = "/v1/sessions/{id}/events", tag = "inspection",
    responses(
        (status = OK, description = "The stream", body = SessionEvent, content_type = "text/event-stream"),
        (status = NO_CONTENT, description = "The session has ended, and `Last-Event-ID` names its last state"),
    ))]
pub async fn watch_session(
    State(service): State<Service>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Response {
    use futures_util::stream::{StreamExt, iter, unfold};
    let seen =
        headers.get(LAST_EVENT_ID).and_then(|id| id.to_str().ok()).unwrap_or_default().to_owned();
    let mut watch = Watch { service, session: id, seen, has_ended: false };
    let (status, state) = watch.look().await;
    if !status.is_success() {
        return (status, [(CONTENT_TYPE, PROBLEM_JSON)], state).into_response();
    }
    let first = watch.event(&state);
    if first.is_none() && watch.has_ended {
        return StatusCode::NO_CONTENT.into_response();
    }
    let events = iter(first).chain(unfold(watch, Watch::next)).map(Ok::<_, Infallible>);
    // The header keeps nginx from holding events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
        .into_response()
}
