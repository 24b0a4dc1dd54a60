//! The object models that the exercise runs on.

mod built_in;
mod geocentric;
mod rpr;

use federate_sdk::FomModule;

pub use self::{built_in::BuiltIn, rpr::Rpr};
use super::airspace::{Flight, Motion, Vector};

/// Encoded attributes or parameters, by name.
pub type NamedValues = Vec<(&'static str, Vec<u8>)>;

/// What a model calls the things that the exercise exchanges.
pub struct Names {
    /// The object class of a flight.
    pub aircraft: &'static str,
    /// Its attribute that holds the position.
    pub motion: &'static str,
    /// The interaction class of a radio call.
    pub call: &'static str,
    /// Its parameter that holds the words.
    pub text: &'static str,
}

/// A FOM, and the encodings of its datatypes.
pub trait Model: Sync {
    fn title(&self) -> String;
    fn modules(&self) -> Vec<FomModule>;
    fn names(&self) -> Names;
    fn encode_motion(&self, motion: Motion) -> Vec<u8>;
    fn decode_position(&self, bytes: &[u8]) -> Option<Vector>;
    fn encode_text(&self, text: &str) -> Vec<u8>;
    fn decode_text<'a>(&self, bytes: &'a [u8]) -> Option<&'a str>;

    /// The attributes of an aircraft that never change.
    fn identity(&self, _flight: &Flight) -> NamedValues {
        Vec::new()
    }

    /// The parameters of a call to `flight`, other than its words.
    fn addressing(&self, _flight: &Flight) -> NamedValues {
        Vec::new()
    }
}

/// Reads three `HLAfloat64BE`.
fn decode_vector(bytes: &[u8]) -> Option<Vector> {
    Some(bytes.as_chunks().0.first_chunk()?.map(f64::from_be_bytes))
}
