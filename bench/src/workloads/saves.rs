//! `save` and `restore`: a federation with many objects is saved or restored, again and again.

use anyhow::{Result, bail, ensure};
use federate_sdk::{Callback, Error};

use super::Workload;
use crate::{api::call, federate::Federate, measurement::Measurement};

const LABEL: &str = "bench";

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let entity = federate.publish_entity().await?;
    federate.subscribe_entity().await?;
    let objects = federate.populate(entity).await?;
    save(federate).await?;
    let pass = async |federate: &mut Federate<'_>, count| {
        for _ in 0..count {
            federate.tether.barrier()?;
            match federate.options.workload {
                Workload::Save => save(federate).await?,
                _ => restore(federate).await?,
            }
        }
        Ok(if federate.index == 0 { count } else { 0 })
    };
    let measurement = federate.time(pass).await?;

    // The last save must bring back the objects, and undo what has happened since.
    let ping = federate.publish_interaction("Ping").await?;
    federate.tether.barrier()?;
    restore(federate).await?;
    call!(federate.rti, get_object_instance_name(objects[objects.len() - 1]))?;
    let sent = call!(federate.rti, send_interaction(ping.class, [(ping.data, "")], ""));
    let is_undone = matches!(sent, Err(Error::InteractionClassNotPublished(_)));
    ensure!(is_undone, "a publication outlived the restore: sending gave {sent:?}");
    Ok(measurement)
}

pub async fn save(federate: &mut Federate<'_>) -> Result<()> {
    if federate.index == 0 {
        call!(federate.rti, request_federation_save(LABEL))?;
    }
    take_part(federate).await
}

async fn restore(federate: &mut Federate<'_>) -> Result<()> {
    if federate.index == 0 {
        call!(federate.rti, request_federation_restore(LABEL))?;
    }
    take_part(federate).await
}

async fn take_part(federate: &mut Federate<'_>) -> Result<()> {
    loop {
        match call!(federate.rti, next_callback())? {
            Callback::InitiateFederateSave { .. } => {
                call!(federate.rti, federate_save_begun())?;
                call!(federate.rti, federate_save_complete())?;
            }
            Callback::InitiateFederateRestore { .. } => {
                call!(federate.rti, federate_restore_complete())?
            }
            Callback::FederationSaved {} | Callback::FederationRestored {} => return Ok(()),
            failure @ (Callback::FederationNotSaved { .. }
            | Callback::RequestFederationRestoreFailed { .. }
            | Callback::FederationNotRestored { .. }) => bail!("{failure:?}"),
            other => federate.pass_over(other)?,
        }
    }
}
