//! Making, moving and using regions.

use rti_protocol::{RegionCall::*, SubscribeCall::*, *};

use super::{Turn, declarations::interest};
use crate::model::Dimension;

/// Makes the first regions and subscribes with all of them.
pub fn settle_in(turn: &mut Turn<'_>) {
    let serials = 1..=turn.temper.regions;
    let regions: RegionHandleSet = serials.map(|serial| create(turn, serial, 4)).collect();
    let (class, (active, rate)) = (turn.class(), interest(turn));
    let pairs = [(turn.attributes(class), &regions)].into();
    turn.plan.push_back(
        SubscribeObjectClassAttributesWithRegions { class, regions: pairs, active, rate }.into(),
    );
    let class = turn.dice.one_of(&turn.model.interactions[..2]);
    turn.plan.push_back(SubscribeInteractionClassWithRegions { class, regions, active }.into());
}

/// Plans a region with some of the first `dimensions` dimensions, or rarely with none.
fn create(turn: &mut Turn<'_>, serial: u32, dimensions: usize) -> RegionHandle {
    let region = RegionHandle { creator: turn.view.handle, serial };
    let all = &turn.model.dimensions[..if turn.blunders() { 0 } else { dimensions }];
    let chosen = Vec::from_iter(all.iter().filter(|_| !turn.dice.one_in(4)));
    let dimensions = chosen.iter().map(|dimension| dimension.handle).collect();
    turn.plan.push_back(CreateRegion { dimensions, serial: u32::MAX }.into());
    for dimension in chosen {
        let call = set_range(turn, region, dimension);
        turn.plan.push_back(call);
    }
    turn.plan.push_back(CommitRegionModifications { regions: [region].into() }.into());
    region
}

fn set_range(turn: &mut Turn<'_>, region: RegionHandle, dimension: &Dimension) -> Call {
    let lower = turn.dice.within(0..dimension.upper_bound);
    let upper =
        (lower + turn.dice.within(1..dimension.upper_bound / 2 + 1)).min(dimension.upper_bound);
    SetRangeBounds { region, dimension: dimension.handle, bounds: (lower..upper).into() }.into()
}

/// A region or two of the federate's own, if it has any.
pub fn some(turn: &mut Turn<'_>) -> Option<RegionHandleSet> {
    let count = if turn.blunders() { 0 } else { turn.dice.within(1..3) };
    let regions = turn.view.regions.committed.keys().copied();
    (0..count).map(|_| turn.dice.pick(regions.clone())).collect()
}

pub fn call(turn: &mut Turn<'_>) -> Option<Call> {
    let own = &turn.view.regions;
    if own.committed.len() < turn.temper.regions as usize + 2 && turn.dice.one_in(8) {
        create(turn, own.created + 1, 5);
        return None;
    }
    let (class, interaction, regions) = (turn.class(), turn.interaction(), some(turn)?);
    let (active, rate) = interest(turn);
    let pairs = [(turn.attributes(class), &regions)].into();
    Some(match turn.dice.within(0..20) {
        0..7 => {
            let region = *regions.first()?;
            let dimension = turn.dice.pick(own.committed[&region].dimensions(turn.model))?;
            turn.plan.push_back(CommitRegionModifications { regions }.into());
            set_range(turn, region, dimension)
        }
        roll @ 7..13 => {
            let (object, attributes) = turn.any_object()?;
            let regions = [(attributes, regions)].into();
            match roll {
                7..11 => AssociateRegionsForUpdates { object, regions }.into(),
                _ => UnassociateRegionsForUpdates { object, regions }.into(),
            }
        }
        13 => {
            SubscribeObjectClassAttributesWithRegions { class, regions: pairs, active, rate }.into()
        }
        14 => UnsubscribeObjectClassAttributesWithRegions { class, regions: pairs }.into(),
        15 => SubscribeInteractionClassWithRegions { class: interaction, regions, active }.into(),
        16 => UnsubscribeInteractionClassWithRegions { class: interaction, regions }.into(),
        17 => ObjectCall::RequestAttributeValueUpdateWithRegions {
            class,
            regions: pairs,
            tag: turn.tag(),
        }
        .into(),
        18 => DeleteRegion { region: *regions.first()? }.into(),
        _ => {
            let (region, dimension) =
                (*regions.first()?, turn.dice.pick(turn.model.dimensions.iter())?.handle);
            let bounds = (turn.dice.within(0..6)..turn.dice.within(0..6)).into();
            if turn.dice.flip() {
                SetRangeBounds { region, dimension, bounds }
            } else {
                GetRangeBounds { region, dimension }
            }
            .into()
        }
    })
}
