//! Health, readiness and Prometheus metrics.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::Service;
use super::problem::{Code, Problem};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// By route and status. A route is a pattern, so no id and no client's text becomes a label.
pub struct Requests(Family<[(&'static str, String); 2], Histogram>);

impl Default for Requests {
    fn default() -> Self {
        Self(Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.00025, 4.0, 10))))
    }
}

pub async fn measure(
    State(requests): State<Arc<Requests>>,
    request: Request,
    next: Next,
) -> Response {
    let route =
        request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let (started, response) = (Instant::now(), next.run(request).await);
    let labels = [("route", route), ("status", response.status().as_str().to_owned())];
    requests.0.get_or_create(&labels).observe(started.elapsed().as_secs_f64());
    response
}

/// Whether the process is alive
///
/// It answers once the service has started, and does not touch the database.
#[utoipa::path(get, path = "/healthz", tag = "service", security(()),
    responses((status = OK, description = "Alive", body = String, content_type = "text/plain")))]
pub async fn health() -> &'static str {
    "ok\n"
}

/// Whether the service can reach its database
#[utoipa::path(get, path = "/readyz", tag = "service", security(()),
    responses((status = OK, description = "Ready", body = String, content_type = "text/plain")))]
pub async fn readiness(State(service): State<Service>) -> Result<&'static str, Problem> {
    // Anybody may ask, so the cause goes to the log alone.
    service.sessions.check_database().await.map(|()| "ok\n").map_err(|error| {
        tracing::warn!(%error, "not ready");
        Problem::new(Code::DatabaseUnavailable, "the database does not answer")
    })
}

/// Metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "service",
    responses((status = OK, description = "In the OpenMetrics format", content((String = "text/plain"), (String = "application/openmetrics-text")))))]
pub async fn metrics(State(service): State<Service>, headers: HeaderMap) -> Response {
    let (mut registry, usage, mut text) =
        (Registry::with_prefix("swfa"), service.sessions.usage(), String::new());
    registry.register(
        "request_duration_seconds",
        "Until a reply begins, with any wait for work",
        service.requests.0.clone(),
    );
    registry.register(
        "answers",
        "New answers that clients have handed in",
        ConstCounter::new(usage.answers),
    );
    registry.register(
        "sessions_in_memory",
        "Sessions that are loaded",
        ConstGauge::new(usage.in_memory as i64),
    );
    registry.register(
        "sessions_computing",
        "Sessions whose learner is at work",
        ConstGauge::new(usage.computing as i64),
    );
    registry.register(
        "pending_words",
        "Words that wait for an answer",
        ConstGauge::new(usage.pending as i64),
    );
    encode(&mut text, &registry).expect("a string takes any text");
    // A browser would save that type as a file, and a generated client would drop it.
    let is_asked_for = headers
        .get(ACCEPT)
        .and_then(|types| types.to_str().ok())
        .is_some_and(|types| types.contains("openmetrics"));
    if is_asked_for {
        ([(CONTENT_TYPE, OPEN_METRICS)], text).into_response()
    } else {
        text.into_response()
    }
}
