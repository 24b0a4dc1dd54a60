//! `joinstall` and `savestall`: how long a huge federation holds up others.
//!
//! Federates 0 and 1 make the huge federation. Meanwhile process 2 plays ping-pong in as many small
//! ones as there are cores, so that one of them shares the huge one's thread in the daemon.

use std::{num::NonZero, thread::available_parallelism, time::Duration};

use anyhow::Result;

use super::{Workload, crowd::together, federations::seat, latejoin, saves::save};
use crate::{
    federate::Federate,
    measurement::{Measurement, Percentiles, now},
};

/// Between round trips, so that the bystanders leave the cores to the daemon.
const PAUSE: Duration = Duration::from_millis(1);

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    if federate.index == 2 {
        return stand_by(federate).await;
    }
    let saves = matches!(federate.options.workload, Workload::Savestall);
    match federate.index {
        0 => _ = latejoin::register(federate).await?,
        _ if saves => _ = latejoin::discover(federate).await?,
        _ => federate.tether.barrier()?,
    }
    federate.tether.barrier()?;
    let start = now();
    if saves {
        save(federate).await?;
    } else if federate.index == 1 {
        latejoin::catch_up(federate).await?;
    }
    let measurement = Measurement::since(start, federate.options.count() * federate.index as u64);
    federate.tether.barrier()?;
    Ok(measurement)
}

async fn stand_by(host: &mut Federate<'_>) -> Result<Measurement> {
    let mut games = Vec::new();
    for number in 0..available_parallelism().map_or(1, NonZero::get) as u32 {
        games.push([seat(host, number, 0).await?, seat(host, number, 1).await?]);
    }
    host.tether.barrier()?;
    host.tether.barrier()?;
    let (start, mut round_trips) = (now(), Vec::new());
    let is_over = host.tether.approach_barrier()?;
    while round_trips.is_empty() || !is_over() {
        let players = games.iter_mut().flatten();
        let times = together(players, async |(federate, player)| player.play(federate).await);
        round_trips.extend(times.await?.into_iter().flatten());
        tokio::time::sleep(PAUSE).await;
    }
    let measurement = Measurement::since(start, 0);
    for (federate, _) in games.iter_mut().flat_map(|game| game.iter_mut().rev()) {
        federate.resign().await?;
        federate.disconnect().await?;
    }
    host.join().await?;
    Ok(Measurement { latencies: Percentiles::of(round_trips), ..measurement })
}
