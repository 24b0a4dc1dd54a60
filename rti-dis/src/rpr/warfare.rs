//! The Fire, Detonation and Collision PDUs, and their interactions.

use dis_rs::{
    collision::model as collision,
    detonation::model::{self as detonation, DetonationDescriptor},
    fire::model::{self as fire, FireDescriptor},
    model::{self as dis, MunitionDescriptor, PduBody},
};
use federate_sdk::encoding::Encoding;

use super::{Event, Key, Names, datatypes::*, record::record};
use crate::{counts::Skip, dis::Pdu};

/// DIS counts an application's events. The RPR FOM names an object of that application instead.
#[derive(Clone, Default, PartialEq, Encoding)]
struct EventId {
    count: u16,
    #[hla(with = ObjectName)]
    issuer: String,
}

impl EventId {
    fn of(event: dis::EventId, actor: dis::EntityId, names: &Names) -> Self {
        let issuer = if event.simulation_address == actor.simulation_address {
            names.entity_name(actor)
        } else {
            Key::entity(dis::EntityId::new_simulation_identifier(event.simulation_address))
                .to_string()
        };
        Self { count: event.event_id, issuer }
    }

    fn dis(&self, actor: &str, names: &Names) -> dis::EventId {
        let issuer = names.key(&self.issuer).map_or_else(|| names.entity(actor), |key| key.entity);
        dis::EventId::new(issuer.site, issuer.application, self.count)
    }
}

record!(Descriptor {
    munition_type: EntityType = "MunitionType",
    warhead: u16 = "WarheadType",
    fuse: u16 = "FuseType",
    quantity: u16 = "QuantityFired",
    rate: u16 = "RateOfFire",
});

impl Descriptor {
    fn of(munition: &MunitionDescriptor) -> Self {
        Self {
            munition_type: munition.entity_type.into(),
            warhead: munition.warhead.into(),
            fuse: munition.fuse.into(),
            quantity: munition.quantity,
            rate: munition.rate,
        }
    }

    /// What an expendable or an explosion has of a munition's description.
    fn only(entity_type: dis::EntityType) -> Self {
        Self { munition_type: entity_type.into(), ..Self::default() }
    }

    fn dis(&self) -> MunitionDescriptor {
        MunitionDescriptor {
            entity_type: self.munition_type.into(),
            warhead: self.warhead.into(),
            fuse: self.fuse.into(),
            quantity: self.quantity,
            rate: self.rate,
        }
    }
}

record!(Fire {
    event: EventId = "EventIdentifier",
    firer: ObjectName = "FiringObjectIdentifier",
    target: ObjectName = "TargetObjectIdentifier",
    munition: ObjectName = "MunitionObjectIdentifier",
    mission: u32 = "FireMissionIndex",
    location: Location = "FiringLocation",
    velocity: Vector = "InitialVelocityVector",
    range: f32 = "FireControlSolutionRange",
    ..descriptor: Descriptor,
});

impl Event for Fire {
    const CLASS: &str = "WeaponFire";

    fn of(pdu: &Pdu, names: &Names) -> Option<Self> {
        let Pdu::Plain(PduBody::Fire(pdu)) = pdu else { return None };
        let descriptor = match &pdu.descriptor {
            FireDescriptor::Munition(munition) => Descriptor::of(munition),
            FireDescriptor::Expendable(expendable) => Descriptor::only(expendable.entity_type),
        };
        Some(Self {
            event: EventId::of(pdu.event_id, pdu.firing_entity_id, names),
            firer: names.entity_name(pdu.firing_entity_id),
            target: names.entity_name(pdu.target_entity_id),
            munition: names.entity_name(pdu.entity_id),
            mission: pdu.fire_mission_index,
            location: location(pdu.location_in_world),
            velocity: vector(pdu.velocity),
            range: pdu.range,
            descriptor,
        })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        Ok(Pdu::Plain(PduBody::Fire(fire::Fire {
            event_id: self.event.dis(&self.firer, names),
            firing_entity_id: names.entity(&self.firer).into(),
            target_entity_id: names.entity(&self.target).into(),
            entity_id: names.entity(&self.munition).into(),
            fire_mission_index: self.mission,
            location_in_world: dis_location(self.location),
            velocity: dis_vector(self.velocity),
            range: self.range,
            descriptor: FireDescriptor::Munition(self.descriptor.dis()),
        })))
    }
}

record!(Detonation {
    event: EventId = "EventIdentifier",
    firer: ObjectName = "FiringObjectIdentifier",
    target: ObjectName = "TargetObjectIdentifier",
    munition: ObjectName = "MunitionObjectIdentifier",
    location: Location = "DetonationLocation",
    relative_location: Vector = "RelativeDetonationLocation",
    velocity: Vector = "FinalVelocityVector",
    result: u8 = "DetonationResultCode",
    parts: Parts = "ArticulatedPartData",
    ..descriptor: Descriptor,
});

impl Event for Detonation {
    const CLASS: &str = "MunitionDetonation";

    fn of(pdu: &Pdu, names: &Names) -> Option<Self> {
        let Pdu::Plain(PduBody::Detonation(pdu)) = pdu else { return None };
        let descriptor = match &pdu.descriptor {
            DetonationDescriptor::Munition(munition) => Descriptor::of(munition),
            DetonationDescriptor::Explosion(explosion) => Descriptor::only(explosion.entity_type),
            DetonationDescriptor::Expendable(expendable) => {
                Descriptor::only(expendable.entity_type)
            }
        };
        Some(Self {
            event: EventId::of(pdu.event_id, pdu.source_entity_id, names),
            firer: names.entity_name(pdu.source_entity_id),
            target: names.entity_name(pdu.target_entity_id),
            munition: names.entity_name(pdu.exploding_entity_id),
            location: location(pdu.location_in_world_coordinates),
            relative_location: vector(pdu.location_in_entity_coordinates),
            velocity: vector(pdu.velocity),
            result: pdu.detonation_result.into(),
            parts: parts(&pdu.variable_parameters),
            descriptor,
        })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        Ok(Pdu::Plain(PduBody::Detonation(detonation::Detonation {
            event_id: self.event.dis(&self.firer, names),
            source_entity_id: names.entity(&self.firer).into(),
            target_entity_id: names.entity(&self.target).into(),
            exploding_entity_id: names.entity(&self.munition).into(),
            location_in_world_coordinates: dis_location(self.location),
            location_in_entity_coordinates: dis_vector(self.relative_location),
            velocity: dis_vector(self.velocity),
            detonation_result: self.result.into(),
            variable_parameters: dis_parts(&self.parts),
            descriptor: DetonationDescriptor::Munition(self.descriptor.dis()),
        })))
    }
}

record!(Collision {
    event: EventId = "EventIdentifier",
    issuer: ObjectName = "IssuingObjectIdentifier",
    other: ObjectName = "CollidingObjectIdentifier",
    kind: u8 = "CollisionType",
    velocity: Vector = "IssuingObjectVelocityVector",
    mass: f32 = "IssuingObjectMass",
    location: Vector = "CollisionLocation",
});

impl Event for Collision {
    const CLASS: &str = "Collision";

    fn of(pdu: &Pdu, names: &Names) -> Option<Self> {
        let Pdu::Plain(PduBody::Collision(pdu)) = pdu else { return None };
        Some(Self {
            event: EventId::of(pdu.event_id, pdu.issuing_entity_id, names),
            issuer: names.entity_name(pdu.issuing_entity_id),
            other: names.entity_name(pdu.colliding_entity_id),
            kind: pdu.collision_type.into(),
            velocity: vector(pdu.velocity),
            mass: pdu.mass,
            location: vector(pdu.location),
        })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        Ok(Pdu::Plain(PduBody::Collision(collision::Collision {
            event_id: self.event.dis(&self.issuer, names),
            issuing_entity_id: names.entity(&self.issuer).into(),
            colliding_entity_id: names.entity(&self.other).into(),
            collision_type: self.kind.into(),
            velocity: dis_vector(self.velocity),
            mass: self.mass,
            location: dis_vector(self.location),
        })))
    }
}
