//! One membership of the federation: where each PDU and each callback goes.

use std::{collections::HashMap, time::Instant};

use dis_rs::model::PduBody;
use federate_sdk::{Callback, Federate, FederateHandle};

use super::{NAME, Sides, bridge::Bridge, events::Events, proxies::Report};
use crate::{
    Error, Result,
    counts::Skip,
    dis::{self, Datagram, Pdu, Stamp},
    rpr::{Entity, Key, Presence, Radio},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Running,
    /// During a save or a restore, PDUs wait in the queue.
    Held,
    Restored,
}

pub struct Session {
    pub phase: Phase,
    /// All that arrived before this has been handled. Silence is measured up to here.
    pub heard_until: Instant,
    entities: Bridge<Entity>,
    radios: Bridge<Radio>,
    events: Events,
    are_gateways: HashMap<FederateHandle, bool>,
}

impl Session {
    pub async fn declare(Sides { federate, settings, .. }: &mut Sides) -> Result<Self> {
        let mut lacking = Vec::new();
        let entities = Bridge::declare(federate, &mut lacking).await?;
        let radios = Bridge::declare(federate, &mut lacking).await?;
        let events = Events::declare(federate, &mut lacking).await?;
        if entities.classes.is_empty() && radios.classes.is_empty() && events.is_empty() {
            return Err(Error::NotRpr(settings.federation.clone()));
        }
        if !lacking.is_empty() {
            tracing::warn!(
                "the federation lacks {}; all are in the modules Base, Physical, Warfare, \
                 Communication, SIMAN and SE of the RPR FOM 2.0, which --fom adds",
                lacking.join(", ")
            );
        }
        let (heard_until, are_gateways) = (Instant::now(), HashMap::new());
        Ok(Self { phase: Phase::Running, heard_until, entities, radios, events, are_gateways })
    }

    pub async fn hear(&mut self, datagram: &Datagram, sides: &mut Sides) -> Result<()> {
        self.heard_until = datagram.arrived;
        for bytes in dis::split(&datagram.bytes) {
            let skip = match bytes.and_then(|bytes| sides.exercise.admit(bytes, datagram.source)) {
                Ok((pdu, stamp)) => self.carry(pdu, stamp, datagram.arrived, sides).await?,
                Err(skip) => Some(skip),
            };
            match skip {
                Some(skip) => sides.tally.skip(skip, datagram.source),
                None => sides.tally.counts.from_dis += 1,
            }
        }
        Ok(())
    }

    /// Passes a PDU on to the federation, or tells why not.
    async fn carry(
        &mut self,
        pdu: Pdu,
        stamp: Stamp,
        arrived: Instant,
        sides: &mut Sides,
    ) -> Result<Option<Skip>> {
        let unmapped = |cause| Ok(Some(Skip::Unmapped(cause)));
        let (key, (state, presence)) = match &pdu {
            Pdu::EntityState { body, marking, capabilities } => {
                (Key::entity(body.entity_id), Entity::of(body, *marking, *capabilities))
            }
            Pdu::Plain(PduBody::EntityStateUpdate(update)) => {
                let key = Key::entity(update.entity_id);
                let Some(state) = self.entities.proxies.state(key) else {
                    return unmapped(format!("an update of {key} before its Entity State"));
                };
                (key, state.clone().updated(update))
            }
            Pdu::Transmitter { body, modulation, pattern } => {
                let key = Key::radio(body.radio_reference_id, body.radio_number);
                let state = Radio::of(body, *modulation, pattern, &sides.names);
                let report = Report { state, stamp, arrived };
                return self.radios.hear(key, report, Presence::Active, sides).await;
            }
            _ => {
                let Some((class, values)) = self.events.interaction(&pdu, &sides.names) else {
                    return unmapped(format!("the federation has no class for {}", pdu.kind()));
                };
                sides.federate.send_interaction(class, values, stamp.tag()).await?;
                return Ok(None);
            }
        };
        self.entities.hear(key, Report { state, stamp, arrived }, presence, sides).await
    }

    pub async fn take(&mut self, callback: Callback, sides: &mut Sides) -> Result<()> {
        let federate = &mut sides.federate;
        match callback {
            Callback::ReceiveInteraction { class, values, tag, delivery } => {
                let is_relayed = self.is_gateway(delivery.producer, federate).await;
                let Sides { exercise, names, tally, .. } = sides;
                match self.events.pdu(class, &values, names) {
                    Some(Ok(pdu)) if is_relayed => exercise.relay(pdu, Stamp::of_tag(&tag), tally),
                    Some(Ok(pdu)) => exercise.send(pdu, Stamp::of_tag(&tag), tally),
                    Some(Err(skip)) => tally.skip(skip, "an interaction"),
                    None => {}
                }
            }
            // The rest of the federation must never have to wait for the gateway.
            Callback::AnnounceSynchronizationPoint { label, .. } => {
                answered(federate.synchronization_point_achieved(label, true).await);
            }
            Callback::RequestAttributeOwnershipRelease { object, attributes, .. } => {
                answered(federate.attribute_ownership_release_denied(object, attributes, "").await);
            }
            Callback::InitiateFederateSave { .. } => {
                self.phase = Phase::Held;
                answered(federate.federate_save_begun().await);
                answered(federate.federate_save_complete().await);
            }
            Callback::FederationRestoreBegun {} => self.phase = Phase::Held,
            Callback::InitiateFederateRestore { .. } => {
                answered(federate.federate_restore_complete().await);
            }
            Callback::FederationSaved {}
            | Callback::FederationNotSaved { .. }
            | Callback::FederationNotRestored { .. } => self.phase = Phase::Running,
            Callback::FederationRestored {} => self.phase = Phase::Restored,
            Callback::CallRefused { error } => {
                sides.tally.skip(Skip::Dropped(error.to_string()), "the RTI");
            }
            Callback::ConnectionLost { reason } | Callback::FederateResigned { reason } => {
                return Err(Error::Ended(reason));
            }
            callback => {
                self.entities.take(&callback, sides).await?;
                self.radios.take(&callback, sides).await?;
            }
        }
        Ok(())
    }

    pub async fn tick(&mut self, now: Instant, sides: &mut Sides) -> Result<()> {
        sides.exercise.age(now);
        self.entities.tick(now, self.heard_until, self.phase, sides).await?;
        self.radios.tick(now, self.heard_until, self.phase, sides).await
    }

    /// Tells DIS that the federation's objects are gone.
    pub fn withdraw(&mut self, sides: &mut Sides) {
        self.entities.reflections.withdraw(sides);
        self.radios.reflections.withdraw(sides);
        sides.exercise.flush(&mut sides.tally);
    }

    async fn is_gateway(&mut self, producer: FederateHandle, federate: &mut Federate) -> bool {
        if let Some(&is_gateway) = self.are_gateways.get(&producer) {
            return is_gateway;
        }
        let name = federate.get_federate_name(producer).await;
        *self.are_gateways.entry(producer).or_insert(name.is_ok_and(|name| name.starts_with(NAME)))
    }
}

/// What an answer is about may be over by the time that it arrives, which is no reason to stop.
fn answered(outcome: federate_sdk::Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("{error}");
    }
}
