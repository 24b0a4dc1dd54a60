//! Who is joined, and who wants to hear when that changes.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use rti_protocol::*;
use serde::{Deserialize, Serialize};

use crate::{ByFederate, Federates, advisories::Advisory, outbox::Post, unseen::Unseen};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Members {
    joined: ByFederate<Member>,
    by_name: BTreeMap<String, FederateHandle>,
    /// The names that each waiting federate has asked about.
    #[serde(default)]
    watches: ByFederate<BTreeSet<String>>,
    /// How many handles have been given out. They count from 1.
    issued: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub federate_type: String,
    pub automatic_resign: ResignAction,
    pub switches: Switches,
    pub unseen: Unseen,
    /// Its reader has fallen behind, so best-effort data is not sent to it.
    #[serde(default)]
    pub congested: bool,
    /// Its latest calls that failed, oldest first.
    #[serde(skip)]
    pub refusals: VecDeque<Refusal>,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub at: Duration,
    pub service: String,
    pub exception: &'static str,
    pub details: String,
}

/// A member's own switches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Switches {
    pub object_class_relevance: Advisory,
    pub attribute_relevance: Advisory,
    pub attribute_scope: Advisory,
    pub interaction_relevance: Advisory,
    pub convey_regions: bool,
    pub service_reporting: bool,
    pub exception_reporting: bool,
    pub service_reports_to_file: bool,
}

impl Member {
    pub fn new(name: String, federate_type: String, defaults: &fom::Switches) -> Self {
        let switches = Switches {
            object_class_relevance: Advisory::starting(defaults.object_class_relevance_advisory),
            attribute_relevance: Advisory::starting(defaults.attribute_relevance_advisory),
            // Auto-provide needs to know of everybody's scope.
            attribute_scope: match Advisory::starting(defaults.attribute_scope_advisory) {
                Advisory::Untracked if defaults.auto_provide => Advisory::Off,
                advisory => advisory,
            },
            interaction_relevance: Advisory::starting(defaults.interaction_relevance_advisory),
            convey_regions: defaults.convey_region_designator_sets,
            service_reporting: defaults.service_reporting,
            exception_reporting: defaults.exception_reporting,
            service_reports_to_file: defaults.send_service_reports_to_file,
        };
        let automatic_resign = defaults.automatic_resign_action;
        Self {
            name,
            federate_type,
            automatic_resign,
            switches,
            unseen: Unseen::default(),
            congested: false,
            refusals: VecDeque::new(),
        }
    }

    pub fn refused(&mut self, service: &str, error: &Error, at: Duration) {
        const KEPT: usize = 5;
        // Both can hold a federate's own text, of any length.
        let [service, details] =
            [service, error.details()].map(|it| it.chars().take(500).collect());
        if self.refusals.len() == KEPT {
            self.refusals.pop_front();
        }
        self.refusals.push_back(Refusal { at, service, exception: error.name(), details });
    }
}

impl Switches {
    pub fn get(&self, switch: FederateSwitch) -> bool {
        match switch {
            FederateSwitch::ObjectClassRelevanceAdvisory => self.object_class_relevance.is_on(),
            FederateSwitch::AttributeRelevanceAdvisory => self.attribute_relevance.is_on(),
            FederateSwitch::AttributeScopeAdvisory => self.attribute_scope.is_on(),
            FederateSwitch::InteractionRelevanceAdvisory => self.interaction_relevance.is_on(),
            FederateSwitch::ConveyRegionDesignatorSets => self.convey_regions,
            FederateSwitch::ServiceReporting => self.service_reporting,
            FederateSwitch::ExceptionReporting => self.exception_reporting,
            FederateSwitch::SendServiceReportsToFile => self.service_reports_to_file,
        }
    }

    /// An advisory that is switched on must be tracked already.
    pub fn set(&mut self, switch: FederateSwitch, on: bool) {
        match switch {
            FederateSwitch::ConveyRegionDesignatorSets => self.convey_regions = on,
            FederateSwitch::ServiceReporting => self.service_reporting = on,
            FederateSwitch::ExceptionReporting => self.exception_reporting = on,
            FederateSwitch::SendServiceReportsToFile => self.service_reports_to_file = on,
            _ => {
                if let Some(advisory) =
                    self.advisory(switch).filter(|advisory| advisory.is_tracked())
                {
                    *advisory = if on { Advisory::On } else { Advisory::Off };
                }
            }
        }
    }

    pub fn advisory(&mut self, switch: FederateSwitch) -> Option<&mut Advisory> {
        match switch {
            FederateSwitch::ObjectClassRelevanceAdvisory => Some(&mut self.object_class_relevance),
            FederateSwitch::AttributeRelevanceAdvisory => Some(&mut self.attribute_relevance),
            FederateSwitch::AttributeScopeAdvisory => Some(&mut self.attribute_scope),
            FederateSwitch::InteractionRelevanceAdvisory => Some(&mut self.interaction_relevance),
            _ => None,
        }
    }
}

impl Members {
    /// The name that the next member gets if it asks for `wanted`.
    pub fn choose_name(&self, wanted: Option<String>) -> Result<String> {
        // The MOM numbers a member's object one above its handle.
        if self.issued == u32::MAX - 1 {
            return Err(Error::RTIinternalError("this federation has used up its handles".into()));
        }
        let Some(name) = wanted.filter(|name| !name.is_empty()) else {
            let mut name = format!("HLAfederate{}", self.issued + 1);
            while self.by_name.contains_key(&name) {
                name.push('_');
            }
            return Ok(name);
        };
        if self.by_name.contains_key(&name) {
            return Err(Error::FederateNameAlreadyInUse(format!("{name:?} is joined already")));
        }
        Ok(name)
    }

    pub fn add(&mut self, member: Member, out: &mut Post<'_>) -> FederateHandle {
        self.issued += 1;
        let federate = FederateHandle(self.issued);
        self.tell_watchers(&member.name, true, out);
        self.by_name.insert(member.name.clone(), federate);
        self.joined.insert(federate, member);
        federate
    }

    pub fn remove(&mut self, federate: FederateHandle, out: &mut Post<'_>) {
        self.watches.shift_remove(&federate);
        if let Some(member) = self.joined.shift_remove(&federate) {
            self.by_name.remove(&member.name);
            self.tell_watchers(&member.name, false, out);
        }
    }

    /// Replaces `watcher`'s watch, and returns those of `names` that are not members.
    pub fn watch(&mut self, watcher: FederateHandle, mut names: Vec<String>) -> Vec<String> {
        self.watches.insert(watcher, names.iter().cloned().collect());
        names.retain(|name| !self.by_name.contains_key(name));
        names
    }

    pub fn forget_watches(&mut self) {
        self.watches.clear();
    }

    fn tell_watchers(&self, name: &str, joined: bool, out: &mut Post<'_>) {
        let watches = self.watches.iter().filter(|(_, names)| names.contains(name));
        let watchers: Federates = watches.map(|(&watcher, _)| watcher).collect();
        out.outbox.notify(&watchers, &Notice::Presence { name: name.to_owned(), joined });
    }

    pub fn contains(&self, federate: FederateHandle) -> bool {
        self.joined.contains_key(&federate)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FederateHandle, &Member)> {
        self.joined.iter().map(|(&federate, member)| (federate, member))
    }

    pub fn len(&self) -> usize {
        self.joined.len()
    }

    pub fn latest(&self) -> Option<FederateHandle> {
        self.joined.keys().next_back().copied()
    }

    pub fn handles(&self) -> Federates {
        self.joined.keys().copied().collect()
    }

    /// The members whose switches pass `test`.
    pub fn with(&self, test: impl Fn(&Switches) -> bool) -> Federates {
        self.iter().filter(|(_, member)| test(&member.switches)).map(|entry| entry.0).collect()
    }

    /// Checks that `federate` is or once was a member.
    pub fn check_issued(&self, federate: FederateHandle) -> Result<()> {
        if !(1..=self.issued).contains(&federate.0) {
            let cause = format!("no member of this federation ever had handle {federate}");
            return Err(Error::InvalidFederateHandle(cause));
        }
        Ok(())
    }

    pub fn handle_of(&self, name: &str) -> Result<FederateHandle> {
        let found = self.by_name.get(name).copied();
        found.ok_or_else(|| Error::NameNotFound(format!("no member is called {name:?}")))
    }

    pub fn name_of(&self, federate: FederateHandle) -> Result<String> {
        self.check_issued(federate)?;
        let name = self.joined.get(&federate).map(|member| member.name.clone());
        name.ok_or_else(|| Error::FederateHandleNotKnown(format!("federate {federate} has left")))
    }
}

impl std::ops::Index<FederateHandle> for Members {
    type Output = Member;

    fn index(&self, federate: FederateHandle) -> &Member {
        &self.joined[&federate]
    }
}

impl std::ops::IndexMut<FederateHandle> for Members {
    fn index_mut(&mut self, federate: FederateHandle) -> &mut Member {
        &mut self.joined[&federate]
    }
}
