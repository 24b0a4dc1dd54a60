//! A connection that is not a member of any federation.
//!
//! In a cluster, such a session moves to the home of the federation that it wants to join, and otherwise
//! to the node that its federate is connected to.

use std::{
    future::poll_fn,
    task::{Context, Poll, ready},
};

use rti_cluster::NodeId;
use rti_protocol::*;

use crate::{
    cluster::Location,
    connection::{Connection, End, Halt, Joining, Request},
    room::{Arrival, Door},
};

enum Step {
    Call(Request),
    Join(Joining),
    MoveTo(NodeId),
}

/// Serves a connection until it joins a federation, moves or ends.
pub async fn serve(mut connection: Connection) {
    loop {
        let destination = match poll_fn(|cx| poll_step(&mut connection, cx)).await {
            Ok(Step::Call(request)) => {
                take_call(&mut connection, request);
                continue;
            }
            Ok(Step::Join(joining)) => match find_room(&mut connection, joining.clone()).await {
                Ok(Way::Into(room, modules)) => {
                    return room.join(Arrival { connection, joining, modules });
                }
                Ok(Way::To(home)) => home,
                Err(error) => {
                    connection.session.joining = None;
                    connection.session.answer(joining.mode, Err(error));
                    continue;
                }
            },
            Ok(Step::MoveTo(edge)) => edge,
            Err(end) => {
                tracing::debug!(peer = connection.session.peer, "session ended: {end}");
                connection.stored().await;
                connection.forget().stored().await;
                return connection.close(end).await;
            }
        };
        if let Some(node) = connection.directory().node()
            && node.hand_over(&mut connection, destination).await
        {
            return;
        }
    }
}

fn poll_step(connection: &mut Connection, cx: &mut Context<'_>) -> Poll<Result<Step, End>> {
    while connection.poll_resumption(cx).is_some() {}
    // Reading waits for writing, so a peer that never reads cannot pile up answers.
    ready!(poll_write(connection, cx));
    if let Some(joining) = &connection.session.joining {
        // One that has just come must be found by its edge before it moves on.
        return match connection.is_dropped() && connection.directory().cluster().is_some() {
            false => Poll::Ready(Ok(Step::Join(joining.clone()))),
            true if connection.is_given_up() => Poll::Ready(Err(End::Terminated)),
            true => Poll::Pending,
        };
    }
    if let Some(edge) = connection.edge().filter(|_| !connection.is_dropped()) {
        return Poll::Ready(Ok(Step::MoveTo(edge)));
    }
    let request = poll_request(connection, cx);
    if request.is_pending() {
        ready!(poll_write(connection, cx));
    }
    request.map_ok(Step::Call)
}

fn take_call(connection: &mut Connection, Request { mode, call, cost }: Request) {
    let session = &mut connection.session;
    session.refund(cost);
    match call {
        Call::Execution(ExecutionCall::JoinFederationExecution {
            name,
            federate_type,
            federation,
            modules,
        }) => session.joining = Some(Joining { mode, name, federate_type, federation, modules }),
        _ => session.answer(mode, Err(rules::not_joined())),
    }
}

enum Way {
    Into(Door, Vec<fom::Module>),
    To(NodeId),
}

async fn find_room(connection: &mut Connection, joining: Joining) -> Result<Way> {
    let (directory, Joining { federation, modules, .. }) =
        (connection.directory().clone(), joining);
    directory.permit(&connection.caller(), crate::users::Right::Join, &federation)?;
    loop {
        let location = directory.locate(&federation).await?;
        if let Location::At(home) = location {
            return Ok(Way::To(home));
        }
        match directory.prepare_join(&federation, modules.clone()).await {
            // It may have moved since.
            Err(Error::FederationExecutionDoesNotExist(_)) if location == Location::Here => {}
            prepared => return prepared.map(|(room, modules)| Way::Into(room, modules)),
        }
    }
}

/// The next call for a federation. Calls for the directory are dealt with on the way.
fn poll_request(connection: &mut Connection, cx: &mut Context<'_>) -> Poll<Result<Request, End>> {
    loop {
        match connection.session.next() {
            Ok(request) => return Poll::Ready(Ok(request)),
            Err(Halt::Starved) => _ = ready!(connection.poll_read(cx))?,
            Err(Halt::Errand) => {
                let outcome = ready!(connection.poll_errand(cx));
                connection.session.end_errand(outcome);
            }
            Err(Halt::Held) => return Poll::Pending,
            Err(Halt::Over(end)) => return Poll::Ready(Err(end)),
        }
    }
}

fn poll_write(connection: &mut Connection, cx: &mut Context<'_>) -> Poll<()> {
    ready!(connection.poll_stored(cx));
    ready!(connection.keep().poll_stored(cx));
    let written = connection.poll_write(cx);
    if connection.session.written() {
        cx.waker().wake_by_ref();
    }
    written
}

/// Takes back a connection from a room.
pub fn readmit(connection: Connection) {
    tokio::spawn(serve(connection));
}
