//! One federate of a replay, and how it answers its callbacks so as to hold nobody up.

use std::{collections::HashSet, time::Duration};

use federate_sdk::{blocking::Federate, *};

pub struct Player {
    pub federate: Federate,
    /// The points that it achieves only when the replay gets there.
    pub appointments: HashSet<String>,
    awaited: Option<Awaited>,
    /// A save or a restore is under way.
    is_halted: bool,
}

enum Awaited {
    Grant,
    Point(String),
}

impl Player {
    pub fn new(federate: Federate) -> Self {
        Self { federate, appointments: HashSet::new(), awaited: None, is_halted: false }
    }

    /// Whether it needs a callback before the replay can go on.
    pub fn is_waiting(&self) -> bool {
        self.is_halted || self.awaited.is_some()
    }

    pub fn request(&mut self, time: LogicalTime) -> Result<()> {
        self.awaited = Some(Awaited::Grant);
        self.federate.time_advance_request_available(time)
    }

    pub fn achieve(&mut self, label: &str) -> Result<()> {
        self.awaited = Some(Awaited::Point(label.into()));
        // If somebody else has registered it, this only causes a callback.
        self.federate.register_federation_synchronization_point(label, "")?;
        self.federate.synchronization_point_achieved(label, true)
    }

    /// Answers all the callbacks that are there.
    pub fn attend(&mut self) -> Result<()> {
        while self.listen(Duration::ZERO)? {}
        Ok(())
    }

    /// Answers the next callback, and says whether there was one.
    pub fn listen(&mut self, timeout: Duration) -> Result<bool> {
        use Callback::*;
        let Some(callback) = self.federate.next_callback_within(timeout)? else { return Ok(false) };
        match (callback, &self.awaited) {
            (TimeAdvanceGrant { .. }, Some(Awaited::Grant)) => self.awaited = None,
            (FederationSynchronized { label, .. }, Some(Awaited::Point(it))) if label == *it => {
                self.awaited = None;
            }
            (AnnounceSynchronizationPoint { label, .. }, _)
                if !self.appointments.contains(&label) =>
            {
                self.federate.synchronization_point_achieved(label, true)?;
            }
            // The answers to these are refused if it has failed already. Its end is told either way.
            (InitiateFederateSave { .. }, _) => {
                self.is_halted = true;
                _ = self.federate.federate_save_begun();
                _ = self.federate.federate_save_complete();
            }
            (FederationRestoreBegun {}, _) => self.is_halted = true,
            // A replay cannot go back.
            (InitiateFederateRestore { .. }, _) => {
                _ = self.federate.federate_restore_not_complete()
            }
            (FederationSaved {} | FederationNotSaved { .. } | FederationNotRestored { .. }, _) => {
                self.is_halted = false;
            }
            (FederateResigned { reason }, _) => {
                return Err(Error::FederateNotExecutionMember(reason));
            }
            _ => {}
        }
        Ok(true)
    }
}
