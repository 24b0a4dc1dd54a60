//! The Transmitter PDU, and `RadioTransmitter`.

use dis_rs::transmitter::model::Transmitter;
use federate_sdk::encoding::{DecodeError, EncodeError, Encoding, Reader, Writer};

use super::{Fits, Key, Names, Object, Presence, datatypes::*, record::record};
use crate::dis::Pdu;

record!(Radio {
    entity: EntityId = "EntityIdentifier",
    host: ObjectName = "HostObjectIdentifier",
    index: u16 = "RadioIndex",
    radio_type: EntityType = "RadioSystemType",
    status: u8 = "TransmitterOperationalStatus",
    input_source: u8 = "RadioInputSource",
    location: Location = "WorldLocation",
    relative_position: Vector = "RelativePosition",
    beam: AntennaPatterns = "AntennaPatternData",
    frequency: Given<u64> = "Frequency",
    bandwidth: f32 = "FrequencyBandwidth",
    power: f32 = "TransmittedPower",
    modulation: Modulation = "RFModulationType",
    system: u16 = "RFModulationSystemType",
    spread_spectrum: SpreadSpectrum = "SpreadSpectrum",
    hops_in_time: Flag = "TimeHopInUse",
    crypto_system: u16 = "CryptoSystem",
    crypto_key: u16 = "EncryptionKeyIdentifier",
    crypto_mode: u32 = "CryptographicMode",
    stream: Given<u64> = "StreamTag",
});

const OFF: u8 = 0;
const BEAM: u16 = 1;
const FREQUENCY_HOPPING: u16 = 1;
const TIME_HOPPING: u16 = 1 << 2;
/// The bit of the key's field that gives the mode.
const DIPHASE: u16 = 1 << 15;
/// The one system whose modulation parameters the RPR FOM has fields for.
const CCTT_SINCGARS: u16 = 6;

/// A beam's direction, widths, reference system and polarisation, which both sides lay out alike.
type Beam = [u8; 36];

/// An array of patterns, of which DIS has room for one. All but a beam count as omnidirectional.
struct AntennaPatterns;

impl Encoding for AntennaPatterns {
    type Value = Option<Beam>;
    const ALIGNMENT: usize = u32::ALIGNMENT;

    fn encode(beam: &Option<Beam>, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let Some(beam) = beam else { return Ok(()) };
        writer.component::<u32>(&BEAM.into())?;
        writer.component::<Beam>(beam)
    }

    fn decode(reader: &mut Reader<'_>) -> Result<Option<Beam>, DecodeError> {
        let is_beam = !reader.rest().is_empty() && reader.component::<u32>()? == u32::from(BEAM);
        let beam = is_beam.then(|| reader.array()).transpose()?;
        reader.bytes(reader.rest().len())?;
        Ok(beam)
    }
}

#[derive(Clone, Copy, PartialEq, Encoding)]
#[hla(discriminant = u16)]
enum Modulation {
    #[hla(any_of = 1..=6)]
    Detailed(u16, u16),
    #[hla(other)]
    Plain(u16),
}

impl Default for Modulation {
    fn default() -> Self {
        Self::Plain(0)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Encoding)]
#[hla(discriminant = u16)]
enum SpreadSpectrum {
    #[default]
    #[hla(when = 0)]
    None,
    #[hla(when = 1)]
    Hopping { net_and_sets: [i16; 3], security_key: i16, time_offset: i32 },
}

/// The modulation parameters of a CCTT SINCGARS radio, as DIS has them.
#[derive(Default, Encoding)]
struct Sincgars {
    net_and_sets: [i16; 3],
    start_of_message: u16,
    time_offset: i32,
    security_key: i16,
    clear_channel: u16,
}

impl Radio {
    pub fn of(pdu: &Transmitter, modulation: [u16; 4], pattern: &[u8], names: &Names) -> Self {
        let [spread, major, detail, system] = modulation;
        let parameters = pdu.modulation_parameters.as_ref().filter(|_| system == CCTT_SINCGARS);
        let Sincgars { net_and_sets, security_key, time_offset, .. } =
            parameters.and_then(|bytes| Sincgars::from_bytes(bytes).ok()).unwrap_or_default();
        let is_beam = u16::from(pdu.antenna_pattern_type) == BEAM;
        let crypto = u16::from(pdu.crypto_key_id);
        Self {
            entity: pdu.radio_reference_id.into(),
            host: names.entity_name(pdu.radio_reference_id),
            index: pdu.radio_number,
            radio_type: pdu.radio_type.into(),
            status: pdu.transmit_state.into(),
            input_source: pdu.input_source.into(),
            location: location(pdu.antenna_location),
            relative_position: vector(pdu.relative_antenna_location),
            beam: pattern.first_chunk().copied().filter(|_| is_beam),
            frequency: Some(pdu.frequency),
            bandwidth: pdu.transmit_frequency_bandwidth,
            power: pdu.power,
            modulation: match major {
                1..=6 => Modulation::Detailed(major, detail),
                _ => Modulation::Plain(major),
            },
            system,
            spread_spectrum: match spread & FREQUENCY_HOPPING {
                0 => SpreadSpectrum::None,
                _ => SpreadSpectrum::Hopping { net_and_sets, security_key, time_offset },
            },
            hops_in_time: spread & TIME_HOPPING != 0,
            crypto_system: pdu.crypto_system.into(),
            crypto_key: crypto & !DIPHASE,
            crypto_mode: (crypto & DIPHASE != 0).into(),
            stream: Some(Key::radio(pdu.radio_reference_id, pdu.radio_number).stream()),
        }
    }
}

impl Object for Radio {
    const CLASSES: &[(&str, Fits<Self>)] = &[("EmbeddedSystem.RadioTransmitter", |_| true)];

    fn entity(&self, names: &Names) -> Option<EntityId> {
        self.entity.given().or_else(|| names.entity(&self.host).given())
    }

    fn key(&self, entity: EntityId) -> Key {
        Key::radio(entity, self.index)
    }

    fn is_complete(&self) -> bool {
        self.frequency.is_some()
    }

    fn pdu(&self, entity: EntityId, presence: Presence) -> Pdu {
        let (hopping, parameters) = match self.spread_spectrum {
            SpreadSpectrum::None => (0, None),
            SpreadSpectrum::Hopping { net_and_sets, security_key, time_offset } => {
                let set =
                    Sincgars { net_and_sets, security_key, time_offset, ..Default::default() };
                (FREQUENCY_HOPPING, Sincgars::to_bytes(&set).ok())
            }
        };
        let (major, detail) = match self.modulation {
            Modulation::Detailed(major, detail) => (major, detail),
            Modulation::Plain(major) => (major, 0),
        };
        let mode = if self.crypto_mode == 0 { 0 } else { DIPHASE };
        let body = Transmitter {
            radio_reference_id: entity.into(),
            radio_number: self.index,
            radio_type: self.radio_type.into(),
            transmit_state: if presence == Presence::Gone { OFF } else { self.status }.into(),
            input_source: self.input_source.into(),
            antenna_location: dis_location(self.location),
            relative_antenna_location: dis_vector(self.relative_position),
            antenna_pattern_type: self.beam.map_or(0, |_| BEAM).into(),
            frequency: self.frequency.unwrap_or_default(),
            transmit_frequency_bandwidth: self.bandwidth,
            power: self.power,
            crypto_system: self.crypto_system.into(),
            crypto_key_id: (self.crypto_key & !DIPHASE | mode).into(),
            modulation_parameters: parameters.filter(|_| self.system == CCTT_SINCGARS),
            ..Transmitter::default()
        };
        let spread = hopping | if self.hops_in_time { TIME_HOPPING } else { 0 };
        let pattern = self.beam.map(Vec::from).unwrap_or_default();
        Pdu::Transmitter { body, modulation: [spread, major, detail, self.system], pattern }
    }

    fn stream(&self) -> Option<u64> {
        self.stream
    }
}
