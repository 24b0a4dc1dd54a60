//! The state of a rigid body.

use glam::{DQuat, DVec3};

use crate::coordinates::LocalFrame;

/// Where an entity is and how it moves. Its body axes point forward, to the right and down.
///
/// The world's axes are geocentric in DIS and the RPR FOM, but any right-handed ones will do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// In the world's axes.
    pub position: DVec3,
    /// In the world's axes.
    pub velocity: DVec3,
    /// In the world's axes.
    pub acceleration: DVec3,
    /// Turns a vector in the body's axes into the same in the world's. Of length 1.
    pub orientation: DQuat,
    /// In the body's axes: the rates of roll, pitch and yaw.
    pub angular_velocity: DVec3,
}

impl Motion {
    /// An entity that neither moves nor turns.
    pub fn at_rest(position: DVec3, orientation: DQuat) -> Self {
        Self { position, orientation, ..Self::default() }
    }

    /// The same in geocentric axes, if this is in those of `frame`.
    pub fn to_geocentric(self, frame: &LocalFrame) -> Self {
        Self { position: frame.to_geocentric(self.position), ..self.turned(frame.rotation) }
    }

    /// The same in the axes of `frame`, if this is in geocentric ones.
    pub fn to_local(self, frame: &LocalFrame) -> Self {
        Self { position: frame.to_local(self.position), ..self.turned(frame.rotation.conjugate()) }
    }

    fn turned(self, rotation: DQuat) -> Self {
        Self {
            velocity: rotation * self.velocity,
            acceleration: rotation * self.acceleration,
            orientation: rotation * self.orientation,
            ..self
        }
    }

    /// The angle of the smallest rotation from this orientation to `other`'s.
    pub fn angle_to(&self, other: &Self) -> f64 {
        // An arc cosine would lose half the digits of a small angle.
        let turn = self.orientation.conjugate() * other.orientation;
        2.0 * turn.xyz().length().atan2(turn.w.abs())
    }

    /// The velocity in the body's axes, and the rate at which those three numbers change. That
    /// rate lacks the centripetal part of the acceleration, so it is zero in a steady turn.
    pub(super) fn body_rates(&self) -> (DVec3, DVec3) {
        let to_body = self.orientation.conjugate();
        let velocity = to_body * self.velocity;
        (velocity, to_body * self.acceleration - self.angular_velocity.cross(velocity))
    }

    /// The inverse of [`body_rates`](Self::body_rates).
    pub(super) fn with_body_rates(self, velocity: DVec3, change: DVec3) -> Self {
        let acceleration = self.orientation * (change + self.angular_velocity.cross(velocity));
        Self { velocity: self.orientation * velocity, acceleration, ..self }
    }
}
