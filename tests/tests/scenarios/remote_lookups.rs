//! What the SDK answers by itself, and what the RTI knows of that.

use rti_protocol::{LookupCall::*, ObjectCall::*, PublishCall, RegionCall::*, TimeCall::*};

use crate::{prelude::*, wire::Peer};

/// Asserts that the RTI gives each of these replies.
macro_rules! replies {
    ($peer:ident: $($call:expr => $reply:expr,)*) => {
        $(assert_eq!($peer.ask($call)?, $reply.into(), "{}", stringify!($call));)*
    };
}

#[apply(scenario)]
fn the_rti_looks_up_the_object_model_as_the_sdk_does(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let mut peer = Peer::joined(rti)?;
    let (class, note) =
        (a.get_object_class_handle(GLIDER)?, a.get_interaction_class_handle("Note")?);
    let (attribute, parameter) =
        (a.get_attribute_handle(class, "Lift")?, a.get_parameter_handle(note, "Data")?);
    let (dimension, channel) =
        (a.get_dimension_handle("Area")?, a.get_dimension_handle("Channel")?);
    let transportation = TransportationTypeHandle::BEST_EFFORT;
    let text = str::to_owned;
    replies! { peer:
        GetObjectClassHandle { name: text(GLIDER) } => class,
        GetObjectClassName { class } => a.get_object_class_name(class)?,
        GetAttributeHandle { class, name: text("Lift") } => attribute,
        GetAttributeName { class, attribute } => text("Lift"),
        GetUpdateRateValue { designator: text("Slow") } => 0.5,
        GetInteractionClassHandle { name: text("Note") } => note,
        GetInteractionClassName { class: note } => a.get_interaction_class_name(note)?,
        GetParameterHandle { class: note, name: text("Data") } => parameter,
        GetParameterName { class: note, parameter } => text("Data"),
        GetOrderType { name: text("TimeStamp") } => TimeStamp,
        GetOrderName { order: Receive } => text("Receive"),
        GetTransportationTypeHandle { name: text("HLAbestEffort") } => transportation,
        GetTransportationTypeName { transportation } => text("HLAbestEffort"),
        GetAvailableDimensionsForObjectClass { class } => HandleSet::from([dimension]),
        GetAvailableDimensionsForInteractionClass { class: note } => HandleSet::from([channel]),
        GetDimensionHandle { name: text("Area") } => dimension,
        GetDimensionName { dimension } => text("Area"),
        GetDimensionUpperBound { dimension } => 100_u32,
        NormalizeServiceGroup { group: ServiceGroup::TimeManagement } => 4_u32,
        NormalizeObjectClassHandle { class } => a.normalize_object_class_handle(class)?,
        NormalizeInteractionClassHandle { class: note } => a.normalize_interaction_class_handle(note)?,
    }
}

#[apply(scenario)]
fn the_rti_knows_a_federates_objects_regions_and_time(rti: &Rti) {
    let mut a = rti.federation().member("a")?;
    let mut peer = Peer::joined(rti)?;
    let ((class, attributes), dimension) =
        (a.attributes(VEHICLE, ["Position"])?, a.get_dimension_handle("Area")?);
    peer.ask(PublishCall::PublishObjectClassAttributes { class, attributes })?;
    let regions = AttributeRegions::default();
    let object =
        peer.ask(RegisterObjectInstance { class, name: None, regions, serial: 1 })?.try_into()?;
    let region =
        peer.ask(CreateRegion { dimensions: [dimension].into(), serial: 1 })?.try_into()?;
    a.subscribe(VEHICLE, ["Position"])?;
    a.hears([discovery(object, VEHICLE)]);
    let (name, bounds) = (a.get_object_instance_name(object)?, RangeBounds::from(3..7));
    replies! { peer:
        GetKnownObjectClassHandle { object } => class,
        GetObjectInstanceHandle { name: name.clone() } => object,
        GetObjectInstanceName { object } => name,
        SetRangeBounds { region, dimension, bounds } => (),
        CommitRegionModifications { regions: [region].into() } => (),
        GetDimensionHandleSet { region } => HandleSet::from([dimension]),
        GetRangeBounds { region, dimension } => bounds,
        EnableTimeRegulation { lookahead: 3.into() } => (),
    }
    assert_eq!(peer.callback()?, TimeRegulationEnabled { time: 0.into() });
    replies! { peer:
        QueryLogicalTime {} => LogicalTime::from(0),
        QueryLookahead {} => LogicalTimeInterval::from(3),
    }
}

#[apply(scenario)]
fn the_rti_is_told_of_the_sdks_own_answers_when_it_has_to_report_them(rti: &Rti) {
    const REPORT: &str = "HLAmanager.HLAfederate.HLAreport.HLAreportServiceInvocation";
    let [mut a, mut watcher] = rti.federation().join(["a", "watcher"])?;
    watcher.subscribe_interaction(REPORT)?;
    a.set_service_reporting_switch(true)?;
    watcher.heard();
    a.step(|a| a.get_object_class_handle(VEHICLE))?;
    watcher.hears([interaction(REPORT)]);
}
