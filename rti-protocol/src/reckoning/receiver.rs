//! Showing somebody else's entity between its updates.

use glam::{DQuat, DVec3};

use super::{Motion, Spatial};

/// How a receiver hides the jump that each update would cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// The seconds over which the jump is spread. 0.5 by default.
    pub period: f64,
    /// A jump of more metres than this is shown at once: the entity has been put somewhere else.
    /// 100 by default.
    pub longest_jump: f64,
}

impl Smoothing {
    /// Extrapolation alone, whose error is the one that the sender bounds.
    pub const NONE: Self = Self { period: 0.0, longest_jump: 0.0 };
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { period: 0.5, longest_jump: 100.0 }
    }
}

/// Extrapolates and smooths the updates of one entity.
#[derive(Clone, Debug)]
pub struct Receiver {
    smoothing: Smoothing,
    last: Option<(f64, Spatial)>,
    lag: Option<Lag>,
}

/// From where the last update put the entity when it came, to where the entity was being shown.
#[derive(Clone, Copy, Debug)]
struct Lag {
    since: f64,
    position: DVec3,
    orientation: DQuat,
}

impl Receiver {
    /// A receiver that has had no update yet.
    pub fn new(smoothing: Smoothing) -> Self {
        Self { smoothing, last: None, lag: None }
    }

    /// Takes an update that was true at `time` and has come at `now`. One that is older than the
    /// last, or not finite, is ignored, and the answer is `false`.
    pub fn update(&mut self, time: f64, spatial: Spatial, now: f64) -> bool {
        let is_stale = self.last.is_some_and(|(last, _)| time < last);
        if is_stale || !spatial.is_finite() || !(now - time).is_finite() {
            return false;
        }
        let target = spatial.motion_after(now - time);
        let lag = self.motion(now).map(|shown| Lag {
            since: now,
            position: shown.position - target.position,
            orientation: (target.orientation.conjugate() * shown.orientation).normalize(),
        });
        self.lag = lag.filter(|lag| lag.position.length() <= self.smoothing.longest_jump);
        self.last = Some((time, spatial));
        true
    }

    /// The entity at `now`, once there has been an update. Only position and orientation are
    /// smoothed: the rates are the last update's, extrapolated.
    pub fn motion(&self, now: f64) -> Option<Motion> {
        let (time, spatial) = self.last?;
        let mut motion = spatial.motion_after(now - time);
        let period = self.smoothing.period;
        if let Some(lag) = self.lag.filter(|lag| period > 0.0 && now - lag.since < period) {
            let done = ((now - lag.since) / period).max(0.0);
            // Starts and ends at rest, so that it adds no jolt of its own.
            let left = 1.0 - done * done * (3.0 - 2.0 * done);
            motion.position += lag.position * left;
            motion.orientation *= DQuat::IDENTITY.slerp(lag.orientation, left);
        }
        Some(motion)
    }

    /// The time of the last update, by which to time the entity out.
    pub fn updated_at(&self) -> Option<f64> {
        self.last.map(|(time, _)| time)
    }
}
