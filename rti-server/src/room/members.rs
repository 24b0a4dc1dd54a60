//! The I/O of a room's members: their coming, reading, writing and going.

use std::{
    net::SocketAddr,
    task::{Context, Poll},
};

use rti_core::Applicant;
use rti_protocol::FederateHandle;
use tokio::time::Instant;

use super::{
    Arrival, Intervention, Room,
    entry::Entry,
    hall::Hall,
    seat::{Need, Seat, SeatId, TAPS},
};
use crate::{
    connection::{End, Joining},
    lobby,
};

impl Room {
    pub(super) fn join(&mut self, arrival: Arrival) {
        let Hall { seats, federation, .. } = &self.hall;
        if seats.disconnected().any(|it| federation.name_of(it) == arrival.joining.name) {
            return self.heirs.push(arrival);
        }
        let Arrival { mut connection, joining, modules } = arrival;
        let Joining { mode, name, federate_type, .. } = joining;
        connection.session.joining = None;
        if let Err(error) = connection.rehome() {
            return tracing::warn!("cannot take over a connection: {error}");
        }
        // A federate in the RTI's own process has no address.
        let address = connection.session.peer.parse::<SocketAddr>();
        let host = address.map_or("localhost".into(), |address| address.ip().to_string());
        let edition = connection.session.edition();
        let applicant = Applicant { name, federate_type, host, modules, edition };
        self.log.note(|| Entry::Join(&connection.session, mode, applicant.clone()));
        self.log.commit();
        connection.forget().block_until_stored();
        self.hall.join(connection, mode, applicant);
    }

    /// Reads from one member, and has its calls handled, for as long as there are any.
    pub(super) fn serve(&mut self, id: SeatId) {
        let Self { hall, log, .. } = self;
        hall.seats.touch(id);
        let Some(&mut Seat { federate, ref mut connection, ref waker, .. }) = hall.seats.get(id)
        else {
            return;
        };
        let mut member = federate;
        while let Some((last, claim)) = connection.poll_resumption(&mut Context::from_waker(waker))
        {
            log.note(|| Entry::Read(member, last.into()));
            claim.into_iter().for_each(|claim| log.note(|| Entry::Resume(member, claim)));
            // The answer tells how much has been read.
            log.commit();
        }
        loop {
            log.note(|| Entry::Serve(member));
            let need = hall.serve(id);
            let Some(Seat { federate, connection, waker, flow, .. }) = hall.seats.get(id) else {
                return;
            };
            // A restore changes it.
            member = *federate;
            let cx = &mut Context::from_waker(waker);
            match need {
                Need::Nothing => return,
                Need::Input => match connection.poll_read(cx) {
                    Poll::Pending => return,
                    Poll::Ready(Ok(bytes)) => log.note(|| Entry::Read(member, bytes.into())),
                    Poll::Ready(Err(end)) => {
                        log.note(|| Entry::Lose(member, end.clone()));
                        return hall.lose(member, end);
                    }
                },
                Need::Admission => {
                    let bytes = connection.read_ahead(cx);
                    log.note(|| Entry::Read(member, bytes.into()));
                    if !connection.is_given_up() {
                        return;
                    }
                    log.note(|| Entry::Forsake(member));
                    flow.is_forsaken = true;
                }
                Need::Errand => {
                    let Poll::Ready(outcome) = connection.poll_errand(cx) else { return };
                    log.note(|| Entry::Errand(member, outcome.clone()));
                    connection.session.end_errand(outcome);
                }
            }
        }
    }

    /// Writes once to each member that has output. `writes` is only a buffer.
    #[inline]
    pub(super) fn write(&mut self, writes: &mut Vec<(SeatId, usize)>) {
        let Self { hall, log, limits, .. } = self;
        if log.0.as_ref().is_some_and(|log| log.has_backlog() || hall.seats.has_output()) {
            log.commit();
        }
        // What follows from one write must not leave with another, as the journal lacks it so far.
        rti_cluster::together(|| hall.seats.write(writes));
        let mut overfull = Vec::new();
        for (id, count) in writes.drain(..) {
            let Seat { federate, ref connection, .. } = hall.seats[id];
            overfull.extend((connection.session.unwritten() > limits.unread).then_some(federate));
            log.note(|| Entry::Wrote(federate, count));
            hall.written(id);
        }
        for member in overfull {
            let end = End::Failed(format!(
                "it has left more than the limit of {} MiB unread",
                limits.unread >> 20
            ));
            log.note(|| Entry::Lose(member, end.clone()));
            hall.lose(member, end);
            // What the others hear of it needs a turn to be written.
            hall.ready.waker(TAPS).wake();
        }
    }

    /// Looks for hosts that have died. Any turn has this done soon after, and so does a doubt.
    pub(super) fn take_pulses(&mut self) {
        for seat in self.hall.seats.iter_mut() {
            if seat.connection.take_pulse() {
                seat.waker.wake_by_ref();
            }
        }
    }

    /// When the operator's patience runs out with a member that holds up a sender, and with which.
    #[inline]
    pub(super) fn next_eviction(&self) -> Option<(Instant, FederateHandle)> {
        let (patience, seats) = (self.limits.stall?, &self.hall.seats);
        let stalls = seats.iter().filter_map(|(_, sender)| sender.stall());
        let due = stalls.flat_map(|(since, readers)| {
            let readers = readers.filter(|&id| id != TAPS).map(|id| &seats[id]);
            readers
                .map(move |it| (it.flow.since.unwrap_or(since).max(since) + patience, it.federate))
        });
        due.min()
    }

    #[inline]
    pub(super) fn evict_stalled(&mut self) {
        while let Some((due, reader)) = self.next_eviction()
            && due <= Instant::now()
            && let Some((federate, patience)) =
                self.hall.federation.name_of(reader).zip(self.limits.stall)
        {
            let reason = format!("it has held up a sender for {patience:?} by not reading");
            if self.intervene(Intervention::Evict { federate, reason }).is_err() {
                return;
            }
        }
    }

    /// Hands over those who have left. At each step, exactly one journal has the say about them.
    #[inline]
    pub(super) fn see_off(&mut self) {
        if self.hall.leaving.is_empty() {
            return;
        }
        self.log.commit();
        let mut leaving = std::mem::take(&mut self.hall.leaving);
        leaving
            .iter_mut()
            .filter(|it| it.1.is_none())
            .for_each(|it| it.0.keep().block_until_stored());
        self.log.note(|| Entry::Left);
        self.log.commit();
        for (connection, end) in leaving {
            match end {
                None => lobby::readmit(connection),
                Some(end) => drop(tokio::spawn(connection.close(end))),
            }
        }
    }
}
