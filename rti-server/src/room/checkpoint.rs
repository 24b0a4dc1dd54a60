//! The state that a federation's journal begins with, and the way back from a journal to a hall.

use std::time::{Duration, Instant};

use bytes::Bytes;
use rti_core::{Federation, Storage};
use rti_protocol::FederateHandle;
use serde::{Deserialize, Serialize};
use tracing::subscriber::{NoSubscriber, with_default};

use super::{
    entry::Entry,
    hall::Hall,
    seat::{Flow, Seat, SeatId},
    seats::Seats,
};
use crate::{
    Directory,
    connection::{Connection, Origin, Session},
};

/// More than one federation ever seats. Room is made for every seat up to the highest that is taken.
const SEATS: SeatId = 1 << 17;

/// It must open in every later release: a field that is added needs a default. Sessions and flows are
/// lent for writing, and owned after reading.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint<S = Session, F = Flow> {
    charter: Charter,
    now: Duration,
    federation: Bytes,
    members: Vec<Member<S, F>>,
    waits_for_taps: bool,
    awaited: Vec<Storage>,
}

/// How a federation came to be.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Charter {
    pub name: std::sync::Arc<str>,
    /// The call that created it, unless an operator did.
    pub founder: Option<Origin>,
}

#[derive(Serialize, Deserialize)]
struct Member<S, F> {
    seat: SeatId,
    federate: FederateHandle,
    session: S,
    flow: F,
}

impl<'a> Checkpoint<&'a Session, &'a Flow> {
    /// Nobody may be leaving.
    pub fn of(hall: &'a mut Hall, charter: &Charter) -> Self {
        let federation = hall.federation.checkpoint().into();
        let member = |(seat, it): (SeatId, &'a Seat)| Member {
            seat,
            federate: it.federate,
            session: &it.connection.session,
            flow: &it.flow,
        };
        Self {
            charter: charter.clone(),
            now: hall.now,
            federation,
            members: hall.seats.iter().map(member).collect(),
            waits_for_taps: hall.seats.waits_for_taps(),
            awaited: hall.awaited.clone(),
        }
    }
}

impl Checkpoint {
    /// The hall as it was after these blocks of entries.
    pub fn replay(
        self,
        blocks: &[&[u8]],
        directory: &Directory,
    ) -> Result<(Charter, Hall), String> {
        if self.members.iter().any(|member| member.seat >= SEATS) {
            return Err("a member's seat is out of range".into());
        }
        let mut hall = Hall::new(Federation::reopen(&self.federation)?);
        (hall.now, hall.awaited) = (self.now, self.awaited);
        let seat = |Member { seat, federate, session, flow }| {
            let connection = Connection::unattached(session, directory.clone());
            (seat, Seat { flow, ..Seat::new(federate, connection, hall.ready.waker(seat)) })
        };
        hall.seats = Seats::from_iter(self.members.into_iter().map(seat));
        hall.seats.wait_for_taps(self.waits_for_taps);
        // Whatever there was to log has been.
        with_default(NoSubscriber::new(), || {
            for mut block in blocks.iter().copied() {
                while !block.is_empty() {
                    let entry = Entry::deserialize(&mut rmp_serde::Deserializer::new(&mut block))
                        .map_err(|error| format!("an entry cannot be decoded: {error}"))?;
                    hall.replay(entry, directory).ok_or("an entry does not fit those before it")?;
                }
            }
            Instant::now().checked_sub(hall.now).ok_or("its age is out of range")?;
            Ok((self.charter, hall))
        })
    }
}
