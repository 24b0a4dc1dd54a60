//! The names that the gateway has reserved for DIS entities and radios.
//!
//! Each is released once it is used: a live object guards its name, and a reservation would outlast it.

use federate_sdk::Federate;
use foldhash::HashSet;

use crate::{Result, rpr::Key};

#[derive(Default)]
pub struct Reservations {
    /// Asked for on behalf of PDUs that are still waiting.
    ahead: HashSet<String>,
    held: HashSet<String>,
    /// A name has been needed that was not asked for ahead, so more newcomers are likely.
    has_missed: bool,
}

impl Reservations {
    /// Gives the name of `key`, having asked for it. Registering tells whether it was granted.
    pub async fn reserve(&mut self, key: Key, federate: &mut Federate) -> Result<String> {
        let name = key.to_string();
        if !self.ahead.remove(&name) {
            self.has_missed = true;
            federate.reserve_object_instance_name(&name).await?;
        }
        Ok(name)
    }

    /// Looking ahead reads each PDU twice, so it is done only while objects are appearing.
    pub fn wants_foresight(&mut self) -> bool {
        std::mem::take(&mut self.has_missed) && self.ahead.is_empty()
    }

    /// Asks in one call for the names of the next PDUs' `newcomers`.
    pub async fn reserve_ahead(
        &mut self,
        newcomers: impl Iterator<Item = Key>,
        federate: &mut Federate,
    ) -> Result<()> {
        self.ahead.extend(newcomers.map(|key| key.to_string()));
        if !self.ahead.is_empty() {
            federate.reserve_multiple_object_instance_names(&self.ahead).await?;
        }
        Ok(())
    }

    /// Those PDUs have been handled, so the names that are left are not needed.
    pub fn forget_ahead(&mut self) {
        self.ahead.clear();
    }

    pub fn granted(&mut self, names: impl IntoIterator<Item = String>) {
        self.held.extend(names);
    }

    pub async fn release(&mut self, federate: &mut Federate) -> Result<()> {
        let used = Vec::from_iter(self.held.extract_if(|name| !self.ahead.contains(name)));
        if !used.is_empty() {
            federate.release_multiple_object_instance_names(used).await?;
        }
        Ok(())
    }
}
