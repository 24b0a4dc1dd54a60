//! The demo's own small FOM.

use federate_sdk::encoding::AsciiString;

use super::*;

pub struct BuiltIn;

impl Model for BuiltIn {
    fn title(&self) -> String {
        "the built-in FOM".into()
    }

    fn modules(&self) -> Vec<FomModule> {
        vec![FomModule::new("AirTraffic.xml", include_str!("AirTraffic.xml"))]
    }

    fn names(&self) -> Names {
        Names {
            aircraft: "Aircraft",
            motion: &["Position", "Velocity"],
            call: "RadioCall",
            text: "Words",
        }
    }

    fn encode_motion(&self, Spatial { position, velocity, .. }: Spatial) -> Encoded<Vec<Vec<u8>>> {
        Ok(vec![<[f64; 3]>::to_bytes(&position)?, <[f32; 3]>::to_bytes(&velocity)?])
    }

    fn decode_motion(&self, values: &[&[u8]]) -> Option<Spatial> {
        let [position, velocity] = values else { return None };
        Some(Spatial {
            algorithm: Algorithm::Fpw,
            position: <[f64; 3]>::from_bytes(position).ok()?,
            velocity: <[f32; 3]>::from_bytes(velocity).ok()?,
            ..Spatial::default()
        })
    }

    fn encode_text(&self, text: &str) -> Encoded {
        AsciiString::to_bytes(&text.into())
    }

    fn decode_text(&self, bytes: &[u8]) -> Option<String> {
        AsciiString::from_bytes(bytes).ok()
    }
}
