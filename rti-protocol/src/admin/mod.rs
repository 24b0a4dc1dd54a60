//! What the admin API reports. These types are its JSON.

mod cluster;
mod federates;
mod flows;
mod objects;
mod progress;
mod steering;
mod text;
mod why;

use serde::{Deserialize, Serialize};

pub use self::{
    cluster::*, federates::*, flows::*, objects::*, progress::*, steering::*, text::*, why::*,
};
use crate::LogicalTime;

/// A part of a list that may be long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T> {
    /// How long the whole list is.
    pub total: usize,
    /// How many come before this part.
    pub offset: usize,
    /// The part.
    pub items: Vec<T>,
}

/// The part of a list that is asked for.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub struct Window {
    /// How many items to leave out.
    pub offset: usize,
    /// How many to give. More than 1,000 are never given.
    pub limit: usize,
}

impl Default for Window {
    fn default() -> Self {
        Self { offset: 0, limit: 100 }
    }
}

impl Window {
    /// How many are given at most.
    pub fn size(self) -> usize {
        self.limit.min(1000)
    }
}

/// A logical time or interval as a plain JSON number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Time {
    /// In a federation with integer time.
    Integer(i64),
    /// In a federation with floating-point time.
    Float(f64),
}

impl From<LogicalTime> for Time {
    fn from(time: LogicalTime) -> Self {
        match time {
            LogicalTime::Integer64(value) => Self::Integer(value),
            LogicalTime::Float64(value) => Self::Float(value),
        }
    }
}

impl From<Time> for LogicalTime {
    fn from(time: Time) -> Self {
        match time {
            Time::Integer(value) => Self::Integer64(value),
            Time::Float(value) => Self::Float64(value),
        }
    }
}
