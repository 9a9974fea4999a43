//! Accepts connections, within limits, until it is told to stop.

use std::sync::Arc;
use std::time::Duration;

use axum::response::IntoResponse;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower::Layer;
use tower_http::timeout::RequestBodyTimeoutLayer;

use super::problem::{Code, Problem};
use crate::session::Sessions;

/// How long requests in flight may take after the signal to stop.
const GRACE: Duration = Duration::from_secs(8);

/// How long a connection past the limit has to send the request that is refused.
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(1);

/// A connection's place among those allowed. A WebSocket keeps it when HTTP has let go.
pub type Seat = Arc<OwnedSemaphorePermit>;

#[derive(Clone, Copy)]
pub struct Connections {
    pub most: u32,
    /// How long a client may take over its headers, pause in a body, or leave a reply unread.
    pub timeout: Duration,
}

impl Connections {
    /// After `stop`, it takes no more connections, and returns once those that it has are finished.
    pub async fn serve(
        self,
        listener: TcpListener,
        router: Router,
        sessions: Sessions,
        stop: impl Future<Output = ()>,
    ) {
        let (seats, mut stop) =
            (Arc::new(Semaphore::new(self.most as usize)), std::pin::pin!(stop));
        let router = router.layer(RequestBodyTimeoutLayer::new(self.timeout));
        loop {
            let accepted = tokio::select! { () = &mut stop => break, accepted = listener.accept() => accepted };
            match (accepted, Arc::clone(&seats).try_acquire_owned()) {
                (Ok((stream, _)), Ok(seat)) => drop(tokio::spawn(self.attend(
                    stream,
                    router.clone(),
                    seat.into(),
                    sessions.clone(),
                ))),
                (Ok((stream, _)), Err(_)) => drop(tokio::spawn(self.refuse(stream))),
                (Err(error), _) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(50)).await;
                }
            }
        }
        drop(listener);
        tracing::info!("stopping");
        sessions.close();
        if tokio::time::timeout(GRACE, seats.acquire_many(self.most)).await.is_err() {
            tracing::warn!(
                connections = self.most as usize - seats.available_permits(),
                "cut short"
            );
        }
    }

    async fn attend(self, stream: TcpStream, router: Router, seat: Seat, sessions: Sessions) {
        let socket = SockRef::from(&stream);
        // A peer that has vanished would otherwise keep its WebSocket's seat for ever.
        let _ = socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(self.timeout));
        #[cfg(target_os = "linux")]
        let _ = socket.set_tcp_user_timeout(Some(self.timeout));
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(Extension(seat).layer(router));
        let mut connection = std::pin::pin!(
            http(self.timeout).serve_connection(TokioIo::new(stream), service).with_upgrades()
        );
        tokio::select! { _ = &mut connection => return, () = sessions.closing() => {} }
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }

    async fn refuse(self, stream: TcpStream) {
        let detail = format!(
            "the service has its limit of {} connections, so send the request again later",
            self.most
        );
        let problem = Problem::new(Code::TooMany, detail);
        let service = hyper::service::service_fn(move |_| {
            std::future::ready(Ok::<_, std::convert::Infallible>(problem.clone().into_response()))
        });
        let _ = http(REFUSAL_TIMEOUT)
            .keep_alive(false)
            .serve_connection(TokioIo::new(stream), service)
            .await;
    }
}

fn http(timeout: Duration) -> http1::Builder {
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(timeout);
    builder
}
