//! `latejoin`: federate 0 registers many objects alone. Then federate 1 joins and discovers them.

use anyhow::Result;

use crate::{
    api::call,
    federate::Federate,
    measurement::{Measurement, now},
};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    if federate.index == 0 { register(federate).await } else { discover(federate).await }
}

pub async fn register(federate: &mut Federate<'_>) -> Result<Measurement> {
    let count = federate.options.count();
    federate.join().await?;
    let entity = federate.publish_entity().await?;
    let start = now();
    for _ in 0..count {
        call!(federate.rti, register_object_instance(entity.class))?;
    }
    federate.synchronize("registered").await?;
    let measurement = Measurement::since(start, count);
    federate.tether.barrier()?;
    Ok(measurement)
}

pub async fn discover(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.tether.barrier()?;
    catch_up(federate).await
}

pub async fn catch_up(federate: &mut Federate<'_>) -> Result<Measurement> {
    let count = federate.options.count();
    let start = now();
    federate.join().await?;
    federate.subscribe_entity().await?;
    federate.discover(count).await?;
    Ok(Measurement::since(start, count))
}
