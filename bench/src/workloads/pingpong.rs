//! `pingpong`: federate 0 sends a ping, and waits for the pong of federate 1 before the next.

use anyhow::Result;

use super::sequence::Sequence;
use crate::{
    api::call,
    federate::Federate,
    measurement::{Measurement, Percentiles, now},
};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    let serves = federate.index == 0;
    let (ours, theirs) = if serves { ("Ping", "Pong") } else { ("Pong", "Ping") };
    federate.in_turn(Federate::join).await?;
    let outgoing = federate.publish_interaction(ours).await?;
    federate.subscribe_interaction(theirs).await?;
    federate.meet("ready").await?;

    let mut incoming = Sequence::sent_by(1 - federate.index);
    let (mut sent, mut round_trips) = (0, Vec::new());
    let pass = async |federate: &mut Federate<'_>, count| {
        round_trips.clear();
        for sequence in sent..sent + count {
            let start = now();
            if !serves {
                incoming.accept(federate.hear().await?)?;
            }
            let values = [(outgoing.data, federate.payload.numbered(sequence))];
            call!(federate.rti, send_interaction(outgoing.class, values, ""))?;
            if serves {
                incoming.accept(federate.hear().await?)?;
                round_trips.push(now() - start);
            }
        }
        sent += count;
        Ok(round_trips.len() as u64)
    };
    let measurement = federate.time(pass).await?;
    Ok(Measurement { latencies: Percentiles::of(round_trips), ..measurement })
}
