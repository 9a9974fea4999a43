//! The routes of sessions.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Deserialize;
use utoipa::IntoParams;

use super::Service;
use super::paging::Paging;
use super::problem::Problem;
use crate::formats::Comparison;
use crate::formats::data::DataFile;
use crate::formats::json::{
    AnswerPage, ExchangeJson, GuardsView, HypothesisView, Reply, SessionPage, SessionView,
    SpecJson, Status, StepView, TableView, Written, parse,
};
use crate::session::{Socket, compute};

type Answer<T> = Result<Json<T>, Problem>;

/// Start a session
///
/// Returns at once. Learning goes on in the background, as far as the exchanges feed it.
#[utoipa::path(post, path = "/v1/sessions", tag = "sessions", request_body = SpecJson,
    responses((status = CREATED, description = "The new session", body = SessionView)))]
pub async fn create_session(
    State(service): State<Service>,
    body: Bytes,
) -> Result<impl IntoResponse, Problem> {
    Ok(created(service.sessions.create(body).await?))
}

pub fn created(session: SessionView) -> impl IntoResponse {
    (StatusCode::CREATED, [(LOCATION, format!("/v1/sessions/{}", session.id))], Json(session))
}

#[derive(Debug, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct SessionQuery {
    /// Only the sessions with this status.
    status: Option<Status>,
    /// Only the sessions with this name.
    name: Option<String>,
    // `Paging` documents these two. Flattening it would turn off the check for unknown fields.
    #[param(ignore)]
    after: Option<String>,
    #[param(ignore)]
    limit: Option<usize>,
}

/// List sessions
#[utoipa::path(get, path = "/v1/sessions", tag = "sessions", params(SessionQuery, Paging),
    responses((status = OK, description = "One page", body = SessionPage)))]
pub async fn list_sessions(
    State(service): State<Service>,
    Query(query): Query<SessionQuery>,
) -> Answer<SessionPage> {
    let SessionQuery { status, name, after, limit } = query;
    Ok(Json(service.sessions.list(status, name, Paging { after, limit }.read()?).await?))
}

/// Read a session's spec and progress
#[utoipa::path(get, path = "/v1/sessions/{id}", tag = "sessions",
    responses((status = OK, description = "The session", body = SessionView)))]
pub async fn get_session(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Answer<SessionView> {
    Ok(Json(service.sessions.view(&id).await?))
}

/// Delete a session and its answers
///
/// Its model stays.
#[utoipa::path(delete, path = "/v1/sessions/{id}", tag = "sessions",
    responses((status = NO_CONTENT, description = "Deleted")))]
pub async fn delete_session(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Result<StatusCode, Problem> {
    service.sessions.delete(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Hand in work and take the next
///
/// A 200 reply means that the request's answers are on disk. Sending a request twice is safe.
#[utoipa::path(post, path = "/v1/sessions/{id}/exchange", tag = "sessions", request_body = ExchangeJson,
    responses((status = OK, description = "What to do next", body = Reply)))]
pub async fn exchange(
    State(service): State<Service>,
    Path(id): Path<String>,
    // Another replica's WebSocket.
    socket: Option<Extension<Arc<Socket>>>,
    body: Bytes,
) -> Result<Reply, Problem> {
    Ok(service.sessions.exchange(&id, body, socket.as_ref().map(|socket| &*socket.0)).await?)
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        // A buffer that had to grow would copy a hypothesis of many megabytes again.
        let hypothesis =
            if let Self::Equivalence { hypothesis, .. } = &self { hypothesis.text() } else { "" };
        let mut json = Vec::with_capacity(hypothesis.len() + 1024);
        serde_json::to_writer(&mut json, &self).expect("a reply has no map");
        ([(CONTENT_TYPE, HeaderValue::from_static("application/json"))], json).into_response()
    }
}

/// Cancel a session
///
/// It halts with the code `cancelled` and its best model so far, and keeps its answers.
/// A session that has ended stays as it is.
#[utoipa::path(post, path = "/v1/sessions/{id}/cancel", tag = "sessions",
    responses((status = OK, description = "The ended session", body = SessionView)))]
pub async fn cancel_session(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Answer<SessionView> {
    Ok(Json(service.sessions.cancel(&id).await?))
}

/// List a session's answers
#[utoipa::path(get, path = "/v1/sessions/{id}/answers", tag = "inspection", params(Paging),
    responses((status = OK, description = "One page", body = AnswerPage)))]
pub async fn list_answers(
    State(service): State<Service>,
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
) -> Answer<AnswerPage> {
    Ok(Json(service.sessions.answers(&id, paging.places()?).await?))
}

/// Read the latest hypothesis
///
/// Once the session has ended, this is its model. Before the first one, the reply is 404.
#[utoipa::path(get, path = "/v1/sessions/{id}/hypothesis", tag = "inspection",
    responses((status = OK, description = "The hypothesis", body = HypothesisView)))]
pub async fn get_hypothesis(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Answer<HypothesisView> {
    Ok(Json(service.sessions.hypothesis(&id).await?))
}

/// Read one of the hypotheses so far
///
/// They are numbered from 1, and the event stream says how many there are.
#[utoipa::path(get, path = "/v1/sessions/{id}/hypotheses/{number}", tag = "inspection",
    responses((status = OK, description = "It, and the counterexample that ended it", body = StepView)))]
pub async fn get_past_hypothesis(
    State(service): State<Service>,
    Path((id, number)): Path<(String, usize)>,
) -> Answer<StepView> {
    Ok(Json(service.sessions.step(&id, number).await?))
}

/// Set a fitted model beside its data
///
/// The session must have real weights, and have ended with a model.
#[utoipa::path(get, path = "/v1/sessions/{id}/comparison", tag = "inspection",
    responses((status = OK, description = "Up to 2000 pairs of values", body = Comparison)))]
pub async fn get_comparison(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Answer<Comparison> {
    Ok(Json(service.sessions.comparison(&id).await?))
}

/// Read a file of data
///
/// Returns the spec of a session that fits a model to it, and stores nothing.
#[utoipa::path(post, path = "/v1/data", tag = "sessions", request_body = DataFile,
    responses((status = OK, description = "The spec, with the data in it", body = SpecJson)))]
pub async fn read_data(body: Bytes) -> Answer<Written> {
    Ok(Json(compute(move || Ok(Written::new(&parse::<DataFile>(&body)?.spec()?))).await?))
}

/// Read the observation table
#[utoipa::path(get, path = "/v1/sessions/{id}/table", tag = "inspection",
    responses((status = OK, description = "P, S and the Hankel block", body = TableView)))]
pub async fn get_table(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Answer<TableView> {
    Ok(Json(service.sessions.table(&id).await?))
}

/// Read the guard learner's state
///
/// Only a session of the kind `swfa` has one.
#[utoipa::path(get, path = "/v1/sessions/{id}/guards", tag = "inspection",
    responses((status = OK, description = "Sample symbols, degree and borders", body = GuardsView)))]
pub async fn get_guards(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Answer<GuardsView> {
    Ok(Json(service.sessions.guards(&id).await?))
}
