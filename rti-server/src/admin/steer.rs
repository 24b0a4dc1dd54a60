//! The requests that change something.

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State, rejection::JsonRejection},
    http::StatusCode,
    routing::get,
};
use rti_protocol::{Error, admin::*, wire::MAX_PAYLOAD};

use super::{Refusal, routes::About};
use crate::Directory;

pub fn router() -> Router<Directory> {
    // Modules come as two digits for each byte.
    let limit = DefaultBodyLimit::max(2 * MAX_PAYLOAD);
    Router::new().route("/api/steering", get(steering).post(steer).layer(limit))
}

async fn steering(
    State(directory): State<Directory>,
    About { federation }: About,
) -> Result<Json<Steering>, Refusal> {
    Ok(Json(directory.steering(&federation).await?))
}

async fn steer(
    State(directory): State<Directory>,
    About { federation }: About,
    order: Result<Json<Order>, JsonRejection>,
) -> Result<Json<Steering>, Refusal> {
    let Json(order) = order.map_err(|it| Refusal(it.status(), it.body_text()))?;
    directory.steer(&federation, order).await.map(Json).map_err(|error| match error {
        Error::FederationExecutionDoesNotExist(_) => error.into(),
        _ => Refusal(StatusCode::UNPROCESSABLE_ENTITY, error.details().to_owned()),
    })
}
