//! `queued`: the RTI holds many timestamped updates, sent out of order, and then releases them.

use anyhow::{Result, bail, ensure};

use super::mix;
use crate::{
    api::call,
    federate::{Federate, Heard},
    measurement::Measurement,
    payload::Message,
};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let entity = federate.publish_entity().await?;
    federate.subscribe_entity().await?;
    let object = call!(federate.rti, register_object_instance(entity.class))?;
    federate.discover(1).await?;
    federate.enable_time().await?;

    let mut begin = 0;
    let pass = async |federate: &mut Federate<'_>, count| {
        let (sends, mut batch) = (federate.index == 0, Batch::new(begin, count));
        for sequence in (0..count).filter(|_| sends) {
            let (values, time) =
                ([(entity.data, federate.payload.numbered(sequence))], batch.time(sequence));
            call!(federate.rti, update_attribute_values_with_time(object, values, "", time))?;
        }
        federate.drain(&format!("held {begin}")).await?;
        begin += count;
        call!(federate.rti, time_advance_request(begin as f64))?;
        loop {
            match federate.hear().await? {
                Heard::Message(update) => batch.reflect(update)?,
                Heard::Grant(time) if time == begin as f64 => break,
                Heard::Grant(time) => bail!("a request for {begin} was granted {time}"),
            }
        }
        let reflected = batch.reflected.iter().filter(|&&it| it).count() as u64;
        ensure!(sends || reflected == count, "the grant came after {reflected} of {count} updates");
        Ok(reflected)
    };
    federate.time(pass).await
}

/// Checks that the updates of a pass come once each, in time order.
struct Batch {
    begin: u64,
    latest: f64,
    reflected: Vec<bool>,
}

impl Batch {
    fn new(begin: u64, count: u64) -> Self {
        Self { begin, latest: 0.0, reflected: vec![false; count as usize] }
    }

    fn time(&self, sequence: u64) -> f64 {
        (self.begin + 1 + mix(sequence) % self.reflected.len() as u64) as f64
    }

    fn reflect(&mut self, update: Message) -> Result<()> {
        let time = self.time(update.sequence);
        ensure!(
            update.time == Some(time) && time >= self.latest,
            "{update:?} came after {}",
            self.latest
        );
        self.latest = time;
        match self.reflected.get_mut(update.sequence as usize) {
            Some(reflected @ false) => *reflected = true,
            _ => bail!("{update:?} came twice, or was never sent"),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn updates_must_come_once_and_in_time_order() {
        let mut batch = Batch::new(10, 100);
        let mut updates = [0, 1].map(|sequence| Message {
            sequence,
            sender: 0,
            time: Some(batch.time(sequence)),
        });
        updates.sort_by_key(|update| update.time.map(|time| time as u64));
        assert!(batch.reflect(Message { time: None, ..updates[1] }).is_err(), "no time");
        batch.reflect(updates[1]).unwrap();
        assert!(batch.reflect(updates[1]).is_err(), "repeated");
        assert!(batch.reflect(updates[0]).is_err(), "out of order");
    }
}
