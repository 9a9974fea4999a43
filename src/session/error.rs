//! Why a request was not carried out.

use crate::formats::{Invalid, excerpt};
use crate::store::{ReplicaId, StoreError};

#[derive(Clone, Debug, thiserror::Error)]
pub enum ServiceError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("there is no {what} with the id {:?}", excerpt(.id))]
    NotFound { what: &'static str, id: String },
    #[error("session {0} has shown no hypothesis yet")]
    NoHypothesis(String),
    #[error(
        "the word {word} already has the value {stored}, so it cannot have the value {refused}"
    )]
    Contradiction { word: String, stored: String, refused: String },
    #[error("verdict.counterexample: the hypothesis is right on {word}; both give {value}{}", if *.is_doubted { ". In case that answer is wrong, it is now checked, so exchange again" } else { "" })]
    FalseCounterexample { word: String, value: String, is_doubted: bool },
    #[error("another replica runs this session, so send the request again")]
    Elsewhere(ReplicaId),
    #[error("the database failed, so send the request again: {0}")]
    Storage(#[from] StoreError),
    #[error("another process has written to this session, so send the request again")]
    Overtaken,
    #[error("the service has its limit of {0} sessions at work, so send the request again later")]
    Full(usize),
    #[error("a fault in the service: {0}")]
    Internal(String),
}

impl ServiceError {
    pub(super) fn no_session(id: &str) -> Self {
        Self::NotFound { what: "session", id: id.into() }
    }

    pub(super) fn no_step(number: usize) -> Self {
        Self::NotFound { what: "hypothesis", id: number.to_string() }
    }

    pub(super) fn no_model(id: &str) -> Self {
        Self::NotFound { what: "model", id: id.into() }
    }

    /// What the service itself stored cannot be the client's fault.
    pub(super) fn unreadable(error: impl std::fmt::Display) -> Self {
        Self::Internal(format!("the database holds something unreadable: {error}"))
    }
}

/// Reads JSON that the service wrote to the database.
pub(super) fn stored<'a, T: serde::Deserialize<'a>>(json: &'a str) -> super::Result<T> {
    crate::formats::json::parse(json.as_bytes()).map_err(ServiceError::unreadable)
}
