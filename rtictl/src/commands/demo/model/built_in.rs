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
        Names { aircraft: "Aircraft", motion: "Position", call: "RadioCall", text: "Words" }
    }

    fn encode_motion(&self, motion: Motion) -> Encoded {
        Vector::to_bytes(&motion.position)
    }

    fn decode_position(&self, bytes: &[u8]) -> Option<Vector> {
        Vector::from_bytes(bytes).ok()
    }

    fn encode_text(&self, text: &str) -> Encoded {
        AsciiString::to_bytes(&text.into())
    }

    fn decode_text(&self, bytes: &[u8]) -> Option<String> {
        AsciiString::from_bytes(bytes).ok()
    }
}
