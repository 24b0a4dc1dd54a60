//! Orientations as three angles.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DQuat, EulerRot};

/// Turns about z, then the new y, then the new x, in radians.
///
/// From the geocentric axes, they are the Euler angles psi, theta and phi of DIS. From north, east
/// and down, they are heading, pitch and roll.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angles {
    /// Psi or heading, from −π to π.
    pub yaw: f64,
    /// Theta or pitch, from −π/2 to π/2.
    pub pitch: f64,
    /// Phi or roll, from −π to π.
    pub roll: f64,
}

impl Angles {
    /// The same from degrees.
    pub const fn from_degrees(yaw: f64, pitch: f64, roll: f64) -> Self {
        Self { yaw: yaw.to_radians(), pitch: pitch.to_radians(), roll: roll.to_radians() }
    }
}

impl From<Angles> for DQuat {
    fn from(Angles { yaw, pitch, roll }: Angles) -> Self {
        Self::from_euler(EulerRot::ZYX, yaw, pitch, roll)
    }
}

impl From<DQuat> for Angles {
    // `DQuat::to_euler` finds yaw and roll one by one, and is far off just short of a vertical
    // pitch. In DIS that is no stunt, but level flight to the north across the equator. Their sum
    // and their difference are each well defined wherever they matter.
    fn from(rotation: DQuat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        let (half_sum, half_difference) = ((z + x).atan2(w - y), (z - x).atan2(w + y));
        let wrapped =
            |angle: f64| if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle };
        Self {
            yaw: wrapped(half_sum + half_difference),
            pitch: 2.0 * (z - x).hypot(w + y).atan2((z + x).hypot(w - y)) - FRAC_PI_2,
            roll: wrapped(half_sum - half_difference),
        }
    }
}
