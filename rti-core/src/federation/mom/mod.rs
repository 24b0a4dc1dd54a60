//! The management object model: the RTI's own objects and interactions.
//!
//! The RTI takes part as [`FederateHandle::RTI`]. It registers, knows and owns its objects and sends
//! its messages as a member does, so they are discovered, promoted, matched by region and held back
//! by the same code. It is no member, though: it has no switches and no time, subscribes to nothing,
//! and is sent no callback.

mod adjustments;
mod attributes;
mod commands;
mod counting;
mod invocations;
mod requests;
mod services;

use std::time::Duration;

use rti_protocol::*;

use super::Federation;
use crate::{
    Outbox,
    message::{Content, Message},
    mom::{self, Catalog, encoding::Value},
    outbox::Post,
};

const RTI: FederateHandle = FederateHandle::RTI;

/// The parameters of a report, by name.
type Parameters = Vec<(&'static str, Value)>;

impl Federation {
    /// Tells the federation the wall time, counted from any fixed start, and has it send the
    /// periodic reports that are due.
    #[inline]
    pub fn tick(&mut self, now: Duration, outbox: &mut dyn Outbox) {
        self.meters.now = now;
        if self.next_deadline().is_some_and(|due| due <= now) {
            self.input(outbox, |this, out| {
                this.time.unsettle();
                while this.next_report().is_some()
                    && let Some(federate) = this.mom.pop_due(now)
                {
                    this.provide(mom::object_of(federate), &this.catalog.periodic.clone(), out);
                }
            });
        }
    }

    /// The wall time at which the federation needs a [`tick`](Self::tick) even if nothing else
    /// happens. Any input may change it.
    #[inline]
    pub fn next_deadline(&self) -> Option<Duration> {
        self.next_report().into_iter().chain(self.hold.alarm).min()
    }

    #[inline]
    fn next_report(&self) -> Option<Duration> {
        let due = self.mom.next_due()?;
        (self.saves.pause().is_none() && !self.mom.told_of_federates.is_empty()).then_some(due)
    }

    pub(super) fn register_federation_object(&mut self) {
        self.declarations.joined(RTI);
        self.objects.joined(RTI);
        let (class, owned) = self.catalog.federation.clone();
        self.objects.register(mom::FEDERATION, class, None, owned).expect("it is the first");
    }

    pub(super) fn register_federate_object(
        &mut self,
        federate: FederateHandle,
        out: &mut Post<'_>,
    ) {
        let (object, (class, owned)) = (mom::object_of(federate), self.catalog.federate.clone());
        let attributes = owned.attributes().collect();
        self.objects.register(object, class, None, owned).expect("handles only grow");
        let region = RegionHandle { creator: RTI, serial: object.serial };
        self.associate(object, class, vec![(region, self.point(federate, None), &attributes)]);
        self.review(object, None, out);
    }

    pub(super) fn delete_federate_object(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        self.delete(RTI, mom::object_of(federate), Tag::default(), None, out)
            .expect("the RTI never gives up its privilege to delete");
        self.mom.left(federate);
    }

    /// Prepares a member that has just been restored.
    pub(super) fn resume_mom(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        // If it was saved in its name, it may not have acknowledged the callbacks up to the save.
        while self.members[federate].unseen.has_initiation()
            && let Some(item) = self.members[federate].unseen.pop()
        {
            self.seen(federate, item);
        }
        self.reporting_changed(federate, out);
    }

    /// How many of the federation's objects are the RTI's.
    pub(super) fn mom_objects(&self) -> usize {
        let classes = [self.catalog.federate.0, self.catalog.federation.0].into_iter();
        let objects = classes.flat_map(|class| self.objects.of_class(class));
        objects.filter(|object| object.registrar == RTI).count()
    }

    /// The region that news of `federate` is sent with.
    fn point(&self, federate: FederateHandle, group: Option<ServiceGroup>) -> Extent {
        let group = group.map(|group| (self.catalog.service_dimension, group as u32));
        let coordinates = [(self.catalog.federate_dimension, federate.0)].into_iter().chain(group);
        coordinates.map(|(dimension, at)| (dimension, (at..at + 1).into())).collect()
    }

    fn is_heard(&self, class: InteractionClassHandle) -> bool {
        let mut ancestry = self.fdd.interaction_class_ancestry(class);
        ancestry.any(|class| self.declarations.interactions.subscribers(class).next().is_some())
    }

    /// Sends reports of the class called `name`, about a federate or else about the federation.
    /// Nothing is encoded unless somebody subscribes to it.
    fn report<R: IntoIterator<Item = Parameters>>(
        &mut self,
        about: Option<FederateHandle>,
        name: &str,
        reports: impl FnOnce(&Self) -> R,
        out: &mut Post<'_>,
    ) {
        let subject = if about.is_some() { "HLAfederate" } else { "HLAfederation" };
        let class = Catalog::report(&self.fdd, subject, name);
        if self.is_heard(class) {
            for parameters in reports(self) {
                self.send_report(class, about, None, parameters, out);
            }
        }
    }

    fn send_report(
        &mut self,
        class: InteractionClassHandle,
        about: Option<FederateHandle>,
        group: Option<ServiceGroup>,
        mut parameters: Parameters,
        out: &mut Post<'_>,
    ) {
        parameters.extend(about.map(|federate| ("HLAfederate", federate.to_value())));
        let handle = |name| self.fdd.parameter_handle(class, name).expect("the MIM has it");
        let values = parameters.into_iter().map(|(name, value)| (handle(name), value)).collect();
        let region = about.map(|federate| self.point(federate, group));
        self.send_as_rti(Content::Interaction { class, target: None, values }, region, out);
    }

    fn send_as_rti(&mut self, content: Content, region: Option<Extent>, out: &mut Post<'_>) {
        let size = match &content {
            Content::Update { values, .. } => values.size(),
            Content::Interaction { values, .. } => values.size(),
            Content::Removal { .. } => 0,
        };
        // A frame beyond the limit would cost its receivers their connections.
        if let Err(error) = wire::check_payload(size) {
            return tracing::warn!("a message of the MOM is not sent: {}", error.details());
        }
        let regions = region.map(|region| [region].into());
        self.dispatch(Message { regions, ..Message::plain(RTI, content) }, out);
    }

    pub(super) fn report_loss(&mut self, federate: FederateHandle, why: &str, out: &mut Post<'_>) {
        use mom::encoding::{text, time};
        let parameters = |this: &Self| {
            let clock = this.time[federate].clock();
            let granted = clock.is_regulating().then(|| clock.time_type().time(clock.time()));
            [vec![
                ("HLAfederateName", text(&this.members[federate].name)),
                ("HLAtimeStamp", time(granted)),
                ("HLAfaultDescription", text(why)),
            ]]
        };
        self.report(Some(federate), "HLAreportFederateLost", parameters, out);
    }
}
