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

/// The reports of one class that answer a request.
type Reports = Vec<Parameters>;

impl Federation {
    pub(super) fn answer(
        &mut self,
        federate: FederateHandle,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let mut send = |name: &str, reports: &dyn Fn(&Self, FederateHandle) -> Reports| {
            self.report(Some(federate), name, |this| reports(this, federate), out);
        };
        match command.name {
            "HLArequestPublications" => {
                send("HLAreportObjectClassPublication", &Self::published_objects);
                send("HLAreportInteractionPublication", &Self::published_interactions);
                send("HLAreportDirectedInteractionPublication", &Self::published_directed);
            }
            "HLArequestSubscriptions" => {
                send("HLAreportObjectClassSubscription", &Self::subscribed_objects);
                send("HLAreportInteractionSubscription", &Self::subscribed_interactions);
                send("HLAreportDirectedInteractionSubscription", &Self::subscribed_directed);
            }
            "HLArequestObjectInstanceInformation" => {
                let object = command.handle("HLAobjectInstance")?;
                send(&command.report(), &|this, of| vec![this.object_report(of, object)]);
            }
            "HLArequestFOMmoduleData" => {
                let index = command.get(MODULE, decode::count)?;
                send(&command.report(), &|this, of| {
                    module_report(index, this.mom.module_text(of, index))
                });
            }
            "HLArequestObjectInstancesThatCanBeDeleted" => {
                send(&command.report(), &|this, of| object_counts(&this.deletable(of)));
            }
            _ => {
                let reports = traffic_reports(command)?;
                send(&command.report(), &|this, of| reports(command, &this.mom[of].traffic));
            }
        }
        Ok(())
    }

    pub(super) fn answer_for_federation(
        &mut self,
        command: &Command<'_>,
        out: &mut Post<'_>,
    ) -> Result<(), Fault> {
        let mut send =
            |reports: &dyn Fn(&Self) -> Reports| self.report(None, &command.report(), reports, out);
        match command.name {
            "HLArequestSynchronizationPoints" => send(&|this| {
                vec![vec![("HLAsyncPoints", array(this.synchronization.labels().map(text)))]]
            }),
            "HLArequestSynchronizationPointStatus" => {
                // The request of the 2010 edition names no point.
                let named = command.optional("HLAsyncPointName", decode::text)?;
                send(&|this| {
                    let all = || this.synchronization.labels().collect();
                    let labels = named.as_deref().map_or_else(all, |name| vec![name]);
                    let labels = if labels.is_empty() { vec![""] } else { labels };
                    labels.into_iter().map(|label| this.point_report(label)).collect()
                });
            }
            "HLArequestFOMmoduleData" => {
                let index = command.get(MODULE, decode::count)?;
                send(&|this| {
                    module_report(index, this.model.modules().get(index).map(|it| it.text()))
                });
            }
            "HLArequestMIMdata" => {
                send(&|this| vec![vec![("HLAMIMdata", text(this.model.mim_text()))]])
            }
            _ => return Err(command.unknown()),
        }
        Ok(())
    }

    fn published_objects(&self, federate: FederateHandle) -> Reports {
        let classes = self.declarations[federate].publications.object_classes();
        per_class(classes.map(|(class, attributes)| {
            (class, vec![("HLAattributeList", handles(attributes.attributes()))])
        }))
    }

    fn published_interactions(&self, federate: FederateHandle) -> Reports {
        let classes = self.declarations[federate].publications.interaction_classes();
        vec![vec![(CLASS_LIST, handles(classes))]]
    }

    fn published_directed(&self, federate: FederateHandle) -> Reports {
        let mut directed = BTreeMap::<_, Vec<_>>::new();
        for (interaction, class) in self.declarations[federate].publications.directed_interactions()
        {
            directed.entry(class).or_default().push(interaction);
        }
        per_directed_class(directed.into_iter())
    }

    fn subscribed_objects(&self, federate: FederateHandle) -> Reports {
        let parts = self.fdd.object_classes().flat_map(|(class, _)| {
            [true, false].map(|active| Some((class, self.subscription(federate, class, active)?)))
        });
        per_class(parts.flatten())
    }

    fn subscribed_interactions(&self, federate: FederateHandle) -> Reports {
        let classes = self.fdd.interaction_classes().filter_map(|(class, _)| {
            let active =
                self.declarations.interactions.all(federate, class).map(|it| it.active).max()?;
            Some(record([class.to_value(), integer(active)]))
        });
        vec![vec![(CLASS_LIST, array(classes))]]
    }

    fn subscribed_directed(&self, federate: FederateHandle) -> Reports {
        per_directed_class(self.fdd.object_classes().filter_map(|(class, _)| {
            let interactions = self.declarations.directed.all(federate, class).next()?;
            Some((class, interactions.keys().copied().collect()))
        }))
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

    fn object_report(&self, federate: FederateHandle, object: ObjectInstanceHandle) -> Parameters {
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
        parameters
    }

    fn point_report(&self, label: &str) -> Parameters {
        const MOVING_TO_IT: i32 = 2;
        const WAITING_FOR_THE_REST: i32 = 3;
        let federates = self.synchronization.progress(label).into_iter().map(|(federate, done)| {
            let status = if done { WAITING_FOR_THE_REST } else { MOVING_TO_IT };
            record([federate.to_value(), integer(status)])
        });
        vec![("HLAsyncPointName", text(label)), ("HLAsyncPointFederates", array(federates))]
    }
}

impl Command<'_> {
    /// The name of the report, for a request that has only one.
    fn report(&self) -> String {
        self.name.replacen("HLArequest", "HLAreport", 1)
    }
}

const CLASS_LIST: &str = "HLAinteractionClassList";
const MODULE: &str = "HLAFOMmoduleIndicator";

/// How to answer a request for counts of a member's traffic.
fn traffic_reports(command: &Command<'_>) -> Result<fn(&Command<'_>, &Traffic) -> Reports, Fault> {
    const INTERACTIONS: &str = "HLAinteractionCounts";
    fn tally(command: &Command<'_>, parameter: &'static str, tally: &Tally) -> Reports {
        let report = |(by, counts)| {
            let by = transportation(by, &command.fdd, command.edition);
            vec![("HLAtransportation", by), (parameter, class_counts(counts))]
        };
        tally.iter().map(report).collect()
    }
    Ok(match command.name.trim_start_matches("HLArequest") {
        "ObjectInstancesUpdated" => |_, all| object_counts(&all.objects_updated),
        "ObjectInstancesReflected" => |_, all| object_counts(&all.objects_reflected),
        "UpdatesSent" => |it, all| tally(it, "HLAupdateCounts", &all.updates_sent),
        "ReflectionsReceived" => |it, all| tally(it, "HLAreflectCounts", &all.reflections_received),
        "InteractionsSent" => |it, all| tally(it, INTERACTIONS, &all.interactions_sent),
        "InteractionsReceived" => |it, all| tally(it, INTERACTIONS, &all.interactions_received),
        "DirectedInteractionsSent" => |it, all| tally(it, INTERACTIONS, &all.directed_sent),
        "DirectedInteractionsReceived" => |it, all| tally(it, INTERACTIONS, &all.directed_received),
        _ => return Err(command.unknown()),
    })
}

fn object_counts(counts: &Counts) -> Reports {
    vec![vec![("HLAobjectInstanceCounts", class_counts(counts))]]
}

/// Handles of object classes and of interaction classes are encoded alike.
fn class_counts(counts: &Counts) -> Value {
    let entry = |(class, number)| record([ObjectClassHandle(class).to_value(), count(number)]);
    array(counts.iter().map(entry))
}

/// A report for each class, or one that says that there are none.
fn per_class(classes: impl Iterator<Item = (ObjectClassHandle, Parameters)>) -> Reports {
    let classes = Vec::from_iter(classes);
    let number = ("HLAnumberOfClasses", count(classes.len()));
    if classes.is_empty() {
        return vec![vec![number]];
    }
    let report = |(class, mut parameters): (ObjectClassHandle, Parameters)| {
        parameters.extend([number.clone(), ("HLAobjectClass", class.to_value())]);
        parameters
    };
    classes.into_iter().map(report).collect()
}

fn per_directed_class(
    classes: impl Iterator<Item = (ObjectClassHandle, Vec<InteractionClassHandle>)>,
) -> Reports {
    let mut reports =
        per_class(classes.map(|(class, list)| (class, vec![(CLASS_LIST, handles(list))])));
    // Unlike a list of attributes, this one is there in the empty report too.
    if let [parameters] = &mut reports[..]
        && parameters.len() == 1
    {
        parameters.push((CLASS_LIST, array([])));
    }
    reports
}

fn module_report(index: usize, module: Option<&str>) -> Reports {
    vec![vec![(MODULE, count(index)), ("HLAFOMmoduleData", text(module.unwrap_or_default()))]]
}
