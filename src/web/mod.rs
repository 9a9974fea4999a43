//! The web page, embedded in the binary. It uses only the public API.

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

pub const ASSETS_PATH: &str = "/web/";

/// Nothing but the service's own files runs or loads, and no other page can frame this one.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A debug build reads them from the checkout, so that a change needs no rebuild.
#[derive(rust_embed::Embed)]
#[folder = "src/web/assets"]
struct Assets;

pub fn page<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route("/", get(async || asset("index.html"))).route(
        &format!("{ASSETS_PATH}{{*name}}"),
        get(async |Path(name): Path<String>| asset(&name)),
    )
}

fn asset(name: &str) -> Response {
    let Some(file) = Assets::get(name) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (CONTENT_TYPE, file.metadata.mimetype()),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.data.clone()).into_response()
}
