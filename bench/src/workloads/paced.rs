//! `paced`: federate 0 sends federate 1 a ping at 60 Hz, while federate 2 floods the rest with
//! updates. A ping's number is the time at which it was sent.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::Sequence;
use crate::{
    api::call,
    federate::{Federate, Heard},
    measurement::{Measurement, Percentiles, now},
    payload::Message,
};

const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The number of the update that ends a flood.
const LAST: u64 = u64::MAX;
/// How many updates the flooder sends between readings of the clock.
const BURST: u64 = 100;

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    match federate.index {
        0 => send(federate).await,
        1 => listen(federate).await,
        2 => flood(federate).await,
        _ => soak(federate).await,
    }
}

async fn send(federate: &mut Federate<'_>) -> Result<Measurement> {
    let ping = federate.publish_interaction("Ping").await?;
    let pass = async |federate: &mut Federate<'_>, count| {
        let start = now();
        for turn in 1..=count as u32 {
            let early = federate.hear_within((start + PERIOD * turn).saturating_sub(now())).await?;
            ensure!(early.is_none(), "{early:?} came without a subscription");
            let values = [(ping.data, federate.payload.numbered(now().as_nanos() as u64))];
            call!(federate.rti, send_interaction(ping.class, values, ""))?;
        }
        Ok(count)
    };
    federate.time(pass).await
}

async fn listen(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.subscribe_interaction("Ping").await?;
    let (mut latest, mut latencies) = (0, Vec::new());
    let pass = async |federate: &mut Federate<'_>, count| {
        latencies.clear();
        for _ in 0..count {
            latest = match federate.hear().await? {
                Heard::Message(ping) if ping.sender == 0 && ping.sequence > latest => ping.sequence,
                other => bail!("expected the next ping, but got {other:?}"),
            };
            latencies.push(now().saturating_sub(Duration::from_nanos(latest)));
        }
        Ok(0)
    };
    let measurement = federate.time(pass).await?;
    Ok(Measurement { latencies: Percentiles::of(latencies), ..measurement })
}

async fn flood(federate: &mut Federate<'_>) -> Result<Measurement> {
    let entity = federate.publish_entity().await?;
    let object = call!(federate.rti, register_object_instance(entity.class))?;
    let pass = async |federate: &mut Federate<'_>, count| {
        let end = now() + PERIOD * count as u32;
        let numbers = (0_u64..).take_while(|number| !number.is_multiple_of(BURST) || now() < end);
        for number in numbers.chain([LAST]) {
            let values = [(entity.data, federate.payload.numbered(number))];
            call!(federate.rti, update_attribute_values(object, values, ""))?;
        }
        Ok(0)
    };
    federate.time(pass).await
}

async fn soak(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.subscribe_entity().await?;
    let pass = async |federate: &mut Federate<'_>, _| {
        let mut updates = Sequence::sent_by(2);
        loop {
            match federate.hear().await? {
                Heard::Message(Message { sequence: LAST, .. }) => return Ok(0),
                update => updates.accept(update)?,
            }
        }
    };
    federate.time(pass).await
}
