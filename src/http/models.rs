//! The routes of stored models.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};

use super::Service;
use super::paging::Paging;
use super::problem::Problem;
use crate::automata::Model;
use crate::formats::Invalid;
use crate::formats::json::{
    Combine, Evidence, Minimize, ModelPage, NewModel, StoredModel, check_name, parse, to_text,
};
use crate::session::compute;

/// Builds a model off the async workers, and stores it.
async fn created(
    service: &Service,
    name: Option<String>,
    evidence: Evidence,
    build: impl FnOnce() -> Result<Model, Invalid> + Send + 'static,
) -> Result<Response, Problem> {
    let name = check_name("name", name.as_deref())?;
    let stored = service.models.insert(name, compute(|| Ok(build()?)).await?, evidence).await?;
    Ok((
        StatusCode::CREATED,
        [(LOCATION, format!("/v1/models/{}", stored.summary.id))],
        Json(stored),
    )
        .into_response())
}

/// Store a model
#[utoipa::path(post, path = "/v1/models", tag = "models", request_body = NewModel,
    responses((status = CREATED, description = "The stored model", body = StoredModel)))]
pub async fn create_model(
    State(service): State<Service>,
    body: Bytes,
) -> Result<Response, Problem> {
    let mut request: NewModel = compute(move || Ok(parse(&body)?)).await?;
    let evidence = Evidence::not_learned("Stored as given. It was not learned or tested here.");
    created(&service, request.name.take(), evidence, move || request.read()).await
}

/// List models
#[utoipa::path(get, path = "/v1/models", tag = "models", params(Paging),
    responses((status = OK, description = "One page", body = ModelPage)))]
pub async fn list_models(
    State(service): State<Service>,
    Query(paging): Query<Paging>,
) -> Result<Json<ModelPage>, Problem> {
    Ok(Json(service.models.list(paging.read()?).await?))
}

/// Read a model and its evidence
#[utoipa::path(get, path = "/v1/models/{id}", tag = "models",
    responses((status = OK, description = "The model", body = StoredModel)))]
pub async fn get_model(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Result<Json<StoredModel>, Problem> {
    Ok(Json(service.models.get(&id).await?))
}

/// Delete a model
#[utoipa::path(delete, path = "/v1/models/{id}", tag = "models",
    responses((status = NO_CONTENT, description = "Deleted")))]
pub async fn delete_model(
    State(service): State<Service>,
    Path(id): Path<String>,
) -> Result<StatusCode, Problem> {
    service.models.delete(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Store the equivalent model with the fewest states
///
/// It inherits the evidence. A weighted automaton needs rational or modular weights.
#[utoipa::path(post, path = "/v1/models/{id}/minimize", tag = "models", request_body = Minimize,
    responses((status = CREATED, description = "The minimal model", body = StoredModel)))]
pub async fn minimize(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Response, Problem> {
    let source = service.models.parsed(&id).await?;
    let request: Minimize = parse(if body.is_empty() { b"{}" } else { &body })?;
    created(&service, request.name, source.evidence, move || {
        source.model.minimized().map_err(Invalid::new)
    })
    .await
}

/// Store a sum, product, multiple or star
#[utoipa::path(post, path = "/v1/models/{id}/combine", tag = "models", request_body = Combine,
    responses((status = CREATED, description = "The result", body = StoredModel)))]
pub async fn combine(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Response, Problem> {
    let model = service.models.parsed(&id).await?.model;
    let Combine { operation, other, scalar, name } = compute(move || Ok(parse(&body)?)).await?;
    let operands = other
        .iter()
        .fold(format!("model {id}"), |first, other| format!("{first} and model {other}"));
    let summary = format!(
        "Made by {} from {operands}, and to be trusted as far as its operands.",
        to_text(&operation)
    );
    let other = match other {
        Some(id) => Some(service.models.operand("other", &id).await?.model),
        None => None,
    };
    let build = move || {
        operation.apply(
            &model,
            other.as_deref(),
            scalar.as_ref().map(|scalar| scalar.text()).as_deref(),
        )
    };
    created(&service, name, Evidence::not_learned(summary), build).await
}
