//! The datatypes that several classes share, and their DIS records.

use std::marker::PhantomData;

use dis_rs::model::{self as dis, VariableParameter};
use federate_sdk::encoding::{
    Boolean, DecodeError, EncodeError, Encoding, LengthlessArray, NullTerminatedString, Reader,
    Writer,
};

pub type Flag = Boolean<u8>;
/// `RTIobjectId`: an object's name, or nothing.
pub type ObjectName = NullTerminatedString;
pub type Vector = [f32; 3];
pub type Location = [f64; 3];
pub type Parts = LengthlessArray<Part>;

/// An attribute that has no default.
pub struct Given<E>(PhantomData<E>);

impl<E: Encoding> Encoding for Given<E> {
    type Value = Option<E::Value>;
    const ALIGNMENT: usize = E::ALIGNMENT;

    fn encode(value: &Self::Value, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        E::encode(value.as_ref().ok_or_else(|| EncodeError::new("it has no value"))?, writer)
    }

    fn decode(reader: &mut Reader<'_>) -> Result<Self::Value, DecodeError> {
        E::decode(reader).map(Some)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encoding)]
pub struct EntityId {
    pub site: u16,
    pub application: u16,
    pub number: u16,
}

impl EntityId {
    /// All zeros stand for no entity.
    pub fn given(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }
}

impl From<dis::EntityId> for EntityId {
    fn from(dis::EntityId { simulation_address: address, entity_id }: dis::EntityId) -> Self {
        Self { site: address.site_id, application: address.application_id, number: entity_id }
    }
}

impl From<EntityId> for dis::EntityId {
    fn from(id: EntityId) -> Self {
        Self::new(id.site, id.application, id.number)
    }
}

/// Also a radio's type, whose last bytes have other names.
#[derive(Clone, Copy, Default, PartialEq, Encoding)]
pub struct EntityType {
    pub kind: u8,
    pub domain: u8,
    country: u16,
    pub category: u8,
    details: [u8; 3],
}

impl From<dis::EntityType> for EntityType {
    fn from(it: dis::EntityType) -> Self {
        Self {
            kind: it.kind.into(),
            domain: it.domain.into(),
            country: it.country.into(),
            category: it.category,
            details: [it.subcategory, it.specific, it.extra],
        }
    }
}

impl From<EntityType> for dis::EntityType {
    fn from(EntityType { kind, domain, country, category, details }: EntityType) -> Self {
        let (kind, domain, country) = (kind.into(), domain.into(), country.into());
        let [subcategory, specific, extra] = details;
        Self { kind, domain, country, category, subcategory, specific, extra }
    }
}

pub fn vector(it: dis::VectorF32) -> Vector {
    [it.first_vector_component, it.second_vector_component, it.third_vector_component]
}

pub fn dis_vector([x, y, z]: Vector) -> dis::VectorF32 {
    dis::VectorF32::new(x, y, z)
}

pub fn location(it: dis::Location) -> Location {
    [it.x_coordinate, it.y_coordinate, it.z_coordinate]
}

pub fn dis_location([x, y, z]: Location) -> dis::Location {
    dis::Location::new(x, y, z)
}

/// `ArticulatedParameterStruct`.
#[derive(Clone, PartialEq, Encoding)]
pub struct Part {
    change: u8,
    attached_to: u16,
    value: PartValue,
}

#[derive(Clone, PartialEq, Encoding)]
#[hla(discriminant = u32)]
enum PartValue {
    #[hla(when = 0)]
    Articulated { class: u32, metric: u32, value: f32 },
    #[hla(when = 1)]
    Attached { station: u32, store: EntityType },
    #[hla(other)]
    Other(u32),
}

/// The articulated and attached parts. The RPR FOM has no fields for the other records of DIS 7.
pub fn parts(parameters: &[VariableParameter]) -> Vec<Part> {
    let part = |parameter: &VariableParameter| match parameter {
        VariableParameter::Articulated(it) => Some(Part {
            change: it.change_indicator,
            attached_to: it.attachment_id,
            value: PartValue::Articulated {
                class: it.type_class.into(),
                metric: it.type_metric.into(),
                value: it.parameter_value,
            },
        }),
        VariableParameter::Attached(it) => Some(Part {
            change: it.detached_indicator.into(),
            attached_to: it.attachment_id,
            value: PartValue::Attached {
                station: it.parameter_type.into(),
                store: it.attached_part_type.into(),
            },
        }),
        _ => None,
    };
    parameters.iter().filter_map(part).collect()
}

/// As many of the parts as a PDU can count.
pub fn dis_parts(parts: &[Part]) -> Vec<VariableParameter> {
    /// The class and the metric share a field.
    const METRIC: u32 = 0b1_1111;
    let parameter = |&Part { change, attached_to, ref value }: &Part| match *value {
        PartValue::Articulated { class, metric, value } => {
            Some(VariableParameter::Articulated(dis::ArticulatedPart {
                change_indicator: change,
                attachment_id: attached_to,
                type_class: (class & !METRIC).into(),
                type_metric: (metric & METRIC).into(),
                parameter_value: value,
            }))
        }
        PartValue::Attached { station, store } => {
            Some(VariableParameter::Attached(dis::AttachedPart {
                detached_indicator: change.into(),
                attachment_id: attached_to,
                parameter_type: station.into(),
                attached_part_type: store.into(),
            }))
        }
        PartValue::Other(_) => None,
    };
    parts.iter().filter_map(parameter).take(u8::MAX.into()).collect()
}
