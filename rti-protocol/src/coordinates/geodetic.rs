//! Places on the WGS 84 ellipsoid.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};

use super::Angles;

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
const AXIS_RATIO: f64 = 1.0 - FLATTENING;
const ECCENTRICITY_SQUARED: f64 = FLATTENING * (2.0 - FLATTENING);

/// A place by WGS 84.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Geodetic {
    /// In radians, north of the equator.
    pub latitude: f64,
    /// In radians, east of the prime meridian.
    pub longitude: f64,
    /// In metres above the ellipsoid, which is up to about 100 m from sea level.
    pub altitude: f64,
}

impl Geodetic {
    /// The same from degrees and metres.
    pub const fn from_degrees(latitude: f64, longitude: f64, altitude: f64) -> Self {
        Self { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude }
    }

    /// The place of a geocentric point that is 1,000 km or more from the Earth's centre. Nearer,
    /// it is approximate.
    pub fn from_geocentric(DVec3 { x, y, z }: DVec3) -> Self {
        let (outward, evolute) = (x.hypot(y), ECCENTRICITY_SQUARED * EQUATORIAL_RADIUS);
        // Bowring's iteration: the direction from the meridian's centre of curvature.
        let improve = |latitude: f64, _| {
            let (sine, cosine) = (AXIS_RATIO * latitude.sin()).atan2(latitude.cos()).sin_cos();
            let north = z + evolute / AXIS_RATIO * sine.powi(3);
            north.atan2((outward - evolute * cosine.powi(3)).max(0.0))
        };
        let latitude = (0..3).fold(z.atan2(outward * (1.0 - ECCENTRICITY_SQUARED)), improve);
        let (sine, cosine) = latitude.sin_cos();
        // Nothing is divided by the sine or the cosine, so this holds at the poles too.
        let altitude = outward * cosine + z * sine - EQUATORIAL_RADIUS.powi(2) / normal(sine);
        Self { latitude, longitude: y.atan2(x), altitude }
    }

    /// Metres from the Earth's centre: x to 0° N 0° E, y to 0° N 90° E, and z to the North Pole.
    pub fn to_geocentric(self) -> DVec3 {
        let (sine, cosine) = self.latitude.sin_cos();
        let outward = (normal(sine) + self.altitude) * cosine;
        let z = (normal(sine) * (1.0 - ECCENTRICITY_SQUARED) + self.altitude) * sine;
        DVec3::new(outward * self.longitude.cos(), outward * self.longitude.sin(), z)
    }

    /// The geocentric orientation of a body here that has this heading, pitch and roll.
    pub fn orientation(self, attitude: Angles) -> DQuat {
        self.north_east_down() * DQuat::from(attitude)
    }

    /// The heading, pitch and roll of a body here that has this geocentric orientation.
    pub fn attitude(self, orientation: DQuat) -> Angles {
        (self.north_east_down().conjugate() * orientation).into()
    }

    fn north_east_down(self) -> DQuat {
        Angles { yaw: self.longitude, pitch: -self.latitude - FRAC_PI_2, roll: 0.0 }.into()
    }
}

/// How far it is from the ellipsoid straight down to the polar axis, by the sine of the latitude.
fn normal(sine: f64) -> f64 {
    EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * sine * sine).sqrt()
}

/// Straight axes that point east, north and up from one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalFrame {
    /// Geocentric.
    pub origin: DVec3,
    /// Turns a local direction into a geocentric one.
    pub rotation: DQuat,
}

impl LocalFrame {
    /// The frame whose origin is `place`.
    pub fn at(place: Geodetic) -> Self {
        // Heading east and upside down, a body has north on its right and the sky beneath it.
        let rotation = place.orientation(Angles::from_degrees(90.0, 0.0, 180.0));
        Self { origin: place.to_geocentric(), rotation }
    }

    /// The geocentric point that is so many metres east, north and up.
    pub fn to_geocentric(&self, local: DVec3) -> DVec3 {
        self.origin + self.rotation * local
    }

    /// A geocentric point as metres east, north and up.
    pub fn to_local(&self, geocentric: DVec3) -> DVec3 {
        self.rotation.conjugate() * (geocentric - self.origin)
    }
}
