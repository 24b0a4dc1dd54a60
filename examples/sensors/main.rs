//! Regions: a target flies along a coast, and each sensor gets only the updates from its own
//! stretch. The RTI does the filtering, so the rest never reach the sensor.

use std::{env, ops::Range, time::Duration};

use anyhow::{Result, bail};
use federate_sdk::{RegionHandle, blocking::Federate};
use fom::Target;

mod fom {
    include!(concat!(env!("OUT_DIR"), "/sensors.rs"));
}

const PATIENCE: Duration = Duration::from_secs(60);

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    match &args[..] {
        [rti, name] if name == "target" => fly(join(rti, name)?),
        [rti, name] if name == "west" => watch(join(rti, name)?, 0..40),
        [rti, name] if name == "east" => watch(join(rti, name)?, 30..70),
        _ => bail!("usage: sensors RTI-ADDRESS target|west|east"),
    }
}

fn fly((mut federate, region): (Federate, RegionHandle)) -> Result<()> {
    federate.publish::<Target>()?;
    place(&mut federate, region, 0..1)?;
    let handles = federate.handles::<Target>()?;
    let regions = [([handles.attribute(Target::POSITION)], [region])];
    let target = federate.register_object_instance_with_regions(handles.class(), regions)?;
    let mut target = federate.object::<Target>(target)?;
    federate.synchronize("start", PATIENCE)?;

    for kilometre in (0..100).step_by(10) {
        place(&mut federate, region, kilometre..kilometre + 1)?;
        target.set_position(kilometre);
        federate.update(&mut target)?;
    }
    federate.synchronize("finish", PATIENCE)?;
    Ok(())
}

fn watch((mut federate, region): (Federate, RegionHandle), stretch: Range<u32>) -> Result<()> {
    place(&mut federate, region, stretch)?;
    let handles = federate.handles::<Target>()?;
    let regions = [([handles.attribute(Target::POSITION)], [region])];
    federate.subscribe_object_class_attributes_with_regions(handles.class(), regions, true)?;
    federate.synchronize("start", PATIENCE)?;
    federate.synchronize("finish", PATIENCE)?;

    for event in federate.pending_events()? {
        if let Some(kilometre) = event.reflection::<Target>()?.and_then(|it| it.values.position()) {
            println!("contact at {kilometre} km");
        }
    }
    Ok(())
}

/// Gives the federate and a region of its own, once all three are there.
fn join(rti: &str, name: &str) -> Result<(Federate, RegionHandle)> {
    let mut federate = Federate::connect(rti)?;
    federate.create_or_join(&fom::federation("Sensors"), name, "sensors")?;
    federate.wait_for_federates(["target", "west", "east"], PATIENCE)?;
    let coast = federate.get_dimension_handle("Coast")?;
    let region = federate.create_region([coast])?;
    Ok((federate, region))
}

fn place(federate: &mut Federate, region: RegionHandle, stretch: Range<u32>) -> Result<()> {
    let coast = federate.get_dimension_handle("Coast")?;
    federate.set_range_bounds(region, coast, stretch)?;
    Ok(federate.commit_region_modifications([region])?)
}
