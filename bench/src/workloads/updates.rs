//! `updates` and `fanout`: federate 0 updates one object as fast as it can, and the rest reflect.

use anyhow::Result;

use super::sequence::Sequence;
use crate::{api::call, federate::Federate, measurement::Measurement};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    if federate.index == 0 { publish(federate).await } else { subscribe(federate).await }
}

async fn publish(federate: &mut Federate<'_>) -> Result<Measurement> {
    let entity = federate.publish_entity().await?;
    federate.meet("declared").await?;
    let object = call!(federate.rti, register_object_instance(entity.class))?;
    federate.meet("ready").await?;

    let mut sent = 0;
    let pass = async |federate: &mut Federate<'_>, count| {
        for sequence in sent..sent + count {
            let values = [(entity.data, federate.payload.numbered(sequence))];
            call!(federate.rti, update_attribute_values(object, values, ""))?;
        }
        sent += count;
        Ok(0)
    };
    federate.time(pass).await
}

async fn subscribe(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.subscribe_entity().await?;
    federate.meet("declared").await?;
    federate.discover(1).await?;
    federate.meet("ready").await?;

    let mut updates = Sequence::sent_by(0);
    let pass = async |federate: &mut Federate<'_>, count| {
        for _ in 0..count {
            updates.accept(federate.hear().await?)?;
        }
        Ok(count)
    };
    federate.time(pass).await
}
