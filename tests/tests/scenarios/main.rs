//! Partita's scenarios: one module for each service group, in one binary to keep link time low.

mod access;
mod advisories;
mod coverage;
mod crossings;
mod declarations;
mod departures;
mod deployment;
mod directed;
mod executions;
mod fedpro;
mod flow;
mod harness;
mod limits;
mod lookups;
mod modules;
mod mom;
mod names;
mod objects;
mod operators;
mod overloads;
mod ownership;
mod regions;
mod remote_lookups;
mod repeats;
mod resume;
mod saves;
mod sdk;
mod share;
mod steering;
mod switches;
mod synchronization;
mod time;
mod traffic;
mod transportation;
mod transports;
mod wire;

/// What every scenario uses.
mod prelude {
    pub use federate_sdk::{Callback::*, Error::*, OrderType::*, ResignAction::*, *};
    pub use rti_tests::*;

    pub use crate::share::*;

    pub const PRIVILEGE: &str = "HLAprivilegeToDeleteObject";
    pub const VEHICLE: &str = "Vehicle";
    pub const AIRCRAFT: &str = "Vehicle.Aircraft";
    pub const GLIDER: &str = "Vehicle.Aircraft.Glider";

    pub fn extras() -> FomModule {
        FomModule::new("extras.xml", include_str!("extras.xml"))
    }

    /// The sample federation, with what `extras.xml` adds.
    pub fn with_extras(rti: &Rti) -> Federation<'_> {
        rti.federation().module(extras())
    }

    /// Has `owner` register a vehicle that `watcher` discovers, with all its attributes.
    pub fn watched_vehicle(
        owner: &mut Actor,
        watcher: &mut Actor,
    ) -> Outcome<ObjectInstanceHandle> {
        owner.publish(VEHICLE, ["Position", "Callsign", "Glint"])?;
        watcher.subscribe(VEHICLE, ["Position", "Callsign", "Glint"])?;
        let vehicle = owner.register(VEHICLE)?;
        watcher.hears([discovery(vehicle, VEHICLE)]);
        Ok(vehicle)
    }

    /// Asserts the verdict on a call that is made before a callback has been taken. The mirror
    /// refuses it. In the Federate Protocol the RTI judges, for which the callback has happened.
    #[track_caller]
    pub fn too_early<T: std::fmt::Debug>(
        rti: &Rti,
        verdict: Result<T>,
        error: fn(String) -> Error,
    ) {
        match rti.is_fedpro() {
            true => drop(verdict.unwrap()),
            false => drop(verdict.fails_with(error)),
        }
    }

    /// How many objects exist, as an operator sees it.
    pub fn object_count(rti: &Rti) -> usize {
        block_on(rti.server().directory().federations()).iter().map(|status| status.objects).sum()
    }
}
