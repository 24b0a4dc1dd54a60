//! The admin API: JSON over HTTP, for `rtictl` and other tools.

mod guard;
mod routes;

use std::{io, net::SocketAddr};

use axum::{Json, http::StatusCode, middleware, response::IntoResponse};
use tokio::net::TcpListener;

use crate::Directory;

/// The admin API's listener. It runs on its caller's runtime, away from the federations' threads.
#[derive(Debug)]
pub struct AdminApi(TcpListener);

impl AdminApi {
    /// Listens at `address`, which must be on loopback. Port 0 picks a free one.
    pub async fn bind(address: SocketAddr) -> io::Result<Self> {
        if !address.ip().is_loopback() {
            let cause = "it has no authentication, so it listens only on loopback (127.0.0.1, ::1)";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        TcpListener::bind(address).await.map(Self)
    }

    /// The address that was bound.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Answers requests about the federations in `directory`, for as long as it is polled.
    pub async fn serve(self, directory: Directory) -> io::Result<()> {
        let router = routes::router(directory).layer(middleware::from_fn(guard::local_only));
        axum::serve(self.0, router).await
    }
}

/// A request that gets `{"error": cause}` for an answer.
struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> axum::response::Response {
        (self.0, Json(serde_json::json!({ "error": self.1 }))).into_response()
    }
}
