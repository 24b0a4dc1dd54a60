//! Deciding when an entity's owner has to send.

use super::{Algorithm, Motion, Spatial};

/// How wrong, and how old, the last update may become. The defaults are those of DIS.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    /// In metres. 1 by default.
    pub position: f64,
    /// In radians, about any axis. 3° by default.
    pub orientation: f64,
    /// In seconds. 5 by default.
    pub heartbeat: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { position: 1.0, orientation: 3.0_f64.to_radians(), heartbeat: 5.0 }
    }
}

/// Follows what receivers make of one entity's last update, to send no more than they need.
#[derive(Clone, Debug)]
pub struct Sender {
    algorithm: Algorithm,
    thresholds: Thresholds,
    is_frozen: bool,
    last: Option<(f64, Spatial)>,
}

impl Sender {
    /// A sender that has sent nothing yet.
    pub fn new(algorithm: Algorithm, thresholds: Thresholds) -> Self {
        Self { algorithm, thresholds, is_frozen: false, last: None }
    }

    /// Takes the entity's true motion at `time`, and gives the update to send, if one is due.
    pub fn update(&mut self, time: f64, motion: &Motion) -> Option<Spatial> {
        if self.last.is_some_and(|(sent, last)| self.still_serves(&last, time - sent, motion)) {
            return None;
        }
        let spatial = Spatial { is_frozen: self.is_frozen, ..Spatial::new(self.algorithm, motion) };
        self.last = Some((time, spatial));
        Some(spatial)
    }

    /// Makes an update due, as when a late joiner has asked for one.
    pub fn make_due(&mut self) {
        self.last = None;
    }

    /// Says whether the entity is frozen. A change makes an update due.
    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
    }

    fn still_serves(&self, last: &Spatial, age: f64, truth: &Motion) -> bool {
        let reckoned = last.motion_after(age);
        last.is_frozen == self.is_frozen
            && (0.0..self.thresholds.heartbeat).contains(&age)
            && reckoned.position.distance(truth.position) <= self.thresholds.position
            && reckoned.angle_to(truth) <= self.thresholds.orientation
    }
}
