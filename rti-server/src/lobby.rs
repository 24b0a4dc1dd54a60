//! A connection that is not a member of any federation.

use std::{future::poll_fn, task::ready, time::Duration};

use rti_protocol::{wire::GREETING, *};
use tokio::{io::AsyncReadExt, time::timeout};

use crate::{
    Directory,
    connection::{Connection, Request},
    room::Arrival,
    stream::Stream,
};

/// How long a new connection gets to say which protocol it speaks.
const HANDSHAKE: Duration = Duration::from_secs(10);

/// Serves a new connection.
pub async fn greet(mut stream: Stream, peer: String, directory: Directory) {
    let mut greeting = [0; GREETING.len()];
    if !matches!(timeout(HANDSHAKE, stream.io().read_exact(&mut greeting)).await, Ok(Ok(_))) {
        return tracing::debug!(peer, "a connection ended before its greeting");
    }
    let mut connection = Connection::new(stream, peer, directory);
    if greeting != GREETING {
        let reason = format!(
            "the connection began with \"{}\", and this RTI expects \"{}\": it speaks another \
             protocol, or another version",
            greeting.escape_ascii(),
            GREETING.escape_ascii()
        );
        tracing::warn!(peer = connection.peer, "{reason}");
        return connection.close(reason).await;
    }
    connection.welcome();
    serve(connection).await;
}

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
            Ok(Some(request)) => request,
            Ok(None) => return poll_fn(|cx| connection.poll_write(cx)).await,
            Err(error) => {
                tracing::debug!(peer = connection.peer, "connection ended: {error}");
                return connection.close(error.to_string()).await;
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
