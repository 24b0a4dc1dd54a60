//! `regions`: federate 0 moves small update regions about, and updates each object after its move.
//! The world is tiled, and each of four subscribers has one tile of every block of four.

use anyhow::{Result, bail};
use federate_sdk::{DimensionHandle, RegionHandle};

use super::mix;
use crate::{
    api::call,
    federate::{Entity, Federate, Heard},
    measurement::Measurement,
    options::Options,
};

const TILE: u32 = 512;
const SIDE: u32 = 8;
/// How many objects a block of four tiles holds.
const DENSITY: f64 = 1000.0;

#[derive(Clone, Copy)]
struct World {
    objects: u64,
    /// Along each axis.
    tiles: u32,
    seed: u64,
}

impl World {
    fn new(options: &Options) -> Self {
        let blocks = (f64::from(options.objects) / DENSITY).sqrt().ceil() as u32;
        Self { objects: options.objects.into(), tiles: 2 * blocks, seed: mix(options.seed) }
    }

    /// Where move number `turn` puts its object's lower corner.
    fn corner(self, turn: u64) -> [u32; 2] {
        let (round, object) = (turn / self.objects, turn % self.objects);
        [0, 1].map(|axis| {
            let draw = mix(self.seed.wrapping_add(2 * object + axis));
            let travelled = (draw & 0xffff_ffff) + round * (1 + (draw >> 32) % 16);
            (travelled % u64::from(self.tiles * TILE - SIDE)) as u32
        })
    }

    /// Whether the subscriber with this place in a block hears of a move.
    fn reaches(self, turn: u64, place: [u32; 2]) -> bool {
        let touches =
            |(at, place): (u32, u32)| [at, at + SIDE - 1].iter().any(|at| at / TILE % 2 == place);
        self.corner(turn).into_iter().zip(place).all(touches)
    }
}

pub async fn run(federate: &mut Federate<'_>) -> Result<Measurement> {
    federate.in_turn(Federate::join).await?;
    let axes = axes(federate).await?;
    let world = World::new(federate.options);
    if federate.index == 0 {
        publish(federate, world, axes).await
    } else {
        subscribe(federate, world, axes).await
    }
}

pub async fn axes(federate: &mut Federate<'_>) -> Result<[DimensionHandle; 2]> {
    let x = call!(federate.rti, get_dimension_handle("X"))?;
    Ok([x, call!(federate.rti, get_dimension_handle("Y"))?])
}

pub async fn place(
    federate: &mut Federate<'_>,
    region: RegionHandle,
    axes: [DimensionHandle; 2],
    corner: [u32; 2],
    side: u32,
) -> Result<()> {
    for (axis, at) in axes.into_iter().zip(corner) {
        call!(federate.rti, set_range_bounds(region, axis, at..at + side))?;
    }
    Ok(call!(federate.rti, commit_region_modifications([region]))?)
}

async fn publish(
    federate: &mut Federate<'_>,
    world: World,
    axes: [DimensionHandle; 2],
) -> Result<Measurement> {
    let Entity { class, data } = federate.publish_entity().await?;
    let mut movers = Vec::new();
    for turn in 0..world.objects {
        let region = call!(federate.rti, create_region(axes))?;
        place(federate, region, axes, world.corner(turn), SIDE).await?;
        let object = call!(
            federate.rti,
            register_object_instance_with_regions(class, [([data], [region])])
        )?;
        movers.push((object, region));
    }
    federate.meet("registered").await?;
    federate.meet("ready").await?;

    let mut moved = 0;
    let pass = async |federate: &mut Federate<'_>, count| {
        for turn in moved..moved + count {
            let (object, region) = movers[(turn % world.objects) as usize];
            place(federate, region, axes, world.corner(turn), SIDE).await?;
            let values = [(data, federate.payload.numbered(turn))];
            call!(federate.rti, update_attribute_values(object, values, ""))?;
        }
        moved += count;
        Ok(count)
    };
    federate.time(pass).await
}

async fn subscribe(
    federate: &mut Federate<'_>,
    world: World,
    axes: [DimensionHandle; 2],
) -> Result<Measurement> {
    let Entity { class, data } = federate.entity().await?;
    let number = federate.index as u32 - 1;
    let own = [number % 2, number / 2];
    let mut regions = Vec::new();
    for x in (own[0]..world.tiles).step_by(2) {
        for y in (own[1]..world.tiles).step_by(2) {
            let region = call!(federate.rti, create_region(axes))?;
            place(federate, region, axes, [x * TILE, y * TILE], TILE).await?;
            regions.push(region);
        }
    }
    federate.meet("registered").await?;
    call!(
        federate.rti,
        subscribe_object_class_attributes_with_regions(class, [([data], regions)], true)
    )?;
    federate
        .discover((0..world.objects).filter(|&turn| world.reaches(turn, own)).count() as u64)
        .await?;
    federate.meet("ready").await?;

    let mut moved = 0;
    let pass = async |federate: &mut Federate<'_>, count| {
        for turn in (moved..moved + count).filter(|&turn| world.reaches(turn, own)) {
            match federate.hear().await? {
                Heard::Message(update) if (update.sender, update.sequence) == (0, turn) => {}
                other => bail!("expected move {turn}, but got {other:?}"),
            }
        }
        moved += count;
        Ok(0)
    };
    federate.time(pass).await
}
