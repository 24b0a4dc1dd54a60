//! The attributes of the RTI's objects: their values, and noticing when they change.

use rti_protocol::{rules::Pause, *};

use super::{Federation, RTI};
use crate::{
    message::Content,
    mom::{self, Conditions, Outline, SavePoint, encoding::*},
    outbox::Post,
};

const VERSION: &str = concat!("Partita ", env!("CARGO_PKG_VERSION"));

/// A member's own switches, under the names that attributes and parameters have for them.
pub const SWITCHES: [(&str, FederateSwitch); 8] = [
    ("HLAobjectClassRelevanceAdvisory", FederateSwitch::ObjectClassRelevanceAdvisory),
    ("HLAattributeRelevanceAdvisory", FederateSwitch::AttributeRelevanceAdvisory),
    ("HLAattributeScopeAdvisory", FederateSwitch::AttributeScopeAdvisory),
    ("HLAinteractionRelevanceAdvisory", FederateSwitch::InteractionRelevanceAdvisory),
    ("HLAconveyRegionDesignatorSets", FederateSwitch::ConveyRegionDesignatorSets),
    ("HLAserviceReporting", FederateSwitch::ServiceReporting),
    ("HLAexceptionReporting", FederateSwitch::ExceptionReporting),
    ("HLAsendServiceReportsToFile", FederateSwitch::SendServiceReportsToFile),
];

impl Federation {
    /// Sends those of `wanted` that the RTI owns and somebody would reflect.
    pub(crate) fn provide(
        &mut self,
        object: ObjectInstanceHandle,
        wanted: &AttributeHandleSet,
        out: &mut Post<'_>,
    ) {
        let (found, mut heard) = (&self.objects[object], Vec::new());
        for &(federate, class) in found.knowers() {
            self.each_in_scope(federate, class, object, |attribute, _| heard.push(attribute));
        }
        let (heard, owned) = (HandleSet::from(heard), found.owned_by(RTI));
        let attributes = wanted.filter(|it| heard.contains(it) && owned.contains(it));
        if attributes.is_empty() {
            return;
        }
        let (fdd, federate) = (self.fdd.clone(), mom::federate_of(object));
        let mut value = |attribute| match (fdd.attribute(attribute)?.name.as_str(), federate) {
            ("HLAprivilegeToDeleteObject", _) => Some(Value::new()),
            ("HLARTIversion", _) => Some(text(VERSION)),
            (name, Some(federate)) => self.federate_value(federate, name),
            (name, None) => self.federation_value(name),
        };
        let values = attributes.iter().filter_map(|it| Some((it, value(it)?))).collect();
        let region = federate.map(|federate| self.point(federate, None));
        self.send_as_rti(Content::Update { object, values }, region, out);
    }

    fn federate_value(&mut self, federate: FederateHandle, name: &str) -> Option<Value> {
        let (member, ledger) = (&self.members[federate], &self.mom[federate]);
        let (timeline, traffic) = (&self.time[federate], &ledger.traffic);
        let galt = || self.time.bounds().galt(federate);
        Some(match name {
            "HLAfederateHandle" => federate.to_value(),
            "HLAfederateName" => text(&member.name),
            "HLAfederateType" => text(&member.federate_type),
            "HLAfederateHost" => text(&ledger.host),
            "HLAFOMmoduleDesignatorList" => array(ledger.modules.iter().map(|it| text(&it.0))),
            "HLAreportServiceFile" => {
                text(if ledger.has_report_file { &self.identity.report_file } else { "" })
            }
            "HLAlogicalTime" => self.time_value(Some(timeline.clock().time())),
            "HLAlookahead" => time(timeline.clock().lookahead().ok().map(|interval| interval.0)),
            "HLAGALT" => self.time_value(galt()),
            "HLALITS" => self.time_value(timeline.lits(galt())),
            "HLAROlength" => count(timeline.queue.len() - timeline.queue.timestamped()),
            "HLATSOlength" => count(timeline.queue.timestamped()),
            "HLAreflectionsReceived" => count(traffic.reflections_received.total()),
            "HLAupdatesSent" => count(traffic.updates),
            "HLAinteractionsReceived" => count(traffic.interactions_received.total()),
            "HLAinteractionsSent" => count(traffic.interactions_sent.total()),
            "HLAdirectedInteractionsReceived" => count(traffic.directed_received.total()),
            "HLAdirectedInteractionsSent" => count(traffic.directed_sent.total()),
            "HLAobjectInstancesThatCanBeDeleted" => count(self.deletable(federate).total()),
            "HLAobjectInstancesUpdated" => count(traffic.objects_updated.total()),
            "HLAobjectInstancesReflected" => count(traffic.objects_reflected.total()),
            "HLAobjectInstancesDeleted" => count(traffic.deleted),
            "HLAobjectInstancesRemoved" => count(traffic.removed),
            "HLAobjectInstancesRegistered" => count(traffic.registered),
            "HLAobjectInstancesDiscovered" => count(traffic.discovered),
            "HLAtimeGrantedTime" | "HLAtimeAdvancingTime" => {
                let (advancing, now) = (name == "HLAtimeAdvancingTime", self.meters.now);
                count(self.mom[federate].stopwatch.take(advancing, now).as_millis())
            }
            _ => integer(self.conditions(federate).iter().find(|it| it.0 == name)?.1),
        })
    }

    /// A member's conditional attributes. All but the report file are enumerations.
    fn conditions(&self, federate: FederateHandle) -> [(&'static str, i32); 16] {
        let (member, ledger) = (&self.members[federate], &self.mom[federate]);
        let (timeline, edition) = (&self.time[federate], self.model.mim_edition());
        let clock = timeline.clock();
        let state = match self.saves.pause().filter(|_| timeline.is_frozen()) {
            None => 1,
            Some(Pause::Save) => 3,
            Some(Pause::Restore) => 5,
        };
        let others = [
            ("HLAtimeConstrained", clock.is_constrained().into()),
            ("HLAtimeRegulating", clock.is_regulating().into()),
            ("HLAasynchronousDelivery", clock.is_asynchronous().into()),
            ("HLAfederateState", state),
            ("HLAtimeManagerState", clock.advance().is_some().into()),
            ("HLAautomaticResignAction", resign_action_number(member.automatic_resign, edition)),
            ("HLAconveyProducingFederate", ledger.conveys_producer.into()),
            ("HLAreportServiceFile", ledger.has_report_file.into()),
        ];
        std::array::from_fn(|index| match SWITCHES.get(index) {
            Some(&(name, switch)) => (name, member.switches.get(switch).into()),
            None => others[index - SWITCHES.len()],
        })
    }

    fn federation_value(&self, name: &str) -> Option<Value> {
        let label = |save: Option<SavePoint>| text(&save.unwrap_or_default().0);
        let switch = |switch| integer(self.federation_switch(switch));
        Some(match name {
            "HLAfederationName" => text(&self.identity.name),
            "HLAfederatesInFederation" => handles(self.members.handles()),
            "HLAMIMdesignator" => text(self.model.mim().map_or("HLAstandardMIM", |it| it.name())),
            "HLAFOMmoduleDesignatorList" => {
                array(self.model.modules().iter().map(|module| text(module.name())))
            }
            "HLAcurrentFDD" => text(&self.model.to_xml(&self.identity.name)),
            "HLAtimeImplementationName" => text(self.time.time_type().name()),
            "HLAlastSaveName" => label(self.outline().last_save),
            "HLAlastSaveTime" => self.time_value(self.outline().last_save.and_then(|it| it.1)),
            "HLAnextSaveName" => label(self.outline().next_save),
            "HLAnextSaveTime" => self.time_value(self.outline().next_save.and_then(|it| it.1)),
            "HLAautoProvide" => switch(FederationSwitch::AutoProvide),
            "HLAadvisoriesUseKnownClass" => switch(FederationSwitch::AdvisoriesUseKnownClass),
            "HLAdelaySubscriptionEvaluation" => {
                switch(FederationSwitch::DelaySubscriptionEvaluation)
            }
            "HLAnonRegulatedGrant" => switch(FederationSwitch::NonRegulatedGrant),
            "HLAallowRelaxedDDM" => switch(FederationSwitch::AllowRelaxedDdm),
            _ => return None,
        })
    }

    fn outline(&self) -> Outline {
        Outline {
            members: (self.members.len(), self.members.latest()),
            modules: self.model.modules().len(),
            last_save: self.mom.last_save.clone(),
            next_save: self.saves.save.as_ref().map(|save| (save.label.clone(), save.time)),
            auto_provide: self.switches.auto_provide,
        }
    }

    fn time_value(&self, tick: Option<Tick>) -> Value {
        time(tick.map(|tick| self.time.time_type().time(tick)))
    }

    /// Somebody has discovered one of the RTI's objects, and is told of its changes from here on.
    pub(super) fn follow(&mut self, object: ObjectInstanceHandle) {
        match mom::federate_of(object) {
            Some(federate) => {
                let conditions: Conditions = self.conditions(federate).map(|entry| entry.1);
                self.mom.told_of_federates.entry(federate).or_insert(conditions);
            }
            None => {
                let outline = self.outline();
                self.mom.told_of_federation.get_or_insert(outline);
            }
        }
    }

    /// Sends the conditional attributes that have changed.
    #[inline]
    pub(crate) fn announce_changes(&mut self, out: &mut Post<'_>) {
        if self.mom.stale && !self.is_still() {
            self.mom.stale = false;
            for (federate, told) in std::mem::take(&mut self.mom.told_of_federates) {
                self.announce_federate(federate, told, out);
            }
            self.announce_federation(out);
        }
    }

    /// Whether everybody is saving or restoring, and the state must stay as it is.
    fn is_still(&self) -> bool {
        self.saves.pause().is_some()
            && self.members.iter().all(|(federate, _)| self.time[federate].is_frozen())
    }

    fn announce_federate(
        &mut self,
        federate: FederateHandle,
        told: Conditions,
        out: &mut Post<'_>,
    ) {
        let object = mom::object_of(federate);
        if self.is_known_to_a_member(object) {
            let now = self.conditions(federate);
            self.mom.told_of_federates.insert(federate, now.map(|entry| entry.1));
            let changes = now.iter().zip(told).map(|(&(name, now), told)| (name, now != told));
            self.provide_changed(object, changes, out);
        }
    }

    fn announce_federation(&mut self, out: &mut Post<'_>) {
        let Some(told) = self.mom.told_of_federation.take() else { return };
        if !self.is_known_to_a_member(mom::FEDERATION) {
            return;
        }
        let now = self.outline();
        let changes = [
            ("HLAfederatesInFederation", now.members != told.members),
            ("HLAFOMmoduleDesignatorList", now.modules != told.modules),
            ("HLAcurrentFDD", now.modules != told.modules),
            ("HLAlastSaveName", now.last_save != told.last_save),
            ("HLAlastSaveTime", now.last_save != told.last_save),
            ("HLAnextSaveName", now.next_save != told.next_save),
            ("HLAnextSaveTime", now.next_save != told.next_save),
            ("HLAautoProvide", now.auto_provide != told.auto_provide),
        ];
        self.mom.told_of_federation = Some(now);
        self.provide_changed(mom::FEDERATION, changes.into_iter(), out);
    }

    fn is_known_to_a_member(&self, object: ObjectInstanceHandle) -> bool {
        self.objects[object].knowers().iter().any(|knower| knower.0 != RTI)
    }

    fn provide_changed(
        &mut self,
        object: ObjectInstanceHandle,
        changes: impl Iterator<Item = (&'static str, bool)>,
        out: &mut Post<'_>,
    ) {
        let handle = |name| self.fdd.attribute_handle(self.objects[object].class(), name).ok();
        let changed = Vec::from_iter(changes.filter(|it| it.1).filter_map(|it| handle(it.0)));
        if !changed.is_empty() {
            self.provide(object, &changed.into(), out);
        }
    }
}
