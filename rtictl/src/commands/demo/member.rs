//! A federate of the exercise, which sends and hears in the exercise's terms.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use federate_sdk::{blocking::Federate, *};

use super::airspace::{Call, FLIGHTS, Flight, Report, Seconds, Traffic};
use super::model::{Model, NamedValues};

pub const FEDERATION: &str = "AirTraffic";
pub const RADAR: &str = "radar";
pub const OBSERVER: &str = "observer";

/// How long a federate waits for the others.
pub const PATIENCE: Duration = Duration::from_secs(8);

/// A federation that is ready to be joined.
#[derive(Clone, Copy)]
pub struct Exercise<'a> {
    pub address: SocketAddr,
    pub model: &'a dyn Model,
}

/// The names of all the federates.
pub fn roster() -> impl Iterator<Item = &'static str> {
    FLIGHTS.iter().map(|flight| flight.callsign).chain([RADAR, OBSERVER])
}

pub struct Member<'a> {
    pub federate: Federate,
    model: &'a dyn Model,
    aircraft: ObjectClassHandle,
    motion: Vec<AttributeHandle>,
    call: InteractionClassHandle,
    text: ParameterHandle,
    discovered: HashMap<ObjectInstanceHandle, &'static Flight>,
    /// The latest timestamp heard.
    latest: Seconds,
}

impl<'a> Member<'a> {
    /// Joins, and becomes time-constrained.
    pub fn join(exercise: Exercise<'a>, name: &str, federate_type: &str) -> Result<Self> {
        let Exercise { address, model } = exercise;
        let mut federate = Federate::connect(address)?;
        federate.join_federation_execution(name, federate_type, FEDERATION)?;
        federate.become_constrained(PATIENCE)?;
        let names = model.names();
        let aircraft = federate.get_object_class_handle(names.aircraft)?;
        let motion = names.motion.iter().map(|&it| federate.get_attribute_handle(aircraft, it));
        let motion = motion.collect::<Result<_, _>>()?;
        let call = federate.get_interaction_class_handle(names.call)?;
        let text = federate.get_parameter_handle(call, names.text)?;
        let discovered = HashMap::new();
        Ok(Self { federate, model, aircraft, motion, call, text, discovered, latest: 0 })
    }

    /// Joins as a flight, and starts. Gives the flight's object too.
    pub fn aircraft(
        exercise: Exercise<'a>,
        flight: &Flight,
    ) -> Result<(Self, ObjectInstanceHandle)> {
        let mut member = Self::join(exercise, flight.callsign, "aircraft")?;
        member.federate.become_regulating(f64::from(flight.step), PATIENCE)?;
        member.subscribe_calls()?;
        let object = member.register(flight)?;
        member.start()?;
        member.introduce(object, flight)?;
        Ok((member, object))
    }

    /// Joins to hear everything, and starts.
    pub fn observer(exercise: Exercise<'a>) -> Result<Self> {
        let mut member = Self::join(exercise, OBSERVER, "observer")?;
        member.subscribe_reports()?;
        member.subscribe_calls()?;
        member.start()?;
        Ok(member)
    }

    pub fn subscribe_reports_within(&mut self, region: RegionHandle) -> Result<()> {
        let (federate, regions) = (&mut self.federate, [(&self.motion[..], [region])]);
        Ok(federate.subscribe_object_class_attributes_with_regions(self.aircraft, regions, true)?)
    }

    pub fn report_within(
        &mut self,
        object: ObjectInstanceHandle,
        region: RegionHandle,
    ) -> Result<()> {
        let regions = [(&self.motion[..], [region])];
        Ok(self.federate.associate_regions_for_updates(object, regions)?)
    }

    pub fn subscribe_reports(&mut self) -> Result<()> {
        Ok(self.federate.subscribe_object_class_attributes(self.aircraft, &self.motion[..])?)
    }

    fn subscribe_calls(&mut self) -> Result<()> {
        Ok(self.federate.subscribe_interaction_class(self.call)?)
    }

    /// Publishes calls in timestamp order, which the RPR FOM does not give them by itself.
    pub fn publish_calls(&mut self) -> Result<()> {
        self.federate.publish_interaction_class(self.call)?;
        Ok(self.federate.change_interaction_order_type(self.call, OrderType::TimeStamp)?)
    }

    /// Registers the flight's object, named by its callsign and reported in timestamp order.
    fn register(&mut self, flight: &Flight) -> Result<ObjectInstanceHandle> {
        let identity = self.identity(flight)?;
        let (aircraft, motion) = (self.aircraft, &self.motion[..]);
        let attributes = identity.handles().chain(motion.iter().copied()).collect::<HandleSet<_>>();
        let federate = &mut self.federate;
        federate.publish_object_class_attributes(aircraft, attributes)?;
        federate.change_default_attribute_order_type(aircraft, motion, OrderType::TimeStamp)?;
        federate.reserve_object_instance_name(flight.callsign)?;
        Ok(federate.register_object_instance_with_name(aircraft, flight.callsign)?)
    }

    /// Sends the attributes that never change, if the model has any.
    fn introduce(&mut self, object: ObjectInstanceHandle, flight: &Flight) -> Result<()> {
        let identity = self.identity(flight)?;
        if !identity.is_empty() {
            self.federate.update_attribute_values(object, identity, "")?;
        }
        Ok(())
    }

    fn identity(&mut self, flight: &Flight) -> Result<AttributeValues> {
        let values = self.model.identity(flight);
        resolve(values, |name| self.federate.get_attribute_handle(self.aircraft, name))
            .map(Values::from)
    }

    /// Waits until everybody has joined and made its declarations.
    pub fn start(&mut self) -> Result<()> {
        self.federate.wait_for_federates(roster(), PATIENCE)?;
        self.federate.synchronize("start", PATIENCE)?;
        Ok(())
    }

    /// Resigns once everybody is done. Sooner, an aircraft's removal could overtake its reports.
    pub fn finish(mut self) -> Result<()> {
        self.federate.synchronize("finish", PATIENCE)?;
        Ok(self.federate.resign_federation_execution(ResignAction::DeleteObjects)?)
    }

    pub fn report(&mut self, object: ObjectInstanceHandle, report: Report) -> Result<()> {
        let Report { time, spatial, .. } = report;
        let values =
            Vec::from_iter(self.motion.iter().copied().zip(self.model.encode_motion(spatial)?));
        self.federate.update_attribute_values_with_time(object, values, "", f64::from(time))?;
        Ok(())
    }

    pub fn say(&mut self, call: Call) -> Result<()> {
        let addressing = self.model.addressing(call.flight);
        let mut values =
            resolve(addressing, |name| self.federate.get_parameter_handle(self.call, name))?;
        values.push((self.text, self.model.encode_text(&call.to_string())?));
        self.federate.send_interaction_with_time(self.call, values, "", f64::from(call.time))?;
        Ok(())
    }

    /// The messages that have come since the last time of asking.
    pub fn heard(&mut self) -> Result<Traffic> {
        let mut traffic = Traffic::default();
        for callback in self.federate.pending_callbacks()? {
            self.hear(callback, &mut traffic)?;
        }
        Ok(traffic)
    }

    /// Adds `callback` to `traffic`, if it is a message.
    pub fn hear(&mut self, callback: Callback, traffic: &mut Traffic) -> Result<()> {
        match callback {
            Callback::DiscoverObjectInstance { object, name, .. } => {
                let flight = Flight::named(&name).context("an object is no known flight")?;
                self.discovered.insert(object, flight);
            }
            Callback::ReflectAttributeValues { object, values, delivery, .. } => {
                let values: Option<Vec<_>> = self.motion.iter().map(|&it| values.get(it)).collect();
                let spatial = values.and_then(|values| self.model.decode_motion(&values));
                traffic.reports.push(Report {
                    time: self.time_of(&delivery)?,
                    flight: self.discovered.get(&object).context("a report is of no flight")?,
                    spatial: spatial.context("a report cannot be decoded")?,
                });
            }
            Callback::ReceiveInteraction { values, delivery, .. } => {
                let time = self.time_of(&delivery)?;
                let text = values.get(self.text).and_then(|v| self.model.decode_text(v));
                let call = text.and_then(|text| Call::parse(time, &text));
                traffic.calls.push(call.context("a call cannot be decoded")?);
            }
            Callback::CallRefused { error } => return Err(error.into()),
            _ => {}
        }
        Ok(())
    }

    /// After a restore, timestamps that have been heard come again.
    pub fn rewind(&mut self) {
        self.latest = 0;
    }

    fn time_of(&mut self, delivery: &Delivery) -> Result<Seconds> {
        let timestamp = (delivery.timestamp)
            .filter(|timestamp| timestamp.received_order == OrderType::TimeStamp)
            .context("a message came in receive order")?;
        let (time, latest) = (timestamp.time.as_f64() as Seconds, self.latest);
        ensure!(time >= latest, "a message for time {time} came after one for time {latest}");
        self.latest = time;
        Ok(time)
    }
}

fn resolve<H>(
    values: NamedValues,
    mut handle: impl FnMut(&str) -> federate_sdk::Result<H>,
) -> Result<Vec<(H, Vec<u8>)>> {
    values.into_iter().map(|(name, value)| Ok((handle(name)?, value))).collect()
}
