//! An update, as the RPR FOM and DIS carry it.

use fom::encoding::{Boolean, DecodeError, EncodeError, Encoding, Reader, Writer};
use glam::{DVec3, Vec3};

use super::{Algorithm, Motion};
use crate::coordinates::Angles;

/// The attribute `Spatial` of the RPR FOM, which it encodes as a `SpatialVariantStruct`.
///
/// The fields are those of a DIS Entity State PDU too, at the same precision. Those that the
/// algorithm does not use are not encoded, and decode as zero. Algorithm 0, "other", does not decode:
/// the variant record has no alternative for it, and so no position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spatial {
    /// How to extrapolate.
    pub algorithm: Algorithm,
    /// A frozen entity is not extrapolated.
    pub is_frozen: bool,
    /// In the world's axes.
    pub position: [f64; 3],
    /// Psi, theta and phi.
    pub orientation: [f32; 3],
    /// In the algorithm's axes.
    pub velocity: [f32; 3],
    /// The rate of change of `velocity`. In the body's axes, it lacks the centripetal part.
    pub acceleration: [f32; 3],
    /// In the body's axes.
    pub angular_velocity: [f32; 3],
}

impl Spatial {
    /// What `algorithm` needs of `motion`.
    pub fn new(algorithm: Algorithm, motion: &Motion) -> Self {
        let (rates, Angles { yaw, pitch, roll }) =
            (algorithm.rates_of(motion), motion.orientation.into());
        Self {
            algorithm,
            is_frozen: false,
            position: motion.position.into(),
            orientation: [yaw, pitch, roll].map(|angle| angle as f32),
            velocity: rates.velocity.as_vec3().into(),
            acceleration: rates.acceleration.as_vec3().into(),
            angular_velocity: rates.angular_velocity.as_vec3().into(),
        }
    }

    /// The entity's motion `seconds` after this update.
    pub fn motion_after(&self, seconds: f64) -> Motion {
        let algorithm = if self.is_frozen { Algorithm::Static } else { self.algorithm };
        let [velocity, acceleration, angular_velocity] = self.rates().map(|it| it.as_dvec3());
        let [yaw, pitch, roll] = self.orientation.map(f64::from);
        let rates = algorithm.rates(velocity, acceleration, angular_velocity);
        rates.extrapolate(self.position.into(), Angles { yaw, pitch, roll }.into(), seconds)
    }

    /// This update as it would be sent `seconds` later, for a heartbeat on its owner's behalf.
    pub fn after(&self, seconds: f64) -> Self {
        if self.is_frozen || !self.algorithm.moves() || seconds == 0.0 {
            return *self;
        }
        let later = Self::new(self.algorithm, &self.motion_after(seconds));
        // Other angles may stand for the same orientation.
        if self.algorithm.rotates() {
            later
        } else {
            Self { orientation: self.orientation, ..later }
        }
    }

    /// Whether none of its numbers is infinite or NaN.
    pub fn is_finite(&self) -> bool {
        DVec3::from(self.position).is_finite()
            && Vec3::from(self.orientation).is_finite()
            && self.rates().iter().all(|rate| rate.is_finite())
    }

    fn rates(&self) -> [Vec3; 3] {
        [self.velocity, self.acceleration, self.angular_velocity].map(Vec3::from)
    }
}

/// The variant record's five kinds of alternative differ only in which of the rates they end with.
fn carried_rates(algorithm: Algorithm) -> [bool; 3] {
    [algorithm.moves(), algorithm.accelerates(), algorithm.rotates()]
}

impl Encoding for Spatial {
    type Value = Self;
    const ALIGNMENT: usize = f64::ALIGNMENT;

    fn encode(spatial: &Self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.component::<Algorithm>(&spatial.algorithm)?;
        writer.component::<[f64; 3]>(&spatial.position)?;
        writer.component::<Boolean<u8>>(&spatial.is_frozen)?;
        writer.component::<[f32; 3]>(&spatial.orientation)?;
        let rates = spatial.rates().into_iter().zip(carried_rates(spatial.algorithm));
        rates
            .filter(|&(_, is_carried)| is_carried)
            .try_for_each(|(rate, _)| writer.component::<[f32; 3]>(&rate.into()))
    }

    fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let algorithm = reader.component::<Algorithm>()?;
        let position = reader.component::<[f64; 3]>()?;
        let is_frozen = reader.component::<Boolean<u8>>()?;
        let orientation = reader.component::<[f32; 3]>()?;
        let [velocity, acceleration, angular_velocity] =
            carried_rates(algorithm).map(|is_carried| {
                if is_carried { reader.component::<[f32; 3]>() } else { Ok([0.0; 3]) }
            });
        Ok(Self {
            algorithm,
            is_frozen,
            position,
            orientation,
            velocity: velocity?,
            acceleration: acceleration?,
            angular_velocity: angular_velocity?,
        })
    }
}
