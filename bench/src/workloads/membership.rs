//! `join` and `sync`: joining with FOM modules, and passing synchronization points.

use anyhow::{Result, ensure};

use crate::{api::call, federate::Federate, measurement::Measurement};

/// Federate 1 joins with the federation's modules, and resigns.
pub async fn join(federate: &mut Federate<'_>) -> Result<Measurement> {
    let (modules, federation) = (federate.options.modules()?, federate.federation.clone());
    let pass = async |federate: &mut Federate<'_>, count| {
        let count = count * federate.index as u64;
        for _ in 0..count {
            let handle = call!(
                federate.rti,
                join_federation_execution_with_modules(
                    "guest",
                    "bench",
                    &federation,
                    modules.clone()
                )
            )?;
            let name = call!(federate.rti, get_federate_name(handle))?;
            ensure!(name == "guest", "the federate that joined is called {name:?}");
            federate.resign().await?;
        }
        Ok(count)
    };
    let measurement = federate.time(pass).await?;
    federate.join().await?;
    Ok(measurement)
}

pub async fn sync(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let mut labels = (0_u64..).map(|number| number.to_string());
    let pass = async |federate: &mut Federate<'_>, count| {
        for label in labels.by_ref().take(count as usize) {
            federate.synchronize(&label).await?;
        }
        Ok(if federate.index == 0 { count } else { 0 })
    };
    federate.time(pass).await
}
