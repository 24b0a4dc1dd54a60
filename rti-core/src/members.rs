//! Who is joined, and who wants to hear when that changes.

use std::collections::{BTreeMap, BTreeSet};

use rti_protocol::*;

use crate::{ByFederate, Federates, Outbox};

#[derive(Debug, Default)]
pub struct Members {
    joined: ByFederate<Member>,
    by_name: BTreeMap<String, FederateHandle>,
    /// The names that each waiting federate has asked about.
    watches: ByFederate<BTreeSet<String>>,
    /// How many handles have been given out. They count from 1.
    issued: u32,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub federate_type: String,
    pub automatic_resign: ResignAction,
    /// Its reader has fallen behind, so best-effort data is not sent to it.
    pub congested: bool,
}

impl Members {
    /// The name that the next member gets if it asks for `wanted`.
    pub fn choose_name(&self, wanted: Option<String>) -> Result<String> {
        if self.issued == u32::MAX {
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

    pub fn add(&mut self, member: Member, out: &mut dyn Outbox) -> FederateHandle {
        self.issued += 1;
        let federate = FederateHandle(self.issued);
        self.tell_watchers(&member.name, true, out);
        self.by_name.insert(member.name.clone(), federate);
        self.joined.insert(federate, member);
        federate
    }

    pub fn remove(&mut self, federate: FederateHandle, out: &mut dyn Outbox) {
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

    fn tell_watchers(&self, name: &str, joined: bool, out: &mut dyn Outbox) {
        let watches = self.watches.iter().filter(|(_, names)| names.contains(name));
        let watchers: Federates = watches.map(|(&watcher, _)| watcher).collect();
        out.notify(&watchers, &Notice::Presence { name: name.to_owned(), joined });
    }

    pub fn contains(&self, federate: FederateHandle) -> bool {
        self.joined.contains_key(&federate)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FederateHandle, &Member)> {
        self.joined.iter().map(|(&federate, member)| (federate, member))
    }

    pub fn handles(&self) -> Federates {
        self.joined.keys().copied().collect()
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
