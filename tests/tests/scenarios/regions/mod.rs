//! Data distribution management.

mod interactions;
mod lifecycle;
mod objects;

use std::ops::Range;

use crate::prelude::*;

/// Subscribes to an interaction class with a new region.
pub fn listen<const N: usize>(
    federate: &mut Actor,
    class: &str,
    ranges: [(&str, Range<u32>); N],
) -> Result<RegionHandle> {
    let (class, region) = (federate.get_interaction_class_handle(class)?, federate.region(ranges)?);
    federate.subscribe_interaction_class_with_regions(class, [region], true).map(|()| region)
}

pub fn send_within<const N: usize>(
    sender: &mut Actor,
    class: &str,
    regions: [RegionHandle; N],
) -> Result<()> {
    let class = sender.get_interaction_class_handle(class)?;
    sender
        .step(|it| it.send_interaction_with_regions(class, ParameterValues::default(), regions, ""))
}

/// Subscribes to the `Position` of vehicles with a new region.
pub fn watch(federate: &mut Actor, area: Range<u32>) -> Result<RegionHandle> {
    let (class, position) = federate.attributes(VEHICLE, ["Position"])?;
    let region = federate.region([("Area", area)])?;
    federate.subscribe_object_class_attributes_with_regions(class, [(position, [region])], true)?;
    Ok(region)
}

/// Registers a vehicle whose `Position` has a new region, and whose `Callsign` has none.
pub fn place(owner: &mut Actor, area: Range<u32>) -> Result<(Share, RegionHandle)> {
    owner.publish(VEHICLE, ["Position", "Callsign"])?;
    let (class, attributes) = owner.attributes(VEHICLE, ["Position"])?;
    let region = owner.region([("Area", area)])?;
    let object = owner
        .step(|it| it.register_object_instance_with_regions(class, [(&attributes, [region])]))?;
    Ok((Share { object, attributes }, region))
}

fn extent<const N: usize>(federate: &mut Actor, ranges: [(&str, Range<u32>); N]) -> Result<Extent> {
    ranges
        .into_iter()
        .map(|(name, range)| Ok((federate.get_dimension_handle(name)?, range.into())))
        .collect()
}
