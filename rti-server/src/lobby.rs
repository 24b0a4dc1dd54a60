//! A connection that is not a member of any federation.

use std::{future::poll_fn, task::ready};

use rti_protocol::*;

use crate::{
    connection::{Connection, Request},
    room::Arrival,
};

/// Serves a connection until it joins a federation or ends.
pub async fn serve(mut connection: Connection) {
    loop {
        // Reading waits for writing, so a peer that never reads cannot pile up answers.
        let request = poll_fn(|cx| {
            ready!(connection.poll_write(cx));
            let request = connection.poll_request(cx);
            if request.is_pending() {
                ready!(connection.poll_write(cx));
            }
            request
        });
        let Request { mode, call, cost } = match request.await {
            Ok(request) => request,
            Err(end) => {
                tracing::debug!(peer = connection.peer, "session ended: {end}");
                return connection.close(end).await;
            }
        };
        connection.refund(cost);
        let Call::Execution(ExecutionCall::JoinFederationExecution {
            name,
            federate_type,
            federation,
            modules,
        }) = call
        else {
            connection.answer(mode, Err(rules::not_joined()));
            continue;
        };
        match connection.directory().prepare_join(&federation, modules).await {
            Ok((room, modules)) => {
                return room.join(Arrival { connection, mode, name, federate_type, modules });
            }
            Err(error) => connection.answer(mode, Err(error)),
        }
    }
}

/// Takes back a connection from a room.
pub fn readmit(connection: Connection) {
    tokio::spawn(serve(connection));
}
