//! Reading and setting switches.

use rti_protocol::*;

use super::Federation;
use crate::{advisories::Advisory, outbox::Post};

impl Federation {
    pub(super) fn federation_switch(&self, switch: FederationSwitch) -> bool {
        match switch {
            FederationSwitch::AutoProvide => self.switches.auto_provide,
            FederationSwitch::DelaySubscriptionEvaluation => {
                self.switches.delay_subscription_evaluation
            }
            FederationSwitch::AdvisoriesUseKnownClass => self.switches.advisories_use_known_class,
            FederationSwitch::AllowRelaxedDdm => self.switches.allow_relaxed_ddm,
            FederationSwitch::NonRegulatedGrant => self.switches.non_regulated_grant,
        }
    }

    pub(super) fn set_switch(
        &mut self,
        federate: FederateHandle,
        switch: FederateSwitch,
        on: bool,
        out: &mut Post<'_>,
    ) -> Result<()> {
        self.check_switch(federate, switch, on)?;
        if on {
            self.track(federate, switch, out);
        }
        self.members[federate].switches.set(switch, on);
        self.reporting_changed(federate, out);
        self.mom.stale = true;
        Ok(())
    }

    /// Only the 2010 edition has this switch. Later federates always learn the producer.
    pub(super) fn convey_producer(
        &mut self,
        federate: FederateHandle,
        on: bool,
        out: &mut Post<'_>,
    ) {
        self.mom[federate].conveys_producer = on;
        if self.edition(federate) == Edition::Evolved {
            out.outbox.notify(&[federate], &Notice::ConveyProducer { on });
        }
    }

    pub(super) fn edition(&self, federate: FederateHandle) -> Edition {
        self.time[federate].edition
    }

    /// Switching it on asks the owners of all that is in scope anywhere.
    pub(super) fn set_auto_provide(&mut self, on: bool, out: &mut Post<'_>) {
        if on && !self.switches.auto_provide {
            for federate in self.members.handles() {
                self.track(federate, FederateSwitch::AttributeScopeAdvisory, out);
            }
            for object in self.objects_under(ObjectClassHandle::ROOT) {
                let scopes = self.advisories.in_scope(object).flat_map(|entry| entry.1);
                self.ask_owners(None, object, &scopes.collect(), &Tag::default(), out);
            }
        }
        self.switches.auto_provide = on;
    }

    /// Starts following what an advisory reports, from how things stand now and without a word.
    fn track(&mut self, federate: FederateHandle, switch: FederateSwitch, out: &mut Post<'_>) {
        let Some(advisory @ Advisory::Untracked) = self.members[federate].switches.advisory(switch)
        else {
            return;
        };
        *advisory = Advisory::Off;
        self.advise_all_registration(ObjectClassHandle::ROOT, out);
        self.advise_all_interactions(InteractionClassHandle::ROOT, out);
        for object in self.objects.known_by(federate) {
            self.review(object, Some(federate), out);
        }
    }
}
