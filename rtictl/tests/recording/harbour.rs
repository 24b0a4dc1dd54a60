//! A small federation that uses everything that a recording must carry.

use federate_sdk::{blocking::Federate, encoding::*, *};

use crate::{Daemon, PATIENCE};

pub const NAME: &str = "Harbour";

/// What a federate might call its cargo to get at an operator's terminal or spreadsheet.
pub const HOSTILE: &str = "=1+1\x1b[2J";

pub struct Member {
    pub federate: Federate,
    pub tug: ObjectClassHandle,
    pub position: AttributeHandle,
    pub cargo: AttributeHandle,
    hail: InteractionClassHandle,
    words: ParameterHandle,
}

pub fn spec() -> FederationSpec {
    FederationSpec::new(NAME).module(FomModule::new("Harbour.xml", include_str!("Harbour.xml")))
}

pub fn text(text: &str) -> Vec<u8> {
    AsciiString::to_bytes(&text.into()).unwrap()
}

pub fn point(x: f64, y: f64) -> Vec<u8> {
    <[f64; 2]>::to_bytes(&[x, y]).unwrap()
}

impl Member {
    pub fn join(daemon: &Daemon, spec: &FederationSpec, name: &str) -> Result<Self> {
        let mut federate = Federate::connect(daemon.listen)?;
        federate.create_or_join(spec, name, "crew")?;
        let tug = federate.get_object_class_handle("Vessel.Tug")?;
        let position = federate.get_attribute_handle(tug, "Position")?;
        let cargo = federate.get_attribute_handle(tug, "Cargo")?;
        let hail = federate.get_interaction_class_handle("Hail")?;
        let words = federate.get_parameter_handle(hail, "Words")?;
        federate.publish_object_class_attributes(tug, [position, cargo])?;
        federate.publish_interaction_class(hail)?;
        Ok(Self { federate, tug, position, cargo, hail, words })
    }

    /// One that hears everything, with its regions.
    pub fn listener(daemon: &Daemon, spec: &FederationSpec) -> Result<Self> {
        let mut member = Self::join(daemon, spec, "listener")?;
        let Self { ref mut federate, tug, position, cargo, hail, .. } = member;
        federate.subscribe_object_class_attributes(tug, [position, cargo])?;
        federate.subscribe_interaction_class(hail)?;
        federate.subscribe_object_class_directed_interactions_universally(tug, [hail])?;
        federate.set_convey_region_designator_sets_switch(true)?;
        Ok(member)
    }

    pub fn register(&mut self, name: &str) -> Result<ObjectInstanceHandle> {
        self.federate.reserve_object_instance_name(name)?;
        let object = self.federate.register_object_instance_with_name(self.tug, name)?;
        self.federate.flush().map(|()| object)
    }

    /// What it hears up to the removal of an object, in terms that do not depend on handles.
    pub fn heard(&mut self) -> Result<Vec<String>> {
        let fdd = self.federate.object_model().unwrap().clone();
        let mut heard = Vec::new();
        let how = |Delivery { producer, transportation, timestamp, sent_regions }| {
            let timestamp = timestamp.map(|it: Timestamp| (it.time, it.sent_order()));
            format!("by {producer} {transportation:?} {timestamp:?} {sent_regions:?}")
        };
        // Stand-ins have other handles, but join in the same order.
        let mut producers = Vec::new();
        let mut how = |delivery: Delivery| {
            let place = producers.iter().position(|&it| it == delivery.producer);
            producers.push(delivery.producer);
            let producer = FederateHandle(place.unwrap_or(producers.len() - 1) as u32);
            how(Delivery { producer, ..delivery })
        };
        loop {
            heard.push(match self.federate.next_callback_within(PATIENCE)?.expect("a removal") {
                Callback::DiscoverObjectInstance { class, name, .. } => {
                    format!("discover {name} {}", fdd.object_class(class).unwrap().name)
                }
                Callback::ReflectAttributeValues { values, tag, delivery, .. } => {
                    let named =
                        values.iter().map(|(it, bytes)| (&fdd.attribute(it).unwrap().name, bytes));
                    format!("reflect {:?} {tag:?} {}", Vec::from_iter(named), how(delivery))
                }
                Callback::ReceiveInteraction { values, tag, delivery, .. } => {
                    format!("receive {:?} {tag:?} {}", values.get(self.words), how(delivery))
                }
                Callback::ReceiveDirectedInteraction { values, tag, delivery, .. } => {
                    format!("directed {:?} {tag:?} {}", values.get(self.words), how(delivery))
                }
                Callback::RequestRetraction { .. } => "retract".into(),
                Callback::RemoveObjectInstance { tag, delivery, .. } => {
                    heard.push(format!("remove {tag:?} {}", how(delivery)));
                    return Ok(heard);
                }
                _ => continue,
            });
        }
    }
}

/// `skipper` sends in every way there is, and `pilot` takes over a part of its tug.
pub fn exercise(daemon: &Daemon) -> Result<()> {
    let mut skipper = Member::join(daemon, &spec(), "skipper")?;
    let mut pilot = Member::join(daemon, &spec(), "pilot")?;
    let anna = skipper.register("Anna")?;
    let Member { federate: mut skipper, tug, position, cargo, hail, words } = skipper;
    skipper.become_regulating(1, PATIENCE)?;

    for load in ["coal", "salt", HOSTILE] {
        skipper.update_attribute_values(anna, [(cargo, text(load))], "load")?;
    }
    skipper.update_attribute_values(anna, [(position, [1, 2, 3])], "")?;
    skipper.update_attribute_values_with_time(anna, [(position, point(-1.5, 2.0))], "", 2)?;
    let regretted = skipper.send_interaction_with_time(hail, [(words, text("no"))], "", 3)?;
    skipper.retract(regretted.unwrap())?;
    skipper.advance_to(3, PATIENCE)?;

    let basin = skipper.get_dimension_handle("Basin")?;
    let region = skipper.create_region([basin])?;
    for (bounds, time) in [(0..10, 4), (5..20, 5)] {
        skipper.set_range_bounds(region, basin, bounds)?;
        skipper.commit_region_modifications([region])?;
        skipper.associate_regions_for_updates(anna, [([position], [region])])?;
        skipper.update_attribute_values_with_time(anna, [(position, point(7.0, 8.0))], "", time)?;
    }
    skipper.send_interaction_with_regions(hail, [(words, text("here"))], [region], "")?;

    let pilot = &mut pilot.federate;
    pilot.subscribe_object_class_attributes(tug, [cargo])?;
    pilot.publish_object_class_directed_interactions(tug, [hail])?;
    take_callbacks(pilot)?;
    skipper.unconditional_attribute_ownership_divestiture(anna, [cargo], "")?;
    pilot.attribute_ownership_acquisition_if_available(anna, [cargo], "")?;
    take_callbacks(pilot)?;
    let best_effort = TransportationTypeHandle::BEST_EFFORT;
    pilot.request_attribute_transportation_type_change(anna, [cargo], best_effort)?;
    take_callbacks(pilot)?;
    for load in ["fish", "ice"] {
        pilot.update_attribute_values(anna, [(cargo, text(load))], "")?;
    }
    pilot.send_directed_interaction(hail, anna, [(words, text("ahoy"))], "")?;
    pilot.register_federation_synchronization_point_with_set(
        "moored",
        "",
        [pilot.membership().unwrap().federate],
    )?;
    pilot.synchronization_point_achieved("moored", true)?;
    pilot.resign_federation_execution(ResignAction::UnconditionallyDivestAttributes)?;

    skipper.delete_object_instance_with_time(anna, "sunk", 9)?;
    skipper.resign_federation_execution(ResignAction::DeleteObjects)
}

fn take_callbacks(federate: &mut Federate) -> Result<()> {
    federate.flush()?;
    federate.pending_callbacks().map(drop)
}
