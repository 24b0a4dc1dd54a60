//! A federation and the connections of its members, in one task.
//!
//! A turn reads every connection that is ready, runs the engine on each call, and then writes to
//! each connection once. The busier the federation, the more messages share a system call.

mod door;
mod ready;
mod seat;
mod seats;

use std::{sync::Arc, task::Poll};

use fom::Fom;
use rti_core::Federation;
use rti_protocol::*;
use tokio::sync::mpsc;
use tracing::Instrument;

pub use self::door::{Arrival, Door};
use self::{door::Mail, ready::Ready, seat::Seat, seats::Seats};
use crate::{connection::Request, directory::Listing, lobby};

/// The way into a new federation, and the task that runs it.
pub fn open(
    listing: Listing,
    model: Fom,
    time_type: TimeType,
) -> (Door, impl Future<Output = ()> + Send) {
    let (sender, mailbox) = mpsc::unbounded_channel();
    let door = Door { name: listing.name.clone(), time_type, mailbox: sender };
    let span = tracing::warn_span!("federation", name = &*listing.name);
    let federation = Federation::new(model, time_type);
    let room = Room { federation, seats: Seats::default(), ready: Arc::default() };
    // Tokio's budget would cut a turn short. The room yields between turns instead.
    (door, tokio::task::unconstrained(room.run(listing, mailbox)).instrument(span))
}

struct Room {
    federation: Federation,
    seats: Seats,
    ready: Arc<Ready>,
}

impl Room {
    async fn run(mut self, listing: Listing, mut mailbox: mpsc::UnboundedReceiver<Mail>) {
        tracing::info!("created");
        let mut woken = Vec::new();
        let destroyed = loop {
            let mail = tokio::select! {
                biased;
                Some(mail) = mailbox.recv() => Some(mail),
                () = self.ready.wait() => None,
            };
            match mail {
                None => {}
                Some(Mail::Join(arrival)) => self.join(*arrival),
                Some(Mail::Inspect(look)) => look(&self.federation),
                Some(Mail::Evict { federate, reason, done }) => {
                    let _ = done.send(self.evict(&federate, reason));
                }
                Some(Mail::Destroy(done)) => match self.federation.check_destroyable() {
                    Ok(()) => break done,
                    Err(error) => drop(done.send(Err(error))),
                },
            }
            self.ready.take(&mut woken);
            woken.iter().for_each(|&federate| self.serve(federate));
            self.seats
                .write(|federate, congested| self.federation.set_congested(federate, congested));
        };
        tracing::info!("destroyed");
        let name = listing.name.clone();
        drop(listing);
        let _ = destroyed.send(Ok(()));
        mailbox.close();
        while let Some(mail) = mailbox.recv().await {
            mail.bounce(&name);
        }
    }

    fn join(&mut self, arrival: Arrival) {
        let Arrival { connection, mode, name, federate_type, modules } = arrival;
        let mut connection = match connection.rehome() {
            Ok(connection) => connection,
            Err(error) => return tracing::warn!("cannot take over a connection: {error}"),
        };
        match self.federation.join(name, federate_type, &modules, &mut self.seats) {
            Ok(membership) => {
                let federate = membership.federate;
                tracing::info!(name = membership.name, %federate, peer = connection.peer, "joined");
                connection.answer(mode, Ok(membership.into()));
                self.seats.insert(federate, Seat::new(connection, self.ready.waker(federate)));
            }
            Err(error) => {
                connection.answer(mode, Err(error));
                lobby::readmit(connection);
            }
        }
    }

    /// Handles all the calls that one member has ready.
    fn serve(&mut self, federate: FederateHandle) {
        self.seats.touch(federate);
        while let Some(Poll::Ready(request)) = self.seats.get(federate).map(Seat::poll_request) {
            let Request { mode, call, cost } = match request {
                Ok(Some(request)) => request,
                Ok(None) => return self.lose(federate, "it closed its connection".to_owned()),
                Err(error) => return self.lose(federate, error.to_string()),
            };
            let resigning =
                matches!(call, Call::Federation(FederationCall::ResignFederationExecution { .. }));
            self.seats.handle(federate, mode, cost, |out| match call {
                // A join is the only call of this group that a connection passes on.
                Call::Execution(_) => Err(rules::already_joined()),
                _ => self.federation.call(federate, call, out),
            });
            if resigning && !self.federation.is_member(federate) {
                tracing::info!(%federate, "resigned");
                self.unseat(federate);
            }
        }
    }

    fn evict(&mut self, name: &str, reason: String) -> Result<()> {
        let federate = self.federation.evict(name, reason, &mut self.seats)?;
        tracing::info!(%federate, "evicted");
        self.unseat(federate);
        Ok(())
    }

    fn unseat(&mut self, federate: FederateHandle) {
        if let Some(seat) = self.seats.remove(federate) {
            lobby::readmit(seat.into_connection());
        }
    }

    fn lose(&mut self, federate: FederateHandle, reason: String) {
        tracing::warn!(%federate, "lost: {reason}");
        self.federation.lose(federate, &mut self.seats);
        if let Some(seat) = self.seats.remove(federate) {
            tokio::spawn(seat.connection.close(reason));
        }
    }
}
