//! The OpenAPI description, generated from the routes, and the page that shows it.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CONTENT_TYPE, X_FRAME_OPTIONS};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::Service;
use super::problem::{PROBLEM_JSON, Problem};
use super::socket::SocketReply;
use crate::formats::Format;
use crate::formats::json::Snapshot;

pub const SPEC_PATH: &str = "/openapi.yaml";
pub const DOCS_PATH: &str = "/docs";

#[derive(OpenApi)]
#[openapi(
    info(title = "swfa", license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0")),
    components(schemas(Format, Problem, Snapshot, SocketReply)),
    security((), ("token" = [])),
    tags(
        (name = "sessions", description = "Start a session, and answer its queries"),
        (name = "inspection", description = "Look inside a session, with no side effects"),
        (name = "models", description = "Stored models"),
        (name = "teaching", description = "A stored model answers queries"),
        (name = "service", description = "The service itself"),
    ),
)]
struct Base;

pub fn base() -> utoipa::openapi::OpenApi {
    let mut base = Base::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    base.components.get_or_insert_default().add_security_scheme("token", bearer);
    base
}

/// The text of `openapi.yaml`.
pub fn openapi_yaml() -> &'static str {
    static YAML: LazyLock<String> = LazyLock::new(|| {
        let mut spec = super::routes().into_openapi();
        let problem = ResponseBuilder::new()
            .description("A refusal or a failure")
            .content(PROBLEM_JSON, Content::new(Some(Ref::from_schema_name("Problem"))))
            .build();
        let items = spec.paths.paths.values_mut();
        for operation in
            items.flat_map(|item| [&mut item.get, &mut item.post, &mut item.delete]).flatten()
        {
            operation.responses.responses.insert("default".into(), problem.clone().into());
        }
        spec.to_yaml().expect("the description is plain data")
    });
    &YAML
}

pub fn pages() -> Router<Service> {
    // The validator is a service on the internet.
    let page = SwaggerUi::new(DOCS_PATH).config(Config::from(SPEC_PATH).validator_url("none"));
    Router::from(page)
        .route(SPEC_PATH, get(async || ([(CONTENT_TYPE, "application/yaml")], openapi_yaml())))
        .layer(map_response(forbid_framing))
}

/// Inside another page's frame, the API page's buttons could be clicked unawares.
async fn forbid_framing(response: Response) -> impl axum::response::IntoResponse {
    ([(X_FRAME_OPTIONS, "DENY")], response)
}
