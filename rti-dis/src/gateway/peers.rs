//! The federation's other gateways. Of two on one network, the later leaves.

use std::{net::SocketAddr, time::Instant};

use federate_sdk::{Federate, FederateHandle};
use foldhash::HashMap;

use super::{Sides, classes::found};
use crate::{Error, Result};

/// Every gateway's type as a federate, and how its name begins.
pub const NAME: &str = "rti-dis";
/// How many answers are kept. A simulator may send each PDU from a new port.
const SOURCES: usize = 1 << 16;

/// The federate name of the gateway that sends from `source`.
pub fn name(source: SocketAddr) -> String {
    format!("{NAME}-{source}")
}

/// Whether each federate, and each source of PDUs, is a gateway.
#[derive(Default)]
pub struct Peers {
    producers: HashMap<FederateHandle, bool>,
    sources: HashMap<SocketAddr, bool>,
    announced: Option<Instant>,
}

impl Peers {
    pub async fn has_producer(
        &mut self,
        producer: FederateHandle,
        federate: &mut Federate,
    ) -> bool {
        if let Some(&is_gateway) = self.producers.get(&producer) {
            return is_gateway;
        }
        let name = federate.get_federate_name(producer).await;
        *self.producers.entry(producer).or_insert(name.is_ok_and(|name| name.starts_with(NAME)))
    }

    /// Whether a PDU of this exercise is from a later gateway. From an earlier one, it is an error.
    pub async fn has_source(&mut self, source: SocketAddr, sides: &mut Sides) -> Result<bool> {
        if let Some(&is_gateway) = self.sources.get(&source) {
            return Ok(is_gateway);
        }
        let other = found(sides.federate.get_federate_handle(name(source)).await)?;
        if let Some(other) = other {
            if sides.federate.membership().is_some_and(|own| other < own.federate) {
                return Err(Error::Redundant(source));
            }
            sides.exercise.announce(&mut sides.tally);
        }
        if self.sources.len() == SOURCES {
            self.sources.clear();
        }
        self.sources.insert(source, other.is_some());
        Ok(other.is_some())
    }

    /// Another gateway has what was heard here too. If it is on this network, it will hear this.
    pub fn suspect(&mut self, sides: &mut Sides) {
        if self.announced.is_none_or(|at| at.elapsed() >= sides.settings.heartbeat) {
            self.announced = Some(Instant::now());
            sides.exercise.announce(&mut sides.tally);
        }
    }
}
