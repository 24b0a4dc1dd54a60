//! The appearance bits of DIS, whose meaning depends on the entity's type, as attributes.

use federate_sdk::encoding::{DecodeError, EncodeError, Encoding, Reader, Writer};

use super::{
    datatypes::{EntityType, Flag, Given},
    record::{Member, Record},
};

// These two mean the same for every type.
pub const FROZEN: u32 = 1 << 21;
pub const DEACTIVATED: u32 = 1 << 23;

/// Some of the ways in which the bits are laid out.
type Layouts = u16;

const LAND: Layouts = 1;
const AIR: Layouts = 1 << 1;
const SURFACE: Layouts = 1 << 2;
const SUBSURFACE: Layouts = 1 << 3;
/// Spacecraft, and unknown types, have only the bits that all platforms share.
const GENERAL: Layouts = 1 << 4;
const MUNITION: Layouts = 1 << 5;
const LIFE: Layouts = 1 << 6;
const ENVIRONMENT: Layouts = 1 << 7;
const CULTURE: Layouts = 1 << 8;
const SUPPLY: Layouts = 1 << 9;
const RADIO: Layouts = 1 << 10;
const EXPENDABLE: Layouts = 1 << 11;
const SENSOR: Layouts = 1 << 12;
const PLATFORM: Layouts = LAND | AIR | SURFACE | SUBSURFACE | GENERAL;

fn layout(entity_type: EntityType) -> Layouts {
    match (entity_type.kind, entity_type.domain) {
        (1, 1) => LAND,
        (1, 2) => AIR,
        (1, 3) => SURFACE,
        (1, 4) => SUBSURFACE,
        (2, _) => MUNITION,
        (3, _) => LIFE,
        (4, _) => ENVIRONMENT,
        (5, _) => CULTURE,
        (6, _) => SUPPLY,
        (7, _) => RADIO,
        (8, _) => EXPENDABLE,
        (9, _) => SENSOR,
        _ => GENERAL,
    }
}

/// The lowest bit of a field, in each of the layouts that have it.
type Places = &'static [(u32, Layouts)];

/// Each attribute, its width and its places. One bit is a boolean, and more are an enumeration.
const FIELDS: &[(&str, u32, Places)] = &[
    ("Immobilized", 1, &[(1, PLATFORM | SENSOR)]),
    ("FirePowerDisabled", 1, &[(2, LAND)]),
    ("MissionKill", 1, &[(2, SENSOR)]),
    ("DamageState", 2, &[(3, !(ENVIRONMENT | RADIO))]),
    ("SmokePlumePresent", 1, &[(5, PLATFORM | MUNITION | CULTURE | EXPENDABLE | SENSOR)]),
    ("ComplianceState", 4, &[(5, LIFE)]),
    ("EngineSmokeOn", 1, &[(6, PLATFORM | MUNITION | SENSOR)]),
    ("TrailingEffectsCode", 2, &[(7, LAND | AIR | SURFACE | MUNITION | SENSOR)]),
    ("HatchState", 3, &[(9, LAND | AIR | SUBSURFACE)]),
    ("HeadLightsOn", 1, &[(12, LAND)]),
    ("LandingLightsOn", 1, &[(12, AIR)]),
    ("RunningLightsOn", 1, &[(12, SURFACE | SUBSURFACE)]),
    ("FlashLightsOn", 1, &[(12, LIFE)]),
    ("LightsOn", 1, &[(12, SENSOR)]),
    ("TailLightsOn", 1, &[(13, LAND)]),
    ("NavigationLightsOn", 1, &[(13, AIR)]),
    ("BrakeLightsOn", 1, &[(14, LAND)]),
    ("AntiCollisionLightsOn", 1, &[(14, AIR)]),
    ("FlamesPresent", 1, &[(15, !(LIFE | ENVIRONMENT | RADIO))]),
    ("LauncherRaised", 1, &[(16, LAND)]),
    ("AfterburnerOn", 1, &[(16, AIR)]),
    ("LauncherFlashPresent", 1, &[(16, MUNITION)]),
    ("AntennaRaised", 1, &[(16, SENSOR)]),
    ("StanceCode", 4, &[(16, LIFE)]),
    ("OpacityCode", 4, &[(16, ENVIRONMENT)]),
    ("IsConcealed", 1, &[(19, LAND | SENSOR), (30, LIFE)]),
    ("PowerPlantOn", 1, &[(22, PLATFORM | MUNITION | EXPENDABLE | SENSOR)]),
    ("InternalHeatSourceOn", 1, &[(22, CULTURE)]),
    ("TentDeployed", 1, &[(24, LAND | SENSOR)]),
    ("FormationLightsOn", 1, &[(24, AIR)]),
    ("PrimaryWeaponState", 2, &[(24, LIFE)]),
    ("RampDeployed", 1, &[(25, LAND)]),
    ("BlackOutLightsOn", 1, &[(26, LAND)]),
    ("BlackoutLightsOn", 1, &[(26, SENSOR)]),
    ("SecondaryWeaponState", 2, &[(26, LIFE)]),
    ("BlackOutBrakeLightsOn", 1, &[(27, LAND)]),
    ("SpotLightsOn", 1, &[(28, LAND | AIR | SURFACE)]),
    ("ExternalLightsOn", 1, &[(28, CULTURE)]),
    ("InteriorLightsOn", 1, &[(29, LAND | AIR | SURFACE | SENSOR)]),
    ("InternalLightsOn", 1, &[(29, CULTURE)]),
];

// `CamouflageType` is two fields: 0 for uniform paint, or else 1 more than the pattern.
const PAINT: Places = &[(0, PLATFORM | LIFE | SUPPLY | SENSOR)];
const PATTERN: Places = &[(17, LAND | SENSOR), (28, LIFE)];
const GENERIC_PATTERN: u8 = 3;

/// The attributes' values. They are kept apart from any layout, since the type may arrive later.
///
/// An attribute that does not apply to the entity's type has none: the RPR FOM forbids updating it.
#[derive(Clone)]
pub struct Appearance {
    fields: [Option<u8>; FIELDS.len()],
    camouflage: Option<u8>,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { fields: [None; FIELDS.len()], camouflage: None }
    }
}

impl Appearance {
    pub fn of_bits(bits: u32, entity_type: EntityType) -> Self {
        let layout = layout(entity_type);
        let field =
            |width: u32, places| Some((bits >> place(places, layout)?) as u8 & ((1 << width) - 1));
        Self {
            fields: std::array::from_fn(|at| field(FIELDS[at].1, FIELDS[at].2)),
            camouflage: field(1, PAINT).map(|paint| match paint {
                0 => 0,
                _ => 1 + field(2, PATTERN).unwrap_or(GENERIC_PATTERN),
            }),
        }
    }

    /// A value that is too large for its field is left out.
    pub fn bits(&self, entity_type: EntityType) -> u32 {
        let layout = layout(entity_type);
        let field = |value: u8, width: u32, places| {
            place(places, layout)
                .filter(|_| value >> width == 0)
                .map_or(0, |at| u32::from(value) << at)
        };
        let camouflage = self.camouflage.and_then(|it| it.checked_sub(1));
        let camouflage = camouflage.map_or(0, |it| field(1, 1, PAINT) | field(it, 2, PATTERN));
        let fields = self.fields.iter().zip(FIELDS).filter_map(|(&value, it)| Some((value?, it)));
        fields.fold(camouflage, |bits, (value, &(_, width, at))| bits | field(value, width, at))
    }

    fn field<E: Encoding<Value = u8>>(name: &'static str, at: usize) -> Member<Self> {
        Member::new::<Given<E>>(name, move |it: &Self| &it.fields[at], move |it| &mut it.fields[at])
    }
}

impl Record for Appearance {
    fn members() -> Vec<Member<Self>> {
        let fields = FIELDS.iter().enumerate().map(|(at, &(name, width, _))| match width {
            1 => Self::field::<Bit>(name, at),
            _ => Self::field::<Code>(name, at),
        });
        let camouflage = Member::new::<Given<Code>>(
            "CamouflageType",
            |it: &Self| &it.camouflage,
            |it| &mut it.camouflage,
        );
        fields.chain([camouflage]).collect()
    }
}

fn place(places: Places, layout: Layouts) -> Option<u32> {
    places.iter().find(|(_, layouts)| layouts & layout != 0).map(|&(place, _)| place)
}

/// A boolean that is kept as a number.
struct Bit;

impl Encoding for Bit {
    type Value = u8;
    const ALIGNMENT: usize = Flag::ALIGNMENT;

    fn encode(value: &u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        Flag::encode(&(*value != 0), writer)
    }

    fn decode(reader: &mut Reader<'_>) -> Result<u8, DecodeError> {
        Flag::decode(reader).map(u8::from)
    }
}

/// An enumeration of 32 bits that is kept in 8, since every state is copied for each PDU.
struct Code;

impl Encoding for Code {
    type Value = u8;
    const ALIGNMENT: usize = u32::ALIGNMENT;

    fn encode(value: &u8, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        u32::encode(&(*value).into(), writer)
    }

    fn decode(reader: &mut Reader<'_>) -> Result<u8, DecodeError> {
        u32::decode(reader).map(|value| value.try_into().unwrap_or(u8::MAX))
    }
}
