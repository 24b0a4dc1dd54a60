//! The object models that the exercise runs on.

mod built_in;
mod rpr;

use federate_sdk::FomModule;
use federate_sdk::encoding::{EncodeError, Encoding};
use federate_sdk::reckoning::{Algorithm, Spatial};

pub use self::{built_in::BuiltIn, rpr::Rpr};
use super::airspace::Flight;

/// The bytes of a value, or of several.
pub type Encoded<T = Vec<u8>> = Result<T, EncodeError>;

/// Encoded attributes or parameters, by name.
pub type NamedValues = Vec<(&'static str, Vec<u8>)>;

/// What a model calls the things that the exercise exchanges.
pub struct Names {
    /// The object class of a flight.
    pub aircraft: &'static str,
    /// Its attributes that make up a report.
    pub motion: &'static [&'static str],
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
    /// From the radar's axes to a value for each of [`Names::motion`].
    fn encode_motion(&self, spatial: Spatial) -> Encoded<Vec<Vec<u8>>>;
    fn decode_motion(&self, values: &[&[u8]]) -> Option<Spatial>;
    fn encode_text(&self, text: &str) -> Encoded;
    fn decode_text(&self, bytes: &[u8]) -> Option<String>;

    /// The attributes of an aircraft that never change.
    fn identity(&self, _flight: &Flight) -> NamedValues {
        Vec::new()
    }

    /// The parameters of a call to `flight`, other than its words.
    fn addressing(&self, _flight: &Flight) -> NamedValues {
        Vec::new()
    }
}
