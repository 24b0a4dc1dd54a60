//! The interactions under `HLArequest`, and the reports that answer them.

use std::collections::BTreeMap;

use rti_protocol::{rules::ByAttribute, *};

use super::{
    Federation, Parameters,
    commands::{Command, Fault},
};
use crate::{
    declarations::Rate,
    mom::{Counts, Tally, Traffic, encoding::*},
    outbox::Post,
};

/// The reports that answer a request, each with its name.
type Reports = Vec<(&'static str, Parameters)>;

impl Federation {
    pub(super) fn answer(
        &mut self,
        federate: FederateHandle,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let objects = |name, counts: &Counts| {
            vec![(name, vec![("HLAobjectInstanceCounts", class_counts(counts))])]
        };
        let messages = |name, parameter, tally: &Tally| {
            let report = |(by, counts)| {
                let by = transportation(by, &self.fdd, command.edition);
                (name, vec![("HLAtransportation", by), (parameter, class_counts(counts))])
            };
            tally.iter().map(report).collect()
        };
        let interactions = |name, tally| messages(name, "HLAinteractionCounts", tally);
        let traffic: &Traffic = &self.mom[federate].traffic;
        let reports = match command.name {
            "HLArequestPublications" => self.publication_reports(federate),
            "HLArequestSubscriptions" => self.subscription_reports(federate),
            "HLArequestObjectInstancesThatCanBeDeleted" => {
                objects("HLAreportObjectInstancesThatCanBeDeleted", &self.deletable(federate))
            }
            "HLArequestObjectInstancesUpdated" => {
                objects("HLAreportObjectInstancesUpdated", &traffic.objects_updated)
            }
            "HLArequestObjectInstancesReflected" => {
                objects("HLAreportObjectInstancesReflected", &traffic.objects_reflected)
            }
            "HLArequestUpdatesSent" => {
                messages("HLAreportUpdatesSent", "HLAupdateCounts", &traffic.updates_sent)
            }
            "HLArequestReflectionsReceived" => messages(
                "HLAreportReflectionsReceived",
                "HLAreflectCounts",
                &traffic.reflections_received,
            ),
            "HLArequestInteractionsSent" => {
                interactions("HLAreportInteractionsSent", &traffic.interactions_sent)
            }
            "HLArequestInteractionsReceived" => {
                interactions("HLAreportInteractionsReceived", &traffic.interactions_received)
            }
            "HLArequestDirectedInteractionsSent" => {
                interactions("HLAreportDirectedInteractionsSent", &traffic.directed_sent)
            }
            "HLArequestDirectedInteractionsReceived" => {
                interactions("HLAreportDirectedInteractionsReceived", &traffic.directed_received)
            }
            "HLArequestObjectInstanceInformation" => {
                self.object_report(federate, command.handle("HLAobjectInstance")?)
            }
            "HLArequestFOMmoduleData" => {
                module_report(command, |index| self.mom.module_text(federate, index))?
            }
            _ => return Err(command.unknown()),
        };
        self.report_all(Some(federate), reports, out);
        Ok(())
    }

    pub(super) fn answer_for_federation(
        &mut self,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let labels = || self.synchronization.labels();
        let reports = match command.name {
            "HLArequestSynchronizationPoints" => {
                let labels = array(labels().map(text));
                vec![("HLAreportSynchronizationPoints", vec![("HLAsyncPoints", labels)])]
            }
            "HLArequestSynchronizationPointStatus" => {
                // The request of the 2010 edition names no point.
                let named = command.optional("HLAsyncPointName", decode::text)?;
                let labels = named.as_deref().map_or_else(|| labels().collect(), |name| vec![name]);
                let labels = if labels.is_empty() { vec![""] } else { labels };
                labels.into_iter().map(|label| self.point_report(label)).collect()
            }
            "HLArequestFOMmoduleData" => {
                module_report(command, |index| Some(self.model.modules().get(index)?.text()))?
            }
            "HLArequestMIMdata" => {
                vec![("HLAreportMIMdata", vec![("HLAMIMdata", text(self.model.mim_text()))])]
            }
            _ => return Err(command.unknown()),
        };
        self.report_all(None, reports, out);
        Ok(())
    }

    fn report_all(&mut self, about: Option<FederateHandle>, reports: Reports, out: &mut Post<'_>) {
        for (name, parameters) in reports {
            self.report(about, name, |_| parameters, out);
        }
    }

    fn publication_reports(&self, federate: FederateHandle) -> Reports {
        let published = &self.declarations[federate].publications;
        let objects = published.object_classes().map(|(class, attributes)| {
            (class, vec![("HLAattributeList", handles(attributes.attributes()))])
        });
        let mut directed = BTreeMap::<_, Vec<_>>::new();
        for (interaction, class) in published.directed_interactions() {
            directed.entry(class).or_default().push(interaction);
        }
        let interactions = handles(published.interaction_classes());
        [
            per_class("HLAreportObjectClassPublication", objects.collect()),
            vec![("HLAreportInteractionPublication", vec![(CLASS_LIST, interactions)])],
            per_directed_class("HLAreportDirectedInteractionPublication", directed.into_iter()),
        ]
        .concat()
    }

    fn subscription_reports(&self, federate: FederateHandle) -> Reports {
        let declared = &self.declarations;
        let object_classes = || self.fdd.object_classes().map(|entry| entry.0);
        let objects = object_classes().flat_map(|class| {
            [true, false].map(|active| Some((class, self.subscription(federate, class, active)?)))
        });
        let interactions = self.fdd.interaction_classes().filter_map(|(class, _)| {
            let active = declared.interactions.all(federate, class).map(|it| it.active).max()?;
            Some(record([class.to_value(), integer(active)]))
        });
        let directed = object_classes().filter_map(|class| {
            Some((class, declared.directed.all(federate, class).next()?.keys().copied().collect()))
        });
        [
            per_class("HLAreportObjectClassSubscription", objects.flatten().collect()),
            vec![("HLAreportInteractionSubscription", vec![(CLASS_LIST, array(interactions))])],
            per_directed_class("HLAreportDirectedInteractionSubscription", directed),
        ]
        .concat()
    }

    /// The active or the passive part of what `federate` subscribes to at `class`, in any region.
    fn subscription(
        &self,
        federate: FederateHandle,
        class: ObjectClassHandle,
        active: bool,
    ) -> Option<Parameters> {
        let all = self.declarations.objects.all(federate, class).flat_map(ByAttribute::iter);
        let part = Vec::from_iter(all.filter(|(_, interest)| interest.active == active));
        let rate = match part.iter().map(|(_, interest)| &interest.rate).reduce(Rate::faster)? {
            Rate::Limited { name, .. } => name,
            Rate::Full => "HLAdefault",
        };
        let attributes: AttributeHandleSet = part.iter().map(|entry| entry.0).collect();
        Some(vec![
            ("HLAactive", integer(active)),
            ("HLAmaxUpdateRate", text(rate)),
            ("HLAattributeList", handles(&attributes)),
        ])
    }

    fn object_report(&self, federate: FederateHandle, object: ObjectInstanceHandle) -> Reports {
        let known = self.objects.known(federate, object).ok();
        let owned = known.map(|(found, _)| found.owned_by(federate)).unwrap_or_default();
        let mut parameters = vec![
            ("HLAobjectInstance", object.to_value()),
            ("HLAownedInstanceAttributeList", handles(owned.attributes())),
        ];
        if let Some((found, class)) = known {
            parameters.push(("HLAregisteredClass", found.class().to_value()));
            parameters.push(("HLAknownClass", class.to_value()));
        }
        vec![("HLAreportObjectInstanceInformation", parameters)]
    }

    fn point_report(&self, label: &str) -> (&'static str, Parameters) {
        const MOVING_TO_IT: i32 = 2;
        const WAITING_FOR_THE_REST: i32 = 3;
        let federates = self.synchronization.progress(label).into_iter().map(|(federate, done)| {
            let status = if done { WAITING_FOR_THE_REST } else { MOVING_TO_IT };
            record([federate.to_value(), integer(status)])
        });
        let parameters =
            vec![("HLAsyncPointName", text(label)), ("HLAsyncPointFederates", array(federates))];
        ("HLAreportSynchronizationPointStatus", parameters)
    }
}

const CLASS_LIST: &str = "HLAinteractionClassList";

/// Handles of object classes and of interaction classes are encoded alike.
fn class_counts(counts: &Counts) -> Value {
    let entry = |(class, number)| record([ObjectClassHandle(class).to_value(), count(number)]);
    array(counts.iter().map(entry))
}

/// A report for each class, or one that says that there are none.
fn per_class(name: &'static str, classes: Vec<(ObjectClassHandle, Parameters)>) -> Reports {
    let number = ("HLAnumberOfClasses", count(classes.len()));
    if classes.is_empty() {
        return vec![(name, vec![number])];
    }
    let report = |(class, mut parameters): (ObjectClassHandle, Parameters)| {
        parameters.extend([number.clone(), ("HLAobjectClass", class.to_value())]);
        (name, parameters)
    };
    classes.into_iter().map(report).collect()
}

fn per_directed_class(
    name: &'static str,
    classes: impl Iterator<Item = (ObjectClassHandle, Vec<InteractionClassHandle>)>,
) -> Reports {
    let classes = classes.map(|(class, list)| (class, vec![(CLASS_LIST, handles(list))]));
    let mut reports = per_class(name, classes.collect());
    // Unlike a list of attributes, this one is there in the empty report too.
    if let [(_, parameters)] = &mut reports[..]
        && parameters.len() == 1
    {
        parameters.push((CLASS_LIST, array([])));
    }
    reports
}

fn module_report<'a>(
    command: &Command<'_>,
    module: impl FnOnce(usize) -> Option<&'a str>,
) -> Result<Reports, Fault> {
    let index = command.get("HLAFOMmoduleIndicator", decode::count)?;
    let data = text(module(index).unwrap_or_default());
    let parameters = vec![("HLAFOMmoduleIndicator", count(index)), ("HLAFOMmoduleData", data)];
    Ok(vec![("HLAreportFOMmoduleData", parameters)])
}
