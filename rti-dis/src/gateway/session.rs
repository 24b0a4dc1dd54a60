//! One membership of the federation: where each PDU and each callback goes.

use std::{collections::VecDeque, net::SocketAddr, time::Instant};

use dis_rs::model::PduBody;
use federate_sdk::Callback;

use super::{Sides, bridge::Bridge, events::Events, peers::Peers, proxies::Report};
use crate::{
    Error, Result,
    counts::Skip,
    dis::{self, Datagram, Header, Pdu, Stamp},
    rpr::{Entity, Key, Presence, Radio},
};

/// How many names are reserved in one call.
const NEWCOMERS: usize = 4096;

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
    peers: Peers,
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
        let (heard_until, peers) = (Instant::now(), Peers::default());
        Ok(Self { phase: Phase::Running, heard_until, entities, radios, events, peers })
    }

    /// Saves each new entity or radio among `datagrams` its round trips to the RTI.
    pub async fn foresee(&self, datagrams: &VecDeque<Datagram>, sides: &mut Sides) -> Result<()> {
        let Sides { federate, reservations, names, settings, .. } = sides;
        let pdus = datagrams.iter().flat_map(|datagram| dis::split(&datagram.bytes)).flatten();
        let pdus =
            pdus.filter(|pdu| Header::read(pdu).is_ok_and(|it| it.exercise == settings.exercise));
        let newcomers = pdus.filter_map(|pdu| Key::of_pdu(&Pdu::read(pdu).ok()?)).filter(|&key| {
            let (entities, radios) = (&self.entities.proxies, &self.radios.proxies);
            !(entities.is_heard(key) || radios.is_heard(key) || names.is_native(key))
        });
        reservations.reserve_ahead(newcomers.take(NEWCOMERS), federate).await
    }

    pub async fn hear(&mut self, datagram: &Datagram, sides: &mut Sides) -> Result<()> {
        let &Datagram { source, arrived, .. } = datagram;
        self.heard_until = arrived;
        for bytes in dis::split(&datagram.bytes) {
            let skip = match self.admit(bytes, source, sides).await? {
                Ok((pdu, stamp)) => self.carry(pdu, stamp, arrived, sides).await?,
                Err(skip) => Some(skip),
            };
            if let Some(Skip::Taken(_)) = skip {
                self.peers.suspect(sides);
            }
            match skip {
                Some(skip) => sides.tally.skip(skip, source),
                None => sides.tally.counts.from_dis += 1,
            }
        }
        Ok(())
    }

    /// Reads a PDU, if it is from a simulator of this exercise.
    async fn admit(
        &mut self,
        bytes: Result<&[u8], Skip>,
        source: SocketAddr,
        sides: &mut Sides,
    ) -> Result<Result<(Pdu, Stamp), Skip>> {
        let admitted = bytes.and_then(|bytes| Ok((bytes, sides.exercise.admit(bytes, source)?)));
        Ok(match admitted {
            Ok(_) if self.peers.has_source(source, sides).await? => Err(Skip::Echo),
            Ok((bytes, stamp)) => sides.exercise.read(bytes).map(|pdu| (pdu, stamp)),
            Err(skip) => Err(skip),
        })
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
        let (key, (state, presence)) = match (&pdu, Key::of_pdu(&pdu)) {
            (Pdu::EntityState { body, marking, capabilities }, Some(key)) => {
                (key, Entity::of(body, *marking, *capabilities))
            }
            (Pdu::Plain(PduBody::EntityStateUpdate(update)), Some(key)) => {
                let Some(state) = self.entities.proxies.state(key) else {
                    return unmapped(format!("an update of {key} before its Entity State"));
                };
                (key, state.clone().updated(update))
            }
            (Pdu::Transmitter { body, modulation, pattern }, Some(key)) => {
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
                let is_relayed = self.peers.has_producer(delivery.producer, federate).await;
                let (Sides { exercise, names, tally, .. }, stamp) =
                    (&mut *sides, Stamp::of_tag(&tag));
                match self.events.pdu(class, &values, names) {
                    Some(Ok(pdu)) if is_relayed => {
                        if let Err(echo) = exercise.relay(pdu, stamp, tally) {
                            tally.skip(echo, "an interaction");
                            self.peers.suspect(sides);
                        }
                    }
                    Some(Ok(pdu)) => exercise.send(pdu, stamp, tally),
                    Some(Err(skip)) => tally.skip(skip, "an interaction"),
                    None => {}
                }
            }
            Callback::ObjectInstanceNameReservationSucceeded { name } => {
                sides.reservations.granted([name]);
            }
            Callback::MultipleObjectInstanceNameReservationSucceeded { names } => {
                sides.reservations.granted(names);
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
        if self.phase == Phase::Running {
            sides.reservations.release(&mut sides.federate).await?;
        }
        self.entities.tick(now, self.heard_until, self.phase, sides).await?;
        self.radios.tick(now, self.heard_until, self.phase, sides).await
    }

    /// Tells DIS that the federation's objects are gone.
    pub fn withdraw(&mut self, sides: &mut Sides) {
        self.entities.reflections.withdraw(sides);
        self.radios.reflections.withdraw(sides);
        sides.exercise.flush(&mut sides.tally);
    }
}

/// What an answer is about may be over by the time that it arrives, which is no reason to stop.
fn answered(outcome: federate_sdk::Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("{error}");
    }
}
