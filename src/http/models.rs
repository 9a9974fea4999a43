//! The routes of stored models.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Service;
use super::paging::Paging;
use super::problem::Problem;
use crate::formats::json::{
    Evidence, ModelJson, ModelPage, StoredModel, WeightJson, WordJson, Written, check_name, parse,
};
use crate::formats::{Invalid, Located};
use crate::session::compute;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewModel {
    model: ModelJson,
    /// A label for lists.
    name: Option<String>,
}

/// Store a model
#[utoipa::path(post, path = "/v1/models", tag = "models", request_body = NewModel,
    responses((status = CREATED, description = "The stored model", body = StoredModel)))]
pub async fn create_model(
    State(service): State<Service>,
    body: Bytes,
) -> Result<impl IntoResponse, Problem> {
    let (name, model) = compute(move || {
        let NewModel { model, name } = parse(&body)?;
        Ok((check_name("name", name.as_deref())?, model.read().at("model")?))
    })
    .await?;
    let evidence = Evidence::not_learned("Stored as given. It was not learned or tested here.");
    let stored = service.models.insert(name, model, evidence).await?;
    Ok((
        StatusCode::CREATED,
        [(LOCATION, format!("/v1/models/{}", stored.summary.id))],
        Json(stored),
    ))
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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Words {
    words: Vec<WordJson>,
}

#[derive(Serialize, ToSchema)]
pub struct Values {
    /// In the order of the words.
    values: Vec<WeightJson>,
}

/// Compute the values of words
#[utoipa::path(post, path = "/v1/models/{id}/evaluate", tag = "models", request_body = Words,
    responses((status = OK, description = "One value for each word", body = Values)))]
pub async fn evaluate(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Written>, Problem> {
    let model = service.models.parsed(&id).await?;
    let values = compute(move || {
        let words = WordJson::read_all("words", &parse::<Words>(&body)?.words, model.alphabet())?;
        let values = model.values(&words).map_err(Invalid::new).at("words")?;
        Ok(Written::new(&Values { values: values.iter().map(WeightJson::new).collect() }))
    });
    Ok(Json(values.await?))
}
