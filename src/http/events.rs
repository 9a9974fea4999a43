//! A session's state as a stream of server-sent events.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};

use super::Service;
use super::problem::Problem;
use crate::formats::json::{Snapshot, Status, to_text};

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
    /// `None` if the client has this state already.
    fn event(&mut self, snapshot: &Snapshot) -> Option<Event> {
        let (data, mut hasher) = (to_text(snapshot), DefaultHasher::new());
        data.hash(&mut hasher);
        let id = format!("{:016x}", hasher.finish());
        self.has_ended = snapshot.session.status != Status::Running;
        (std::mem::replace(&mut self.seen, id) != self.seen)
            .then(|| Event::default().id(&self.seen).data(data))
    }

    /// An error ends the stream, and a client learns of it when it connects again.
    async fn next(mut self) -> Option<(Event, Self)> {
        while !self.has_ended {
            tokio::time::timeout(INTERVAL, self.service.sessions.closing()).await.err()?;
            let snapshot = self.service.sessions.snapshot(&self.session).await.ok()?;
            if let Some(event) = self.event(&snapshot) {
                return Some((event, self));
            }
        }
        None
    }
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
) -> Result<Response, Problem> {
    use futures_util::stream::{StreamExt, iter, unfold};
    let snapshot = service.sessions.snapshot(&id).await?;
    let seen =
        headers.get(LAST_EVENT_ID).and_then(|id| id.to_str().ok()).unwrap_or_default().to_owned();
    let mut watch = Watch { service, session: id, seen, has_ended: false };
    let first = watch.event(&snapshot);
    if first.is_none() && watch.has_ended {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let events = iter(first).chain(unfold(watch, Watch::next)).map(Ok::<_, Infallible>);
    // The header keeps nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
        .into_response())
}
