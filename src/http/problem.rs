//! The one place where errors become HTTP (RFC 9457).

use axum::extract::State;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderValue, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::relay::Elsewhere;
use crate::formats::{Invalid, excerpt};
use crate::session::ServiceError;

pub const PROBLEM_JSON: &str = "application/problem+json";

/// Stable names for the kinds of error.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ProblemCode)]
pub enum Code {
    BadRequest,
    MalformedJson,
    Unauthorized,
    ForeignHost,
    ForeignOrigin,
    NotFound,
    NoHypothesis,
    MethodNotAllowed,
    Contradiction,
    TooLarge,
    InvalidInput,
    FalseCounterexample,
    TooMany,
    Internal,
    DatabaseUnavailable,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::BadRequest | Self::MalformedJson => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::ForeignHost | Self::ForeignOrigin => StatusCode::FORBIDDEN,
            Self::NotFound | Self::NoHypothesis => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::Contradiction => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::InvalidInput | Self::FalseCounterexample => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooMany => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::DatabaseUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

/// A refusal. With a status below 500, nothing has changed.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// The standard phrase for the status.
    title: &'static str,
    status: u16,
    code: Code,
    /// Names the cause, and quotes the offending field, value or id.
    detail: String,
    /// The path to the offending value in the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip)]
    elsewhere: Option<Elsewhere>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        let status = code.status();
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            title,
            status: status.as_u16(),
            code,
            detail: detail.into(),
            field: None,
            elsewhere: None,
        }
    }

    fn too_large(max_body: usize) -> Self {
        Self::new(
            Code::TooLarge,
            format!("the request is larger than the limit of {} MiB", max_body >> 20),
        )
    }
}

impl From<ServiceError> for Problem {
    fn from(error: ServiceError) -> Self {
        let code = match &error {
            ServiceError::Invalid(invalid) if invalid.malformed => Code::MalformedJson,
            ServiceError::Invalid(_) => Code::InvalidInput,
            ServiceError::NotFound { .. } => Code::NotFound,
            ServiceError::NoHypothesis(_) => Code::NoHypothesis,
            ServiceError::Contradiction { .. } => Code::Contradiction,
            ServiceError::FalseCounterexample { .. } => Code::FalseCounterexample,
            ServiceError::Storage(_) | ServiceError::Overtaken => Code::DatabaseUnavailable,
            &ServiceError::Elsewhere(runner) => {
                return Self {
                    elsewhere: Some(Elsewhere(runner)),
                    ..Self::new(Code::DatabaseUnavailable, error.to_string())
                };
            }
            ServiceError::Full(_) => Code::TooMany,
            ServiceError::Internal(_) => Code::Internal,
        };
        if code.status().is_server_error() {
            tracing::error!(%error, "a request failed");
        }
        let problem = Self::new(code, error.to_string());
        match error {
            ServiceError::Invalid(Invalid { field, .. }) if !field.is_empty() => {
                Self { field: Some(field), ..problem }
            }
            _ => problem,
        }
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        ServiceError::from(invalid).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (
            self.code.status(),
            self.elsewhere.map(Extension),
            [(CONTENT_TYPE, PROBLEM_JSON)],
            Json(self),
        )
            .into_response()
    }
}

/// Rewrites the plain-text errors of the router and the extractors.
pub async fn from_plain_error(
    State(max_body): State<usize>,
    method: Method,
    uri: Uri,
    response: Response,
) -> Response {
    let is_problem = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == PROBLEM_JSON);
    if response.status().as_u16() < 400 || is_problem {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, 1 << 20).await.unwrap_or_default();
    let (text, path) = (excerpt(String::from_utf8_lossy(&text)), excerpt(uri.path()));
    let problem = match parts.status {
        StatusCode::NOT_FOUND => Problem::new(
            Code::NotFound,
            format!("there is nothing at {path}; /docs/ lists the routes"),
        ),
        StatusCode::METHOD_NOT_ALLOWED => {
            Problem::new(Code::MethodNotAllowed, format!("{path} does not take {method}"))
        }
        StatusCode::PAYLOAD_TOO_LARGE => Problem::too_large(max_body),
        status if status.is_server_error() => Problem::new(Code::Internal, text),
        _ => Problem::new(Code::BadRequest, text),
    };
    parts.headers.remove(CONTENT_LENGTH);
    parts.headers.insert(CONTENT_TYPE, HeaderValue::from_static(PROBLEM_JSON));
    (parts.headers, problem).into_response()
}
