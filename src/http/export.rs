//! The routes that write a model in another format.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;

use super::Service;
use super::problem::Problem;
use crate::automata::Model;
use crate::formats::json::{ModelJson, parse, read_model, to_text};
use crate::formats::{Format, Invalid, Look, excerpt};
use crate::session::compute;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Export {
    /// Default: `json`.
    format: Option<Format>,
    /// What `dot` or `svg` leaves out: `sink`, `self-loops`, or both with a comma between them.
    hide: Option<String>,
    /// `dot` or `svg` shows only this state, the states that it leads to, and six that lead to it.
    around: Option<usize>,
    /// `dot` or `svg` rounds all weights to four digits, if one is long.
    rounded: Option<bool>,
}

impl Export {
    fn look(&self) -> Result<Look, Invalid> {
        let names =
            self.hide.iter().flat_map(|list| list.split(',')).filter(|name| !name.is_empty());
        let read = |name| {
            parse(to_text(&name).as_bytes()).map_err(|_| {
                Invalid::new(format!("{:?} is neither sink nor self-loops", excerpt(name)))
                    .at("hide")
            })
        };
        Ok(Look {
            hidden: names.map(read).collect::<Result<_, _>>()?,
            around: self.around,
            is_rounded: self.rounded == Some(true),
        })
    }

    async fn write(self, model: Arc<Model>) -> Result<Response, Problem> {
        let format = self.format.unwrap_or(Format::Json);
        let text = compute(move || Ok(format.write_as(&model, &self.look()?)?)).await?;
        // A browser that opens a drawing may style it, and do nothing else.
        let policy = (CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'");
        Ok((
            [(CONTENT_TYPE, media_type(format)), (X_CONTENT_TYPE_OPTIONS, "nosniff"), policy],
            text,
        )
            .into_response())
    }
}

/// Write a model in another format
#[utoipa::path(get, path = "/v1/models/{id}/export", tag = "models", params(Export),
    responses((status = OK, description = "The text itself", content(
        (String = "text/plain"), (String = "text/vnd.graphviz"), (String = "image/svg+xml"),
        (ModelJson = "application/json"),
    ))))]
pub async fn export(
    State(service): State<Service>,
    Path(id): Path<String>,
    Query(export): Query<Export>,
) -> Result<Response, Problem> {
    export.write(service.models.parsed(&id).await?.model).await
}

/// Write one of a session's hypotheses in another format
#[utoipa::path(get, path = "/v1/sessions/{id}/hypotheses/{number}/export", tag = "inspection", params(Export),
    responses((status = OK, description = "The text itself", content(
        (String = "text/plain"), (String = "text/vnd.graphviz"), (String = "image/svg+xml"),
        (ModelJson = "application/json"),
    ))))]
pub async fn export_hypothesis(
    State(service): State<Service>,
    Path((id, number)): Path<(String, usize)>,
    Query(export): Query<Export>,
) -> Result<Response, Problem> {
    let json = service.sessions.step(&id, number).await?.hypothesis;
    let json =
        json.ok_or_else(|| Invalid::new(format!("hypothesis {number} was too large to keep")))?;
    export.write(compute(move || Ok(read_model(json.text().as_bytes())?)).await?.into()).await
}

fn media_type(format: Format) -> &'static str {
    match format {
        Format::Json => "application/json",
        Format::Dot => "text/vnd.graphviz; charset=utf-8",
        Format::Svg => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}
