//! PDUs and RPR values, laid out here so that they owe nothing to the gateway or to `dis-rs`.

pub const TANK: [u8; 8] = [1, 1, 0, 225, 1, 2, 3, 4];
pub const JET: [u8; 8] = [1, 2, 0, 225, 1, 9, 0, 0];
pub const DEACTIVATED: u32 = 1 << 23;
pub const HERE: [f64; 3] = [3_919_999.5, 342_955.25, 5_002_803.0];

pub const PLACE: [f32; 3] = [1.5, 2.5, -3.5];

/// Joins big-endian numbers, and arrays of them.
macro_rules! bytes {
    ($($part:expr),* $(,)?) => {{
        let parts: &[Vec<u8>] = &[$($crate::pdus::Bytes::octets(&$part)),*];
        parts.concat()
    }};
}
pub(crate) use bytes;

pub trait Bytes {
    fn octets(&self) -> Vec<u8>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Bytes for $number {
            fn octets(&self) -> Vec<u8> {
                self.to_be_bytes().into()
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, f32, f64);

impl<T: Bytes, const N: usize> Bytes for [T; N] {
    fn octets(&self) -> Vec<u8> {
        self.iter().flat_map(T::octets).collect()
    }
}

impl Bytes for Vec<u8> {
    fn octets(&self) -> Vec<u8> {
        self.clone()
    }
}

/// A PDU of DIS 7 in exercise 1, with the timestamp 2.
pub fn pdu(kind: u8, body: Vec<u8>) -> Vec<u8> {
    let family = match kind {
        2 | 3 => 2,
        11..=22 => 5,
        25..=27 => 4,
        _ => 1,
    };
    bytes![[7, 1, kind, family], 2u32, 12 + body.len() as u16, 0u16, body]
}

/// The entity `number` of site 1, application 2.
pub fn id(number: u16) -> Vec<u8> {
    bytes![[1, 2, number]]
}

#[derive(Clone)]
pub struct Entity {
    pub number: u16,
    pub entity_type: [u8; 8],
    pub algorithm: u8,
    pub position: [f64; 3],
    pub velocity: [f32; 3],
    pub acceleration: [f32; 3],
    pub spin: [f32; 3],
    pub appearance: u32,
    pub marking: [u8; 12],
    pub capabilities: u32,
    pub parts: Vec<u8>,
}

pub fn jet(number: u16) -> Entity {
    Entity {
        number,
        entity_type: JET,
        algorithm: 2,
        position: HERE,
        velocity: [0.0; 3],
        acceleration: [0.0; 3],
        spin: [0.0; 3],
        appearance: 0,
        marking: *b"\x01VIPER-1*\0\0\0",
        capabilities: 0,
        parts: Vec::new(),
    }
}

impl Entity {
    const ORIENTATION: [f32; 3] = [0.5, -0.25, 3.0];

    pub fn pdu(&self) -> Vec<u8> {
        let names = bytes![id(self.number), [2, (self.parts.len() / 16) as u8], self.entity_type];
        let place = bytes![self.velocity, self.position, Self::ORIENTATION, self.appearance];
        let reckoning = bytes![self.algorithm, [0u8; 15], self.acceleration, self.spin];
        pdu(1, bytes![names, TANK, place, reckoning, self.marking, self.capabilities, self.parts])
    }

    /// The attribute, for algorithm 2.
    pub fn spatial(&self) -> Vec<u8> {
        bytes![2u8, [0u8; 7], self.position, 0u32, Self::ORIENTATION, self.velocity]
    }

    /// What an HLA object needs to become a PDU, with its identifier last.
    pub fn attributes(&self) -> [(&'static str, Vec<u8>); 3] {
        let entity_type = self.entity_type.into();
        [
            ("EntityType", entity_type),
            ("Spatial", self.spatial()),
            ("EntityIdentifier", id(self.number)),
        ]
    }
}

pub fn create_entity(request: u32) -> Vec<u8> {
    pdu(11, bytes![[0u8; 12], request])
}

/// A radio on entity 3.
pub fn transmitter(
    radio: u16,
    modulation: [u16; 4],
    parameters: Vec<u8>,
    beam: Vec<u8>,
) -> Vec<u8> {
    let pattern = [u16::from(!beam.is_empty()), beam.len() as u16];
    let kind = bytes![id(3), radio, [7u8, 2, 0, 225, 3, 1, 0, 2], [2u8, 1], 0u16];
    let emission = bytes![243_000_000u64, 25_000f32, 40f32, modulation, [2u16, 0x8123]];
    let length = [parameters.len() as u8, 0, 0, 0];
    pdu(25, bytes![kind, HERE, PLACE, pattern, emission, length, parameters, beam])
}

/// A Signal PDU of radio 4 on entity 3.
pub fn signal(
    scheme: u16,
    [link, samples]: [u16; 2],
    rate: u32,
    bits: u16,
    data: &[u8],
) -> Vec<u8> {
    let padding = vec![0; data.len().next_multiple_of(4) - data.len()];
    pdu(26, bytes![id(3), [4, scheme, link], rate, [bits, samples], data.to_vec(), padding])
}

pub fn stamp(pdu: &[u8]) -> u32 {
    u32::from_be_bytes(pdu[4..8].try_into().unwrap())
}

pub fn appearance(entity_state: &[u8]) -> u32 {
    u32::from_be_bytes(entity_state[84..88].try_into().unwrap())
}

/// The first coordinate.
pub fn x(location: &[u8]) -> f64 {
    f64::from_be_bytes(location[..8].try_into().unwrap())
}

pub fn seconds(stamps: u32) -> f64 {
    f64::from(stamps) * 3600.0 / 2f64.powi(32)
}
