//! The routes on which a stored model is the teacher.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};

use super::Service;
use super::problem::Problem;
use crate::formats::json::{
    Equivalence, EquivalenceQuery, ValueJson, Values, WordJson, Words, Written, parse, read_model,
};
use crate::formats::{Invalid, Located};
use crate::session::compute;

/// Compute the values of words
///
/// Answers the `words` of a membership query.
#[utoipa::path(post, path = "/v1/models/{id}/evaluate", tag = "teaching", request_body = Words,
    responses((status = OK, description = "One value for each word", body = Values)))]
pub async fn evaluate(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Written>, Problem> {
    let model = service.models.parsed(&id).await?.model;
    let values = compute(move || {
        let words = WordJson::read_all("words", &parse::<Words>(&body)?.words, model.alphabet())?;
        let values = model
            .check_work(&words)
            .and_then(|()| model.values(&words))
            .map_err(Invalid::new)
            .at("words")?;
        Ok(Written::new(&Values { values: values.iter().map(ValueJson::new).collect() }))
    });
    Ok(Json(values.await?))
}

/// Compare with a hypothesis
///
/// Answers an equivalence query. A weighted automaton needs rational or modular weights.
#[utoipa::path(post, path = "/v1/models/{id}/equivalence", tag = "teaching", request_body = EquivalenceQuery,
    responses((status = OK, description = "The verdict", body = Equivalence)))]
pub async fn equivalence(
    State(service): State<Service>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Equivalence>, Problem> {
    let model = service.models.parsed(&id).await?.model;
    let verdict = compute(move || {
        let hypothesis = parse::<EquivalenceQuery>(&body)?.hypothesis;
        let hypothesis = read_model(hypothesis.text().as_bytes()).at("hypothesis")?;
        let word = model.difference(&hypothesis).map_err(Invalid::new)?;
        let counterexample = word.map(|word| WordJson::new(model.alphabet(), &word));
        Ok(Equivalence { equivalent: counterexample.is_none(), counterexample })
    });
    Ok(Json(verdict.await?))
}
