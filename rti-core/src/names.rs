//! Object names that federates chose: who has reserved each, and which object bears it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rti_protocol::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Names {
    reserved: BTreeSet<Arc<str>>,
    by_holder: BTreeMap<FederateHandle, BTreeSet<Arc<str>>>,
    borne: BTreeMap<Arc<str>, ObjectInstanceHandle>,
}

impl Names {
    /// Reserves each name that is free. Returns those that were, and those that were not.
    pub fn reserve(
        &mut self,
        federate: FederateHandle,
        names: Vec<String>,
    ) -> Result<(Vec<String>, Vec<String>)> {
        if names.is_empty() {
            return Err(Error::NameSetWasEmpty("give at least one name to reserve".into()));
        }
        if let Some(name) = names.iter().find(|name| name.is_empty() || name.starts_with("HLA")) {
            let cause = format!(r#"an object name cannot be empty or begin with "HLA": {name:?}"#);
            return Err(Error::IllegalName(cause));
        }
        let held = self.by_holder.entry(federate).or_default();
        Ok(BTreeSet::from_iter(names).into_iter().partition(|name| {
            let name = Arc::<str>::from(name.as_str());
            !self.borne.contains_key(&name)
                && self.reserved.insert(name.clone())
                && held.insert(name)
        }))
    }

    pub fn release(&mut self, federate: FederateHandle, names: &[String]) -> Result<()> {
        names.iter().try_for_each(|name| self.reservation(federate, name).map(drop))?;
        let held = self.by_holder.entry(federate).or_default();
        for name in names {
            held.remove(name.as_str());
            self.reserved.remove(name.as_str());
        }
        Ok(())
    }

    pub fn left(&mut self, federate: FederateHandle) {
        for name in self.by_holder.remove(&federate).unwrap_or_default() {
            self.reserved.remove(&name);
        }
    }

    fn reservation(&self, federate: FederateHandle, name: &str) -> Result<&Arc<str>> {
        self.by_holder.get(&federate).and_then(|held| held.get(name)).ok_or_else(|| {
            Error::ObjectInstanceNameNotReserved(format!("this federate has not reserved {name:?}"))
        })
    }

    /// Gives a name that its registrar has reserved to a new object.
    pub fn assign(&mut self, name: &str, object: ObjectInstanceHandle) -> Result<Arc<str>> {
        let name = self.reservation(object.registrar, name)?.clone();
        if let Some(bearer) = self.borne.get(&name) {
            let cause = format!("object {bearer} is called {name:?}");
            return Err(Error::ObjectInstanceNameInUse(cause));
        }
        self.borne.insert(name.clone(), object);
        Ok(name)
    }

    /// The object that bore `name` is gone. A reservation of the name stays.
    pub fn vacate(&mut self, name: &str) {
        self.borne.remove(name);
    }

    pub fn bearer(&self, name: &str) -> Option<ObjectInstanceHandle> {
        self.borne.get(name).copied()
    }
}
