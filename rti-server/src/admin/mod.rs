//! The admin API: JSON over HTTP, for `rtictl` and other tools.

mod console;
mod guard;
mod inspect;
mod monitoring;
mod routes;
mod steer;
mod traffic;

use std::{io, net::SocketAddr, sync::Arc};

use axum::{Json, http::StatusCode, middleware, response::IntoResponse};
use tokio::net::TcpListener;

pub use self::guard::Access;
use crate::Directory;

/// The admin API's listener. It runs on its caller's runtime, away from the federations' threads.
#[derive(Debug)]
pub struct AdminApi(TcpListener, Arc<Access>);

impl AdminApi {
    /// Listens at `address`, which must be on loopback. Port 0 picks a free one.
    pub async fn bind(address: SocketAddr) -> io::Result<Self> {
        Self::bind_for(address, Access::default()).await
    }

    /// The same, on loopback or with a token.
    pub async fn bind_for(address: SocketAddr, access: Access) -> io::Result<Self> {
        if let Some(cause) = access.objection(address.ip()) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        Ok(Self(TcpListener::bind(address).await?, access.into()))
    }

    /// The address that was bound.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Answers requests about the federations in `directory`, for as long as it is polled.
    pub async fn serve(self, directory: Directory) -> io::Result<()> {
        let guard = middleware::from_fn_with_state(self.1, guard::check);
        axum::serve(self.0, routes::router(directory).layer(guard)).await
    }
}

/// A request that gets `{"error": cause}` for an answer.
pub struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> axum::response::Response {
        (self.0, Json(serde_json::json!({ "error": self.1 }))).into_response()
    }
}
