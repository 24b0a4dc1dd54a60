//! The Signal PDU, whose four classes of encoding are the subclasses of `RadioSignal`.

use dis_rs::{
    MAX_PDU_SIZE_OCTETS,
    enumerations::SignalEncodingClass as Class,
    signal::model::{EncodingScheme, Signal},
};
use federate_sdk::encoding::{Encoding, LengthlessArray};

use super::{Event, Key, Names, datatypes::ObjectName, record::record};
use crate::{counts::Skip, dis::Pdu};

/// The bits of the encoding scheme that give the type of audio, or count messages.
const SCHEME_DETAIL: u16 = 0x3FFF;
/// What fits beside a Signal PDU's other fields.
const MAX_DATA: usize = MAX_PDU_SIZE_OCTETS as usize - 32;

record! {
    Audio {
        audio: AudioData = "AudioData",
    }
}

#[derive(Clone, Default, PartialEq, Encoding)]
struct AudioData {
    stream: u64,
    encoding: u32,
    rate: u32,
    bits: u16,
    samples: u32,
    #[hla(with = LengthlessArray<u8>)]
    data: Vec<u8>,
}

impl Event for Audio {
    const CLASS: &str = "RadioSignal.EncodedAudioRadioSignal";

    fn of(pdu: &Pdu, _: &Names) -> Option<Self> {
        let &Pdu::Signal { ref body, bits } = pdu else { return None };
        let EncodingScheme::EncodedAudio { encoding_type, .. } = body.encoding_scheme else {
            return None;
        };
        let audio = AudioData {
            stream: radio(body).stream(),
            encoding: u16::from(encoding_type).into(),
            rate: body.sample_rate,
            bits,
            samples: body.samples.into(),
            data: body.data.clone(),
        };
        Some(Self { audio })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        let AudioData { stream, encoding, rate, bits, samples, data } = self.audio;
        let body = Signal {
            encoding_scheme: EncodingScheme::EncodedAudio {
                encoding_class: Class::EncodedAudio,
                encoding_type: fit("EncodingType", encoding, SCHEME_DETAIL)?.into(),
            },
            sample_rate: rate,
            samples: fit("SampleCount", samples, u16::MAX)?,
            ..Signal::default()
        };
        signal(names.radio_of_stream(stream), body, &[], &data, bits)
    }
}

record!(RawBinary {
    radio: ObjectName = "HostRadioIndex",
    rate: u32 = "DataRate",
    bits: u16 = "SignalDataLength",
    data: LengthlessArray<u8> = "SignalData",
    link: u16 = "TacticalDataLinkType",
    messages: u16 = "TDLMessageCount",
});

impl Event for RawBinary {
    const CLASS: &str = "RadioSignal.RawBinaryRadioSignal";

    fn of(pdu: &Pdu, names: &Names) -> Option<Self> {
        let &Pdu::Signal { ref body, bits } = pdu else { return None };
        let EncodingScheme::RawBinaryData { nr_of_messages, .. } = body.encoding_scheme else {
            return None;
        };
        Some(Self {
            radio: names.name(radio(body)),
            rate: body.sample_rate,
            bits,
            data: body.data.clone(),
            link: body.tdl_type.into(),
            messages: nr_of_messages,
        })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        let body = Signal {
            encoding_scheme: EncodingScheme::RawBinaryData {
                encoding_class: Class::RawBinaryData,
                nr_of_messages: fit("TDLMessageCount", self.messages.into(), SCHEME_DETAIL)?,
            },
            tdl_type: self.link.into(),
            sample_rate: self.rate,
            ..Signal::default()
        };
        signal(named(&self.radio, names)?, body, &[], &self.data, self.bits)
    }
}

record!(
    /// In DIS the protocol opens the data and counts in its length. Here it does neither.
    ApplicationSpecific {
        radio: ObjectName = "HostRadioIndex",
        rate: u32 = "DataRate",
        bits: u16 = "SignalDataLength",
        data: LengthlessArray<u8> = "SignalData",
        link: u16 = "TacticalDataLinkType",
        protocol: u32 = "UserProtocolID",
    }
);

impl Event for ApplicationSpecific {
    const CLASS: &str = "RadioSignal.ApplicationSpecificRadioSignal";

    fn of(pdu: &Pdu, names: &Names) -> Option<Self> {
        let &Pdu::Signal { ref body, bits } = pdu else { return None };
        let EncodingScheme::ApplicationSpecificData { user_protocol_id, .. } = body.encoding_scheme
        else {
            return None;
        };
        Some(Self {
            radio: names.name(radio(body)),
            rate: body.sample_rate,
            bits: bits.checked_sub(32)?,
            data: body.data.get(4..)?.into(),
            link: body.tdl_type.into(),
            protocol: user_protocol_id.into(),
        })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        let body = Signal {
            encoding_scheme: EncodingScheme::ApplicationSpecificData {
                encoding_class: Class::ApplicationSpecificData,
                user_protocol_id: self.protocol.into(),
            },
            tdl_type: self.link.into(),
            sample_rate: self.rate,
            ..Signal::default()
        };
        signal(named(&self.radio, names)?, body, &[self.protocol], &self.data, self.bits)
    }
}

record!(DatabaseIndex {
    radio: ObjectName = "HostRadioIndex",
    index: u32 = "DatabaseIndex",
    offset: u32 = "StartOffset",
    duration: u32 = "Duration",
    link: u16 = "TacticalDataLinkType",
});

impl Event for DatabaseIndex {
    const CLASS: &str = "RadioSignal.DatabaseIndexRadioSignal";

    fn of(pdu: &Pdu, names: &Names) -> Option<Self> {
        let Pdu::Signal { body, .. } = pdu else { return None };
        let EncodingScheme::DatabaseIndex { index, offset_milli_secs, duration_milli_secs, .. } =
            body.encoding_scheme
        else {
            return None;
        };
        Some(Self {
            radio: names.name(radio(body)),
            index,
            offset: offset_milli_secs,
            duration: duration_milli_secs,
            link: body.tdl_type.into(),
        })
    }

    fn pdu(self, names: &Names) -> Result<Pdu, Skip> {
        let Self { index, offset, duration, .. } = self;
        let body = Signal {
            encoding_scheme: EncodingScheme::DatabaseIndex {
                encoding_class: Class::DatabaseIndex,
                index,
                offset_milli_secs: offset,
                duration_milli_secs: duration,
            },
            tdl_type: self.link.into(),
            ..Signal::default()
        };
        signal(named(&self.radio, names)?, body, &[index, offset, duration], &[], 0)
    }
}

fn radio(body: &Signal) -> Key {
    Key::radio(body.radio_reference_id, body.radio_number)
}

fn named(radio: &str, names: &Names) -> Result<Key, Skip> {
    let key = names.key(radio).filter(|key| key.radio.is_some());
    key.ok_or_else(|| Skip::Unmapped(format!("HostRadioIndex {radio:?} is no known radio")))
}

fn fit(name: &str, value: u32, most: u16) -> Result<u16, Skip> {
    let fitting = u16::try_from(value).ok().filter(|&value| value <= most);
    fitting.ok_or_else(|| Skip::Unmapped(format!("{name} is {value}, and DIS holds up to {most}")))
}

/// The PDU of `radio`, whose data are the numbers of `opening` and then `bits` of `data`.
fn signal(radio: Key, body: Signal, opening: &[u32], data: &[u8], bits: u16) -> Result<Pdu, Skip> {
    // Anything but padding beyond the length means that the sender did not count bits.
    let parts = data.split_at_checked(bits.div_ceil(8).into());
    let Some((data, _)) = parts.filter(|(_, padding)| padding.iter().all(|&byte| byte == 0)) else {
        let length = data.len();
        return Err(Skip::Malformed(format!("a length of {bits} bits for {length} bytes of data")));
    };
    let words = opening.iter().flat_map(|word| word.to_be_bytes());
    let data = Vec::from_iter(words.chain(data.iter().copied()));
    if data.len() > MAX_DATA {
        return Err(Skip::Unmapped(format!("{} bytes of data do not fit a PDU", data.len())));
    }
    let (radio_reference_id, radio_number) = (radio.entity.into(), radio.radio.unwrap_or_default());
    let body = Signal { radio_reference_id, radio_number, data, ..body };
    Ok(Pdu::Signal { body, bits: bits + 32 * opening.len() as u16 })
}
