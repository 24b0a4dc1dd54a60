//! The RPR FOM 2.0: flights are `Aircraft`, and calls are `Comment`s.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use federate_sdk::reckoning::{Geodetic, LocalFrame};
use fom::omt::DatatypeKind;
use fom::{Fom, Module};

use super::*;

/// `VariableDatumStruct`.
#[derive(Encoding)]
struct Datum {
    identifier: u32,
    bits: u32,
    words: Vec<u64>,
}

/// Where the radar stands.
const SITE: Geodetic = Geodetic::from_degrees(52.0, 5.0, 0.0);
/// The names of the fields of `SpatialFPStruct`. RPR FOM 3 has others.
const SPATIAL_FIELDS: [&str; 4] = ["WorldLocation", "IsFrozen", "Orientation", "VelocityVector"];
/// The datum identifier `Description`.
const DESCRIPTION: u32 = 11_300;

pub struct Rpr(Vec<FomModule>);

impl Rpr {
    /// Reads the XML files in `folder`, which must add up to the RPR FOM 2.0.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            // Archives made on macOS hold a hidden twin of each file.
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if name.ends_with(".xml") && !name.starts_with('.') {
                paths.push(entry.path());
            }
        }
        ensure!(!paths.is_empty(), "it holds no .xml file");
        paths.sort();

        let parsed: Vec<_> = paths.iter().map(Module::read).collect::<Result<_, _>>()?;
        let fom = Fom::merge(&parsed, None)?;
        let spatial = fom.model().datatypes.get("SpatialFPStruct");
        let spatial = spatial.context("its modules do not define the datatype SpatialFPStruct")?;
        ensure!(
            matches!(&spatial.kind, DatatypeKind::FixedRecord(record)
                if record.fields.keys().eq(SPATIAL_FIELDS)),
            "its SpatialFPStruct has the fields of another version"
        );
        let rpr = Self(paths.iter().map(federate_sdk::read_module).collect::<Result<_, _>>()?);
        fom.fdd().object_class_handle(rpr.names().aircraft)?;
        fom.fdd().interaction_class_handle(rpr.names().call)?;
        Ok(rpr)
    }
}

impl Model for Rpr {
    fn title(&self) -> String {
        "the RPR FOM 2.0".into()
    }

    fn modules(&self) -> Vec<FomModule> {
        self.0.clone()
    }

    fn names(&self) -> Names {
        Names {
            aircraft: "BaseEntity.PhysicalEntity.Platform.Aircraft",
            motion: &["Spatial"],
            call: "Comment",
            text: "VariableDatumSet",
        }
    }

    fn encode_motion(&self, spatial: Spatial) -> Encoded<Vec<Vec<u8>>> {
        let motion = spatial.motion_after(0.0).to_geocentric(&LocalFrame::at(SITE));
        Ok(vec![Spatial::to_bytes(&Spatial::new(spatial.algorithm, &motion))?])
    }

    fn decode_motion(&self, values: &[&[u8]]) -> Option<Spatial> {
        let spatial = Spatial::from_bytes(values.first()?).ok()?;
        let motion = spatial.motion_after(0.0).to_local(&LocalFrame::at(SITE));
        Some(Spatial::new(spatial.algorithm, &motion))
    }

    fn encode_text(&self, text: &str) -> Encoded {
        let filled = [text.as_bytes(), &[0; 7]].concat();
        let words = filled.as_chunks().0.iter().copied().map(u64::from_be_bytes).collect();
        let datum = Datum { identifier: DESCRIPTION, bits: 8 * text.len() as u32, words };
        Vec::<Datum>::to_bytes(&vec![datum])
    }

    fn decode_text(&self, bytes: &[u8]) -> Option<String> {
        let Datum { bits, words, .. } = Vec::<Datum>::from_bytes(bytes).ok()?.pop()?;
        let text = words.into_iter().flat_map(u64::to_be_bytes).take(bits as usize / 8);
        String::from_utf8(text.collect()).ok()
    }

    fn identity(&self, flight: &Flight) -> NamedValues {
        const ASCII: u8 = 1;
        // Kind "platform" and domain "air", with nothing more said.
        const AIR_PLATFORM: [u8; 8] = [1, 2, 0, 0, 0, 0, 0, 0];
        let mut marking = [&[ASCII], flight.callsign.as_bytes()].concat();
        marking.resize(12, 0);
        vec![
            ("EntityType", AIR_PLATFORM.into()),
            ("EntityIdentifier", entity_identifier(flight.number)),
            ("Marking", marking),
        ]
    }

    fn addressing(&self, flight: &Flight) -> NamedValues {
        const RADAR: u8 = 100;
        vec![
            ("OriginatingEntity", entity_identifier(RADAR)),
            ("ReceivingEntity", entity_identifier(flight.number)),
        ]
    }
}

/// Site, application and entity. Each federate is an application with one entity.
fn entity_identifier(application: u8) -> Vec<u8> {
    [1, application.into(), 1].map(u16::to_be_bytes).concat()
}

#[cfg(test)]
mod tests {
    use super::{super::super::airspace::flying, *};

    /// The geocentric position and velocity are from PROJ's `topocentric` conversion.
    #[test]
    fn spatial_has_the_layout_and_the_frame_of_the_fom() {
        let motion = flying([32_750.0, -28_250.0, 9_000.0].into(), [-110.0, 170.0, 10.0].into());
        let values = Rpr(Vec::new()).encode_motion(Spatial::new(Algorithm::Fpw, &motion));
        let bytes = values.unwrap().concat();
        assert_eq!((bytes.len(), &bytes[..8]), (60, &[2, 0, 0, 0, 0, 0, 0, 0][..]));
        assert_eq!(bytes[32..36], [0; 4]);

        let doubles = bytes[8..32].as_chunks().0.iter().map(|&bytes| f64::from_be_bytes(bytes));
        let singles =
            bytes[36..].as_chunks().0.iter().map(|&bytes| f32::from_be_bytes(bytes).into());
        let expected = [
            [3_944_828.864_613, 378_002.904_883, 4_992_503.005_587],
            [-2.343_662, -0.588_521, 2.727_774],
            [-117.731_744, -120.720_375, 112.542_558],
        ];
        for (value, expected) in doubles.chain(singles).zip(expected.concat()) {
            assert!((value - expected).abs() < 1e-5, "{value} is not {expected}");
        }
    }

    #[test]
    fn text_is_one_datum_of_whole_words() {
        let expected =
            b"\0\0\0\x01\0\0\0\0\0\0\x2c\x24\0\0\0\x48\0\0\0\x02\0\0\0\0good day.\0\0\0\0\0\0\0";
        assert_eq!(Rpr(Vec::new()).encode_text("good day.").unwrap(), expected);
    }
}
