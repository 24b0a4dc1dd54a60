//! The Entity State PDU, and `BaseEntity` with its subclasses.

use dis_rs::{
    entity_state::model::{DrParameters, EntityAppearance, EntityState},
    entity_state_update::model::EntityStateUpdate,
    model::Orientation,
};
use federate_sdk::reckoning::{Algorithm, Spatial};

use super::{
    Fits, Key, Names, Object, Presence,
    appearance::{Appearance, DEACTIVATED, FROZEN},
    datatypes::*,
    record::record,
};
use crate::dis::Pdu;

record!(Entity {
    id: EntityId = "EntityIdentifier",
    entity_type: Given<EntityType> = "EntityType",
    alternate_type: Given<EntityType> = "AlternateEntityType",
    spatial: Given<Spatial> = "Spatial",
    force: u8 = "ForceIdentifier",
    marking: [u8; 12] = "Marking",
    supplies_ammunition: Flag = "HasAmmunitionSupplyCap",
    supplies_fuel: Flag = "HasFuelSupplyCap",
    recovers: Flag = "HasRecoveryCap",
    repairs: Flag = "HasRepairCap",
    parts: Parts = "ArticulatedParametersArray",
    ..appearance: Appearance,
});

/// Each subclass of `BaseEntity`, with the kinds, domains and categories that belong to it.
macro_rules! classes {
    ($($path:literal => $types:pat,)*) => {
        &[$((concat!("BaseEntity.", $path), |entity| {
            let EntityType { kind, domain, category, .. } = entity.entity_type.unwrap_or_default();
            matches!((kind, domain, category), $types)
        })),*]
    };
}

impl Entity {
    pub fn of(pdu: &EntityState, marking: [u8; 12], capabilities: u32) -> (Self, Presence) {
        let reckoning = &pdu.dead_reckoning_parameters;
        let [supplies_ammunition, supplies_fuel, recovers, repairs] =
            [0, 1, 2, 3].map(|bit| capabilities >> bit & 1 == 1);
        let lasting = Self {
            id: pdu.entity_id.into(),
            entity_type: Some(pdu.entity_type.into()),
            alternate_type: Some(pdu.alternative_entity_type.into()),
            spatial: Some(Spatial {
                // The RPR FOM has a position only under the nine algorithms.
                algorithm: Algorithm::from_number(reckoning.algorithm.into())
                    .unwrap_or(Algorithm::Static),
                acceleration: vector(reckoning.linear_acceleration),
                angular_velocity: vector(reckoning.angular_velocity),
                ..Spatial::default()
            }),
            force: pdu.force_id.into(),
            marking,
            supplies_ammunition,
            supplies_fuel,
            recovers,
            repairs,
            ..Self::default()
        };
        lasting.updated(&EntityStateUpdate {
            entity_id: pdu.entity_id,
            entity_linear_velocity: pdu.entity_linear_velocity,
            entity_location: pdu.entity_location,
            entity_orientation: pdu.entity_orientation,
            entity_appearance: pdu.entity_appearance,
            variable_parameters: pdu.variable_parameters.clone(),
        })
    }

    /// With the fields that an Entity State Update PDU has too.
    pub fn updated(self, pdu: &EntityStateUpdate) -> (Self, Presence) {
        let bits = u32::from(&pdu.entity_appearance);
        let Orientation { psi, theta, phi } = pdu.entity_orientation;
        let entity = Self {
            spatial: Some(Spatial {
                is_frozen: bits & FROZEN != 0,
                position: location(pdu.entity_location),
                orientation: [psi, theta, phi],
                velocity: vector(pdu.entity_linear_velocity),
                ..self.spatial.unwrap_or_default()
            }),
            appearance: Appearance::of_bits(bits, self.entity_type.unwrap_or_default()),
            parts: parts(&pdu.variable_parameters),
            ..self
        };
        (entity, if bits & DEACTIVATED == 0 { Presence::Active } else { Presence::Gone })
    }
}

impl Object for Entity {
    const CLASSES: &[(&str, Fits<Self>)] = classes! {
        "PhysicalEntity" => (..=3 | 5.., _, _),
        "PhysicalEntity.Platform" => (1, _, _),
        "PhysicalEntity.Platform.GroundVehicle" => (1, 1, _),
        "PhysicalEntity.Platform.Aircraft" => (1, 2, _),
        "PhysicalEntity.Platform.SurfaceVessel" => (1, 3, _),
        "PhysicalEntity.Platform.SubmersibleVessel" => (1, 4, _),
        "PhysicalEntity.Platform.Spacecraft" => (1, 5, _),
        "PhysicalEntity.Platform.MultiDomainPlatform" => (1, 0 | 6.., _),
        "PhysicalEntity.Munition" => (2, _, _),
        "PhysicalEntity.Lifeform" => (3, _, _),
        "PhysicalEntity.Lifeform.Human" => (3, _, ..200),
        "PhysicalEntity.Lifeform.NonHuman" => (3, _, 200..),
        "EnvironmentalEntity" => (4, _, _),
        "PhysicalEntity.CulturalFeature" => (5, _, _),
        "PhysicalEntity.Supplies" => (6, _, _),
        "PhysicalEntity.Radio" => (7, _, _),
        "PhysicalEntity.Expendables" => (8, _, _),
        "PhysicalEntity.Sensor" => (9, _, _),
    };
    const MOTION: Option<&str> = Some("Spatial");

    fn entity(&self, _: &Names) -> Option<EntityId> {
        self.id.given()
    }

    fn key(&self, entity: EntityId) -> Key {
        Key::entity(entity)
    }

    fn is_complete(&self) -> bool {
        self.entity_type.is_some() && self.spatial.is_some()
    }

    fn pdu(&self, entity: EntityId, presence: Presence) -> Pdu {
        let (entity_type, spatial) =
            (self.entity_type.unwrap_or_default(), self.spatial.unwrap_or_default());
        let [psi, theta, phi] = spatial.orientation;
        let appearance = self.appearance.bits(entity_type)
            | if spatial.is_frozen { FROZEN } else { 0 }
            | if presence == Presence::Gone { DEACTIVATED } else { 0 };
        let body = EntityState {
            entity_id: entity.into(),
            force_id: self.force.into(),
            entity_type: entity_type.into(),
            alternative_entity_type: self.alternate_type.unwrap_or(entity_type).into(),
            entity_linear_velocity: dis_vector(spatial.velocity),
            entity_location: dis_location(spatial.position),
            entity_orientation: Orientation { psi, theta, phi },
            entity_appearance: EntityAppearance::Unspecified(appearance.to_be_bytes()),
            dead_reckoning_parameters: DrParameters {
                algorithm: (spatial.algorithm as u8).into(),
                linear_acceleration: dis_vector(spatial.acceleration),
                angular_velocity: dis_vector(spatial.angular_velocity),
                ..DrParameters::default()
            },
            variable_parameters: dis_parts(&self.parts),
            ..EntityState::default()
        };
        let abilities = [self.repairs, self.recovers, self.supplies_fuel, self.supplies_ammunition];
        let capabilities = abilities.into_iter().fold(0, |bits, has| bits << 1 | u32::from(has));
        Pdu::EntityState { body, marking: self.marking, capabilities }
    }

    fn is_still(&self) -> bool {
        self.spatial.is_none_or(|spatial| spatial.is_frozen || spatial.velocity == [0.0; 3])
    }

    fn after(&self, seconds: f64) -> Self {
        Self { spatial: self.spatial.map(|spatial| spatial.after(seconds)), ..self.clone() }
    }
}
