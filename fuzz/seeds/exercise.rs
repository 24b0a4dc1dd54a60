//! A short exercise that leaves something unfinished in every service group.

use std::{fs, path::Path};

use federate_sdk::*;
use rti_server::Durability;
use rti_tests::{Actor, Link, Outcome, PATIENCE, Rti};

use crate::traffic::{self, Traffic};

/// What it has left.
pub struct Remains {
    pub save: Vec<u8>,
    /// From before the save, and from the end.
    pub journals: [Vec<u8>; 2],
    pub session: Vec<u8>,
    pub traffic: Traffic,
}

pub fn run(link: Link) -> Outcome<Remains> {
    let data = tempfile::tempdir()?;
    let rti = Rti::start(link.relayed("recorded", traffic::relay), |config| {
        (config.data_dir, config.journal) = (data.path().into(), Some(Durability::Crash));
    });
    let file = |extension| find(data.path(), extension).expect(extension);
    let federation = rti.federation_of([rti_tests::sample_module()]);
    let mut members = federation.exchanging(["Ping", "Note"]).timed(1).join(["a", "b"])?;
    let _outsider = rti.connect("c")?;
    let [a, b] = &mut members;
    play(a, b)?;
    let earlier = file("journal");
    a.request_federation_save("s")?;
    for member in &mut members {
        member.time_advance_request(1)?;
    }
    for member in &mut members {
        until(member, |it| matches!(it, Callback::InitiateFederateSave { .. }))?;
        member.federate_save_begun().and(member.federate_save_complete())?;
    }
    for member in &mut members {
        until(member, |it| matches!(it, Callback::FederationSaved {}))?;
    }
    members[0].request_federation_restore("s")?;
    for member in &mut members {
        until(member, |it| matches!(it, Callback::InitiateFederateRestore { .. }))?;
        member.federate_restore_complete()?;
    }
    for member in &mut members {
        until(member, |it| matches!(it, Callback::FederationRestored {}))?;
    }
    let (save, session, traffic) = (file("save"), file("session"), traffic::take(rti.is_fedpro()));
    Ok(Remains { save, journals: [earlier, file("journal")], session, traffic })
}

fn play(a: &mut Actor, b: &mut Actor) -> Outcome {
    let (class, position) = a.attributes("Vehicle", ["Position"])?;
    for member in [&mut *a, b] {
        member.publish("Vehicle", ["Position", "Callsign"])?;
        member.set_attribute_scope_advisory_switch(true)?;
    }
    let (near, far) = (a.region([("Area", 0..10)])?, b.region([("Area", 5..50)])?);
    b.subscribe("Vehicle", ["Callsign"])?;
    b.subscribe_object_class_attributes_with_regions(class, [(&position, [far])], true)?;
    b.subscribe("HLAmanager.HLAfederate", ["HLAfederateName"])?;
    let vehicle = a.register_object_instance_with_regions(class, [(&position, [near])])?;
    let doomed = a.register("Vehicle")?;
    a.reserve_object_instance_name("Hawk")?;
    a.update(vehicle, [("Callsign", "one")])?;
    a.update_at(5, vehicle, [("Position", "held")])?;
    a.delete_at(7, doomed)?;
    a.send("Note").and(a.send("Note")).and(a.send_at(6, "Ping"))?;
    a.register_federation_synchronization_point("point", "tag")?;
    b.heard();
    b.synchronization_point_achieved("point", true)?;
    b.attribute_ownership_acquisition(vehicle, &position, "wanted")?;
    b.move_region(far, [("Area", 8..60)])?;
    let report = "HLAmanager.HLAfederate.HLAreport.HLAreportObjectClassPublication";
    let request = "HLAmanager.HLAfederate.HLArequest.HLArequestPublications";
    a.subscribe_interaction(report).and(a.publish_interaction(request))?;
    Ok(a.send_with(request, [("HLAfederate", "\0\0\0\x04\0\0\0\x02")])?)
}

fn until(member: &mut Actor, is_it: impl Fn(&Callback) -> bool) -> Outcome {
    while !is_it(&member.next_callback_within(PATIENCE)?.expect("a callback comes")) {}
    Ok(())
}

/// The content of a file below `folder`.
fn find(folder: &Path, extension: &str) -> Option<Vec<u8>> {
    fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).find_map(|path| {
        match path.extension() == Some(extension.as_ref()) {
            true => fs::read(path).ok(),
            false => find(&path, extension),
        }
    })
}
