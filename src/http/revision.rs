//! The routes that change a session's facts, show where they differ, or copy them.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::IntoResponse;

use super::Service;
use super::paging::Paging;
use super::problem::Problem;
use super::sessions::created;
use crate::formats::json::{ContinueJson, DisputePage, ForkJson, SessionView, SpecJson, Written};
use crate::session::compute;

/// Change a session, and let it go on
///
/// It may be running, halted or done, and keeps its answers and any model that it has stored. After
/// a contradiction, a request that retracts and corrects nothing has the conflict's words asked afresh.
#[utoipa::path(post, path = "/v1/sessions/{id}/continue", tag = "sessions", request_body = ContinueJson,
    responses((status = OK, description = "The session", body = SessionView)))]
pub async fn continue_session(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<SessionView>, Problem> {
    Ok(Json(service.sessions.revise(&id, body).await?))
}

/// Copy a session with its facts
#[utoipa::path(post, path = "/v1/sessions/{id}/fork", tag = "sessions", request_body = ForkJson,
    responses((status = CREATED, description = "The new session", body = SessionView)))]
pub async fn fork_session(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<impl IntoResponse, Problem> {
    Ok(created(service.sessions.fork(&id, body).await?))
}

/// Export a session's facts
///
/// To import them, here or in another service, start a session with the reply as its spec.
#[utoipa::path(get, path = "/v1/sessions/{id}/facts", tag = "inspection",
    responses((status = OK, description = "The spec, with all facts in it", body = SpecJson)))]
pub async fn export_facts(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Result<Json<Written>, Problem> {
    let spec = service.sessions.export(&id).await?;
    Ok(Json(compute(move || Ok(Written::new(&spec))).await?))
}

/// List the words whose answers differ
#[utoipa::path(get, path = "/v1/sessions/{id}/disputes", tag = "inspection", params(Paging),
    responses((status = OK, description = "One page", body = DisputePage)))]
pub async fn list_disputes(
    State(service): State<Service>,
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Json<DisputePage>, Problem> {
    Ok(Json(service.sessions.disputes(&id, paging.places()?).await?))
}
