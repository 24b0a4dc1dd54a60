//! The questions that the API answers.
//!
//! Names travel in the query. In a path, clients would normalize `..` and the empty name away.

use axum::{
    Json, Router,
    extract::{FromRequestParts, Query, State},
    http::{StatusCode, Uri, request::Parts},
    routing::get,
};
use rti_protocol::{Error, admin::*};
use serde::Deserialize;

use super::Refusal;
use crate::Directory;

pub fn router(directory: Directory) -> Router {
    Router::new()
        .route("/api/federations", get(federations))
        .route("/api/federates", get(federates))
        .merge(super::steer::router())
        .fallback(unknown)
        .with_state(directory)
}

async fn federations(State(directory): State<Directory>) -> Json<Vec<FederationStatus>> {
    Json(directory.federations().await)
}

async fn federates(
    State(directory): State<Directory>,
    About { federation }: About,
) -> Result<Json<Vec<FederateStatus>>, Refusal> {
    Ok(Json(directory.federates(&federation).await?))
}

async fn unknown(uri: Uri) -> Refusal {
    let cause = format!("the admin API has no {:?}; start from /api/federations", uri.path());
    Refusal(StatusCode::NOT_FOUND, cause)
}

/// The federation that a request is about.
#[derive(Deserialize)]
pub(super) struct About {
    pub federation: String,
}

impl<S: Sync> FromRequestParts<S> for About {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        match Query::try_from_uri(&request.uri) {
            Ok(Query(about)) => Ok(about),
            Err(rejection) => Err(Refusal(rejection.status(), rejection.body_text())),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::FederationExecutionDoesNotExist(_) => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error.details().to_owned())
    }
}
