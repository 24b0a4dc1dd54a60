//! Objects, their names, and messages.
//!
//! Serials are left at their highest value. The SDK puts in its own, and a call that the SDK has
//! refused can go to the engine as it is.

use rti_protocol::{ObjectCall::*, *};

use super::{Turn, regions, time};
use crate::model::PRIVILEGE;

/// With few objects, federates contend for the same ones.
const ENOUGH: usize = 5;
const NAMES: [&str; 3] = ["red", "green", "blue"];

pub fn send(turn: &mut Turn<'_>) -> Option<Call> {
    let (tag, stamp, values) = (turn.tag(), stamp(turn), ParameterValues::default());
    let call = match turn.dice.within(0..8) {
        0..5 => {
            let (object, attributes) = turn.owned_object()?;
            let values = attributes.iter().map(|attribute| (attribute, "")).collect();
            UpdateAttributeValues { object, values, tag, stamp }
        }
        5 => {
            let (class, reach) = (turn.interaction(), Reach::Object(turn.any_object()?.0));
            SendInteraction { class, reach, values, tag, stamp }
        }
        _ => {
            let regions = turn.dice.flip().then(|| regions::some(turn)).flatten();
            let reach = regions.map_or(Reach::Everywhere, Reach::Regions);
            SendInteraction { class: turn.interaction(), reach, values, tag, stamp }
        }
    };
    Some(call.into())
}

fn stamp(turn: &mut Turn<'_>) -> Option<Stamp> {
    (!turn.dice.one_in(4)).then(|| Stamp { time: time::timestamp(turn), serial: Some(u64::MAX) })
}

pub fn begin_or_end(turn: &mut Turn<'_>) -> Option<Call> {
    let call = match turn.dice.within(0..5) {
        0..2 if turn.view.objects.len() < ENOUGH => register(turn, None),
        0..4 => {
            let (object, _) = turn.object(|known| known.owned.filter(|it| it == PRIVILEGE))?;
            DeleteObjectInstance { object, tag: turn.tag(), stamp: stamp(turn) }
        }
        _ => LocalDeleteObjectInstance { object: turn.any_object()?.0 },
    };
    Some(call.into())
}

pub fn register(turn: &mut Turn<'_>, name: Option<String>) -> ObjectCall {
    let class = turn.class();
    let attributes = turn.dice.some(&turn.view.declared.published(class));
    let regions = regions::some(turn).filter(|_| turn.dice.flip());
    let regions = AttributeRegions(Vec::from_iter(regions.map(|regions| (attributes, regions))));
    RegisterObjectInstance { class, name, regions, serial: u32::MAX }
}

pub fn name(turn: &mut Turn<'_>) -> Option<Call> {
    let name = turn.dice.one_of(&NAMES).to_owned();
    let names = turn.dice.some::<_, Vec<_>>(&NAMES).into_iter().map(str::to_owned).collect();
    let call = match turn.dice.within(0..7) {
        0 => ReserveObjectInstanceName { name },
        1 => ReleaseObjectInstanceName { name },
        2 => ReserveMultipleObjectInstanceNames { names },
        3 => ReleaseMultipleObjectInstanceNames { names },
        4 => GetObjectInstanceHandle { name },
        _ => register(turn, Some(name)),
    };
    Some(call.into())
}

pub fn request(turn: &mut Turn<'_>) -> Option<Call> {
    let ((object, attributes), (attribute, interaction)) = (turn.any_object()?, turn.model.lossy);
    let (tag, transportation) = (turn.tag(), turn.transportation());
    let call = match turn.dice.within(0..9) {
        0 => RequestInstanceAttributeValueUpdate { object, attributes, tag },
        1 => RequestClassAttributeValueUpdate { class: turn.class(), attributes, tag },
        2 => RequestAttributeTransportationTypeChange {
            object,
            attributes: [attribute].into(),
            transportation,
        },
        3 => RequestInteractionTransportationTypeChange { class: interaction, transportation },
        4 => QueryAttributeTransportationType { object, attribute },
        5 => QueryInteractionTransportationType { federate: object.registrar, class: interaction },
        6 => GetUpdateRateValueForAttribute { object, attribute },
        7 => GetObjectInstanceName { object },
        _ => {
            let (object, attributes) = turn.owned_object()?;
            ChangeAttributeOrderType { object, attributes, order: turn.order() }
        }
    };
    Some(call.into())
}
