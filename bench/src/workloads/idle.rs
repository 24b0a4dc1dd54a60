//! `idle`: federates that wait for callbacks, and get none.

use std::time::Duration;

use anyhow::{Result, bail};

use crate::{federate::Federate, measurement::Measurement};

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    federate.subscribe_entity().await?;
    federate.enable_time().await?;
    let pass = async |federate: &mut Federate<'_>, count| match federate
        .hear_within(Duration::from_millis(count))
        .await?
    {
        Some(heard) => bail!("{heard:?} came from nowhere"),
        None => Ok(if federate.index == 0 { count } else { 0 }),
    };
    federate.time(pass).await
}
