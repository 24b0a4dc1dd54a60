//! Waits for a reader that has fallen behind, and for a connection that has dropped.

use std::{collections::BTreeMap, time::Duration};

use rti_protocol::{
    admin::{WaitKind, span},
    *,
};

use super::{
    super::{Outage, Reader, Stall},
    Blockage, Connections, Federation,
};

impl Federation {
    /// One wait for each reader that has left senders without credit.
    pub(super) fn reader_waits(&self, connections: &Connections) -> Vec<Blockage> {
        let mut by_reader = BTreeMap::<Reader, (Vec<_>, Duration)>::new();
        for (&sender, connection) in connections {
            let Some(Stall { since, readers }) = &connection.stall else { continue };
            for &reader in readers {
                let (senders, first) = by_reader.entry(reader).or_insert((Vec::new(), *since));
                senders.push(sender);
                *first = (*first).min(*since);
            }
        }
        let wait = |(reader, (senders, since)): (_, (Vec<_>, _))| {
            let mut wait = Blockage::new(WaitKind::SlowReader, &senders, since, "to send".into());
            match reader {
                Reader::Member(it) => wait.blame(&[it], self.backlog(it, connections)),
                Reader::Recorder => wait.note("`rtictl record` is not keeping up with the traffic"),
            }
            wait
        };
        by_reader.into_iter().map(wait).collect()
    }

    /// What is to be said of a congested member.
    pub(in super::super) fn backlog(
        &self,
        reader: FederateHandle,
        connections: &Connections,
    ) -> String {
        let behind =
            format!("{} is not taking its callbacks as fast as they come", self.name(reader));
        match connections.get(&reader).map_or(0, |connection| connection.unwritten >> 10) {
            0 => behind,
            unwritten => format!("{behind}, and the RTI holds {unwritten} KiB for it"),
        }
    }

    pub(super) fn resume_waits(&self, connections: &Connections) -> impl Iterator<Item = Blockage> {
        connections.iter().filter_map(|(&federate, connection)| {
            let Outage { since, until } = *connection.outage.as_ref()?;
            let object = format!("for {} to resume", self.name(federate));
            let mut wait = Blockage::new(WaitKind::Resume, &[], since, object);
            let left = span(until.saturating_sub(self.meters.now));
            wait.blame(
                &[federate],
                format!("its connection has dropped, and it counts as lost in {left}"),
            );
            Some(wait)
        })
    }
}
