//! A connection that is not a member of any federation.

use std::{
    future::poll_fn,
    task::{Context, Poll, ready},
};

use rti_protocol::*;

use crate::{
    connection::{Connection, End, Halt, Request},
    room::Arrival,
};

/// Serves a connection until it joins a federation or ends.
pub async fn serve(mut connection: Connection) {
    loop {
        // Reading waits for writing, so a peer that never reads cannot pile up answers.
        let request = poll_fn(|cx| {
            while connection.poll_resumption(cx).is_some() {}
            ready!(poll_write(&mut connection, cx));
            let request = poll_request(&mut connection, cx);
            if request.is_pending() {
                ready!(poll_write(&mut connection, cx));
            }
            request
        });
        let Request { mode, call, cost } = match request.await {
            Ok(request) => request,
            Err(end) => {
                tracing::debug!(peer = connection.session.peer, "session ended: {end}");
                connection.forget();
                return connection.close(end).await;
            }
        };
        connection.session.refund(cost);
        let Call::Execution(ExecutionCall::JoinFederationExecution {
            name,
            federate_type,
            federation,
            modules,
        }) = call
        else {
            connection.session.answer(mode, Err(rules::not_joined()));
            continue;
        };
        let prepared =
            connection.directory().prepare_join(&connection.caller(), &federation, modules);
        match prepared.await {
            Ok((room, modules)) => {
                return room.join(Arrival { connection, mode, name, federate_type, modules });
            }
            Err(error) => connection.session.answer(mode, Err(error)),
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
    connection.keep();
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
