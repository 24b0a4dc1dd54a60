//! Where the engine's output goes.

use std::collections::BTreeMap;

use rti_protocol::{Callback, FederateHandle, Notice};
use serde::{Deserialize, Serialize};

use crate::Federates;

/// Takes what a federation has to tell its members, keeping each member's share in order, and what
/// it asks of the world around it.
pub trait Outbox {
    /// Sends the same callback to all of `receivers`, so that it need be encoded only once.
    fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback);

    /// Sends the same notice to all of `receivers`.
    fn notify(&mut self, receivers: &[FederateHandle], notice: &Notice);

    /// A restore has given every member a new handle. Each pair is the old one and the new one.
    fn rebind(&mut self, handles: &[(FederateHandle, FederateHandle)]);

    /// A member has been resigned by another's call. It is sent nothing more.
    fn dismiss(&mut self, _federate: FederateHandle) {}

    /// Asks for work on the disk.
    fn storage(&mut self, request: Storage);
}

/// What a federation asks of the disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    /// Store a save durably, or leave the one with this label as it is. Answer with
    /// [`Federation::stored`](crate::Federation::stored).
    Store {
        /// The save's label.
        label: String,
        /// The save.
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Read a save. Answer with [`Federation::loaded`](crate::Federation::loaded).
    Load {
        /// The save's label.
        label: String,
    },
    /// Append to the file of service reports. It needs no answer.
    Report {
        /// One report, with its line break.
        line: String,
    },
}

/// Output that is kept until something else has gone ahead of it, or to be looked through.
#[derive(Default)]
pub struct Recording(Vec<Output>);

enum Output {
    Callback(Federates, Callback),
    Notice(Federates, Notice),
    Rebind(Vec<(FederateHandle, FederateHandle)>),
    Dismiss(FederateHandle),
    Storage(Storage),
}

impl Recording {
    /// The handle that a member has after this output, given the one that it had before.
    pub fn rebound(&self, federate: FederateHandle) -> FederateHandle {
        let new = self.0.iter().find_map(|output| match output {
            Output::Rebind(handles) => handles.iter().find(|pair| pair.0 == federate),
            _ => None,
        });
        new.map_or(federate, |pair| pair.1)
    }

    /// Passes everything on, and shows each callback to `see` once for each of its receivers.
    pub fn replay(self, to: &mut dyn Outbox, mut see: impl FnMut(FederateHandle, &Callback)) {
        for output in self.0 {
            match output {
                Output::Callback(receivers, callback) => {
                    receivers.iter().for_each(|&receiver| see(receiver, &callback));
                    to.broadcast(&receivers, &callback);
                }
                Output::Notice(receivers, notice) => to.notify(&receivers, &notice),
                Output::Rebind(handles) => to.rebind(&handles),
                Output::Dismiss(federate) => to.dismiss(federate),
                Output::Storage(request) => to.storage(request),
            }
        }
    }
}

impl Outbox for Recording {
    fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback) {
        self.0.push(Output::Callback(receivers.into(), callback.clone()));
    }

    fn notify(&mut self, receivers: &[FederateHandle], notice: &Notice) {
        self.0.push(Output::Notice(receivers.into(), notice.clone()));
    }

    fn rebind(&mut self, handles: &[(FederateHandle, FederateHandle)]) {
        self.0.push(Output::Rebind(handles.into()));
    }

    fn dismiss(&mut self, federate: FederateHandle) {
        self.0.push(Output::Dismiss(federate));
    }

    fn storage(&mut self, request: Storage) {
        self.0.push(Output::Storage(request));
    }
}

/// The callbacks that are kept back from each federate that is saving or restoring.
pub type Deferred = BTreeMap<FederateHandle, Vec<Callback>>;

/// The way out for the engine's own use. It keeps ordinary callbacks from those who must not get
/// any just now, so that no service has to think of that.
pub struct Post<'a> {
    pub outbox: &'a mut dyn Outbox,
    pub deferred: Deferred,
}

impl Post<'_> {
    #[inline]
    pub fn broadcast(&mut self, receivers: &[FederateHandle], callback: &Callback) {
        if self.deferred.is_empty() {
            return self.outbox.broadcast(receivers, callback);
        }
        let mut now = Federates::new();
        for receiver in receivers {
            match self.deferred.get_mut(receiver) {
                Some(later) => later.push(callback.clone()),
                None => now.push(*receiver),
            }
        }
        self.outbox.broadcast(&now, callback);
    }

    pub fn send(&mut self, receiver: FederateHandle, callback: Callback) {
        self.broadcast(&[receiver], &callback);
    }

    /// Sends a callback that gets through to a federate that is saving or restoring.
    pub fn send_now(&mut self, receiver: FederateHandle, callback: Callback) {
        self.outbox.broadcast(&[receiver], &callback);
    }

    pub fn defer(&mut self, federate: FederateHandle) {
        self.deferred.entry(federate).or_default();
    }

    pub fn resume(&mut self, federate: FederateHandle) {
        for callback in self.deferred.remove(&federate).unwrap_or_default() {
            self.send_now(federate, callback);
        }
    }
}
