//! What both federates do with the vehicles.
//!
//! Ownership services have no timestamps. To tie a transfer to a logical time, the owner sends
//! `HandOver` for that time, and the receiver stays there until it has acquired every vehicle.

use std::{mem, time::Duration};

use anyhow::{Context, Result};
use federate_sdk::{Callback, TimeType, blocking::Federate, typed::Objects};

use crate::fom::{self, HandOver, Vehicle};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Convoy {
    pub federate: Federate,
    vehicles: Objects<Vehicle>,
    is_asked: bool,
}

impl Convoy {
    /// Joins with a vehicle at each of `positions`.
    pub fn join(rti: &str, name: &str, positions: &[f64]) -> Result<Self> {
        let federation = fom::federation("Handover").time_type(TimeType::Integer64);
        let mut federate = Federate::connect(rti)?;
        federate.create_or_join(&federation, name, name)?;
        federate.publish::<Vehicle>()?;
        federate.subscribe::<Vehicle>()?;
        federate.publish::<HandOver>()?;
        federate.subscribe::<HandOver>()?;

        let mut vehicles = Objects::default();
        for &position in positions {
            let mut vehicle = federate.register::<Vehicle>()?;
            vehicle.set_position(position);
            vehicles.insert(vehicle);
        }
        federate.become_regulating(1, PATIENCE)?;
        federate.become_constrained(PATIENCE)?;
        federate.wait_for_federates(["unit", "platform"], PATIENCE)?;
        federate.synchronize("start", PATIENCE)?;
        Ok(Self { federate, vehicles, is_asked: false })
    }

    pub fn positions(&self) -> impl Iterator<Item = f64> {
        self.vehicles.iter().filter_map(|vehicle| vehicle.position())
    }

    pub fn drive(&mut self, distance: f64, arrival: i64) -> Result<()> {
        for vehicle in self.vehicles.iter_mut() {
            let position = vehicle.position().context("a vehicle has no position")?;
            vehicle.set_position(position + distance);
            self.federate.update_at(vehicle, arrival)?;
        }
        Ok(())
    }

    pub fn hand_over(&mut self, time: i64) -> Result<()> {
        self.federate.send_at(&HandOver {}, time)?;
        Ok(())
    }

    pub fn take_over_if_asked(&mut self, now: i64) -> Result<bool> {
        if !mem::take(&mut self.is_asked) {
            return Ok(false);
        }
        let position = self.federate.handles::<Vehicle>()?.attributes([Vehicle::POSITION]);
        for vehicle in Vec::from_iter(self.vehicles.iter().map(|vehicle| vehicle.handle())) {
            self.federate.attribute_ownership_acquisition(vehicle, &position, "")?;
            while !matches!(
                self.next()?,
                Callback::AttributeOwnershipAcquisitionNotification { .. }
            ) {}
        }
        println!("minute {now}: took over at {:?}", Vec::from_iter(self.positions()));
        Ok(true)
    }

    /// Unlike the federate's own method, this gives up vehicles meanwhile: the grant depends on it.
    pub fn wait_for_grant(&mut self) -> Result<i64> {
        loop {
            if let Callback::TimeAdvanceGrant { time } = self.next()? {
                return time.as_i64().context("times are whole minutes");
            }
        }
    }

    pub fn finish(mut self, now: i64) -> Result<()> {
        println!("minute {now}: ended at {:?}", Vec::from_iter(self.positions()));
        self.federate.synchronize("finish", PATIENCE)?;
        Ok(())
    }

    fn next(&mut self) -> Result<Callback> {
        let event = self.federate.next_event_within(PATIENCE)?.context("the other is silent")?;
        self.federate.apply(&mut self.vehicles, &event)?;
        self.is_asked |= event.interaction::<HandOver>()?.is_some();
        if let Callback::RequestAttributeOwnershipRelease { object, attributes, .. } =
            &event.callback
        {
            self.federate.attribute_ownership_divestiture_if_wanted(*object, attributes, "")?;
        }
        Ok(event.callback)
    }
}
