//! The routes about the cluster, and passing a request on to the home of its federation.

use std::io;

use axum::{
    Json, Router,
    body::Body,
    extract::{Query, Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::Response,
    routing::{get, post},
    serve::Listener,
};
use hyper_util::rt::TokioIo;
use rti_cluster::Channel;
use rti_protocol::admin::ClusterStatus;
use serde::Deserialize;
use tokio::sync::mpsc;

use super::{
    Refusal,
    routes::{About, Given},
};
use crate::{
    Directory,
    cluster::{Location, Node},
};

pub fn router() -> Router<Directory> {
    Router::new().route("/api/cluster", get(status)).route("/api/cluster/drain", post(drain))
}

fn refused(error: rti_protocol::Error) -> Refusal {
    Refusal(StatusCode::UNPROCESSABLE_ENTITY, error.details().to_owned())
}

async fn status(State(rti): State<Directory>) -> Result<Json<Option<ClusterStatus>>, Refusal> {
    rti.cluster_status().await.map(Json).map_err(refused)
}

#[derive(Deserialize)]
struct Chosen {
    node: String,
}

async fn drain(
    State(rti): State<Directory>,
    Given(Chosen { node }): Given<Chosen>,
) -> Result<Json<ClusterStatus>, Refusal> {
    rti.drain(&node).await.map(Json).map_err(refused)
}

pub async fn forward(
    State(rti): State<Directory>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    // One that has lost its home for good is not running here either, and can still be destroyed.
    while let Some(node) = rti.node()
        && let Ok(Query(About { federation })) = Query::try_from_uri(request.uri())
        && let Ok(Location::At(home)) = rti.locate(&federation).await
    {
        let (mut head, body) = request.into_parts();
        // It has been checked here, and is no business of NATS's.
        head.headers.remove(header::AUTHORIZATION);
        request = Request::from_parts(head.clone(), Body::empty());
        match pass_on(Request::from_parts(head, body), node.open_admin(home)).await {
            Ok(response) => return Ok(response),
            // An order may have been carried out, but a question can be put to the next home.
            Err(_) if request.method().is_safe() && !node.cluster.view().has(home) => {}
            Err(error) => {
                let cause =
                    format!("the federation's home, node {home}, has not answered: {error}");
                return Err(Refusal(StatusCode::BAD_GATEWAY, cause));
            }
        }
    }
    Ok(next.run(request).await)
}

async fn pass_on(request: Request, channel: Channel) -> hyper::Result<Response> {
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(channel)).await?;
    tokio::spawn(connection);
    Ok(sender.send_request(request).await?.map(Body::new))
}

/// Answers what other nodes pass on. They have checked the right to ask.
pub async fn serve_nodes(node: Option<Node>, router: Router) -> io::Result<()> {
    let Some(node) = node else { return std::future::pending().await };
    axum::serve(Channels(node.admin_channels()), router).await
}

struct Channels(mpsc::UnboundedReceiver<Channel>);

impl Listener for Channels {
    type Io = Channel;
    type Addr = ();

    async fn accept(&mut self) -> (Channel, ()) {
        match self.0.recv().await {
            Some(channel) => (channel, ()),
            None => std::future::pending().await,
        }
    }

    fn local_addr(&self) -> io::Result<()> {
        Ok(())
    }
}
