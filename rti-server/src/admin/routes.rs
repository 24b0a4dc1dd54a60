//! All the routes, and how a request names its subject.
//!
//! Names travel in the query. In a path, clients would normalize `..` and the empty name away.

use axum::{
    Router,
    extract::{FromRequestParts, Query},
    http::{StatusCode, Uri, request::Parts},
    middleware,
};
use rti_protocol::Error;
use serde::{Deserialize, de::DeserializeOwned};

use super::Refusal;
use crate::Directory;

pub fn router(directory: Directory) -> Router {
    Router::new()
        .merge(super::inspect::router())
        .merge(super::steer::router())
        .merge(super::traffic::router())
        .route_layer(middleware::from_fn_with_state(directory.clone(), super::cluster::forward))
        .merge(super::cluster::router())
        .merge(super::console::router())
        .merge(super::monitoring::router())
        .fallback(unknown)
        .with_state(directory)
}

async fn unknown(uri: Uri) -> Refusal {
    let cause = format!("the admin API has no {:?}; start from /api/federations", uri.path());
    Refusal(StatusCode::NOT_FOUND, cause)
}

/// The federation that a request is about.
#[derive(Deserialize)]
pub struct About {
    pub federation: String,
}

impl<S: Sync> FromRequestParts<S> for About {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Refusal> {
        Ok(Given::from_request_parts(request, state).await?.0)
    }
}

/// Some of the parameters of a query.
pub struct Given<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Given<T> {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        match Query::try_from_uri(&request.uri) {
            Ok(Query(given)) => Ok(Self(given)),
            Err(rejection) => Err(Refusal(rejection.status(), rejection.body_text())),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::FederationExecutionDoesNotExist(_) | Error::NameNotFound(_) => {
                StatusCode::NOT_FOUND
            }
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error.details().to_owned())
    }
}
