//! Steps that fail, and steps that must.

use std::{fmt, panic::Location};

use federate_sdk::Error;

/// The result of a scenario or of a part of one.
pub type Outcome<T = ()> = Result<T, Failure>;

/// An error, with the line at which `?` passed it on.
#[derive(Debug)]
pub struct Failure {
    cause: String,
    place: &'static Location<'static>,
}

impl<E: std::error::Error> From<E> for Failure {
    #[track_caller]
    fn from(error: E) -> Self {
        Self { cause: error.to_string(), place: Location::caller() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the step at {} failed: {}", self.place, self.cause)
    }
}

/// Expects an exception: `a.send("Ping").fails_with(Error::InteractionClassNotPublished)`.
pub trait FailsWith {
    /// Panics unless the call has failed with `exception`. Returns the text that gives the cause.
    fn fails_with(self, exception: fn(String) -> Error) -> String;
}

impl<T: fmt::Debug> FailsWith for Result<T, Error> {
    #[track_caller]
    fn fails_with(self, exception: fn(String) -> Error) -> String {
        let expected = exception(String::new()).name();
        match self {
            Err(error) if error.name() == expected => error.details().to_owned(),
            other => panic!("expected {expected}, but got {other:?}"),
        }
    }
}
