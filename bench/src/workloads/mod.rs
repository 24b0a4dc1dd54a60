//! The workloads. Each file has what a federate does in one of them, and the checks it makes.

mod attributes;
mod avatars;
mod crowd;
mod events;
mod federations;
mod handover;
mod idle;
mod latejoin;
mod lockstep;
mod membership;
mod paced;
mod pingpong;
mod queued;
mod regions;
mod saves;
mod sequence;
mod spatial;
mod stall;
mod updates;

use std::ops::RangeInclusive;

use anyhow::Result;

pub use self::{lockstep::Step, sequence::Sequence};
use crate::{federate::Federate, measurement::Measurement};

#[derive(Clone, Copy, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Workload {
    /// One federate streams updates to another
    Updates,
    /// One federate streams updates to many
    Fanout,
    /// Round trips of an interaction, one at a time
    Pingpong,
    /// Time steps in which every federate updates all the others
    Lockstep,
    /// Sparse timestamped events, with next-message requests
    Events,
    /// One federate registers many objects, and a latecomer discovers them
    Latejoin,
    /// One federate moves many regions, and four others each hear of those in their part of the world
    Regions,
    /// Many federates each move an avatar and a region of interest, ten times a second
    Avatars,
    /// Round trips in many federations at once
    Federations,
    /// Many timestamped updates are held, and then released
    Queued,
    /// Round trips in small federations, during a late join to a huge one
    Joinstall,
    /// Round trips in small federations, during the save of a huge one
    Savestall,
    /// Federates wait, and nothing happens
    Idle,
    /// Two federates acquire attributes from each other
    Handover,
    /// A federate joins with the federation's modules, and resigns
    Join,
    /// Synchronization points
    Sync,
    /// Saves of a federation with many objects
    Save,
    /// Restores of a federation with many objects
    Restore,
    /// Updates of 20 attributes, of which each subscriber wants others
    Attributes,
    /// Interactions at 60 Hz, while other federates are as busy as they can be
    Paced,
    /// Updates of a position and its rates, through generated types
    Typed,
    /// The same bytes, without the types
    Untyped,
}

/// A workload's defaults and limits.
pub struct Scale {
    pub federates: usize,
    pub allowed_federates: RangeInclusive<usize>,
    pub count: u32,
}

impl Workload {
    pub fn scale(self) -> Scale {
        let (federates, allowed_federates, count) = match self {
            Self::Updates | Self::Typed | Self::Untyped => (2, 2..=2, 500_000),
            Self::Fanout => (9, 2..=64, 100_000),
            Self::Pingpong => (2, 2..=2, 20_000),
            Self::Lockstep => (2, 2..=256, 2_000),
            // The FOM has an event class for each of eight federates.
            Self::Events => (8, 2..=8, 2_000),
            Self::Latejoin => (2, 2..=2, 100_000),
            Self::Regions => (5, 5..=5, 100_000),
            Self::Avatars => (200, 2..=10_000, 50),
            Self::Federations => (2, 2..=2, 1_000),
            Self::Queued => (2, 2..=2, 100_000),
            Self::Joinstall | Self::Savestall => (3, 3..=3, 100_000),
            Self::Idle => (2, 2..=64, 5_000),
            Self::Handover => (2, 2..=2, 2_000),
            Self::Join | Self::Save | Self::Restore => (2, 2..=2, 50),
            Self::Sync => (2, 2..=256, 2_000),
            Self::Attributes => (3, 2..=21, 50_000),
            Self::Paced => (4, 4..=64, 300),
        };
        Scale { federates, allowed_federates, count }
    }

    /// Joins the federation and does this federate's part.
    pub async fn run(self, federate: &mut Federate<'_>) -> Result<Measurement> {
        match self {
            Self::Updates | Self::Fanout => updates::run(federate).await,
            Self::Pingpong => pingpong::run(federate).await,
            Self::Lockstep => lockstep::run(federate).await,
            Self::Events => events::run(federate).await,
            Self::Latejoin => latejoin::run(federate).await,
            Self::Regions => regions::run(federate).await,
            Self::Avatars => avatars::run(federate).await,
            Self::Federations => federations::run(federate).await,
            Self::Queued => queued::run(federate).await,
            Self::Idle => idle::run(federate).await,
            Self::Joinstall | Self::Savestall => stall::run(federate).await,
            Self::Handover => handover::run(federate).await,
            Self::Join => membership::join(federate).await,
            Self::Sync => membership::sync(federate).await,
            Self::Save | Self::Restore => saves::run(federate).await,
            Self::Attributes => attributes::run(federate).await,
            Self::Paced => paced::run(federate).await,
            Self::Typed | Self::Untyped => {
                spatial::run(federate, matches!(self, Self::Typed)).await
            }
        }
    }
}

/// One step of SplitMix64.
fn mix(x: u64) -> u64 {
    let x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
