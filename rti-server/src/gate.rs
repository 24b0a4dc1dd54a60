//! A new session that must say who it is before it gets anything else, or is to be told why not.

use std::future::poll_fn;

use rti_protocol::*;

use crate::{
    Callers,
    connection::{Connection, End, Halt},
};

/// The most bytes that are taken from a federate that has not said who it is.
pub const MAX_UNKNOWN: u64 = 64 << 10;

/// Lets a session through once it has connected as a user. With a `refusal`, that is its answer.
/// A session has one attempt.
pub async fn pass(connection: &mut Connection, refusal: Option<Error>) -> Result<(), End> {
    let users = match (&connection.directory().config().callers, refusal) {
        (_, Some(refusal)) => Err(refusal),
        (Callers::Users(users), None) => Ok(users.clone()),
        _ => return Ok(()),
    };
    let credentials = loop {
        poll_fn(|cx| connection.poll_write(cx)).await;
        match connection.session.next() {
            Err(Halt::Errand) => break connection.session.credentials().cloned(),
            Err(Halt::Over(end)) => return Err(end),
            Err(Halt::Starved) if connection.session.received() <= MAX_UNKNOWN => {
                poll_fn(|cx| {
                    let read = connection.poll_read(cx).map_ok(drop);
                    let _ = connection.poll_write(cx);
                    read
                })
                .await?
            }
            _ => break None,
        }
    };
    let credentials =
        credentials.ok_or(End::Failed("it must connect before anything else".into()))?;
    let login = match users {
        Ok(users) => users.log_in(&credentials, connection.certificate()).await,
        Err(refusal) => Err(refusal),
    };
    connection.session.end_errand(login.as_ref().map(|_| None).map_err(Error::clone));
    let peer = &connection.session.peer;
    match login {
        Ok(login) => {
            tracing::info!(peer, user = login.name, "connected");
            connection.session.login = Some(login);
            connection.trust();
            Ok(())
        }
        Err(error) => {
            tracing::warn!(peer, "refused a connection: {}", error.details());
            Err(End::Terminated)
        }
    }
}
