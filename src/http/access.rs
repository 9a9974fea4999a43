//! Who may use the service.
//!
//! Without a token, a request must name a loopback host, which defeats DNS rebinding. With or
//! without one, a browser's `Origin` must be the service itself, which keeps other pages out.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::openapi::{DOCS_PATH, SPEC_PATH};
use super::problem::{Code, Problem};
use crate::formats::excerpt;

pub enum Access {
    /// For a service that listens on loopback only.
    Local,
    /// Every request but those for health and documentation carries this bearer token.
    Token(String),
}

pub async fn check(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let (headers, path) = (request.headers(), request.uri().path());
    let host = header(headers, HOST).unwrap_or_default();
    if let Some(origin) = header(headers, ORIGIN)
        && !origin.split_once("://").is_some_and(|(_, from)| from.eq_ignore_ascii_case(host))
    {
        let detail =
            format!("a page from the Origin {:?} may not use this service", excerpt(origin));
        return Problem::new(Code::ForeignOrigin, detail).into_response();
    }
    let is_public = ["/", "/healthz", SPEC_PATH].contains(&path) || path.starts_with(DOCS_PATH);
    match &*access {
        Access::Local if !is_loopback(host) => {
            let detail = format!(
                "the Host {:?} is not a loopback name; other names need a token",
                excerpt(host)
            );
            Problem::new(Code::ForeignHost, detail).into_response()
        }
        Access::Token(token) if !is_public && !carries(headers, token) => {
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
    let credentials = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
    credentials.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer")
            && Sha256::digest(given.trim())[..].ct_eq(&Sha256::digest(token)[..]).into()
    })
}
