//! The demo's own small FOM.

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

    fn encode_motion(&self, motion: Motion) -> Vec<u8> {
        motion.position.map(f64::to_be_bytes).concat()
    }

    fn decode_position(&self, bytes: &[u8]) -> Option<Vector> {
        decode_vector(bytes)
    }

    fn encode_text(&self, text: &str) -> Vec<u8> {
        [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
    }

    fn decode_text<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        let (length, text) = bytes.split_first_chunk()?;
        str::from_utf8(text.get(..u32::from_be_bytes(*length) as usize)?).ok()
    }
}
