//! Bringing back the federations and sessions that the journals hold.

use std::{collections::HashMap, io};

use rti_cluster::Ledger;

use crate::{
    Directory,
    connection::{Connection, Session},
    lobby,
    room::{Charter, Checkpoint, Hall, Room},
};

impl crate::Rti {
    /// Does with a journal's bytes all that a recovery does before they run, and stores nothing. It is
    /// for fuzzing, which cannot wait for a start each time.
    #[doc(hidden)]
    pub fn rehearse_recovery(&self, file: &[u8], is_session: bool) -> Result<(), String> {
        let directory = self.directory();
        let journals = directory.journals().ok_or("this RTI keeps no journal")?;
        if is_session {
            return journals.read(file, |_: Session, _| Ok(()));
        }
        let (charter, mut hall) =
            journals.read(file, |it: Checkpoint, blocks| it.replay(blocks, directory))?;
        rmp_serde::to_vec_named(&Checkpoint::of(&mut hall, &charter))
            .map_err(|it| it.to_string())?;
        Ok(())
    }
}

/// Changes nothing unless every journal can be read.
pub fn recover(directory: &Directory) -> io::Result<()> {
    let Some(journals) = directory.journals() else { return Ok(()) };
    let halls = journals.federations(|it: Checkpoint, blocks| it.replay(blocks, directory))?;
    reopen(directory, halls.into_iter().map(|hall| (hall, None)), journals.sessions()?)
}

/// Has federations, each with the ledger that it came from if any, and sessions that are no members go on.
pub fn reopen(
    directory: &Directory,
    halls: impl IntoIterator<Item = ((Charter, Hall), Option<Ledger>)>,
    sessions: Vec<Session>,
) -> io::Result<()> {
    let _runtime = directory.threads().entrance().enter();
    let unattached = |it: Session| (it.id(), Connection::unattached(it, directory.clone()));
    let mut outside = HashMap::<_, _>::from_iter(sessions.into_iter().map(unattached));

    // Where a federation's journal has a session, it is ahead of the session's own.
    let mut rooms = Vec::new();
    for ((charter, mut hall), ledger) in halls {
        for (mut connection, end) in hall.leaving.drain(..) {
            if end.is_none() {
                connection.keep().block_until_stored();
                outside.insert(connection.session.id(), connection);
            }
        }
        for seat in hall.seats.iter_mut() {
            let id = seat.connection.session.id();
            if outside.remove(&id).is_some() || hall.newest == Some(id) {
                seat.connection.forget().block_until_stored();
            }
        }
        let federates = hall.seats.iter().count();
        tracing::info!(federation = &*charter.name, federates, "recovered");
        let mut room = Room::new(charter, hall, directory);
        room.recovered(directory, ledger)?;
        rooms.push(room);
    }

    // All are listed before any call can ask for one, and each grace period starts only now.
    let listed = Vec::from_iter(rooms.into_iter().map(|room| (directory.list(&room.door), room)));
    listed.into_iter().for_each(|(listing, room)| room.spawn(listing));
    for mut connection in outside.into_values() {
        connection.await_resume();
        lobby::readmit(connection);
    }
    Ok(())
}
