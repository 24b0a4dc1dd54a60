//! Between the radar's east-north-up frame and the WGS 84 geocentric frame of the RPR FOM.

use super::Vector;

/// The radar stands at sea level, here.
const LATITUDE: f64 = 52.0_f64.to_radians();
const LONGITUDE: f64 = 5.0_f64.to_radians();

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;

pub fn position(local: Vector) -> Vector {
    let (offset, radar) = (direction(local), radar());
    [0, 1, 2].map(|axis| radar[axis] + offset[axis])
}

pub fn local_position(geocentric: Vector) -> Vector {
    let radar = radar();
    local_axes().map(|local| (0..3).map(|i| local[i] * (geocentric[i] - radar[i])).sum())
}

pub fn direction(local: Vector) -> Vector {
    let [east, north, up] = local_axes();
    [0, 1, 2].map(|i| local[0] * east[i] + local[1] * north[i] + local[2] * up[i])
}

/// Psi, theta and phi of an aircraft that points along its velocity with its wings level: the
/// turns about z, y and x that take the geocentric axes to its nose, right wing and belly.
pub fn orientation([east, north, up]: Vector) -> Vector {
    let (sin_heading, cos_heading) = east.atan2(north).sin_cos();
    let (sin_pitch, cos_pitch) = up.atan2(east.hypot(north)).sin_cos();
    let nose = direction([sin_heading * cos_pitch, cos_heading * cos_pitch, sin_pitch]);
    let wing = direction([cos_heading, -sin_heading, 0.0]);
    let belly = direction([sin_heading * sin_pitch, cos_heading * sin_pitch, -cos_pitch]);
    [nose[1].atan2(nose[0]), -nose[2].asin(), wing[2].atan2(belly[2])]
}

fn radar() -> Vector {
    let eccentricity_squared = FLATTENING * (2.0 - FLATTENING);
    let [_, _, [x, y, z]] = local_axes();
    let radius = EQUATORIAL_RADIUS / (1.0 - eccentricity_squared * z * z).sqrt();
    [radius * x, radius * y, radius * (1.0 - eccentricity_squared) * z]
}

/// East, north and up at the radar.
fn local_axes() -> [Vector; 3] {
    let ((sin_lat, cos_lat), (sin_lon, cos_lon)) = (LATITUDE.sin_cos(), LONGITUDE.sin_cos());
    [
        [-sin_lon, cos_lon, 0.0],
        [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
        [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
    ]
}
