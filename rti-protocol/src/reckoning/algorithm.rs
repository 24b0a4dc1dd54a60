//! The nine ways to extrapolate.

use fom::encoding::Encoding;
use glam::{DQuat, DVec3};

use super::Motion;

/// A dead-reckoning algorithm, with its number in DIS and the RPR FOM.
///
/// The letters say that orientation is **f**ixed or **r**otates, that the rate of **p**osition or
/// of **v**elocity is constant, and that it is so in the **w**orld's or the **b**ody's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encoding)]
#[hla(representation = u8, crate = fom::encoding)]
pub enum Algorithm {
    /// It stays where it is.
    #[default]
    Static = 1,
    /// A straight line.
    Fpw = 2,
    /// A straight line, while it rotates.
    Rpw = 3,
    /// A parabola, while it rotates.
    Rvw = 4,
    /// A parabola.
    Fvw = 5,
    /// A straight line.
    Fpb = 6,
    /// A circle or helix: its velocity turns with it.
    Rpb = 7,
    /// A spiral: its velocity and acceleration turn with it.
    Rvb = 8,
    /// A parabola.
    Fvb = 9,
}

impl Algorithm {
    /// All nine, by number.
    pub const ALL: [Self; 9] = {
        use Algorithm::*;
        [Static, Fpw, Rpw, Rvw, Fvw, Fpb, Rpb, Rvb, Fvb]
    };

    /// The algorithm that has this number. 0, "other", is none.
    pub fn from_number(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|&algorithm| algorithm as u8 == number)
    }

    /// Whether it uses a velocity.
    pub fn moves(self) -> bool {
        self != Self::Static
    }

    /// Whether it uses an acceleration.
    pub fn accelerates(self) -> bool {
        matches!(self, Self::Rvw | Self::Fvw | Self::Rvb | Self::Fvb)
    }

    /// Whether it uses an angular velocity.
    pub fn rotates(self) -> bool {
        matches!(self, Self::Rpw | Self::Rvw | Self::Rpb | Self::Rvb)
    }

    /// Whether its velocity and acceleration are in the body's axes.
    pub fn in_body_axes(self) -> bool {
        matches!(self, Self::Fpb | Self::Rpb | Self::Rvb | Self::Fvb)
    }

    /// What it makes of `motion` after `seconds`, which may be negative.
    pub fn extrapolate(self, motion: &Motion, seconds: f64) -> Motion {
        self.rates_of(motion).extrapolate(motion.position, motion.orientation, seconds)
    }

    pub(super) fn rates_of(self, motion: &Motion) -> Rates {
        let angular_velocity = used(self.rotates(), motion.angular_velocity);
        let (velocity, acceleration) = match self.in_body_axes() {
            true => Motion { angular_velocity, ..*motion }.body_rates(),
            false => (motion.velocity, motion.acceleration),
        };
        self.rates(velocity, acceleration, angular_velocity)
    }

    pub(super) fn rates(self, velocity: DVec3, acceleration: DVec3, angular: DVec3) -> Rates {
        Rates {
            in_body_axes: self.in_body_axes(),
            velocity: used(self.moves(), velocity),
            acceleration: used(self.accelerates(), acceleration),
            angular_velocity: used(self.rotates(), angular),
        }
    }
}

fn used(is_used: bool, rate: DVec3) -> DVec3 {
    if is_used { rate } else { DVec3::ZERO }
}

/// What an algorithm extrapolates with, in its own axes. Those that it does not use are zero.
pub(super) struct Rates {
    in_body_axes: bool,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    pub angular_velocity: DVec3,
}

impl Rates {
    pub fn extrapolate(&self, position: DVec3, orientation: DQuat, seconds: f64) -> Motion {
        let Self { in_body_axes, velocity, acceleration, angular_velocity } = *self;
        let turn = angular_velocity * seconds;
        // How far each would take it if it did not turn. The acceleration's counts half.
        let (cruise, gain) = (velocity * seconds, acceleration * seconds * seconds);
        let straight = cruise + gain / 2.0;
        let later = Motion {
            position: position + straight,
            velocity: velocity + acceleration * seconds,
            acceleration,
            orientation: orientation * DQuat::from_scaled_axis(turn),
            angular_velocity,
        };
        if !in_body_axes {
            return later;
        }
        // The standard's matrices R1 and R2, which integrate the rotation and the rotation times
        // time, regrouped so that nothing is divided by the angular velocity.
        let [c2, c3, c4] = stumpff(turn.length());
        let inward = turn.cross(c3 * cruise + (c3 - c4) * gain);
        let bend = turn.cross(c2 * cruise + (c2 - c3) * gain + inward);
        Motion { position: position + orientation * (straight + bend), ..later }
            .with_body_rates(later.velocity, acceleration)
    }
}

/// (1 − cos x) / x², (x − sin x) / x³ and (cos x − 1 + x² / 2) / x⁴.
fn stumpff(x: f64) -> [f64; 3] {
    let square = x * x;
    if x >= 1.0 {
        let c2 = (1.0 - x.cos()) / square;
        return [c2, (x - x.sin()) / (square * x), (0.5 - c2) / square];
    }
    // Those differences cancel as x shrinks, so this sums the series of (−x²)ᵏ / (2k + n)!.
    [(2, 2.0), (3, 6.0), (4, 24.0)].map(|(n, factorial)| {
        let nest = |sum, k| 1.0 - sum * square / f64::from((2 * k + n - 1) * (2 * k + n));
        (1..=8).rev().fold(1.0, nest) / factorial
    })
}
