mod trajectories;
mod updates;

use super::*;
use crate::coordinates::*;

/// A level turn to the right about the local origin, at a steady speed and the bank that goes with it.
struct Turn {
    speed: f64,
    rate: f64,
}

impl Turn {
    fn at(&self, time: f64) -> Motion {
        let Self { speed, rate } = *self;
        let place = Geodetic::from_degrees(52.0, 5.0, 3_000.0);
        let frame = LocalFrame::at(place);
        let (heading, bank) = (rate * time, (speed * rate / 9.81).atan());
        let (sine, cosine) = heading.sin_cos();
        Motion {
            position: frame.to_geocentric(DVec3::new(-cosine, sine, 0.0) * speed / rate),
            velocity: frame.rotation * DVec3::new(sine, cosine, 0.0) * speed,
            acceleration: frame.rotation * DVec3::new(cosine, -sine, 0.0) * speed * rate,
            orientation: place.orientation(Angles { yaw: heading, pitch: 0.0, roll: bank }),
            angular_velocity: DVec3::new(0.0, bank.sin(), bank.cos()) * rate,
        }
    }
}

/// No two of its vectors are parallel or square to each other.
fn tumbling() -> Motion {
    Motion {
        position: DVec3::new(100.0, -200.0, 300.0),
        velocity: DVec3::new(120.0, -35.0, 18.0),
        acceleration: DVec3::new(-2.0, 3.5, 1.25),
        orientation: Angles { yaw: 2.1, pitch: -0.6, roll: 0.9 }.into(),
        angular_velocity: DVec3::new(0.11, -0.07, 0.23),
    }
}

#[track_caller]
fn assert_near(found: DVec3, expected: DVec3, tolerance: f64) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

#[track_caller]
fn assert_same(found: &Motion, expected: &Motion, tolerance: f64) {
    assert_near(found.position, expected.position, tolerance);
    assert_near(found.velocity, expected.velocity, tolerance);
    assert_near(found.acceleration, expected.acceleration, tolerance);
    assert_near(found.angular_velocity, expected.angular_velocity, tolerance);
    assert!(found.angle_to(expected) <= tolerance, "{found:?} is not {expected:?}");
}
