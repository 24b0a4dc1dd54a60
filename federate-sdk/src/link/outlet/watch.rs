//! Leaving a node of a cluster that has fallen silent, for one that has not.
//!
//! If all are silent it is NATS that is away. The session then waits where it is, however long that takes.

use std::{
    io,
    sync::{Arc, Weak},
    thread,
};

use rti_protocol::wire::pulse;

use super::{Health, Outlet};
use crate::link::{Address, pulse::Pulse};

impl Outlet {
    /// With several nodes to choose from, has a thread listen to the present one's pulse.
    pub(super) fn watch_node(self: &Arc<Self>) -> io::Result<()> {
        if self.address.nodes() > 1 {
            let (outlet, address) = (Arc::downgrade(self), self.address.clone());
            let watch = move || keep_watch(&outlet, &address);
            thread::Builder::new().name("federate-watch".into()).spawn(watch)?;
        }
        Ok(())
    }
}

fn keep_watch(outlet: &Weak<Outlet>, address: &Address) -> Option<()> {
    let present = || {
        let outlet = outlet.upgrade()?;
        let state = outlet.state.lock();
        (!matches!(state.health, Health::Down(_))).then_some(state.node)
    };
    loop {
        let node = present()?;
        if let Ok(pulse) = Pulse::of(address, node) {
            while present()? == node && pulse.beat().is_ok() {}
            continue;
        }
        let other = address.nodes_from(node).skip(1).find(|&it| Pulse::of(address, it).is_ok());
        // After an outage of NATS, the nodes come back within this much of each other.
        thread::sleep(2 * pulse::PERIOD);
        let Some(other) = other.filter(|_| Pulse::of(address, node).is_err()) else { continue };
        let outlet = outlet.upgrade()?;
        let state = &mut *outlet.state.lock();
        if state.node == node {
            state.node = other;
            outlet.dropped(state, "the RTI's node has fallen silent".into());
        }
    }
}
