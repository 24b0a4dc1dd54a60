//! Dead reckoning as in DIS (IEEE 1278.1) and the RPR FOM.
//!
//! An entity's owner passes its true [`Motion`] to a [`Sender`] at every step, and sends the
//! [`Spatial`] that comes back now and then. Everybody else passes those to a [`Receiver`], and asks
//! it where the entity is. Units are metres, radians and seconds, on any clock that both sides share.
//!
//! ```
//! use federate_sdk::encoding::Encoding;
//! use federate_sdk::reckoning::*;
//!
//! let place = Geodetic::from_degrees(52.0, 5.0, 3_000.0);
//! let orientation = place.orientation(Angles::from_degrees(90.0, 0.0, 0.0));
//! let velocity = orientation * DVec3::new(200.0, 0.0, 0.0);
//! let start = Motion { velocity, ..Motion::at_rest(place.to_geocentric(), orientation) };
//!
//! let mut sender = Sender::new(Algorithm::Fpw, Thresholds::default());
//! let bytes = Spatial::to_bytes(&sender.update(0.0, &start).unwrap())?;
//! let later = Motion { position: start.position + 2.0 * velocity, ..start };
//! assert_eq!(sender.update(2.0, &later), None);
//!
//! let mut receiver = Receiver::new(Smoothing::default());
//! receiver.update(0.0, Spatial::from_bytes(&bytes)?, 0.0);
//! assert!(receiver.motion(2.0).unwrap().position.distance(later.position) < 0.001);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use rti_protocol::{coordinates::*, reckoning::*};
