//! `avatars`: each of many federates moves an avatar and a region of interest, ten times a second.
//!
//! An avatar strays only so far from its home. So however the moves of two cross, some pairs are
//! always in sight of each other and most never are, and both can be checked.

use std::{collections::HashMap, time::Duration};

use anyhow::{Result, bail, ensure};
use federate_sdk::{DimensionHandle, ObjectInstanceHandle, RegionHandle};

use super::{
    crowd::together,
    mix,
    regions::{axes, place},
};
use crate::{
    api::call,
    federate::{Entity, Federate, Heard},
    measurement::{Measurement, Percentiles, now},
    options::Options,
};

const PERIOD: Duration = Duration::from_millis(100);
/// How far an avatar sees along each axis.
const SIGHT: u32 = 50;
const STRAY: u32 = 10;
/// The area for each avatar: a tenth of what one sees.
const ROOM: usize = 1000;

pub async fn run(host: &mut Federate<'_>) -> Result<Measurement> {
    host.in_turn(Federate::join).await?;
    let (homes, mut avatars) = (homes(host.options), Vec::new());
    for index in (host.index..homes.len()).step_by(host.options.processes()) {
        avatars.push(Avatar::enter(host.guest(0, index, homes.len()).await?, &homes).await?);
    }
    let mut latencies = Vec::new();
    let pass = async |_: &mut Federate<'_>, count| {
        let start = now();
        latencies = together(&mut avatars, async |it| it.roam(start, count).await).await?;
        Ok(count * avatars.len() as u64)
    };
    let measurement = host.time(pass).await?;
    host.tether.barrier()?;
    together(&mut avatars, async |it| it.federate.resign().await).await?;
    host.tether.barrier()?;
    together(&mut avatars, async |it| it.federate.disconnect().await).await?;
    Ok(Measurement { latencies: Percentiles::of(latencies.concat()), ..measurement })
}

fn homes(options: &Options) -> Vec<[u32; 2]> {
    let side = (options.federates() * ROOM).isqrt() as u64;
    let draw = |number: u64| SIGHT + (mix(mix(options.seed).wrapping_add(number)) % side) as u32;
    (0..options.federates() as u64).map(|index| [draw(2 * index), draw(2 * index + 1)]).collect()
}

/// Checks whom an avatar hears. An update's number is the time at which it was due.
struct Neighbours(HashMap<usize, Neighbour>);

struct Neighbour {
    is_always_in_sight: bool,
    latest: u64,
    heard: u64,
}

impl Neighbours {
    fn of(index: usize, homes: &[[u32; 2]]) -> Self {
        let [x, y] = homes[index];
        let near = homes.iter().enumerate().filter_map(|(other, home)| {
            let distance = x.abs_diff(home[0]).max(y.abs_diff(home[1]));
            let neighbour =
                Neighbour { is_always_in_sight: distance + STRAY <= SIGHT, latest: 0, heard: 0 };
            (other != index && distance <= SIGHT + STRAY).then_some((other, neighbour))
        });
        Self(near.collect())
    }

    /// Returns when the update was due.
    fn accept(&mut self, heard: Heard) -> Result<Duration> {
        let Heard::Message(update) = heard else { bail!("{heard:?} came unasked") };
        let Some(neighbour) = self.0.get_mut(&update.sender) else {
            bail!("{update:?} came from out of sight");
        };
        ensure!(update.sequence > neighbour.latest, "{update:?} came out of order");
        (neighbour.latest, neighbour.heard) = (update.sequence, neighbour.heard + 1);
        Ok(Duration::from_nanos(update.sequence))
    }

    fn have_all_sent(&self, moves: u64) -> bool {
        self.0.values().all(|it| !it.is_always_in_sight || it.heard == moves)
    }
}

struct Avatar<'a> {
    federate: Federate<'a>,
    entity: Entity,
    object: ObjectInstanceHandle,
    place: Place,
    neighbours: Neighbours,
    moves: u64,
}

struct Place {
    home: [u32; 2],
    axes: [DimensionHandle; 2],
    body: RegionHandle,
    view: RegionHandle,
}

impl Place {
    async fn take(&self, federate: &mut Federate<'_>, turn: u64) -> Result<()> {
        let draw = mix(turn << 32 | federate.index as u64);
        let at = [0, 1].map(|axis| self.home[axis] + (draw >> (32 * axis)) as u32 % (STRAY + 1));
        place(federate, self.body, self.axes, at, 1).await?;
        place(federate, self.view, self.axes, at.map(|at| at - SIGHT), 2 * SIGHT + 1).await
    }
}

impl<'a> Avatar<'a> {
    async fn enter(mut federate: Federate<'a>, homes: &[[u32; 2]]) -> Result<Self> {
        let (entity, axes) = (federate.publish_entity().await?, axes(&mut federate).await?);
        let body = call!(federate.rti, create_region(axes))?;
        let view = call!(federate.rti, create_region(axes))?;
        let place = Place { home: homes[federate.index], axes, body, view };
        place.take(&mut federate, 0).await?;
        let [body, view] = [body, view].map(|region| [([entity.data], [region])]);
        let object =
            call!(federate.rti, register_object_instance_with_regions(entity.class, body))?;
        call!(
            federate.rti,
            subscribe_object_class_attributes_with_regions(entity.class, view, true)
        )?;
        let neighbours = Neighbours::of(federate.index, homes);
        Ok(Self { federate, entity, object, place, neighbours, moves: 0 })
    }

    /// Makes `count` moves, and returns how long after it was due each neighbour's update came.
    async fn roam(&mut self, start: Duration, count: u64) -> Result<Vec<Duration>> {
        let Self { federate, entity, object, place, neighbours, moves } = self;
        let phase = PERIOD * federate.index as u32 / federate.options.federates() as u32;
        let mut latencies = Vec::new();
        for turn in 0..=count {
            let due = start + phase + PERIOD * turn as u32;
            while let Some(heard) = federate.hear_within(due.saturating_sub(now())).await? {
                latencies.push(now().saturating_sub(neighbours.accept(heard)?));
            }
            // The last turn only listens.
            if turn < count {
                *moves += 1;
                place.take(federate, *moves).await?;
                let values = [(entity.data, federate.payload.numbered(due.as_nanos() as u64))];
                call!(federate.rti, update_attribute_values(*object, values, ""))?;
            }
        }
        while !neighbours.have_all_sent(*moves) {
            let due = neighbours.accept(federate.hear().await?)?;
            latencies.push(now().saturating_sub(due));
        }
        Ok(latencies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::payload::Message;

    #[test]
    fn the_near_must_be_heard_and_the_far_must_not() {
        let update = |sender, sequence| Heard::Message(Message { sequence, sender, time: None });
        let mut neighbours = Neighbours::of(0, &[[0, 0], [40, 0], [0, 60], [61, 0]]);
        assert!(neighbours.accept(update(3, 1)).is_err(), "out of sight");
        neighbours.accept(update(2, 1)).unwrap();
        assert!(neighbours.accept(update(2, 1)).is_err(), "repeated");
        assert!(!neighbours.have_all_sent(1));
        neighbours.accept(update(1, 1)).unwrap();
        assert!(neighbours.have_all_sent(1));
    }
}
