//! The routes that need a model with real weights.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};

use super::Service;
use super::problem::Problem;
use crate::automata::{Model, Value};
use crate::formats::json::{Draw, NextSymbol, Signal, ValueJson, Values, Words, Written, parse};
use crate::formats::{Invalid, Located};
use crate::session::compute;

async fn reply(
    service: &Service,
    id: &str,
    work: impl FnOnce(&Model) -> Result<Written, Invalid> + Send + 'static,
) -> Result<Json<Written>, Problem> {
    let model = service.models.parsed(id).await?.model;
    Ok(Json(compute(move || Ok(work(&model)?)).await?))
}

/// Simulate a trace
///
/// Runs the model freely from its initial state. It needs real weights.
#[utoipa::path(post, path = "/v1/models/{id}/simulate", tag = "models", request_body = Signal,
    responses((status = OK, description = "The value after each symbol", body = Values)))]
pub async fn simulate(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Written>, Problem> {
    reply(&service, &id, move |model| {
        let word = parse::<Signal>(&body)?.word.read_signal(model.alphabet()).at("word")?;
        model.check_work(std::slice::from_ref(&word)).map_err(Invalid::new).at("word")?;
        let values = model.simulate(&word).map_err(Invalid::new)?.into_iter().map(Value::Real);
        Ok(Written::new(&Values { values: values.map(|value| ValueJson::new(&value)).collect() }))
    })
    .await
}

/// Draw words from a distribution
///
/// The model must be a probabilistic automaton.
#[utoipa::path(post, path = "/v1/models/{id}/sample", tag = "models", request_body = Draw,
    responses((status = OK, description = "Independent draws", body = Words)))]
pub async fn sample(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Written>, Problem> {
    reply(&service, &id, move |model| {
        Ok(Written::new(&Words { words: parse::<Draw>(&body)?.from(model)? }))
    })
    .await
}

/// The probability of each next symbol
///
/// The model must be a probabilistic automaton.
#[utoipa::path(post, path = "/v1/models/{id}/next", tag = "models", request_body = Signal,
    responses((status = OK, description = "What follows the word", body = NextSymbol)))]
pub async fn next_symbol(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Written>, Problem> {
    reply(&service, &id, move |model| {
        Ok(Written::new(&NextSymbol::after(model, &parse::<Signal>(&body)?.word)?))
    })
    .await
}
