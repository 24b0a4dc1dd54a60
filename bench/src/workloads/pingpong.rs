//! `pingpong`: federate 0 sends a ping, and waits for the pong of federate 1 before the next.

use std::time::Duration;

use anyhow::Result;

use super::sequence::Sequence;
use crate::{
    api::call,
    federate::{Federate, Interaction},
    measurement::{Measurement, Percentiles, now},
};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let mut player = Player::declare(federate, 0).await?;
    federate.meet("ready").await?;

    let mut round_trips = Vec::new();
    let pass = async |federate: &mut Federate<'_>, count| {
        round_trips.clear();
        for _ in 0..count {
            round_trips.extend(player.play(federate).await?);
        }
        Ok(round_trips.len() as u64)
    };
    let measurement = federate.time(pass).await?;
    Ok(Measurement { latencies: Percentiles::of(round_trips), ..measurement })
}

/// One side of a game.
pub struct Player {
    outgoing: Interaction,
    incoming: Sequence,
    next: u64,
}

impl Player {
    /// Both sides number their messages from `first`.
    pub async fn declare(federate: &mut Federate<'_>, first: u64) -> Result<Self> {
        let (ours, theirs) = if federate.index == 0 { ("Ping", "Pong") } else { ("Pong", "Ping") };
        let outgoing = federate.publish_interaction(ours).await?;
        federate.subscribe_interaction(theirs).await?;
        let incoming = Sequence::sent_by(1 - federate.index).starting_at(first);
        Ok(Self { outgoing, incoming, next: first })
    }

    /// Does this side's part of a round trip. Federate 0 gets how long it took.
    pub async fn play(&mut self, federate: &mut Federate<'_>) -> Result<Option<Duration>> {
        let start = (federate.index == 0).then(now);
        if start.is_none() {
            self.incoming.accept(federate.hear().await?)?;
        }
        let values = [(self.outgoing.data, federate.payload.numbered(self.next))];
        call!(federate.rti, send_interaction(self.outgoing.class, values, ""))?;
        self.next += 1;
        if start.is_some() {
            self.incoming.accept(federate.hear().await?)?;
        }
        Ok(start.map(|start| now() - start))
    }
}
