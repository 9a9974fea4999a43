//! Who may use the service.
//!
//! Without a token, a request must name a loopback host, which defeats DNS rebinding. With or
//! without one, a browser's `Origin` must be the service itself or on the allow-list, which keeps
//! other pages out.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{
    AUTHORIZATION, CONTENT_TYPE, HOST, LOCATION, ORIGIN, SEC_WEBSOCKET_PROTOCOL, WWW_AUTHENTICATE,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tower_http::cors::CorsLayer;

use super::events::LAST_EVENT_ID;
use super::openapi::{DOCS_PATH, SPEC_PATH};
use super::problem::{Code, Problem};
use crate::formats::excerpt;
use crate::web::ASSETS_PATH;

pub const SOCKET_PROTOCOL: &str = "swfa";

/// A browser's WebSocket can carry a secret only as a subprotocol, which allows few characters.
const TOKEN_PROTOCOL: &str = "swfa.token.";

/// The default is for a service that listens on loopback only.
#[derive(Default)]
pub struct Access {
    /// Every request but those for health, the page and the documentation carries it.
    pub token: Option<String>,
    /// The origins of other pages that may use the service.
    pub origins: Vec<HeaderValue>,
}

impl Access {
    pub fn cors(&self) -> CorsLayer {
        CorsLayer::new()
            .allow_origin(self.origins.clone())
            .allow_methods([Method::GET, Method::POST, Method::DELETE])
            .allow_headers([AUTHORIZATION, CONTENT_TYPE, LAST_EVENT_ID])
            .expose_headers([LOCATION])
            .max_age(Duration::from_mins(10))
    }
}

/// An origin, in the form in which a browser sends it.
pub fn read_origin(text: &str) -> Result<HeaderValue, String> {
    let url = reqwest::Url::parse(text).ok().filter(|url| {
        url.origin().is_tuple() && url.path() == "/" && !text.contains(['*', '?', '#', '@'])
    });
    let origin = url.and_then(|url| url.origin().ascii_serialization().parse().ok());
    origin.ok_or_else(|| {
        "write one origin in full, such as https://app.example or http://localhost:5173".into()
    })
}

pub async fn check(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let (headers, path) = (request.headers(), request.uri().path());
    let host = header(headers, HOST).unwrap_or_default();
    if let Some(origin) = header(headers, ORIGIN)
        && !origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(host))
        && !access.origins.iter().any(|allowed| allowed == origin)
    {
        let detail = format!(
            "a page from the Origin {:?} may not use this service, unless --allow-origin names it",
            excerpt(origin)
        );
        return Problem::new(Code::ForeignOrigin, detail).into_response();
    }
    let is_public = ["/", "/healthz", "/readyz", SPEC_PATH].contains(&path)
        || path.starts_with(DOCS_PATH)
        || path.starts_with(ASSETS_PATH);
    match &access.token {
        None if !is_loopback(host) => {
            let detail = format!(
                "the Host {:?} is not a loopback name; other names need a token",
                excerpt(host)
            );
            Problem::new(Code::ForeignHost, detail).into_response()
        }
        Some(token) if !is_public && !carries(headers, token) => {
            let detail = "the Authorization header must be \"Bearer\" and the service's token";
            ([(WWW_AUTHENTICATE, "Bearer")], Problem::new(Code::Unauthorized, detail))
                .into_response()
        }
        _ => next.run(request).await,
    }
}

fn header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Whether `host`, with or without a port, is `localhost` or a loopback address.
pub fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
        name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
    })
}

/// Compares hashes in constant time, so that timing gives away neither bytes nor length.
fn carries(headers: &HeaderMap, token: &str) -> bool {
    let is = |given: &str, wanted: &str| {
        bool::from(Sha256::digest(given)[..].ct_eq(&Sha256::digest(wanted)[..]))
    };
    let credentials = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
    let mut offered =
        header(headers, SEC_WEBSOCKET_PROTOCOL).into_iter().flat_map(|list| list.split(','));
    let in_hexadecimal = || String::from_iter(token.bytes().map(|byte| format!("{byte:02x}")));
    credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer") && is(given.trim(), token)
    }) || offered
        .find_map(|name| name.trim().strip_prefix(TOKEN_PROTOCOL))
        .is_some_and(|given| is(&given.to_ascii_lowercase(), &in_hexadecimal()))
}
