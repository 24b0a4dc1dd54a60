//! The admin API: JSON over HTTP, for `rtictl` and other tools.

mod cluster;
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
pub struct AdminApi(std::net::TcpListener, Arc<Access>);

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
        Ok(Self(TcpListener::bind(address).await?.into_std()?, access.into()))
    }

    /// The address that was bound.
    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// The same listener, for an RTI that will follow the present one.
    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self(self.0.try_clone()?, self.1.clone()))
    }

    /// Answers requests about the federations in `directory`, for as long as it is polled and that is
    /// not expelled from its cluster.
    pub async fn serve(self, directory: Directory) -> io::Result<()> {
        let guard = middleware::from_fn_with_state(self.1, guard::check);
        let (listener, router) =
            (TcpListener::from_std(self.0)?, routes::router(directory.clone()));
        let for_nodes = cluster::serve_nodes(directory.node(), router.clone());
        let served = axum::serve(listener, router.layer(guard))
            .with_graceful_shutdown(async move { directory.expelled().await });
        tokio::select! {
            served = served => served,
            served = for_nodes => served,
        }
    }
}

/// A request that gets `{"error": cause}` for an answer.
pub struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> axum::response::Response {
        (self.0, Json(serde_json::json!({ "error": self.1 }))).into_response()
    }
}
